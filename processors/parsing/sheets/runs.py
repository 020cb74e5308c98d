"""Spells runs of formatted text, in a cell or on a slide, as a person reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from processors.parsing.appearance.raised import spell_raised
from processors.parsing.appearance.symbols import spell_symbols, symbol_font
from processors.parsing.appearance.unseen import WHITE, Colour, Unseen, is_unreadable

_LIGHTEST_BLACK = 80


@dataclass(frozen=True)
class Look:
    font: str = ""
    struck: bool = False
    raised: bool = False
    # None where the colour cannot be told, as on a pattern or a picture. Such words are taken to be readable.
    ink: Colour | None = None
    ground: Colour | None = None

    @property
    def is_faint(self) -> bool:
        return bool(self.ink and self.ground and is_unreadable(self.ink, self.ground))

    @cached_property
    def is_plain(self) -> bool:
        return not (self.struck or self.raised or self.is_faint or symbol_font(self.font))


Run = tuple[str, Look]
INVISIBLE = Look(ink=WHITE, ground=WHITE)


def is_dark(colour: Colour) -> bool:
    """Tells whether a bar of this colour passes for a black one."""
    return max(colour) <= _LIGHTEST_BLACK


def spell_runs(runs: Sequence[Run], unseen: Unseen, page: int | None = None) -> str:
    pieces: list[tuple[str, bool]] = []
    # Editors split a word or a mark into runs that look alike.
    for (faint, struck, raised), alike in groupby(
        (run for run in runs if run[0]), lambda run: (run[1].is_faint, run[1].struck, run[1].raised)
    ):
        text = "".join(spell_symbols(text, look.font) for text, look in alike)
        if faint:
            pieces.append((unseen.cover(text, page), False))
        elif struck:
            # The space of a struck run may be all that parts its neighbours.
            pieces.append((unseen.strike(text) + " " * (text[0].isspace() and text[-1].isspace()), False))
        else:
            pieces.append((text, raised))
    pieces = [("", False), *(piece for piece in pieces if piece[0]), ("", False)]
    return "".join(
        spell_raised(before, text, after) if raised else text
        for (before, _), (text, raised), (after, _) in zip(pieces, pieces[1:], pieces[2:], strict=False)
    )

"""Describes the font of some words in a cell or on a slide, whose ground may be known only later."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from processors.parsing.appearance.runs import Look, look_on, spell_runs
from processors.parsing.appearance.symbols import spell_symbols, symbol_font
from processors.parsing.appearance.unseen import BLACK, Colour, Unseen


@dataclass(frozen=True)
class Font:
    name: str = ""
    struck: bool = False
    raised: bool = False
    # None where the colour cannot be told, as on a pattern or a picture. Such words are taken to be readable.
    ink: Colour | None = None
    ground: Colour | None = None

    @cached_property
    def look(self) -> Look:
        readable = Look.STRUCK if self.struck else Look.RAISED if self.raised else Look.PLAIN
        return look_on(self.ink, self.ground) or readable

    @cached_property
    def is_plain(self) -> bool:
        return self.look is Look.PLAIN and not symbol_font(self.name)


FontRun = tuple[str, Font]
INVISIBLE = Font(ink=BLACK, ground=BLACK)


def spell_in_fonts(runs: Iterable[FontRun], unseen: Unseen, page: int | None = None) -> str:
    looks = [(spell_symbols(text, font.name), font.look) for text, font in runs if text]
    return spell_runs(looks, unseen, page) or ""

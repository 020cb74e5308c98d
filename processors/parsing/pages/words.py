"""Holds a word on a page, with what a person makes of each of its characters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from operator import itemgetter

from processors.parsing.appearance.raised import spell_raised
from processors.parsing.appearance.unseen import Unseen
from processors.parsing.numbering import BULLET
from processors.parsing.pages.geometry import Affine, Rect

# PDFium gives a hyphen that ends a line as \x02.
_REPLACEMENTS = {0x02: "-", 0xAD: "-", 0xF0B7: BULLET, 0xF0A7: BULLET}
_REPLACEMENTS |= dict(enumerate(("ff", "fi", "fl", "ffi", "ffl", "st", "st"), start=0xFB00))
# In ems.
ASCENT, DESCENT = 0.8, 0.2


class Look(IntEnum):
    """A later look overrules an earlier one."""

    PLAIN = 0
    RAISED = 1
    STRUCK = 2
    HIDDEN = 3
    # OCR has read it anew.
    REREAD = 4
    COVERED = 5


@dataclass(slots=True, eq=False)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    # Maps its distances to shares of the page as a viewer shows it.
    frame: Affine
    # Where it comes in the order that the page was drawn in.
    order: float = 0
    bold: bool = False
    # For each character, its number in the PDF's text layer.
    glyphs: Sequence[int] = ()
    looks: list[Look] | None = None
    # What is written for it. `text` keeps struck characters, by which the layout is judged.
    shown: str = ""

    @property
    def rect(self) -> Rect:
        return Rect(
            self.left, self.baseline - ASCENT * self.size, self.right, self.baseline + DESCENT * self.size
        )

    @property
    def middle_band(self) -> Rect:
        """Returns the part of it that the lines above and below do not reach."""
        return Rect(self.left, self.baseline - 0.5 * self.size, self.right, self.baseline - 0.1 * self.size)

    def mark(self, look: Look, positions: Iterable[int] | None = None) -> None:
        for position in range(len(self.text)) if positions is None else positions:
            self.looks = self.looks or [Look.PLAIN] * len(self.text)
            self.looks[position] = max(look, self.looks[position])

    def spell(self, unseen: Unseen, page: int) -> None:
        """Sets `shown`, and counts what it leaves out. Positions in `text` mean nothing afterwards."""
        if self.looks is None:
            self.text = self.shown = _tidy(self.text)
            return
        pairs = groupby(zip(self.looks, self.text, strict=True), itemgetter(0))
        runs = [(look, _tidy("".join(map(itemgetter(1), run)))) for look, run in pairs]
        self.text = ""
        for (look, text), after in zip(runs, [*(text for _, text in runs[1:]), ""], strict=True):
            match look:
                case Look.RAISED:
                    text = spell_raised(self.shown, text, after)
                case Look.HIDDEN:
                    text = unseen.hide(text)
                case Look.REREAD:
                    text = ""
                case Look.COVERED:
                    text = unseen.cover(text, page)
            self.text += text
            self.shown += unseen.strike(text) if look is Look.STRUCK else text
        self.text, self.shown = self.text.strip(), self.shown.strip()


def is_another_line(one: Word, other: Word) -> bool:
    return one.frame is not other.frame or abs(one.baseline - other.baseline) > 0.7 * max(
        one.size, other.size
    )


def _tidy(text: str) -> str:
    if text.isascii() and text[-1:] != "\x02":
        return text
    return text.translate(_REPLACEMENTS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

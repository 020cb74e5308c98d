"""Tells a bar that is drawn over words from other shapes, in files that do not say where their lines break."""

import re

from processors.parsing.appearance.boxes import Box
from processors.parsing.appearance.colours import is_dark
from processors.parsing.appearance.runs import Look
from processors.parsing.appearance.unseen import WHITE, Colour, is_unreadable

RECTANGLES = ("rect", "roundRect", "flowChartProcess", "flowChartAlternateProcess")
# The mean widths of lower-case letters in the usual fonts, as shares of the font's size.
NARROW, WIDE = 0.38, 0.54

_LABEL = re.compile(
    r"(?i)[\[( ]*+(?:redacted|withheld|removed|omitted|privileged|\*++|b\) ?\(\d\)?(?:\(\w)?)?[\]) ]*+"
)


def is_label(words: str) -> bool:
    """Says whether a shape's words, if it has any, only say that something was taken out."""
    return bool(_LABEL.fullmatch(words.strip()))


def look_under(colour: Colour | None, words: str) -> Look | None:
    """Returns what a rectangle with these words in it does to those under it, or None if it is no bar."""
    if colour is None or not is_label(words):
        return None
    return Look.BLACKED_OUT if is_dark(colour) else Look.WHITED_OUT if is_unreadable(colour, WHITE) else None


def spans_a_letter(bar: Box, words: Box, size: float) -> bool:
    """Tells a bar from a rule, and from a neighbour that only touches the line."""
    shared = bar.overlap(words)
    return shared.height >= size * 0.5 and shared.width >= size * 0.5


def text_width(text: str, letter: float) -> float:
    """Returns the width of the text in a font of size 1. Capitals are wider, and Chinese letters are square."""
    return sum(
        1 if each >= "\u2e80" else letter * (4 if each == "\t" else 1.25 if each.isupper() else 1)
        for each in text
    )

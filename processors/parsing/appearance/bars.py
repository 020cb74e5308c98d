"""Tells a bar that is drawn over words from other shapes, in files that do not say where their lines break."""

import re
from enum import Enum, auto

from processors.parsing.appearance.boxes import EMU_PER_POINT, Box
from processors.parsing.appearance.colours import is_dark
from processors.parsing.appearance.fills import Fill
from processors.parsing.appearance.runs import Look
from processors.parsing.appearance.unseen import WHITE, Colour, is_unreadable
from processors.parsing.office_zip import Element

RECTANGLES = ("rect", "roundRect", "flowChartProcess", "flowChartAlternateProcess")
# The mean widths of lower-case letters in the usual fonts, as shares of the font's size.
NARROW, WIDE = 0.38, 0.54

_LINES = ("line", "straightConnector1")
_THICKEST_STROKE = 5
_LABEL_WORDS, _LABEL_CHARS = 6, 48
_LABEL = re.compile(
    r"(?i)[\[( ]*+(?:redacted|withheld|removed|omitted|privileged|\*++|b\) ?\(\d\)?(?:\(\w)?)?[\]) ]*+"
)


class Bar(Enum):
    BLACK = auto()
    WHITE = auto()
    # Of another colour, or with a label that could be a title. Most such boxes are design, so doubt favours the words.
    OTHER = auto()


def is_label(words: str) -> bool:
    """Says whether a shape's words, if it has any, only say that something was taken out."""
    return bool(_LABEL.fullmatch(words.strip()))


def bar_of(fill: Fill, words: str) -> Bar | None:
    """Returns the kind of bar that a rectangle with these words in it is, if it lies over others."""
    if not fill.is_opaque:
        return None
    if fill.colour and is_unreadable(fill.colour, WHITE):
        return Bar.WHITE if is_label(words) else None
    if fill.colour and is_dark(fill.colour) and is_label(words):
        return Bar.BLACK
    return Bar.OTHER if len(words.strip()) <= _LABEL_CHARS and len(words.split()) <= _LABEL_WORDS else None


def look_under(colour: Colour | None, words: str) -> Look | None:
    """Returns what a black or a white bar does to the words under it, and None for any other rectangle."""
    bar = bar_of(Fill(colour, colour is not None), words)
    return Look.BLACKED_OUT if bar is Bar.BLACK else Look.WHITED_OUT if bar is Bar.WHITE else None


def line_weight(shape: Element) -> float:
    """Returns the thickness of a straight line in points, and 0 for any other shape."""
    is_line = any(form.get("prst") in _LINES for form in shape.iterfind("{*}spPr/{*}prstGeom"))
    line = shape.find("{*}spPr/{*}ln") if is_line else None
    return 0 if line is None else float(line.get("w", "0")) / EMU_PER_POINT


def thick_line(ends: Box, weight: float) -> Box | None:
    """Returns the box that a line paints, if it is thick and about level."""
    if weight <= _THICKEST_STROKE or ends.height > weight:
        return None
    middle = (ends.top + ends.bottom) / 2
    return ends._replace(top=middle - weight / 2, bottom=middle + weight / 2)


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

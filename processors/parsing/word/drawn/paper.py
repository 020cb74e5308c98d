"""Measures the paper of a section, and places a floating drawing on it."""

from typing import NamedTuple

from processors.parsing.appearance.boxes import Box
from processors.parsing.office_zip import Element
from processors.parsing.word.drawn.drawings import Drawing, Position, points
from processors.parsing.word.styles import W, find

TWIP = 1 / 20
# A drawing that is measured from one of these stays where it is when its paragraph moves.
ON_PAGE = ("page", "margin", "topMargin", "bottomMargin", "insideMargin", "outsideMargin")

_SHARES = {"center": 0.5, "right": 1, "bottom": 1, "outside": 1}


class Paper(NamedTuple):
    # Both are measured from the top left of the margin.
    edges: Box
    text: Box
    columns: int


class Place(NamedTuple):
    # Around its lines, from one side of its column or cell to the other.
    box: Box
    # The space that it leaves above its first line.
    space: float
    # How far to the right its words may reach.
    reach: float
    # The left and the right of where its words most likely lie.
    likely: tuple[float, float]
    size: float
    # The top of the last page that is known to start before it.
    page_top: float
    paper: Paper


def read_paper(section: Element | None) -> Paper:
    size, margins = find(section, "pgSz"), find(section, "pgMar")
    left, top, right, bottom = (twips(margins, side, 72) for side in ("left", "top", "right", "bottom"))
    edges = Box(0, 0, twips(size, "w", 612), twips(size, "h", 792)).moved(-left, -top)
    columns = round(twips(find(section, "cols"), "num", 0) / TWIP) or 1
    return Paper(edges, Box(0, 0, edges.right - right, edges.bottom - bottom), columns)


def twips(element: Element | None, name: str, usual: float) -> float:
    return usual if element is None or not (given := element.get(W + name)) else abs(points(given, TWIP))


def corner(drawing: Drawing, anchor: Place) -> tuple[float, float]:
    (edges, text, _), own = anchor.paper, anchor.box
    across = {"page": edges[::2], "margin": text[::2], "leftMargin": (edges.left, 0)}
    across["rightMargin"] = text.right, edges.right
    down = {"margin": text[1::2], "topMargin": (edges.top, 0), "bottomMargin": (text.bottom, edges.bottom)}
    left = _start(drawing.across, across.get(drawing.across.origin, own[::2]), drawing.width)
    if drawing.down.origin in ON_PAGE:
        return left, anchor.page_top + _start(
            drawing.down, down.get(drawing.down.origin, edges[1::2]), drawing.height
        )
    return left, own.top + drawing.down.offset - anchor.space * (drawing.down.origin != "line")


def _start(position: Position, span: tuple[float, ...], length: float) -> float:
    if not position.alignment:
        return span[0] + position.offset
    return span[0] + (span[1] - span[0] - length) * _SHARES.get(position.alignment, 0)

"""Finds the paragraphs, text boxes and pictures that a bar is drawn over, or that a black one lies behind.

Each place is estimated for narrow letters and for wide ones. Where a bar may lie on any of a paragraph, the whole
paragraph counts as covered.
"""

from collections.abc import Iterator
from typing import NamedTuple

from processors.parsing.appearance.bars import NARROW, WIDE, is_label, look_under, spans_a_letter
from processors.parsing.appearance.boxes import Box
from processors.parsing.appearance.fills import Palette
from processors.parsing.appearance.runs import Look
from processors.parsing.appearance.unseen import WHITE
from processors.parsing.errors import ParseError
from processors.parsing.office_zip import Element
from processors.parsing.word.drawn.drawings import DRAWINGS, Drawing, read_drawing
from processors.parsing.word.drawn.paper import ON_PAGE, Paper, Place, corner
from processors.parsing.word.drawn.places import Layout, own_parts
from processors.parsing.word.drawn.shapes import Shape, shapes_in
from processors.parsing.word.formatting import Formatting, Surroundings
from processors.parsing.word.styles import Styles, W, find, properties_of, text_in

# A thinner shape is a rule, and a narrower one a mark in the margin or a tick box.
LEAST_HEIGHT, _LEAST_WIDTH, _THICKEST_RULE = 7, 18, 10
_TWO_LINES = 36
_COVER_PAGE_WORDS = 60
# Each bar is compared with each paragraph.
_MAX_PAIRS = 5_000_000
_TOO_MANY_BARS = "is too large: it has thousands of black boxes and paragraphs. Publish it as a PDF."


class _Words(NamedTuple):
    """Holds something that a bar can hide: a paragraph, a text box or a picture."""

    elements: list[Element]
    narrow: Box
    wide: Box
    size: float
    depth: tuple[float, int]
    shows_on_black: bool


class _Bar(NamedTuple):
    shape: Shape
    drawing: Drawing
    depth: tuple[float, int]
    anchor: Element


def under_bars(root: Element, styles: Styles, formatting: Formatting, palette: Palette) -> set[Element]:
    """Returns the paragraphs and the drawings of pictures that are covered. Few documents need laying out."""
    for element in root.iter(*DRAWINGS):
        drawing = read_drawing(element)
        if any(_is_bar(shape, drawing) for shape in shapes_in(element, drawing, palette)):
            return _Bars(root, styles, formatting, palette).covered()
    return set()


def _is_bar(shape: Shape, drawing: Drawing) -> bool:
    if shape.box.height < LEAST_HEIGHT or shape.box.width < _LEAST_WIDTH:
        return False
    look = look_under(shape.colour, "" if shape.text_box is None else text_in(shape.text_box))
    if look is not Look.WHITED_OUT:
        return look is not None
    # White boxes are mostly the fields of a form, or the ground of a drawing.
    is_alone = shape.box == (0, 0, drawing.width, drawing.height)
    return is_alone and not shape.has_outline and drawing.depth > 0 and drawing.down.origin not in ON_PAGE


class _Bars:
    def __init__(self, root: Element, styles: Styles, formatting: Formatting, palette: Palette) -> None:
        self._formatting = formatting
        self._narrow, self._wide = (Layout(root, styles, letter).places for letter in (NARROW, WIDE))
        self._knows_pages = next(root.iter(W + "lastRenderedPageBreak"), None) is not None
        self._words, self._bars = list[_Words](), list[_Bar]()
        self._light = {each for each in self._narrow if self._shows_on_black([each])}
        for paragraph in self._narrow:
            self._add(paragraph, palette)
        if len(self._bars) * len(self._words) > _MAX_PAIRS:
            raise ParseError(_TOO_MANY_BARS)
        first = next(iter(self._wide.values()), None)
        page = {each for each, place in self._wide.items() if first and place.page_top == first.page_top}
        is_short = sum(len(text_in(each).split()) for each in page) < _COVER_PAGE_WORDS
        self._cover_page = page if is_short and len(page) < len(self._wide) else set()

    def covered(self) -> set[Element]:
        return {element for bar in self._bars for element in self._under(bar)}

    def _add(self, paragraph: Element, palette: Palette) -> None:
        narrow, wide = self._narrow[paragraph], self._wide[paragraph]
        if any(each.text and each.text.strip() for each in own_parts(paragraph, W + "t")):
            boxes = narrow.box._replace(right=wide.reach), wide.box._replace(right=wide.reach)
            self._words.append(_Words([paragraph], *boxes, wide.size, (0, 0), paragraph in self._light))
        for element in own_parts(paragraph, *DRAWINGS):
            drawing = read_drawing(element)
            if drawing.picture:
                whole = Box(0, 0, drawing.width, drawing.height)
                boxes = (
                    self._boxes(whole, drawing, paragraph) if drawing.is_floating else (narrow.box, wide.box)
                )
                self._words.append(_Words([element], *boxes, LEAST_HEIGHT, (drawing.depth, 0), False))
            for order, shape in enumerate(shapes_in(element, drawing, palette)):
                if _is_bar(shape, drawing):
                    self._bars.append(_Bar(shape, drawing, (drawing.depth, order), paragraph))
                elif shape.text_box is not None and not is_label(text_in(shape.text_box)):
                    inside = list(shape.text_box.iter(W + "p"))
                    boxes = self._boxes(shape.box, drawing, paragraph)
                    shows = shape.colour is not None or self._shows_on_black(inside)
                    self._words.append(_Words(inside, *boxes, wide.size, (drawing.depth, order), shows))

    def _shows_on_black(self, paragraphs: list[Element]) -> bool:
        balance = 0
        for paragraph in paragraphs:
            cell = next(paragraph.iterancestors(W + "tc"), None)
            page = self._formatting.shaded(find(cell, "tcPr", "shd"), Surroundings(WHITE, True))
            around = self._formatting.in_paragraph(properties_of(paragraph, "pPr"), page)
            for run in own_parts(paragraph, W + "r"):
                shows = self._formatting.of_run(find(run, "rPr"), around).shows_on_black
                balance += len((run.findtext(W + "t") or "").strip()) * (1 if shows else -1)
        return balance > 0

    def _boxes(self, box: Box, drawing: Drawing, anchor: Element) -> tuple[Box, Box]:
        narrow, wide = (box.moved(*corner(drawing, places[anchor])) for places in (self._narrow, self._wide))
        return narrow, wide

    def _under(self, bar: _Bar) -> list[Element]:
        place, (narrow, wide) = self._wide[bar.anchor], self._boxes(bar.shape.box, bar.drawing, bar.anchor)
        is_on_page, is_behind = bar.drawing.down.origin in ON_PAGE, bar.drawing.depth < 0
        on_paper = wide.moved(0, -(place.page_top if is_on_page else wide.top))
        is_line = (
            _THICKEST_RULE <= wide.height <= _TWO_LINES
            and 1.5 * wide.height < wide.width < 0.9 * place.paper.text.width
        )
        is_band = bar.anchor in self._cover_page and (is_on_page or is_behind) and not is_line
        if is_band or _is_decoration(on_paper, place.paper) or (is_behind and bar.anchor in self._light):
            return []
        is_adrift = is_on_page and not bar.drawing.wraps
        if is_lost := is_adrift and not self._is_page_known(place):
            narrow, wide = (
                _anywhere_on_page(on_paper, places[bar.anchor]) for places in (self._narrow, self._wide)
            )
        met = list(self._met(narrow, wide))
        unread = [each for each in met if not each.shows_on_black or each.depth < bar.depth]
        # Words that can be read on it make it a banner or a logo, unless they may be anywhere on its page.
        if len(unread) < len(met) and not (is_lost and is_line):
            return []
        hidden = [
            element
            for each in unread
            for element in each.elements
            if (each.depth < bar.depth or element.tag == W + "p")
            and not (bar.drawing.wraps and element in self._wide)
        ]
        # Word anchors a shape in the paragraph that it is drawn on, which may be surer than the estimate.
        return [*hidden, bar.anchor] if is_adrift and (hidden or is_line) else hidden

    def _is_page_known(self, place: Place) -> bool:
        is_near = place.box.top - place.page_top < place.paper.text.height
        return place.paper.columns == 1 and (self._knows_pages or is_near)

    def _met(self, narrow: Box, wide: Box) -> Iterator[_Words]:
        lower = wide.top - narrow.top
        for each in self._words:
            if (
                (each.wide.bottom > wide.top or each.narrow.bottom > narrow.top)
                and (each.wide.top < wide.bottom or each.narrow.top < narrow.bottom)
                and spans_a_letter(wide, each.narrow.moved(0, lower).hull(each.wide), each.size)
            ):
                yield each


def _anywhere_on_page(bar: Box, anchor: Place) -> Box:
    """Returns all that the bar may lie on if its anchor may be anywhere on its page."""
    page, columns = anchor.paper.text.height, anchor.paper.columns
    top, bottom = (
        anchor.box.top + bar.top - page * columns,
        anchor.box.bottom + bar.bottom + page * (columns - 1),
    )
    return bar._replace(top=top, bottom=bottom)


def _is_decoration(box: Box, paper: Paper) -> bool:
    """Tells a rule, a side bar, a band across the paper and a shape in the margin from a bar."""
    text, edges, shared = paper.text, paper.edges, box.overlap(paper.text)
    reaches_edge = box.left < edges.left + _LEAST_WIDTH and box.left < -2 * _LEAST_WIDTH
    return (
        shared.width < _LEAST_WIDTH
        or shared.height < box.height / 2
        or reaches_edge
        or (box.height < _THICKEST_RULE and box.width > 0.9 * text.width)
        or (box.height > text.height / 2 and box.width < text.width / 2)
    )

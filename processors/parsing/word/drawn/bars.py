"""Finds the paragraphs, text boxes and pictures that a bar is drawn over, or that a black one lies behind.

Each place is estimated for narrow letters and for wide ones. Where a bar may lie on any of a paragraph, the whole
paragraph counts as covered.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from processors.parsing.appearance.bars import NARROW, WIDE, Bar, is_label, spans_a_letter
from processors.parsing.appearance.boxes import Box
from processors.parsing.appearance.fills import Fill, Palette
from processors.parsing.appearance.unseen import WHITE
from processors.parsing.errors import ParseError
from processors.parsing.office_zip import Element
from processors.parsing.word.drawn.drawings import DRAWINGS, Drawing, read_drawing
from processors.parsing.word.drawn.kinds import LEAST_HEIGHT, THICKEST_RULE, is_decoration, kind_of
from processors.parsing.word.drawn.paper import ON_PAGE, Place, corner
from processors.parsing.word.drawn.places import Layout, own_parts
from processors.parsing.word.drawn.shapes import Shape, shapes_in
from processors.parsing.word.formatting import Formatting, RunFormat, Surroundings
from processors.parsing.word.styles import Styles, W, find, properties_of, text_in

_TWO_LINES = 36
_MOST = 0.6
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
    kind: Bar


_Shapes = Callable[[Element, Drawing], list[tuple[Shape, Bar | None]]]


def under_bars(
    root: Element, styles: Styles, formatting: Formatting, palette: Palette, paint: Callable[[Element], Fill]
) -> set[Element]:
    """Returns the paragraphs and the drawings of pictures that are covered. `paint` gives a picture's fill."""
    is_in_body = root.find(W + "body") is not None

    def shapes(element: Element, drawing: Drawing) -> list[tuple[Shape, Bar | None]]:
        found = list(shapes_in(element, drawing, palette))
        if drawing.picture and drawing.is_floating:
            found.append(Shape(Box(0, 0, drawing.width, drawing.height), paint(element), False, None))
        return [(shape, kind_of(shape, drawing, is_in_body)) for shape in found]

    # Few documents need laying out.
    if any(kind for element in root.iter(*DRAWINGS) for _, kind in shapes(element, read_drawing(element))):
        return _Bars(root, styles, formatting, shapes).covered()
    return set()


class _Bars:
    def __init__(self, root: Element, styles: Styles, formatting: Formatting, shapes: _Shapes) -> None:
        self._formatting = formatting
        self._narrow, self._wide = (Layout(root, styles, letter).places for letter in (NARROW, WIDE))
        self._knows_pages = next(root.iter(W + "lastRenderedPageBreak"), None) is not None
        self._words, self._bars = list[_Words](), list[_Bar]()
        self._light = {each for each in self._narrow if self._shows_on_black([each])}
        for paragraph in self._narrow:
            self._add(paragraph, shapes)
        if len(self._bars) * len(self._words) > _MAX_PAIRS:
            raise ParseError(_TOO_MANY_BARS)
        first = next(iter(self._wide.values()), None)
        page = {each for each, place in self._wide.items() if first and place.page_top == first.page_top}
        is_short = sum(len(text_in(each).split()) for each in page) < _COVER_PAGE_WORDS
        self._cover_page = page if is_short and len(page) < len(self._wide) else set()

    def covered(self) -> set[Element]:
        return {element for bar in self._bars for element in self._under(bar)}

    def _add(self, paragraph: Element, shapes: _Shapes) -> None:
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
            for order, (shape, kind) in enumerate(shapes(element, drawing)):
                if kind:
                    self._bars.append(_Bar(shape, drawing, (drawing.depth, order), paragraph, kind))
                if shape.text_box is not None and not is_label(text_in(shape.text_box)):
                    inside = list(shape.text_box.iter(W + "p"))
                    boxes = self._boxes(shape.box, drawing, paragraph)
                    shows = shape.fill.colour is not None or self._shows_on_black(inside)
                    self._words.append(_Words(inside, *boxes, wide.size, (drawing.depth, order), shows))

    def _shows_on_black(self, paragraphs: list[Element]) -> bool:
        return sum(length if run.shows_on_black else -length for run, length in self._runs(paragraphs)) > 0

    def _needs_ground(self, paragraphs: list[Element]) -> bool:
        return sum(n if run.look is not run.readable_look else -n for run, n in self._runs(paragraphs)) > 0

    def _runs(self, paragraphs: list[Element]) -> Iterator[tuple[RunFormat, int]]:
        for paragraph in paragraphs:
            cell = next(paragraph.iterancestors(W + "tc"), None)
            page = self._formatting.shaded(find(cell, "tcPr", "shd"), Surroundings(WHITE, True))
            around = self._formatting.in_paragraph(properties_of(paragraph, "pPr"), page)
            for run in own_parts(paragraph, W + "r"):
                yield (
                    self._formatting.of_run(find(run, "rPr"), around),
                    len((run.findtext(W + "t") or "").strip()),
                )

    def _boxes(self, box: Box, drawing: Drawing, anchor: Element) -> tuple[Box, Box]:
        narrow, wide = (box.moved(*corner(drawing, places[anchor])) for places in (self._narrow, self._wide))
        return narrow, wide

    def _under(self, bar: _Bar) -> list[Element]:
        place, (narrow, wide) = self._wide[bar.anchor], self._boxes(bar.shape.box, bar.drawing, bar.anchor)
        is_on_page, is_behind = bar.drawing.down.origin in ON_PAGE, bar.drawing.depth < 0
        on_paper = wide.moved(0, -(place.page_top if is_on_page else wide.top))
        is_line = (
            THICKEST_RULE <= wide.height <= _TWO_LINES
            and 1.5 * wide.height < wide.width < 0.9 * place.paper.text.width
        )
        is_band = bar.anchor in self._cover_page and (is_on_page or is_behind) and not is_line
        if is_band or is_decoration(on_paper, place.paper) or (is_behind and bar.anchor in self._light):
            return []
        is_adrift = is_on_page and not bar.drawing.wraps
        is_lost = is_adrift and not self._is_page_known(place)
        if bar.kind is Bar.OTHER:
            return [] if is_lost else self._surely_under(bar, narrow, wide)
        if is_lost:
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

    def _surely_under(self, bar: _Bar, narrow: Box, wide: Box) -> list[Element]:
        """Returns what the bar lies on, if it lies on words by both estimates and none are drawn on it."""
        met = [each for each in self._met(narrow, wide) if each.depth != bar.depth]
        if any(each.depth > bar.depth and wide.share_under(each.wide) > _MOST for each in met):
            return []
        under = [each for each in met if each.depth < bar.depth]
        # White words show that it is a banner, which a converter has brought to the front.
        if any(each.depth == (0, 0) and self._needs_ground(each.elements) for each in under):
            return []
        by_narrow = [each for each in under if self._lies_on(narrow, each, each.narrow)]
        by_wide = [each for each in under if self._lies_on(wide, each, each.wide)]
        return (
            [part for each in by_narrow + by_wide for part in each.elements] if by_narrow and by_wide else []
        )

    def _lies_on(self, bar: Box, words: _Words, box: Box) -> bool:
        if place := self._wide.get(words.elements[0]):
            return spans_a_letter(bar, box._replace(left=place.likely[0], right=place.likely[1]), words.size)
        # The boxes of a diagram overlap at their edges, where they have no words.
        return max(box.share_under(bar), bar.share_under(box)) > _MOST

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

"""Tells what may lie behind a paragraph, as far as that can be told without laying the pages out."""

from collections.abc import Callable
from functools import cached_property

from processors.parsing.appearance.bars import NARROW, WIDE
from processors.parsing.appearance.colours import read_colour
from processors.parsing.appearance.unseen import WHITE
from processors.parsing.office_zip import Element
from processors.parsing.word.drawn.drawings import DRAWINGS, VML, Drawing, read_drawing
from processors.parsing.word.drawn.kinds import LEAST_HEIGHT
from processors.parsing.word.drawn.paper import ON_PAGE, Place, corner
from processors.parsing.word.drawn.places import Layout
from processors.parsing.word.styles import FALLBACK, Styles, W

_MARGIN_POINTS = 72
# How far from its estimated place a paragraph may lie.
_SLACK_POINTS = 48
# A page with more drawings than this is not worth measuring.
_MAX_DRAWINGS = 50

# A drawing with the paragraph that it is anchored in.
_Anchored = tuple[Element, Drawing]


class Pages:
    """Tells what floats on a paragraph's page, by the page breaks that were typed or that Word last saw."""

    def __init__(self, root: Element, styles: Styles, margins: Callable[[], list[Element]]) -> None:
        self._root, self._styles, self._margins = root, styles, margins
        background = root.find(W + "background")
        plain = background is None or (
            not len(background) and read_colour(background.get(W + "color")) in (None, WHITE)
        )
        self.ground = WHITE if plain else None

    def may_have_backdrop(self, paragraph: Element) -> bool:
        pages = self._floating.get(paragraph, ())
        return self._has_backdrop_everywhere or any(self._may_lie_behind(page, paragraph) for page in pages)

    def _may_lie_behind(self, page: list[_Anchored], paragraph: Element) -> bool:
        if len(page) > _MAX_DRAWINGS:
            return True
        # The estimates take no account of words that make way for a drawing.
        slack = _SLACK_POINTS + sum(drawing.height for _, drawing in page if drawing.wraps)
        # LibreOffice brings an RTF's shapes to the front, so one that lies right on the words counts too.
        return any(
            self._is_near(*each, paragraph, slack if each[1].depth < 0 else -LEAST_HEIGHT) for each in page
        )

    def _is_near(self, anchor: Element, drawing: Drawing, paragraph: Element, slack: float) -> bool:
        if drawing.down.origin in ON_PAGE or not {anchor, paragraph} <= self._layouts[0].keys():
            return True
        if self._layouts[0][paragraph].paper.columns > 1:
            return True
        tops = [corner(drawing, places[anchor])[1] - places[paragraph].box.top for places in self._layouts]
        height = max(places[paragraph].box.height for places in self._layouts)
        return min(tops) - slack < height and max(tops) + drawing.height + slack > 0

    @cached_property
    def _layouts(self) -> list[dict[Element, Place]]:
        return [Layout(self._root, self._styles, letter).places for letter in (NARROW, WIDE)]

    @cached_property
    def _has_backdrop_everywhere(self) -> bool:
        """A header's picture that is taller than the margin lies behind the body, unless it is a watermark."""
        return any(
            drawing.height > _MARGIN_POINTS and drawing.width > _MARGIN_POINTS
            for part in self._margins()
            for element in part.iter(DRAWINGS)
            if element.find(VML + "textpath") is None and (drawing := read_drawing(element)).is_floating
        )

    @cached_property
    def _floating(self) -> dict[Element, list[list[_Anchored]]]:
        """Returns the drawings on each page that each paragraph reaches."""
        found: dict[Element, list[list[_Anchored]]] = {}
        page: list[_Anchored] = []
        for paragraph in self._root.iter(W + "p"):
            if next(paragraph.iterancestors(W + "p", FALLBACK), None) is not None:
                continue
            drawings = (read_drawing(element) for element in paragraph.iter(DRAWINGS))
            own = [
                (paragraph, each)
                for each in drawings
                if each.is_floating and min(each.width, each.height) >= LEAST_HEIGHT
            ]
            page += own
            found[paragraph] = [page]
            breaks = paragraph.iter(W + "br", W + "lastRenderedPageBreak")
            if any(each.tag != W + "br" or each.get(W + "type") == "page" for each in breaks):
                found[paragraph].append(page := own)
        return found

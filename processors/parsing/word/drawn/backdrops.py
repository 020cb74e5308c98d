"""Tells what may lie behind a paragraph, as far as that can be told without laying the pages out."""

from collections.abc import Callable
from functools import cached_property

from processors.parsing.appearance.colours import read_colour
from processors.parsing.appearance.unseen import WHITE
from processors.parsing.office_zip import Element
from processors.parsing.word.drawn.bars import LEAST_HEIGHT
from processors.parsing.word.drawn.drawings import DRAWINGS, VML, Drawing, read_drawing
from processors.parsing.word.styles import FALLBACK, W

_MARGIN_POINTS = 72


class Pages:
    """Tells what floats on a paragraph's page, by the page breaks that were typed or that Word last saw."""

    def __init__(self, root: Element, margins: Callable[[], list[Element]]) -> None:
        self._root, self._margins = root, margins
        background = root.find(W + "background")
        plain = background is None or (
            not len(background) and read_colour(background.get(W + "color")) in (None, WHITE)
        )
        self.ground = WHITE if plain else None

    def may_have_backdrop(self, paragraph: Element) -> bool:
        return self._has_backdrop_everywhere or any(self._floating.get(paragraph, ()))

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
    def _floating(self) -> dict[Element, list[list[Drawing]]]:
        """Returns the drawings on each page that each paragraph reaches."""
        found: dict[Element, list[list[Drawing]]] = {}
        page: list[Drawing] = []
        for paragraph in self._root.iter(W + "p"):
            if next(paragraph.iterancestors(W + "p", FALLBACK), None) is not None:
                continue
            drawings = (read_drawing(element) for element in paragraph.iter(DRAWINGS))
            own = [
                each for each in drawings if each.is_floating and min(each.width, each.height) >= LEAST_HEIGHT
            ]
            page += own
            found[paragraph] = [page]
            breaks = paragraph.iter(W + "br", W + "lastRenderedPageBreak")
            if any(each.tag != W + "br" or each.get(W + "type") == "page" for each in breaks):
                found[paragraph].append(page := own)
        return found

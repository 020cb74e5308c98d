"""Tells what may lie over or behind a paragraph, as far as that can be told without laying the pages out."""

from collections.abc import Callable, Iterable
from functools import cached_property

from processors.parsing.appearance.unseen import WHITE
from processors.parsing.office_zip import Element
from processors.parsing.word.colours import Palette, named_colour
from processors.parsing.word.drawings import DRAWINGS, LEAST_HEIGHT, MARGIN_POINTS, VML, Drawing, read_drawing
from processors.parsing.word.styles import FALLBACK, W

_LINE_POINTS, _LINE_CHARS, _PARAGRAPH_GAP, _LEAST_OVERLAP = 14, 85, 8, 5


class Bars:
    """Follows black boxes down from the paragraphs that they are anchored in, by an estimate of each one's height."""

    def __init__(self) -> None:
        self._reach = 0.0

    def lie_on(self, characters: int, drawings: Iterable[Drawing]) -> bool:
        """Says whether one lies on the next paragraph. Call it once for each, in order."""
        height = _LINE_POINTS * (characters // _LINE_CHARS + 1)
        covered = self._reach >= _LINE_POINTS
        for drawing in drawings:
            if (top := drawing.bar_top) is None:
                continue
            bottom = top + drawing.height
            if min(bottom, height) - max(top, 0) >= _LEAST_OVERLAP:
                covered, self._reach = True, max(self._reach, bottom)
        self._reach -= height + _PARAGRAPH_GAP
        return covered


class Pages:
    """Tells what floats on a paragraph's page, by the page breaks that were typed or that Word last saw."""

    def __init__(self, root: Element, palette: Palette, margins: Callable[[], list[Element]]) -> None:
        self._root, self._palette, self._margins = root, palette, margins
        background = root.find(W + "background")
        plain = background is None or (
            not len(background) and named_colour(background.get(W + "color")) in (None, WHITE)
        )
        self.ground = WHITE if plain else None

    def may_have_backdrop(self, paragraph: Element) -> bool:
        return self._has_backdrop_everywhere or any(self._floating.get(paragraph, ()))

    def has_bar(self, paragraph: Element) -> bool:
        return any(
            drawing.bar_top is not None for page in self._floating.get(paragraph, ()) for drawing in page
        )

    @cached_property
    def _has_backdrop_everywhere(self) -> bool:
        """A header's picture that is taller than the margin lies behind the body, unless it is a watermark."""
        return any(
            drawing.height > MARGIN_POINTS and drawing.width > MARGIN_POINTS
            for part in self._margins()
            for element in part.iter(DRAWINGS)
            if element.find(VML + "textpath") is None
            and (drawing := read_drawing(element, self._palette)).is_floating
        )

    @cached_property
    def _floating(self) -> dict[Element, list[list[Drawing]]]:
        """Returns the drawings on each page that each paragraph reaches."""
        found: dict[Element, list[list[Drawing]]] = {}
        page: list[Drawing] = []
        for paragraph in self._root.iter(W + "p"):
            if next(paragraph.iterancestors(W + "p", FALLBACK), None) is not None:
                continue
            drawings = (read_drawing(element, self._palette) for element in paragraph.iter(DRAWINGS))
            own = [
                each for each in drawings if each.is_floating and min(each.width, each.height) >= LEAST_HEIGHT
            ]
            page += own
            found[paragraph] = [page]
            breaks = paragraph.iter(W + "br", W + "lastRenderedPageBreak")
            if any(each.tag != W + "br" or each.get(W + "type") == "page" for each in breaks):
                found[paragraph].append(page := own)
        return found

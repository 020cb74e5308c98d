"""Picks out the characters that may not show: paint lies over them, or they are like what is under them."""

from collections.abc import Iterator
from dataclasses import dataclass

from processors.parsing.appearance.unseen import BLACK, Colour, is_unreadable
from processors.parsing.pages.geometry import Rect, overlaps
from processors.parsing.pages.words import Word
from processors.parsing.pdf.canvas import Canvas
from processors.parsing.pdf.drawing import OUTLINED_GLYPHS, Drawing, Patch, Writing
from processors.parsing.pdf.text_layer import TextLayer

# A picture over this much of the page is a scan, and shows the words that it lies on.
_SCAN = 0.6


@dataclass(slots=True)
class Suspect:
    word: Word
    position: int
    writing: Writing
    # Its middle, without the ascenders and descenders that a narrow box leaves showing, in shares of the page.
    core: Rect
    is_under_paint: bool
    # Only the picture of a scan shows it.
    is_pictured: bool


def find_suspects(words: list[Word], canvas: Canvas, layer: TextLayer, drawing: Drawing) -> Iterator[Suspect]:
    """Takes words at one angle."""
    inks = {each.ink or BLACK for each in drawing.writings.values()}
    first = min((each.order for each in drawing.writings.values()), default=0)
    patches = [
        each for each in drawing.patches if each.order > first or any(_may_hide(each, e) for e in inks)
    ]
    plane, least_scan = canvas.plane_of(words[0].frame), _SCAN * canvas.bounds.width * canvas.bounds.height
    areas = [plane.rect(*each) for each in (*(patch.rect for patch in patches), *drawing.faint)]
    for index, near in overlaps([word.middle_band for word in words] if areas else [], areas).items():
        word, is_faint = words[index], near[-1] >= len(patches)
        for position, (glyph, cell) in enumerate(zip(word.glyphs, layer.glyphs(word), strict=True)):
            if not (writing := drawing.writings.get(layer.drawn_by(glyph))):
                continue
            ink, middle = writing.ink, cell.rect.middle
            here = [patches[each] for each in near if each < len(patches) and areas[each].holds(*middle)]
            later = [each for each in here if each.order > writing.order]
            if later or is_faint or not ink or any(_may_hide(each, ink) for each in here):
                paint = [e for e in later if e.colour or (ink and e.rect.width * e.rect.height < least_scan)]
                is_layer = not ink and (drawing.paths > OUTLINED_GLYPHS or any(not e.colour for e in here))
                is_pictured = is_layer or len(paint) < len(later)
                core = _core(cell, None if is_pictured else plane.rect(*layer.ink(glyph)))
                yield Suspect(word, position, writing, word.frame.rect(*core), bool(paint), is_pictured)


def _may_hide(ground: Patch, ink: Colour) -> bool:
    return not ground.colour or is_unreadable(ink, ground.colour)


def _core(cell: Word, ink: Rect | None) -> Rect:
    top, bottom = cell.baseline - 0.5 * cell.size, cell.baseline - 0.03 * cell.size
    if ink is None:
        return Rect(cell.left, top, cell.right, bottom)
    is_a_letter = ink.height > 0.4 * cell.size and ink.bottom > top + 0.2 * cell.size
    return ink._replace(top=max(ink.top, top), bottom=min(ink.bottom, bottom)) if is_a_letter else ink

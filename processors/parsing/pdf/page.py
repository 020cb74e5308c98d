"""Reads one page as a person sees it."""

from collections.abc import Callable, Iterator

import pypdfium2

from processors.parsing.appearance.unseen import DARK, Unseen
from processors.parsing.pages.bars import add_bars, add_marks
from processors.parsing.pages.geometry import Rect, overlaps
from processors.parsing.pages.printed import Printed
from processors.parsing.pages.spans import Page
from processors.parsing.pages.ticks import add_ticks, boxes_among
from processors.parsing.pages.words import Look, Word
from processors.parsing.pdf.annotations import load_page
from processors.parsing.pdf.canvas import Canvas
from processors.parsing.pdf.covers import Covers
from processors.parsing.pdf.drawing import read_drawing
from processors.parsing.pdf.fields import add_values, drop_filled_blanks, seat_on_blanks
from processors.parsing.pdf.painted_scans import painted_over
from processors.parsing.pdf.scans import read_unwritten
from processors.parsing.pdf.strikes import mark_struck
from processors.parsing.pdf.text_layer import TextLayer


def read_page(
    document: pypdfium2.PdfDocument, index: int, unseen: Unseen, on_drawing: Callable[[], None]
) -> tuple[Page, list[Rect]]:
    """Also returns the places of its covered words, in shares of the page."""
    page, notes = load_page(document, index)
    canvas, drawing = Canvas(page, on_drawing), read_drawing(page)
    drawing.patches += notes.patches
    layer = TextLayer(canvas)
    typed, covers = layer.read(), Covers(canvas, layer, drawing, notes.redactions)
    plane = canvas.plane_of(typed.frame)

    def upright(rects: list[Rect]) -> list[Rect]:
        return [plane.rect(*each) for each in rects]

    typed.rules = upright(drawing.rules)
    covers.mark([typed.words, *typed.slanted])
    covered = list(_covered(typed.all_words, layer))
    seat_on_blanks(typed)
    mark_struck(typed.words, typed.rules + upright(notes.strokes), upright(notes.struck), layer)
    painted = painted_over(canvas, drawing, notes.redactions)
    if scanned := read_unwritten(canvas, typed, drawing):
        covers.mark_redacted(scanned.words)
        covered += _covered(scanned.words, layer)
        add_marks(scanned, [canvas.plane_of(scanned.frame).rect(*area) for area, _ in painted])

    values = add_values(
        typed, [(plane.rect(*at), text) for at, text in notes.values], upright(drawing.insets)
    )
    drop_filled_blanks(typed)
    covers.mark_values(values)
    covered += _covered(values, layer)
    add_ticks(typed, upright(drawing.boxes) + boxes_among(typed.rules), lambda: canvas.picture)
    dark = upright([each.rect for each in drawing.patches if each.colour and max(each.colour) < DARK])
    add_bars(typed, dark, lambda: canvas.picture)
    typed.rules += upright(drawing.white_rules)

    areas = [canvas.to_shares.rect(*area) for area, _ in painted]
    counted = overlaps(areas, covered)
    unseen.cover_unread(sum(count for at, (_, count) in enumerate(painted) if at not in counted), index + 1)
    read = typed.to_page(unseen, index + 1)
    if scanned:
        read = _merged(read, scanned.to_page(unseen, index + 1), _point_one_way(typed, scanned))
    page.close()
    return read, [*covered, *areas, *(canvas.to_shares.rect(*each) for each in notes.redactions)]


def _covered(words: list[Word], layer: TextLayer) -> Iterator[Rect]:
    for word in (each for each in words if each.looks and Look.COVERED in each.looks):
        for look, cell in zip(word.looks or (), layer.glyphs(word) or [word], strict=False):
            if look is Look.COVERED:
                yield word.frame.rect(*cell.rect)


def _point_one_way(one: Printed, other: Printed) -> bool:
    return one.frame.then(other.frame.inverse()).a > 0.9


def _merged(typed: Page, scanned: Page, point_one_way: bool) -> Page:
    """Gives each scanned span its turn after the typed one above it."""
    if not point_one_way:
        scanned.slanted += typed.spans + typed.slanted
        return scanned
    for span in scanned.spans:
        above = (each for each in typed.spans if each.baseline < span.baseline and each.right > span.left)
        before = max(above, key=lambda each: each.baseline, default=None)
        span.order = (before.order if before else -1) + span.order / 10_000
    return Page(typed.height, typed.spans + scanned.spans, typed.slanted, typed.rules + scanned.rules)

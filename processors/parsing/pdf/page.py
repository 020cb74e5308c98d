"""Reads one page as a person sees it."""

from collections.abc import Callable, Iterator

import pypdfium2

from processors.parsing.appearance.unseen import DARK, Unseen
from processors.parsing.pages.geometry import Rect
from processors.parsing.pages.printed import Printed
from processors.parsing.pages.spans import Page
from processors.parsing.pages.ticks import add_ticks, boxes_among
from processors.parsing.pages.words import Look
from processors.parsing.pdf.annotations import load_page
from processors.parsing.pdf.bars import add_bars
from processors.parsing.pdf.canvas import Canvas
from processors.parsing.pdf.covers import Covers
from processors.parsing.pdf.drawing import read_drawing
from processors.parsing.pdf.fields import add_values
from processors.parsing.pdf.scans import read_unwritten
from processors.parsing.pdf.strikes import mark_struck
from processors.parsing.pdf.text_layer import TextLayer


def read_page(
    document: pypdfium2.PdfDocument, index: int, unseen: Unseen, on_drawing: Callable[[], None]
) -> tuple[Page, list[Rect]]:
    """Also returns the places of its covered words, in shares of the page."""
    page, notes = load_page(document, index)
    canvas, drawing = Canvas(page, on_drawing), read_drawing(page)
    layer = TextLayer(canvas)
    typed = layer.read()
    drawing.patches += notes.patches

    def upright(rects: list[Rect]) -> list[Rect]:
        plane = canvas.plane_of(typed.frame)
        return [plane.rect(*each) for each in rects]

    typed.rules = upright(drawing.rules)
    covers = Covers(canvas, layer, drawing, notes.redactions)
    covers.mark([typed.words, *typed.slanted])
    mark_struck(typed.words, typed.rules + upright(notes.strokes), upright(notes.struck), layer)
    covered = [*_covered(typed, layer), *(canvas.to_shares.rect(*each) for each in notes.redactions)]
    scanned = read_unwritten(canvas, typed, drawing)
    if scanned:
        covers.mark_redacted(scanned.words)
    fields = upright([rect for rect, _ in notes.values])
    values = add_values(
        typed, list(zip(fields, (text for _, text in notes.values), strict=True)), upright(drawing.insets)
    )
    covers.mark_values(values)
    covered += (word.frame.rect(*word.rect) for word in values if word.looks)
    boxes = upright(drawing.boxes) + boxes_among(typed.rules)
    add_ticks(typed, boxes, lambda: canvas.picture)
    add_bars(typed, upright([e.rect for e in drawing.patches if e.colour and max(e.colour) < DARK]))
    typed.rules += upright(drawing.white_rules)
    read = typed.to_page(unseen, index + 1)
    if scanned:
        read = _merged(read, scanned.to_page(unseen, index + 1), _point_one_way(typed, scanned))
    page.close()
    return read, covered


def _covered(typed: Printed, layer: TextLayer) -> Iterator[Rect]:
    for word in (word for words in (typed.words, *typed.slanted) for word in words if word.looks):
        for look, cell in zip(word.looks or (), layer.glyphs(word), strict=True):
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

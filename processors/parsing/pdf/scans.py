"""Reads by OCR the words that a page shows and its text layer lacks."""

import re
from statistics import median

import numpy as np

from processors.parsing.pages.geometry import Picture, Rect, overlaps
from processors.parsing.pages.printed import Printed
from processors.parsing.pages.words import Look
from processors.parsing.pdf.canvas import Canvas
from processors.parsing.pdf.drawing import OUTLINED_GLYPHS, Drawing

_UNMAPPED = re.compile(r"[\x00-\x1f\ue000-\uf8ff\ufffd]")
# OCR cannot read these.
_OTHER_SCRIPTS = re.compile("[\u0370-\u1dff\uac00-\ud7af\ufb1d-\ufefc]")
# Less text than this is a stamp, a caption or a page's number.
_FEW_CHARACTERS = 600
# A letterhead and its foot lie outside this part of the page.
_BODY = Rect(0.05, 0.13, 0.95, 0.87)
# Fewer blots than this are a signature, a seal or a photograph's details.
_LETTERS_OF_A_LINE = 40


def read_unwritten(canvas: Canvas, typed: Printed, drawing: Drawing) -> Printed | None:
    """Returns what OCR adds to the typed words. It takes away those that OCR reads better."""
    words = typed.all_words
    text = "".join([word.text for word in words])
    # A font with no mapping to Unicode shows words and yields noise.
    is_noise = len(_UNMAPPED.findall(text)) > max(0.3 * len(text), 10)
    is_outlined = len(text) < _FEW_CHARACTERS and drawing.paths > OUTLINED_GLYPHS + 5 * len(text)
    pictures = [canvas.to_shares.rect(*each.rect) for each in drawing.pictures]
    pictured = sum(each.width * each.height for each in pictures if not text or _BODY.holds(*each.middle))
    if not (is_noise or is_outlined or pictured > (0.05 if text else 0.02)):
        return None
    from processors.parsing.pages.ocr import read_scan

    is_a_layer = sum(not each.ink for each in drawing.writings.values()) > len(drawing.writings) / 2
    if is_noise or (
        is_a_layer and len(_OTHER_SCRIPTS.findall(text)) < len(text) / 20 and _is_marked_up(canvas, typed)
    ):
        if scanned := read_scan(canvas.picture, canvas.scale):
            for word in words:
                word.mark(Look.REREAD)
        return scanned
    rest = Picture(np.full_like(canvas.picture.pixels, 255))
    for area in [Rect(0, 0, 1, 1)] if is_outlined else pictures:
        rest.within(area)[:] = canvas.picture.within(area)
    written = [word.frame.rect(*word.rect.grown(0.2 * word.size, 0.15 * word.size)) for word in typed.words]
    for area in written:
        rest.within(area)[:] = 255
    if is_outlined:
        typed.rules, drawing.boxes = [], []
    # A scan that has a text layer leaves some letters over, where the layer is a little out of place.
    left_over = is_a_layer * sum(len(typed.words[each].text) for each in overlaps(written, pictures)) / 4
    least = max(_LETTERS_OF_A_LINE, left_over) if is_a_layer or len(text) > _FEW_CHARACTERS else None
    return read_scan(rest, canvas.scale) if _has_letters(rest, canvas.scale, least) else None


def _has_letters(picture: Picture, scale: float, least_in_body: float | None) -> bool:
    from processors.parsing.pages.ink import Ink

    height, width = (side / scale for side in picture.pixels.shape[:2])
    letters = Ink(picture.pixels, scale).letters()
    if least_in_body is None:
        return bool(letters)
    return sum(_BODY.holds(each.left / width, each.top / height) for each in letters) >= least_in_body


def _is_marked_up(canvas: Canvas, typed: Printed) -> bool:
    """Says whether a scan has strokes or boxes, which the text layer that a scanner gave it knows nothing of."""
    from processors.parsing.pages.ink import Ink

    # Upright on the page as it is shown, the words' distances are the picture's own.
    if not typed.words or typed.frame.a <= 0 or typed.frame.b:
        return False
    ink, em = Ink(canvas.picture.pixels, canvas.scale), median(word.size for word in typed.words)
    return bool(ink.strikes(ink.rules(em), typed.words) or len(ink.boxes(em, typed.words)) > 1)

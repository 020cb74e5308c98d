"""Reads by OCR the words that a page shows and its text layer lacks."""

import re

import numpy as np

from processors.parsing.pages.geometry import Picture, Rect, overlaps
from processors.parsing.pages.printed import Printed
from processors.parsing.pdf.canvas import Canvas
from processors.parsing.pdf.drawing import Drawing

_UNMAPPED = re.compile(r"[\x00-\x1f\ue000-\uf8ff\ufffd]")
_OUTLINED_GLYPHS = 200
# Less text than this is a stamp, a caption or a page's number.
_FEW_CHARACTERS = 600
# A letterhead and its foot lie outside this part of the page.
_BODY = Rect(0.05, 0.13, 0.95, 0.87)
# Fewer blots than this are a signature, a seal or a photograph's details.
_LETTERS_OF_A_LINE = 40


def read_unwritten(canvas: Canvas, typed: Printed, drawing: Drawing) -> Printed | None:
    """Returns what OCR adds to the typed words. It takes away those that turn out to be noise."""
    words = [word for words in (typed.words, *typed.slanted) for word in words]
    text = "".join([word.text for word in words])
    # A font with no mapping to Unicode shows words and yields noise.
    is_noise = len(_UNMAPPED.findall(text)) > max(0.3 * len(text), 10)
    is_outlined = len(text) < _FEW_CHARACTERS and drawing.paths > _OUTLINED_GLYPHS + 5 * len(text)
    pictures = [canvas.to_shares.rect(*each) for each in drawing.picture_rects]
    if not (is_noise or is_outlined or sum(e.width * e.height for e in pictures) > (0.1 if text else 0.02)):
        return None
    from processors.parsing.pages.ink import Ink
    from processors.parsing.pages.ocr import read_scan

    rest = Picture(np.full_like(canvas.picture.pixels, 255))
    for area in [Rect(0, 0, 1, 1)] if is_noise or is_outlined else pictures:
        rest.within(area)[:] = canvas.picture.within(area)
    if not is_noise:
        written = [
            word.frame.rect(*word.rect.grown(0.2 * word.size, 0.15 * word.size)) for word in typed.words
        ]
        for area in written:
            rest.within(area)[:] = 255
        height, width = (side / canvas.scale for side in rest.pixels.shape[:2])
        letters = Ink(rest.pixels, canvas.scale).letters()
        in_body = sum(_BODY.holds(each.left / width, each.top / height) for each in letters)
        # A scan that has a text layer leaves some letters over, where the layer is a little out of place.
        on_pictures = sum(len(typed.words[each].text) for each in overlaps(written, pictures))
        is_a_layer = sum(not each.ink for each in drawing.writings.values()) > len(drawing.writings) / 2
        if len(text) > _FEW_CHARACTERS or is_a_layer:
            if in_body < max(_LETTERS_OF_A_LINE, on_pictures / 4 * is_a_layer):
                return None
        elif not letters:
            return None
    scanned = read_scan(rest, canvas.scale)
    if scanned and is_noise:
        for word in words:
            word.text, word.looks = (word.text, word.looks) if word.looks else ("", None)
    if scanned and is_outlined:
        typed.rules = []
    return scanned

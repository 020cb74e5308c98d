"""Reads the text that a page draws, with its positions."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from operator import itemgetter

import pypdfium2
import pypdfium2.raw as pdfium
from more_itertools import map_reduce, split_when

from processors.parsing.numbering import BULLET, footnote_mark
from processors.parsing.pdf.geometry import Page, Span

# PDFium gives a hyphen that ends a line as \x02, with no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
# The dots that lead the eye to a figure would close the gap between two cells.
_LEADER = re.compile(r"\.\.|\.{4,}")
_NOTE_AFTER_WORD = re.compile(r"(?:[^\W\d]{3}|[^\w\s])(\d{1,3})$")
_REPLACEMENTS = {0x02: "-", 0xAD: "-", 0xF0B7: BULLET, 0xF0A7: BULLET}
_REPLACEMENTS |= dict(enumerate(("ff", "fi", "fl", "ffi", "ffl", "st", "st"), start=0xFB00))
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi")
# In ems. Narrower than any gutter between columns, and wider than a space.
_MAX_WORD_GAP = 0.75


def read_text_layer(page: pypdfium2.PdfPage) -> Page:
    with closing(page.get_textpage()) as text_page:
        by_angle = map_reduce(_Glyphs(text_page).words(), itemgetter(0), itemgetter(1))
    upright = max(by_angle, key=lambda angle: sum(len(word.text) for word in by_angle[angle]), default=0)
    left, bottom, right, top = page.get_bbox()
    corners = [_rotate(x, y, upright) for x in (left, right) for y in (bottom, top)]
    origin = min(y for _, y in corners)
    spans = _join_words(by_angle.pop(upright, []))
    for span in spans:
        span.baseline -= origin
    slanted = [span.text for words in by_angle.values() for span in _join_words(words)]
    return Page(max(y for _, y in corners) - origin, spans, slanted)


def _rotate(x: float, y: float, degrees: int) -> tuple[float, float]:
    if degrees == 0:
        return x, -y
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cosine + y * sine, x * sine - y * cosine


def _join_words(words: list[Span]) -> list[Span]:
    for index, word in enumerate(words):
        neighbours = words[max(index - 1, 0) : index + 2]
        if word.text.isdigit() and any(_is_raised(word, other) for other in neighbours):
            word.text = footnote_mark(word.text)
    spans = []
    for order, group in enumerate(split_when(words, lambda last, word: not _follows(last, word))):
        # Small capitals and raised marks are never the largest type on their line.
        main = max(group, key=lambda word: word.size * (len(word.text) > 1))
        text, bold = " ".join(word.text for word in group), all(word.bold for word in group)
        spans.append(Span(text, group[0].left, group[-1].right, main.baseline, main.size, bold, order))
    return spans


def _follows(last: Span, word: Span) -> bool:
    size = max(word.size, last.size)
    gap = (word.left - last.right) / size
    return abs(word.baseline - last.baseline) < 0.5 * size and -0.5 < gap < _MAX_WORD_GAP


def _is_raised(mark: Span, word: Span) -> bool:
    near = max(mark.left - word.right, word.left - mark.right) < word.size
    return near and mark.size < 0.85 * word.size and 0.15 < (word.baseline - mark.baseline) / word.size < 0.6


class _Glyphs:
    """Measures only the first and last glyph of each word, since the calls into PDFium take the time."""

    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._page = text_page.raw
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)

    def words(self) -> Iterator[tuple[int, Span]]:
        count = pdfium.FPDFText_CountChars(self._page)
        codes = (pdfium.FPDFText_GetUnicode(self._page, i) for i in range(count))
        text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        for word in _WORD.finditer(text):
            if not _LEADER.fullmatch(word[0]):
                yield from self._word(text, word.start(), word.end())

    def _word(self, text: str, start: int, end: int) -> Iterator[tuple[int, Span]]:
        angle, first = self._glyph(start)
        last = first if end - start == 1 else self._glyph(end - 1)[1]
        word = text[start:end]
        cut = None
        if (note := _NOTE_AFTER_WORD.search(word[-6:])) and last.size < 0.85 * first.size:
            cut = end - len(note[1])
        elif word[0].isdigit() and first.size < 0.85 * last.size and not word.isdigit():
            cut = end - len(word.lstrip("0123456789")) if word[0].isascii() else None
        elif abs(last.baseline - first.baseline) > first.size:
            # Scripts without spaces, and cells drawn with nothing between them, run on into another line.
            lower = (i for i in range(start + 1, end) if abs(self._glyph(i)[1].baseline - first.baseline) > 1)
            cut = next(lower, None)
        if cut:
            yield from self._word(text, start, cut)
            yield from self._word(text, cut, end)
            return
        pdfium.FPDFText_GetFontInfo(self._page, start, self._font, len(self._font), None)
        first.text = (
            word.translate(_REPLACEMENTS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
        first.left, first.right = min(first.left, last.left), max(first.right, last.right)
        first.bold = bool(_BOLD.search(self._font.value))
        yield angle, first

    def _glyph(self, index: int) -> tuple[int, Span]:
        page, box, matrix = self._page, self._box, self._matrix
        pdfium.FPDFText_GetLooseCharBox(page, index, box)
        pdfium.FPDFText_GetMatrix(page, index, matrix)
        pdfium.FPDFText_GetCharOrigin(page, index, self._x, self._y)
        size = pdfium.FPDFText_GetFontSize(page, index)
        # The text layer of a scan follows the scan's skew, a degree or two that differs from line to line.
        angle = (round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 + 180 * (size < 0)) % 360
        ends = _rotate(box.left, box.top, angle)[0], _rotate(box.right, box.bottom, angle)[0]
        baseline = _rotate(self._x.value, self._y.value, angle)[1]
        height = max(abs(size) * math.hypot(matrix.c, matrix.d), 1)
        return angle, Span("", min(ends), max(ends), baseline, height)

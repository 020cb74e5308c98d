"""Reads the words that a page draws, with their positions."""

import ctypes
import math
import re
from collections.abc import Iterator, Sequence
from functools import cache

import pypdfium2.raw as pdfium
from more_itertools import split_when

from processors.parsing.appearance.symbols import spell_symbols, symbol_font
from processors.parsing.pages.geometry import Rect
from processors.parsing.pages.printed import Printed
from processors.parsing.pages.right_to_left import RIGHT_TO_LEFT, words_from_left
from processors.parsing.pages.ticks import EMPTY_BOXES
from processors.parsing.pages.words import Look, Word, is_another_line
from processors.parsing.pdf.canvas import Canvas

# PDFium gives a hyphen that ends a line as \x02, with no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
_LINE = re.compile(r"[^\r\n]+")
# The dots that lead the eye to a figure would close the gap between two cells.
_LEADER = re.compile(r"\.\.|\.{5,}")
# Between two plain characters there may be a raised figure, or a box that was typed as a letter.
_NOT_PLAIN = re.compile(r"\d\W{1,3}$|[^\W\d]\W?\d{1,3}[-—–/][^\W\d]|[\uf000-\uf0ff¨þý☐□❏❑]")
_LONGEST_WORD = 100
_BOLD = re.compile(r"(?i)bold|black|heavy|demi")


class TextLayer:
    """Measures most words by their first and last glyphs alone, since the calls into PDFium take the time."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._text_page = canvas, canvas.page.get_textpage()
        self._page = self._text_page.raw
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._numbers = [ctypes.c_double() for _ in range(4)]
        self._font = ctypes.create_string_buffer(128)
        # A level glyph for each top and bottom that a glyph's box has had.
        self._measured: dict[tuple[float, float], Word] = {}
        self.count = pdfium.FPDFText_CountChars(self._page)
        pdfium.FPDFText_GetText(self._page, 0, self.count, units := (ctypes.c_ushort * (self.count + 1))())
        self._text = bytes(units).decode("utf-16-le", "replace").rstrip("\0").replace("\ufffe", "\x02")
        # Asking for each glyph takes ten times as long, but the whole text lacks those that PDFium cannot name.
        if len(self._text) != self.count:
            codes = (pdfium.FPDFText_GetUnicode(self._page, i) for i in range(self.count))
            self._text = "".join([chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes])

    def read(self) -> Printed:
        by_frame: dict[int, list[Word]] = {}
        for word in self._words():
            words = by_frame.setdefault(id(word.frame), [])
            if words and word.left - words[-1].right < 0.1 * word.size and _is_one_word(words[-1], word):
                words[-1:] = self._joined([self._spelt(each) for each in (*words[-1].glyphs, *word.glyphs)])
            else:
                words.append(word)
        upright, *slanted = sorted(by_frame.values(), key=lambda e: -sum(len(w.text) for w in e)) or [[]]
        frame = upright[0].frame if upright else self._canvas.at_angle(self._canvas.page.get_rotation())[1]
        return Printed(
            self._canvas.plane_of(frame).rect(*self._canvas.bounds).height, frame, upright, slanted
        )

    def glyphs(self, word: Word) -> list[Word]:
        return [self._glyph(index) for index in word.glyphs]

    def ink(self, index: int) -> Rect:
        """Returns the rectangle around a glyph's ink, in the PDF's plane."""
        pdfium.FPDFText_GetCharBox(self._page, index, *self._numbers)
        left, right, low, high = (each.value for each in self._numbers)
        return Rect(left, low, right, high)

    def drawn_by(self, index: int) -> int:
        """Returns the address of the object that draws a glyph."""
        return ctypes.cast(pdfium.FPDFText_GetTextObject(self._page, index), ctypes.c_void_p).value or 0

    def _words(self) -> Iterator[Word]:
        for line in _LINE.finditer(self._text):
            if RIGHT_TO_LEFT.search(line[0]):
                for glyphs in words_from_left([self._spelt(each) for each in range(*line.span())]):
                    yield from self._joined(glyphs)
                continue
            for found in _WORD.finditer(self._text, *line.span()):
                if found[0][0] != "." or not _LEADER.fullmatch(found[0]):
                    yield from self._word(found[0], *found.span())

    def _word(self, text: str, start: int, end: int) -> Sequence[Word]:
        word = self._glyph(start)
        last = word if end - start == 1 else self._glyph(end - 1)
        word.bold, symbols = self._style(start)
        is_even = abs(last.baseline - word.baseline) < 0.15 * word.size and last.frame is word.frame
        if symbols or not is_even or (not text.isalpha() and _NOT_PLAIN.search(text)) or text[-1] in "þý":
            return self._joined([self._spelt(index) for index in range(start, end)])
        word.text, word.glyphs = text, range(start, end)
        word.left, word.right = min(word.left, last.left), max(word.right, last.right)
        return (word,)

    def _joined(self, glyphs: list[Word]) -> list[Word]:
        words = []
        # Scripts without spaces, and cells drawn with nothing between them, run on into another line.
        for some in split_when(
            glyphs, lambda a, b: is_another_line(a, b) or a.text in EMPTY_BOXES or b.text in EMPTY_BOXES
        ):
            main = max(some, key=lambda glyph: (round(glyph.size), glyph.baseline))
            left, right = min(glyph.left for glyph in some), max(glyph.right for glyph in some)
            text, numbers = "".join(glyph.text for glyph in some), [glyph.glyphs[0] for glyph in some]
            word = Word(
                text, left, right, main.baseline, main.size, main.frame, min(numbers), main.bold, numbers
            )
            word.mark(
                Look.RAISED, (n for n, e in enumerate(some) if main.baseline - e.baseline > 0.15 * main.size)
            )
            words.append(word)
        return words

    def _spelt(self, index: int) -> Word:
        glyph = self._glyph(index)
        glyph.bold, symbols = self._style(index)
        # PDFium knows the characters of the font Symbol, unless the file gives them private codes.
        if symbols and (symbols != "symbol" or glyph.text >= "\uf000"):
            glyph.text = spell_symbols(glyph.text, symbols)
        glyph.glyphs = (index,)
        return glyph

    def _style(self, index: int) -> tuple[bool, str | None]:
        length = pdfium.FPDFText_GetFontInfo(self._page, index, self._font, len(self._font), None)
        return _style_of(self._font.value if 0 < length <= len(self._font) else b"")

    def _glyph(self, index: int) -> Word:
        page, box, matrix, text = self._page, self._box, self._matrix, self._text[index]
        pdfium.FPDFText_GetLooseCharBox(page, index, box)
        # The box has the height of the font, so one that is level with another has its size and its baseline.
        if like := self._measured.get(level := (box.top, box.bottom)):
            margin = self._canvas.bounds.left
            return Word(
                text, box.left - margin, box.right - margin, like.baseline, like.size, like.frame, index
            )
        x, y = self._numbers[:2]
        pdfium.FPDFText_GetMatrix(page, index, matrix)
        pdfium.FPDFText_GetCharOrigin(page, index, x, y)
        size = pdfium.FPDFText_GetFontSize(page, index)
        # The text layer of a scan follows the scan's skew, a degree or two that differs from line to line.
        angle = (round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 + 180 * (size < 0)) % 360
        upright, frame = self._canvas.at_angle(angle)
        left, _, right, _ = upright.rect(box.left, box.top, box.right, box.bottom)
        height = max(abs(size) * math.hypot(matrix.c, matrix.d), 1)
        glyph = Word(text, left, right, upright.point(x.value, y.value)[1], height, frame, index)
        if not angle and box.top != box.bottom:
            self._measured[level] = glyph
        return glyph


def _is_one_word(last: Word, word: Word) -> bool:
    """Says whether PDFium has cut a word where its characters rise or come down again."""
    size, rise = max(last.size, word.size), abs(last.baseline - word.baseline)
    is_stepped = 0.15 * size < rise < 0.6 * size or bool(last.looks and last.looks[-1] and rise < 0.15 * size)
    return is_stepped and last.right - word.left < 0.2 * size and len(last.text) < _LONGEST_WORD


@cache
def _style_of(font: bytes) -> tuple[bool, str | None]:
    """Returns whether a font is bold, and its family if it is one of symbols."""
    name = font.decode("latin-1")
    return bool(_BOLD.search(name)), symbol_font(name)

"""Turns Hebrew and Arabic from the order in which they stand on the page into that in which they are read."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from unicodedata import combining, normalize

from bidi import get_display
from more_itertools import map_reduce, split_at, split_when

from processors.parsing.pages.geometry import Rect
from processors.parsing.pages.spans import Page, Span
from processors.parsing.pages.words import Word, is_another_line

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_LATIN = re.compile("[A-Za-z\u00c0-\u052f]")
# The shapes that a letter takes within a word.
_SHAPED = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
# Programs disagree on whether a bracket's code is that of its shape or of its meaning, so its place decides.
_OPENING = re.compile(r"(?<![^\s\"])[)\]](?=[^\s.,;:،؛])")
_CLOSING = re.compile(r"(?<=[^\s(\[])[(\[](?=[\s.,;:،؛]|$)")
_LAM, _ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"
_STRAY_VOWEL = re.compile(" ([\u05b0-\u05bd\u064b-\u0652]+) ?")
_MIRRORED = str.maketrans("()[]", ")(][")


def words_from_left(drawn: list[Word]) -> Iterator[list[Word]]:
    """Orders a line's glyphs into words by their places, since PDFium turns some words round and leaves others."""
    # A space may stand anywhere, but the glyphs on each side of it in PDFium's order are of different words.
    word_of = {
        glyph: n for n, word in enumerate(split_at(drawn, lambda e: e.text.isspace())) for glyph in word
    }

    def is_another_word(last: Word, glyph: Word) -> bool:
        return glyph.left - last.right > (0.3 if word_of[last] == word_of[glyph] else 0.1) * glyph.size

    for row in split_when(word_of, is_another_line):
        letters = [glyph for glyph in row if not combining(glyph.text)] or row
        marks = [glyph for glyph in row if combining(glyph.text)] if letters is not row else []
        shapes = list(split_when(letters, lambda a, b: abs(a.left - b.left) + abs(a.right - b.right) > 0.01))
        leftwards = sum(a[0].left > b[0].left for a, b in pairwise(shapes)) > len(shapes) / 2
        shapes.sort(key=lambda shape: shape[0].left + shape[0].right)
        ordered = [glyph for shape in shapes for glyph in _from_left(shape, leftwards)]
        on = map_reduce(marks, partial(_letter_under, letters))
        for word in split_when(ordered, is_another_word):
            yield [glyph for letter in word for glyph in (*on.get(letter, ()), letter)]


def _letter_under(letters: list[Word], mark: Word) -> Word:
    """A vowel's mark has no place of its own in the line."""
    x = (mark.left + mark.right) / 2
    return min(letters, key=lambda e: max(e.left - x, x - e.right) + e.size * (not e.text.isalpha()))


def _from_left(ligature: list[Word], leftwards: bool) -> list[Word]:
    """Takes letters that share one place. They come in reading order, unless PDFium turned their word round."""
    # Those of one that it took apart itself are never turned.
    is_turned = leftwards and not (ligature[0].text == _LAM and ligature[-1].text in _ALEFS)
    return ligature if is_turned or not RIGHT_TO_LEFT.match(ligature[0].text) else ligature[::-1]


def put_in_reading_order(page: Page) -> None:
    """A page that is mostly read from the right is mirrored, so that its columns and margins are like any other's."""
    turned = [span for span in (*page.spans, *page.slanted) if RIGHT_TO_LEFT.search(span.text)]
    if not turned:
        return
    from_right = _share("".join(span.text for span in page.spans)) > 0.5
    for span in turned:
        is_from_right = _share(span.text) > (0.25 if from_right else 0.5)
        span.backwards = is_from_right and not from_right
        _reorder(span, "R" if is_from_right else "L")
    if from_right:
        page.rules = [Rect(-rule.right, rule.top, -rule.left, rule.bottom) for rule in page.rules]
        for span in page.spans:
            span.left, span.right = -span.right, -span.left
            span.backwards = bool(_LATIN.search(span.text)) and span not in turned


def _share(text: str) -> float:
    count = len(RIGHT_TO_LEFT.findall(text))
    return count / max(count + len(_LATIN.findall(text)), 1)


def _reorder(span: Span, direction: str) -> None:
    def read(text: str) -> str:
        # The algorithm that lays a line out also undoes itself.
        text = _SHAPED.sub(lambda shaped: normalize("NFKC", shaped[0]), get_display(text, base_dir=direction))
        for misplaced in (_OPENING, _CLOSING):
            text = misplaced.sub(lambda bracket: bracket[0].translate(_MIRRORED), text)
        return _STRAY_VOWEL.sub(r"\1 ", text)

    def letters(text: str) -> str:
        return "".join(sorted(filter(str.isalnum, normalize("NFKC", text))))

    standing: dict[str, list[int]] = {}
    for position, word in list(enumerate(span.words))[:: 1 if direction == "R" else -1]:
        standing.setdefault(letters(word.shown), []).append(position)
    span.text, span.shown = read(span.text), read(span.shown)
    span.words = [
        replace(span.words[positions.pop()], text=text, shown=text)
        for text in span.shown.split()
        if (positions := standing.get(letters(text)))
    ]

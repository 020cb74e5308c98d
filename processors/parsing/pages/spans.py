"""Joins words into spans, and spans into lines."""

import re
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from more_itertools import split_when

from processors.parsing.appearance.raised import spell_raised
from processors.parsing.appearance.unseen import REDACTED
from processors.parsing.pages.geometry import Rect
from processors.parsing.pages.words import Look, Word

# A number as wide as its indent touches its clause: "14.12.4The". A quantity such as "2.5mm" is left alone.
_TOUCHING_NUMBER = re.compile(
    r"\d+(?:\.\d+){2,}\.?(?=[A-Za-z]{2}|A\s|[“\"\[])"
    r"|\d+\.\d+\.?(?=[A-Z][a-z]{2}|[“\"])|\([a-z]{1,5}\)(?=[A-Za-z]{2})"
)
_CLOSING = ".,;:)]”"
# In ems. Narrower than any gutter between columns, and wider than a space.
MAX_WORD_GAP = 0.75
_LONGEST_MARK = 9

# Rows of cells of spans. None stands for a cell that is merged with the one above.
Cells = list[list["list[Span] | None"]]


@dataclass(slots=True, eq=False)
class Span:
    """Holds words on one baseline with at most a space between them, or stands for a whole table."""

    text: str
    shown: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    order: float
    words: list[Word]
    # It is read in the other direction than most of its page.
    backwards: bool = False
    cells: Cells | None = None

    @classmethod
    def of(cls, words: list[Word]) -> "Span":
        # Small capitals and raised marks are never the largest type on their line.
        main = max(words, key=lambda word: word.size * (len(word.text) > 1))
        return cls(
            " ".join([word.text for word in words]),
            " ".join([word.shown for word in words if word.shown]),
            words[0].left,
            words[-1].right,
            main.baseline,
            main.size,
            all(word.bold for word in words),
            min(words[0].order, words[-1].order),
            words,
        )

    @classmethod
    def table(cls, cells: Cells) -> "Span":
        spans = [span for row in cells for cell in row for span in cell or ()]
        top = min(spans, key=lambda span: span.baseline)
        left, right = min(span.left for span in spans), max(span.right for span in spans)
        order = min(span.order for span in spans)
        return cls(top.text, "", left, right, top.baseline, top.size, False, order, [], cells=cells)


class Line:
    """Holds the spans on one baseline, from left to right."""

    __slots__ = ("baseline", "bold", "left", "read", "right", "shown", "size", "spans", "text")

    def __init__(self, spans: list[Span]) -> None:
        self.spans = sorted(spans, key=lambda span: span.left)
        longest = max(self.spans, key=lambda span: len(span.text))
        self.read = self.spans[::-1] if longest.backwards else self.spans
        self.left, self.right = self.spans[0].left, max(span.right for span in spans)
        text, shown = self.read[0].text, self.read[0].shown
        for before, span in pairwise(self.read):
            is_a_bar = before.text.endswith(REDACTED) or span.text.startswith(REDACTED)
            gap = "" if abs(span.left - before.right) < 0.08 * span.size and not is_a_bar else " "
            text, shown = text + gap + span.text, shown + gap * bool(span.shown) + span.shown
        self.text, self.shown = _number_apart(text), _number_apart(shown.lstrip())
        self.baseline, self.size, self.bold = longest.baseline, longest.size, longest.bold

    @property
    def words(self) -> list[Word]:
        return [word for span in self.read for word in span.words]


@dataclass(slots=True)
class Page:
    height: float
    spans: list[Span]
    # Text at an angle to the rest: watermarks, stamps in the margin, turned table headers.
    slanted: list[Span] = field(default_factory=list)
    # Its level and upright lines.
    rules: list[Rect] = field(default_factory=list)


def _number_apart(text: str) -> str:
    number = _TOUCHING_NUMBER.match(text)
    return f"{number[0]} {text[number.end() :]}" if number else text


def join_words(words: list[Word], rules: list[Rect]) -> list[Span]:
    """Takes spelt words in the order in which they were drawn. A line between two keeps them apart."""
    walls = sorted(rule for rule in rules if rule.height > rule.width)
    places = [wall.left for wall in walls]

    def is_apart(last: Word, word: Word) -> bool:
        size = max(word.size, last.size)
        gap = (word.left - last.right) / size
        if abs(word.baseline - last.baseline) >= 0.6 * size or not -0.5 < gap < MAX_WORD_GAP:
            return True
        between = walls[bisect(places, last.right - 1) : bisect(places, word.left + 1)] if walls else ()
        return bool(between) and any(wall.top < word.baseline < wall.bottom for wall in between)

    shown = None
    for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
        if word.looks and shown and abs(word.baseline - shown.baseline) < 0.6 * word.size:
            _close_up(shown, word)
        elif len(word.text) <= _LONGEST_MARK and not word.looks:
            _spell_if_raised(before, word, after)
        shown = word if word.shown else shown
    return [Span.of(group) for group in split_when(words, is_apart)]


def _close_up(before: Word, word: Word) -> None:
    """Leaves one mark for several covered words, and no space before the stop that followed struck ones."""
    if before.shown.endswith(REDACTED) and word.shown.startswith(REDACTED):
        if 0 <= word.left - before.right < MAX_WORD_GAP * word.size:
            before.shown, word.shown = "", before.shown.removesuffix(REDACTED) + word.shown
    elif word.looks and word.looks[0] is Look.STRUCK and not word.shown.strip(_CLOSING):
        before.shown, word.shown = before.shown + word.shown, ""


def _spell_if_raised(before: Word | None, word: Word, after: Word | None) -> None:
    if (before and _is_raised(word, before)) or (after and _is_raised(word, after)):
        word.text = word.shown = spell_raised("", word.text).strip()


def _is_raised(mark: Word, word: Word) -> bool:
    if mark.size >= 0.85 * word.size:
        return False
    near = max(mark.left - word.right, word.left - mark.right) < word.size
    return near and 0.15 < (word.baseline - mark.baseline) / word.size < 0.6


def group_lines(spans: Iterable[Span]) -> list[Line]:
    rows: list[list[Span]] = []
    anchor = None
    for span in sorted(spans, key=lambda span: span.baseline):
        if anchor and span.baseline - anchor.baseline <= 0.5 * min(
            max(span.size, anchor.size), 1.5 * anchor.size
        ):
            rows[-1].append(span)
            anchor = span if span.size > 1.1 * anchor.size else anchor
        else:
            rows.append([span])
            anchor = span
    return [Line(row) for row in rows]

"""Decides where one printed line continues the one before it, and how the two are joined."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from processors.parsing.numbering import FOOTNOTE_PREFIX, LIST_LABEL, PAGE_NUMBER
from processors.parsing.pages.spans import Line, Span

_STOP = re.compile(r"(?:[.:;!?。：；][\"'”’)\]]*|[;,] (?:and|or|and/or))(?: \[fn \d+\])?$")
_REFERRING = re.compile(
    r"(?i)(?:\b(?:sections?|clauses?|articles?|paragraphs?|exhibit|schedule|no\.)|§)"
    r"(?: \d[\w.()]*(?:, \d[\w.()]*)*(?: (?:and|or|to|through)))?$"
)
_CJK = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_CJK_LABEL = re.compile(r"第[\d〇一二三四五六七八九十百千]+[条章節节項]\s|（[^）]{1,3}）")
# In ems.
_MIN_COLUMN_WIDTH = 13
_WORDS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


@dataclass(frozen=True, slots=True)
class ColumnMetrics:
    """Holds a column's margins, and its usual distance between baselines in ems."""

    left: float
    right: float
    pitch: float

    @classmethod
    def of(cls, lines: list[Line]) -> "ColumnMetrics":
        pairs = [((b.baseline - a.baseline) / b.size, b.text[0].islower()) for a, b in pairwise(lines)]
        # A line that starts in lower case is surely inside a paragraph.
        inside = [pitch for pitch, lower in pairs if lower]
        pitches = sorted(inside or [min(pitch, 2.0) for pitch, _ in pairs] or [1.2])
        rights = sorted(line.right for line in lines)
        left = min(line.left for line in lines)
        return cls(left, rights[int(len(rights) * 0.95)], max(pitches[len(pitches) // 3], 1.0))


def continues_paragraph(
    above: Line, line: Line, metrics: ColumnMetrics, *, first: bool, same_column: bool
) -> bool:
    """Says whether `line` continues `above`.

    `metrics` are those of the column of `above`, and `first` says that `above` opened its paragraph.
    """
    if abs(above.size - line.size) > 0.12 * line.size or line.text.startswith(FOOTNOTE_PREFIX):
        return False
    stopped, lower = bool(_STOP.search(above.text[-24:])), line.text[0].islower()
    tabbed = len(line.spans) > 1 and _is_tabbed(*line.spans[:2])
    labelled = tabbed or LIST_LABEL.match(line.text) or _CJK_LABEL.match(line.text)
    if first and LIST_LABEL.fullmatch(above.text) and not above.text[:2].isalpha():
        return True
    gap = (line.baseline - above.baseline) / line.size / metrics.pitch if same_column else 1.0
    first_word = 1 if _CJK.match(line.text) else len(line.text.split()[0])
    room = metrics.right - above.right - (line.right - line.left) * (first_word + 1) / len(line.text)
    short, very_short = room > line.size, room > 0.25 * (metrics.right - metrics.left)
    if gap > (1.25 if stopped or short or labelled else 1.5):
        return lower and gap < 2.2 and not (stopped or labelled or very_short)
    # Lines set to the right, such as an exhibit's number or an address, reach the margin without wrapping.
    if above.left > (metrics.left + metrics.right) / 2 and not lower:
        return False
    # On a page of titles the longest one reaches the margin, and is still no wrapped line.
    if above.right - above.left < _MIN_COLUMN_WIDTH * above.size:
        short = very_short = True
    restyled = above.bold != line.bold and (first or stopped)
    if labelled:
        if _REFERRING.search(above.text[-60:]) and not very_short:
            return True
        sibling = first and LIST_LABEL.match(above.text) and _shape(above.text) == _shape(line.text)
        after_capitals = above.text.isupper() and not line.text.isupper()
        return not (stopped or short or restyled or tabbed or sibling or after_capitals)
    if lower:
        return not (stopped and short)
    if PAGE_NUMBER.fullmatch(line.text) and not same_column:
        return False
    shifted = abs(line.left - above.left) > 0.8 * line.size
    # A heading on pleading paper has no more space under it than any line.
    if (
        first
        and short
        and above.text.isupper()
        and not line.text.isupper()
        and above.left > line.left + 3 * line.size
    ):
        return False
    if stopped and not above.text[-1].isalpha():
        return same_column and not (short or restyled or (shifted and not first))
    return not (very_short or (restyled and above.bold and (short or shifted)))


def _is_tabbed(label: Span, text: Span) -> bool:
    bare = label.text.isdigit() and len(label.text) < 4 and text.text[0].isupper()
    return bare or bool(LIST_LABEL.fullmatch(label.text))


def _shape(text: str) -> str:
    return re.sub(r"[a-z]+", "a", re.sub(r"\d+", "1", text.split()[0]))


class LineJoiner:
    """Joins lines. The document's own spelling decides whether a final hyphen belongs to the word."""

    def __init__(self, lines: Iterable[Line]) -> None:
        texts = [line.text for line in lines]
        self._spellings = Counter(word for text in texts for word in _WORDS.findall(text.lower()))
        votes = [self._vote(above, below) for above, below in pairwise(texts) if above.endswith("-")]
        self._hyphenates = sum(votes) > 0

    def _vote(self, above: str, below: str) -> int:
        """Returns 1 if the word is found whole elsewhere, and -1 if with its hyphen."""
        head, tail = _WORDS.findall(above[-40:].lower()), _WORDS.match(below.lower())
        if not head or not tail:
            return -1
        whole, hyphenated = self._spellings[head[-1] + tail[0]], self._spellings[f"{head[-1]}-{tail[0]}"]
        return (whole > hyphenated) - (whole < hyphenated)

    def join(self, above: str, below: str) -> tuple[str, str]:
        """Returns what remains of the line above, and what goes between the two."""
        if above.endswith("-") and above[-2:-1].isalnum():
            vote = self._vote(above, below)
            by_habit = vote == 0 and self._hyphenates and below[0].islower()
            broken = above[-2].isalpha() and (vote > 0 or by_habit)
            suspended = not broken and below.split()[0] in ("and", "or", "to")
            return (above[:-1], "") if broken else (above, " " if suspended else "")
        if above.endswith(("–", "—", "/")) and above[-2:-1].strip():
            return above, ""
        return above, "" if _CJK.match(above[-1]) and _CJK.match(below) else " "

"""Removes the numbers in the margin of pleading paper, transcripts and bills. A list or a table keeps its own."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from more_itertools import split_when

from processors.parsing.numbering import LIST_LABEL
from processors.parsing.pages.spans import Line, Page, Span, group_lines

_FEWEST, _FEWEST_OF_A_WHOLE_PAGE = 5, 15
# In points.
_SLACK = 9
# A transcript of a recording has the time beside some lines or all.
_TIME = re.compile(r"(?i)\d\d?:\d\d(?::\d\d)?(?:[ap]m)?|[ap]\.?m\.?")
_UNFINISHED = re.compile(r"(?:[a-z]-|\b(?:the|an?|of|to|in|on|by|for|from|than|with|within|under|that))$")


@dataclass
class _Column:
    """Holds the spans that start with numbers which count, from the top down."""

    spans: list[Span]
    page: Page
    # The page's spans without their times, and the next column of a sheet that has several pages.
    around: list[Span]
    right: float = math.inf

    @property
    def x(self) -> float:
        return _x(self.spans[0])

    @property
    def is_by_fives(self) -> bool:
        return len(self.spans) > 2 and all(_value(each) % 5 == 0 for each in self.spans)

    @cached_property
    def pitch(self) -> float | None:
        """Returns the distance from line to line, if that is even."""
        steps = [(b.baseline - a.baseline) / (_value(b) - _value(a)) for a, b in pairwise(self.spans)]
        usual = median(steps or [2 * self.spans[0].size])
        is_even = sum(abs(step - usual) < 0.2 * usual for step in steps) >= len(steps) * 0.6
        return usual if is_even and usual < 3.5 * self.spans[0].size else None

    @cached_property
    def is_in_a_margin(self) -> bool:
        """The numbers of a list have its lead-in above them, or the next paragraph below."""
        if self.pitch is None:
            return False
        top, bottom, size = self.spans[0].baseline, self.spans[-1].baseline, self.spans[0].size
        reach = 0 if len(self.spans) >= _FEWEST_OF_A_WHOLE_PAGE else 3 * self.pitch
        others = set(self.around).difference(self.spans)
        near = [each for each in others if top - reach <= each.baseline <= bottom + reach]
        crossing = sum(each.left < self.x + 2 and each.right > self.x - 2 * size for each in near)
        return crossing <= len(self.spans) // 8

    def numbers_lines(self) -> bool:
        """Says whether sentences run on past the numbers, or they run down a whole page whatever is beside them."""
        if not (len(self.spans) >= _FEWEST or self.is_by_fives) or not self.is_in_a_margin:
            return False
        words = _without(self.around, set(self.spans).__contains__)
        # Numbers may stand on the right, and then have no text of their own on that side.
        own = [each for each in words if self.x < each.left < self.right - _SLACK]
        lines = group_lines(own if len(own) > 2 else words)
        beside = [
            next((e for e in lines if abs(e.baseline - s.baseline) < 0.6 * e.size), None) for s in self.spans
        ]
        texts, count = [each.text if each else "" for each in beside], len(self.spans)
        tabular = sum(map(_has_cells, filter(None, beside))) > count / 2
        if self.is_by_fives:
            return not tabular and sum(text[:1].islower() for text in texts) > count / 4
        running_on = sum(map(_runs_on, texts, texts[1:]))
        depth = self.spans[-1].baseline - self.spans[0].baseline
        is_whole = (
            _value(self.spans[0]) <= 2
            and count >= _FEWEST_OF_A_WHOLE_PAGE
            and depth > 0.35 * self.page.height
        )
        # The items of a list are all there, one to a number, and none is the rest of the line before.
        is_listed = (
            all(texts) and len(lines) < count + 4 and not any(e[:2] in ("Q.", "Q ", "Q:") for e in texts)
        )
        return running_on >= 2 + tabular * count / 5 or (is_whole and not tabular and not is_listed)


def strip_line_numbers(pages: list[Page]) -> None:
    columns = [_counting_columns(page) for page in pages]
    # The page with the caption, or with the last few lines, shows too little by itself.
    margins = {round(column.x) for some in columns for column in some if column.numbers_lines()}
    for page, some in zip(pages, columns, strict=True):
        found = [
            each
            for each in some
            if (len(each.spans) > 2 or _value(each.spans[0]) == 1)
            and any(abs(each.x - margin) < _SLACK for margin in margins)
            and each.is_in_a_margin
        ]
        if found:
            page.spans = _without(
                found[0].around, {span for each in found for span in each.spans}.__contains__
            )


def _without(spans: list[Span], starts_with_it: Callable[[Span], bool]) -> list[Span]:
    kept = (span for span in spans if len(span.words) > 1 or not starts_with_it(span))
    return [Span.of(span.words[1:]) if starts_with_it(span) else span for span in kept]


def _x(span: Span) -> float:
    return span.left + (span.words[0].right - span.words[0].left) / 2


def _value(span: Span) -> int:
    return int(span.words[0].text)


def _is_a_time(span: Span) -> bool:
    """A time that opens a line of speech is part of it."""
    after = [word.text for word in span.words if not _TIME.fullmatch(word.text)]
    return ":" in span.text[:3] and len(after) < len(span.words) and "".join(after or "0").isdecimal()


def _counting_columns(page: Page) -> list[_Column]:
    spans = _without(_without(page.spans, _is_a_time), lambda span: span.text.lower() in ("am", "pm"))
    firsts = ((span, span.words[0].text) for span in spans if span.words)
    numbers = [
        span for span, text in firsts if text.isdecimal() and len(text) < 5 and span.text.startswith(text)
    ]
    columns: list[_Column] = []
    for aligned in split_when(sorted(numbers, key=_x), lambda a, b: _x(b) - _x(a) > _SLACK):
        runs: list[list[Span]] = []
        for span in sorted(aligned, key=lambda each: each.baseline):
            # OCR misses a number here and there, and a page's own number may stand among them.
            run = next((run for run in runs[:-4:-1] if _value(span) - _value(run[-1]) in (1, 2, 3, 5)), None)
            if run is None:
                runs.append(run := [])
            run.append(span)
        columns += (_Column(run, page, spans) for run in runs)
    long = [each.x for each in columns if len(each.spans) >= _FEWEST_OF_A_WHOLE_PAGE]
    for column in columns:
        column.right = min((x for x in long if x > column.x + page.height / 5), default=math.inf)
    return columns


def _runs_on(above: str, below: str) -> bool:
    is_open = len(above) > 25 and not above.endswith((".", ";", ":", ", or", "; or", "; and"))
    return is_open and bool(below) and (below[0].islower() or bool(_UNFINISHED.search(above[-8:])))


def _has_cells(line: Line) -> bool:
    return any(
        span.left - before.right > 2 * line.size
        and len(before.text) > 2
        and not LIST_LABEL.fullmatch(before.text)
        for before, span in pairwise(line.spans)
    )

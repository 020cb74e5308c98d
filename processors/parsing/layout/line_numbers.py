"""Removes the numbers in the margin of pleading paper, transcripts and bills. A list or a table keeps its own."""

from itertools import pairwise
from statistics import median

from more_itertools import split_when

from processors.parsing.numbering import LIST_LABEL
from processors.parsing.pages.spans import Line, Page, Span, group_lines

_FEWEST, _FEWEST_OF_A_WHOLE_PAGE = 5, 15
# In points.
_SLACK = 9

# The spans that start with the numbers, from the top down.
_Column = list[Span]


def strip_line_numbers(pages: list[Page]) -> None:
    columns = [(page, column) for page in pages for column in _counting_columns(page)]
    # The page with the caption, or with the last few lines, shows too little by itself.
    margins = {round(_x(column[0])) for page, column in columns if _numbers_lines(column, page)}
    for page, column in columns:
        if any(abs(_x(column[0]) - margin) < _SLACK for margin in margins) and _is_even(column):
            numbered = set(column)
            page.spans = [
                Span.of(span.words[1:]) if span in numbered else span
                for span in page.spans
                if span not in numbered or len(span.words) > 1
            ]


def _x(span: Span) -> float:
    return span.left + (span.words[0].right - span.words[0].left) / 2


def _value(span: Span) -> int:
    return int(span.words[0].text)


def _counting_columns(page: Page) -> list[_Column]:
    numbers = [
        span
        for span in page.spans
        if span.words
        and (text := span.words[0].text).isdecimal()
        and len(text) < 5
        and span.text.startswith(text)
    ]
    columns: list[_Column] = []
    for aligned in split_when(sorted(numbers, key=_x), lambda a, b: _x(b) - _x(a) > _SLACK):
        runs: list[_Column] = []
        for span in sorted(aligned, key=lambda each: each.baseline):
            # OCR misses a number here and there, and a page's own number may stand among them.
            run = next((run for run in runs[:-4:-1] if _value(span) - _value(run[-1]) in (1, 2, 3, 5)), None)
            if run is None:
                runs.append(run := [])
            run.append(span)
        columns += (run for run in runs if len(run) >= _FEWEST or (len(run) > 2 and _by_fives(run)))
    return columns


def _by_fives(column: _Column) -> bool:
    return all(_value(each) % 5 == 0 for each in column)


def _is_even(column: _Column) -> bool:
    steps = [(b.baseline - a.baseline) / (_value(b) - _value(a)) for a, b in pairwise(column)]
    usual = median(steps)
    return (
        usual < 3.5 * column[0].size
        and sum(abs(step - usual) < 0.2 * usual for step in steps) > len(steps) / 2
    )


def _numbers_lines(column: _Column, page: Page) -> bool:
    """Says whether sentences run on past the numbers, or these run down a whole page whatever is beside them."""
    numbered, x = set(column), _x(column[0])
    lines = group_lines(s for s in page.spans if s not in numbered or len(s.words) > 1)
    beside = [next((e for e in lines if abs(e.baseline - s.baseline) < 0.6 * e.size), None) for s in column]
    if (
        not _is_even(column)
        or sum(any(-3 * s.size < s.right - x < 0 for s in e.spans) for e in beside if e) > 2
    ):
        return False
    texts = [" ".join(e.text.split()[e.spans[0] in numbered :]) if e else "" for e in beside]
    tabular = sum(map(_has_cells, filter(None, beside))) > len(column) / 2
    running_on = sum(
        len(above) > 25 and above[-1] not in ".;:" and below[:1].islower() for above, below in pairwise(texts)
    )
    if _by_fives(column):
        return not tabular and sum(text[:1].islower() for text in texts) > len(texts) / 4
    depth = column[-1].baseline - column[0].baseline
    is_whole = (
        _value(column[0]) <= 2 and len(column) >= _FEWEST_OF_A_WHOLE_PAGE and depth > 0.65 * page.height
    )
    # The items of a list are all there, one to a number, and none is the rest of the line before.
    is_listed = (
        all(texts) and len(lines) < len(column) + 4 and not any(e[:2] in ("Q.", "Q ", "Q:") for e in texts)
    )
    return running_on >= 2 + tabular * len(column) / 5 or (is_whole and not tabular and not is_listed)


def _has_cells(line: Line) -> bool:
    return any(
        span.left - before.right > 2 * line.size
        and len(before.text) > 2
        and not LIST_LABEL.fullmatch(before.text)
        for before, span in pairwise(line.spans)
    )

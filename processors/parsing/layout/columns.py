"""Puts a page's text in reading order: down each column, with what spans the columns in its place."""

import math
from bisect import bisect
from collections import Counter
from itertools import accumulate, pairwise
from statistics import median

from more_itertools import map_reduce, split_when

from processors.parsing.layout.drawn_tables import TALL_COLUMN
from processors.parsing.numbering import LIST_LABEL
from processors.parsing.pages.spans import Line, Span, group_lines

_MIN_COLUMN_WIDTH = 90
_MIN_LINES = 3
_MAX_GUTTERS = 12
_SLACK = 4


def find_columns(spans: list[Span]) -> list[list[Line]]:
    return [column for tier in _tiers(spans) for column in _columns(tier)]


def _tiers(spans: list[Span]) -> list[list[Span]]:
    """Sets columns apart from a masthead or a table, which is drawn wholly before or after them."""
    drawn = sorted(spans, key=lambda span: span.order)
    highest_to_come = list(accumulate((span.baseline for span in reversed(drawn)), min))[::-1]
    slabs: list[list[Span]] = []
    lowest = -math.inf
    for span, highest in zip(drawn, highest_to_come, strict=True):
        if highest - lowest > 1.5 * span.size:
            slabs.append([])
        slabs[-1].append(span)
        lowest = max(lowest, span.baseline)
    tiers: list[list[Span]] = [[]]
    for slab in slabs:
        if any(_starts_next_column(*pair) for pair in pairwise(slab)):
            tiers += [slab, []]
        else:
            tiers[-1] += slab
    return tiers


def _starts_next_column(last: Span, span: Span) -> bool:
    rise = (last.baseline - span.baseline) / span.size
    mid_sentence = span.text[0].islower() and len(last.text) > 30
    return span.left > last.right and rise > (0.9 if mid_sentence else TALL_COLUMN)


def _columns(spans: list[Span]) -> list[list[Line]]:
    if not spans:
        return []
    margin = min(span.left for span in spans)
    indented = (span for span in spans if span.left > margin + _MIN_COLUMN_WIDTH)
    starts = Counter(_SLACK * (span.left // _SLACK) for span in indented)
    gutters = sorted(x - 1 for x, count in starts.most_common(_MAX_GUTTERS) if count > 1)
    # A false gutter, such as an indent, runs through many lines and would shred their column.
    for gutter in sorted(gutters, key=lambda x: sum(span.left < x < span.right for span in spans)):
        if parts := _split(spans, gutter):
            return [column for part in parts for column in _columns(part)]
    return [group_lines(spans)]


def _split(spans: list[Span], gutter: float) -> list[list[Span]] | None:
    """Cuts the page into bands where lines cross the gutter, and splits those that are two columns."""
    crossing = (span.baseline for span in spans if span.left < gutter < span.right)
    limits = sorted(edge for baseline in crossing for edge in (baseline - 3, baseline + 3))
    bands = map_reduce(spans, lambda span: bisect(limits, span.baseline))
    parts: list[list[Span]] = [[]]
    for _, band in sorted(bands.items()):
        left = [span for span in band if span.right <= gutter]
        right = [span for span in band if span.left >= gutter]
        if len(left) + len(right) == len(band) and _are_columns(left, right):
            parts += [left, right, []]
        else:
            parts[-1] += band
    return parts if len(parts) > 1 else None


def _are_columns(left: list[Span], right: list[Span]) -> bool:
    """Tells columns from a table, and from clauses beside their numbers or side headings."""
    if len(left) < 2 or len(right) < 2:
        return False
    ours, theirs = _first_cells(left), _first_cells(right)
    if len(ours) < 2 or len(theirs) < 2 or min(map(_usual_length, (ours, theirs))) < 12:
        return False
    # Text that is merely indented or aligned to the right has nothing beside it.
    beside = sum(ours[0].baseline - line.size <= line.baseline <= ours[-1].baseline + 1 for line in theirs)
    if beside < 2:
        return False
    # A printed form draws all its labels, and then all its values.
    if _asks(ours) > 0.6 and not _asks(theirs) and not any(":" in line.text for line in theirs):
        return False
    sides = [side for _, side in sorted([(s.order, 0) for s in left] + [(s.order, 1) for s in right])]
    crossings = sum(one != other for one, other in pairwise(sides))
    # Programs draw a table row by row, and columns one after the other.
    if crossings <= 1:
        return True
    running = len(ours) >= _MIN_LINES and _is_running_text(ours) and _is_running_text(theirs)
    return running and not _rows_align(ours, theirs)


def _asks(lines: list[Line]) -> float:
    return sum(line.text.rstrip("_. ").endswith((":", "?")) for line in lines) / len(lines)


def _first_cells(spans: list[Span]) -> list[Line]:
    def starts_cell(last: Span, span: Span) -> bool:
        return span.left - last.right > 1.5 * span.size and not LIST_LABEL.fullmatch(last.text)

    return [Line(next(split_when(line.spans, starts_cell))) for line in group_lines(spans)]


def _usual_length(lines: list[Line]) -> float:
    # A Chinese or Japanese character is as wide as two letters.
    return median(len(line.text.encode("gb18030", "replace")) for line in lines)


def _is_running_text(lines: list[Line]) -> bool:
    margin = min(line.left for line in lines)
    width = sorted(line.right for line in lines)[len(lines) * 2 // 3] - margin
    full = sum(line.right - margin > 0.75 * width for line in lines)
    wrapped = sum(line.text[0].islower() or not line.text[0].isascii() for line in lines)
    prose = wrapped >= 0.2 * len(lines) or _usual_length(lines) >= 35
    return _usual_length(lines) >= 22 and full >= 0.6 * len(lines) and prose


def _rows_align(ours: list[Line], theirs: list[Line]) -> bool:
    """Says whether both sides keep starting paragraphs at the same height, as in a table."""

    def starts(lines: list[Line]) -> list[float]:
        steps = [(below.baseline - above.baseline, below.baseline) for above, below in pairwise(lines)]
        pitch = min(step for step, _ in steps)
        return [baseline for step, baseline in steps if step > 1.3 * pitch]

    left, right = starts(ours), starts(theirs)
    shared = sum(any(abs(one - other) < 2 for other in right) for one in left)
    return shared >= 2 and shared > 0.7 * len(left)

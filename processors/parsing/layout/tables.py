"""Finds tables in a column by their aligned cells, since a PDF does not mark them."""

import math
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from more_itertools import split_when

from processors.parsing.appearance.symbols import TICKED, UNTICKED
from processors.parsing.layout.drawn_tables import MIN_CELL_GAP, Extent, merged_extents
from processors.parsing.numbering import LIST_LABEL
from processors.parsing.pages.geometry import Rect
from processors.parsing.pages.spans import Cells, Line, Span

_BOXES = (TICKED, UNTICKED)


def find_tables(lines: list[Line], rules: list[Rect]) -> Iterator[Line | Cells]:
    """Also yields, in their places, the tables that were found before."""
    plain: list[Line] = []
    for line in lines:
        if beside := [span for span in line.spans if not span.cells]:
            plain.append(line if len(beside) == len(line.spans) else Line(beside))
        for cells in filter(None, (span.cells for span in line.spans)):
            yield from _aligned(plain, rules)
            yield cells
            plain = []
    yield from _aligned(plain, rules)


def _aligned(lines: list[Line], rules: list[Rect]) -> Iterator[Line | Cells]:
    cells = [_cells(line) for line in lines]
    start = 0
    while start < len(lines):
        end, extents = _extent(cells, start)
        if sum(len(row) > 1 for row in cells[start:end]) > 1:
            yield _rows(cells[start:end], [left for left, _ in extents[1:]], rules)
        else:
            yield from lines[start:end]
        start = end


def _cells(line: Line) -> list[Line]:
    cells: list[list[Span]] = [line.spans[:1]]
    for before, span in pairwise(line.spans):
        gap = (span.left - before.right) / line.size
        labelled = (
            before.text[-1] in "$(["
            or span.text[0] in ")]"
            or (len(cells[-1]) <= 2 and LIST_LABEL.fullmatch(before.text) and len(cells) == 1)
            or (before.text in _BOXES and len(cells[-1]) == 1 and span.text not in _BOXES and gap < 3)
        )
        if gap > MIN_CELL_GAP and not labelled:
            cells.append([])
        cells[-1].append(span)
    return [line] if len(cells) == 1 else [Line(spans) for spans in cells]


def _extent(cells: list[list[Line]], start: int) -> tuple[int, list[Extent]]:
    """Takes lines for as long as they leave the gaps between the columns open."""
    extents = [(cell.left, cell.right) for cell in cells[start]]
    end = start + 1
    while len(extents) > 1 and end < len(cells):
        row, above = cells[end], cells[end - 1][0]
        merged = merged_extents([*extents, *((cell.left, cell.right) for cell in row)], 0.3 * above.size)
        gap = (row[0].baseline - above.baseline) / above.size
        # The cells beside one that wraps may start lower.
        tight = next(
            split_when(cells[end : end + 8], lambda a, b: b[0].baseline - a[0].baseline > 1.5 * a[0].size)
        )
        is_beside = any(len(below) > 1 or below[0].left > extents[1][0] - 1 for below in tight)
        alone_in_first = len(row) == 1 and row[0].left < extents[0][1] and not is_beside
        prose = alone_in_first and (gap > 1.5 or LIST_LABEL.match(row[0].text))
        adds_column = len(row) == 1 and len(merged) > len(extents)
        if len(merged) < len(extents) or gap > 4 or prose or adds_column:
            break
        extents, end = merged, end + 1
    return end, extents


def _rows(lines: list[list[Line]], boundaries: list[float], rules: list[Rect]) -> Cells:
    gaps = [below[0].baseline - above[0].baseline for above, below in pairwise(lines)]
    size = lines[0][0].size
    padded = max(gaps) > 1.2 * min(gaps)
    pitch = min((gap for gap in gaps if gap > 0.9 * size), default=1.2 * size)
    level = [
        rule.top for rule in rules if rule.left < boundaries[-1] < rule.right and rule.width > rule.height
    ]

    def is_apart(above: list[Line], below: list[Line]) -> bool:
        high, low = above[0].baseline, below[0].baseline
        return low - high > 1.2 * min(pitch, 1.4 * size) or any(high < y < low for y in level)

    rows: list[list[list[Span]]] = []
    for together in split_when(lines, is_apart):
        placed = [[(bisect(boundaries, cell.left + 0.1), cell) for cell in cells] for cells in together]
        # Where cells are centred, the first may start lower than its row does.
        opens, first_column_end = any(line[0][0] == 0 for line in placed), math.inf
        for line in placed:
            column, first = line[0]
            if column == 0:
                gap, first_column_end = first.baseline - first_column_end, first.baseline
                partial = len(line) <= len(boundaries) and not LIST_LABEL.match(first.text)
                mid_sentence = any(cell.text[0].islower() for _, cell in line)
                wrapped = gap < 1.5 * first.size and (partial or (padded and mid_sentence) or gap < 0)
                opens = opens or not wrapped
            if opens or not rows:
                rows.append([[] for _ in range(len(boundaries) + 1)])
            opens = False
            for column, cell in line:
                rows[-1][column] += cell.spans
    return [list(row) for row in rows]

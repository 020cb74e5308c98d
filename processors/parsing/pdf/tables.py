"""Finds tables in a column by their aligned cells, since a PDF does not mark them."""

import math
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from processors.parsing.blocks import Grid, Paragraph
from processors.parsing.numbering import LIST_LABEL
from processors.parsing.pdf.geometry import Line, Span

# In ems. Justified text stretches its spaces, but not this far and not in line with the next row's.
_MIN_CELL_GAP = 1.2


def find_tables(lines: list[Line]) -> Iterator[Line | Grid]:
    cells = [_cells(line) for line in lines]
    start = 0
    while start < len(lines):
        end, extents = _extent(cells, start)
        if sum(len(row) > 1 for row in cells[start:end]) > 1:
            yield _grid(cells[start:end], [left for left, _ in extents[1:]])
        else:
            yield from lines[start:end]
        start = end


def _cells(line: Line) -> list[Line]:
    cells: list[list[Span]] = [line.spans[:1]]
    for before, span in pairwise(line.spans):
        labelled = (
            before.text[-1] in "$(["
            or span.text[0] in ")]"
            or (len(cells[-1]) <= 2 and LIST_LABEL.fullmatch(before.text) and len(cells) == 1)
        )
        if span.left - before.right > _MIN_CELL_GAP * line.size and not labelled:
            cells.append([])
        cells[-1].append(span)
    return [line] if len(cells) == 1 else [Line(spans) for spans in cells]


def _extent(cells: list[list[Line]], start: int) -> tuple[int, list[tuple[float, float]]]:
    """Takes lines for as long as they leave the gaps between the columns open."""
    extents = [(cell.left, cell.right) for cell in cells[start]]
    end = start + 1
    while len(extents) > 1 and end < len(cells):
        row, above = cells[end], cells[end - 1][0]
        merged: list[tuple[float, float]] = []
        for left, right in sorted([*extents, *((cell.left, cell.right) for cell in row)]):
            if merged and left < merged[-1][1] + 0.3 * above.size:
                merged[-1] = merged[-1][0], max(right, merged[-1][1])
            else:
                merged.append((left, right))
        gap = (row[0].baseline - above.baseline) / above.size
        alone_in_first = len(row) == 1 and row[0].left < extents[0][1]
        prose = alone_in_first and (gap > 1.5 or LIST_LABEL.match(row[0].text))
        adds_column = len(row) == 1 and len(merged) > len(extents)
        if len(merged) < len(extents) or gap > 4 or prose or adds_column:
            break
        extents, end = merged, end + 1
    return end, extents


def _grid(lines: list[list[Line]], boundaries: list[float]) -> Grid:
    gaps = [below[0].baseline - above[0].baseline for above, below in pairwise(lines)]
    padded = max(gaps) > 1.2 * min(gaps)
    rows: list[list[str]] = []
    first_column_end = -math.inf
    for cells in lines:
        placed = [(bisect(boundaries, cell.left + 0.1), cell.text) for cell in cells]
        wrapped = placed[0][0] > 0
        if not wrapped:
            gap, first_column_end = cells[0].baseline - first_column_end, cells[0].baseline
            partial = len(cells) <= len(boundaries) and not LIST_LABEL.match(cells[0].text)
            mid_sentence = any(cell.text[0].islower() for cell in cells)
            wrapped = gap < 1.5 * cells[0].size and (partial or (padded and mid_sentence))
        if not (rows and wrapped):
            rows.append([""] * (len(boundaries) + 1))
        for column, text in placed:
            # A number at the start of a line after a full stop starts a clause inside the cell.
            fresh = LIST_LABEL.match(text) and rows[-1][column].endswith((".", ";", ":"))
            rows[-1][column] += ("\n" if fresh else " ") + text
    return Grid([[[Paragraph(text.strip()) for text in cell.split("\n")] for cell in row] for row in rows])

"""Finds tables without lines whose cells wrap, by the order in which programs draw them: cell by cell, row by row."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from more_itertools import ilen

from processors.parsing.numbering import LIST_LABEL
from processors.parsing.pages.geometry import Rect
from processors.parsing.pages.spans import Cells, Page, Span

# In ems. Justified text stretches its spaces, but not this far and not in line with the next row's.
MIN_CELL_GAP = 1.2
# No cell of a table is this tall.
TALL_COLUMN = 20
_LONGEST_STEP, _WIDEST_ROW_GAP = 3, 6
_MOST_SPANS = 500

Extent = tuple[float, float]


@dataclass
class _Row:
    # Its spans' positions in the order of drawing.
    start: int
    end: int
    cells: list[list[Span]]

    @property
    def extents(self) -> list[Extent]:
        return [(min(e.left for e in cell), max(e.right for e in cell)) for cell in self.cells]

    @property
    def baselines(self) -> list[float]:
        return [span.baseline for cell in self.cells for span in cell]

    @property
    def turns_back(self) -> bool:
        """Says whether a cell starts above the end of the one before, as no line of text does."""
        pairs = pairwise(self.cells)
        return any(one[-1].baseline - other[0].baseline > 0.3 * other[0].size for one, other in pairs)

    @property
    def is_several(self) -> bool:
        """Says whether it is several rows, which were drawn a column at a time."""
        first, last = self.cells[0], self.cells[-1]
        level = [e for e in last if any(abs(e.baseline - other.baseline) < 1 for other in first)]
        is_figures = all(not any(map(str.isalpha, each.text)) for each in last)
        is_spaced = all(b.baseline - a.baseline > 1.7 * b.size for a, b in pairwise(level))
        return len({round(each.baseline) for each in level}) > 1 and (is_figures or is_spaced)


def gather_drawn_tables(page: Page) -> None:
    """Puts one span in the place of each table's."""
    drawn = sorted(page.spans, key=lambda span: span.order)
    for rows, columns in reversed(list(_tables(list(_rows(drawn))))):
        cells, is_merged = _cells(rows, columns, page.rules)
        if len(rows) > 1 and (is_merged or any(row.turns_back for row in rows)):
            drawn[rows[0].start : rows[-1].end] = [Span.table(cells)]
            page.spans = drawn


def merged_extents(extents: list[Extent], slack: float) -> list[Extent]:
    merged: list[Extent] = []
    for left, right in sorted(extents):
        if merged and left < merged[-1][1] + slack:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _starts_cell(last: Span, span: Span, bottom: float) -> bool:
    if span.left <= last.right or span.baseline > bottom + 0.5 * span.size or span.cells or last.cells:
        return False
    if abs(span.baseline - last.baseline) > 0.3 * span.size:
        return len(last.text) > 3 or span.baseline < last.baseline
    is_label = LIST_LABEL.fullmatch(last.text) or last.text[-1] in "$(["
    return span.left - last.right > MIN_CELL_GAP * span.size and not is_label


def _rows(drawn: list[Span]) -> Iterator[_Row]:
    done, at = 0, 1
    while at < len(drawn):
        if not _starts_cell(drawn[at - 1], drawn[at], drawn[at - 1].baseline):
            at += 1
            continue
        others = _later_cells(drawn[at - 1], drawn[at : at + _MOST_SPANS])
        start, end = at - _first_cell_length(drawn[done:at], others, done > 0), at + sum(map(len, others))
        row = _Row(start, end, [drawn[start:at], *others])
        if max(row.baselines) - min(row.baselines) < TALL_COLUMN * drawn[at].size and not row.is_several:
            yield row
        done, at = end, end + 1


def _later_cells(first: Span, spans: list[Span]) -> list[list[Span]]:
    """Takes the last span of a row's first cell, and those that are drawn after it."""
    cells, edge, right = [spans[:1]], first.right, spans[0].right
    bottom = max(first.baseline, spans[0].baseline)
    for last, span in pairwise(spans):
        if span.left > right and _starts_cell(last, span, bottom):
            cells.append([])
            edge = right
        elif (
            span.left < edge
            or span.cells
            or not -0.3 < (span.baseline - last.baseline) / span.size < _LONGEST_STEP
        ):
            break
        cells[-1].append(span)
        right, bottom = max(right, span.right), max(bottom, span.baseline)
    return cells


def _first_cell_length(before: list[Span], others: list[list[Span]], follows_a_row: bool) -> int:
    """Takes what was drawn since the last row. The cell reaches as far up as one that is centred beside the others."""
    last, edge = before[-1], min(each.left for each in others[0])
    beside = list(
        takewhile(lambda each: each.right < edge and each.baseline < last.baseline + 1, before[::-1])
    )
    is_tight = all(below.baseline - above.baseline < 1.5 * last.size for below, above in pairwise(beside))
    if follows_a_row and is_tight and len(beside) == len(before):
        return len(before)
    baselines = [span.baseline for cell in others for span in cell]
    top = min(baselines) + min(max(baselines) - last.baseline, 0) - 0.5 * last.size
    return max(ilen(takewhile(lambda each: each.baseline > top, beside)), 1)


def _tables(rows: list[_Row]) -> Iterator[tuple[list[_Row], list[Extent]]]:
    """Yields the rows that follow one another and leave the gaps between their columns open."""
    table, columns = list[_Row](), list[Extent]()
    for row in rows:
        merged = merged_extents(columns + row.extents, 0)
        follows = table and table[-1].end == row.start and _is_just_below(table[-1], row)
        if follows and len(merged) >= max(len(columns), len(row.cells)):
            table, columns = [*table, row], merged
            continue
        if table:
            yield table, columns
        table, columns = [row], row.extents
    if table:
        yield table, columns


def _is_just_below(above: _Row, row: _Row) -> bool:
    top = min(row.baselines)
    return min(above.baselines) < top < max(above.baselines) + _WIDEST_ROW_GAP * row.cells[0][0].size


def _cells(rows: list[_Row], columns: list[Extent], rules: list[Rect]) -> tuple[Cells, bool]:
    """Also says whether a cell is merged with others below: it is centred beside them, or a line stops short of it."""
    cells: Cells = []
    reach, edges = [0.0] * len(columns), [left for left, _ in columns[1:]]
    bottom = None
    for row in rows:
        own: list[list[Span] | None] = [[] for _ in columns]
        for cell, (left, _) in zip(row.cells, row.extents, strict=True):
            column = bisect(edges, left + 0.1)
            own[column] = [*(own[column] or ()), *cell]
        top, size = min(row.baselines), row.cells[-1][0].size
        lines = [
            e for e in rules if bottom and e.width > e.height and bottom < e.top < top and e.right > edges[-1]
        ]
        for column, spans in enumerate(own):
            if spans:
                reach[column] = spans[0].baseline + spans[-1].baseline - top + size
            elif (lines and all(e.left > columns[column][1] for e in lines)) or (
                column == 0 and top < reach[0]
            ):
                own[column] = None
        cells.append(own)
        bottom = row.cells[-1][-1].baseline
    return cells, any(None in row for row in cells)

"""Finds the tables that are drawn with lines, whose cells are certain however their words wrap."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from more_itertools import map_reduce, split_when

from processors.parsing.pages.geometry import Rect, overlaps
from processors.parsing.pages.spans import Cells, Page, Span, group_lines

# In points. The two lines of a double rule are one.
_SLACK = 3.5
_MOST_CELLS = 20_000


def gather_ruled_tables(page: Page) -> None:
    """Puts one span in the place of each table's."""
    # Pleading paper has lines down the whole page.
    upright = _joined([_flipped(e) for e in page.rules if e.width < e.height < 0.9 * page.height])
    level = _joined([each for each in page.rules if each.width > each.height]) if upright else []
    for across, down in sorted(
        _grids(level, list(map(_flipped, upright))), key=lambda grid: _frame(*grid).width
    ):
        frame = _frame(across, down)
        inside = [span for span in page.spans if frame.holds(*_middle(span))]
        if cells := _cells(across, down, frame, inside):
            page.spans = [
                *(span for span in page.spans if not frame.holds(*_middle(span))),
                Span.table(cells),
            ]


def _middle(span: Span) -> tuple[float, float]:
    return (span.left + span.right) / 2, span.baseline - 0.3 * span.size


def _flipped(rect: Rect) -> Rect:
    return Rect(rect.top, rect.left, rect.bottom, rect.right)


def _joined(level: list[Rect]) -> list[Rect]:
    """Makes one line of the pieces that are drawn for each cell."""
    lines: list[Rect] = []
    for row in split_when(
        sorted(level, key=lambda e: e.middle[1]), lambda a, b: b.middle[1] - a.middle[1] > _SLACK
    ):
        y, first = row[0].middle[1], len(lines)
        for piece in sorted(row):
            if len(lines) > first and piece.left < lines[-1].right + _SLACK:
                lines[-1] = lines[-1]._replace(right=max(piece.right, lines[-1].right))
            else:
                lines.append(Rect(piece.left, y, piece.right, y))
    return lines


def _grids(level: list[Rect], upright: list[Rect]) -> Iterator[tuple[list[Rect], list[Rect]]]:
    """Yields each set of lines that touch one another."""
    touching = overlaps([each.grown(_SLACK, _SLACK) for each in level], upright)
    while touching:
        position, met = touching.popitem()
        across, down = [position], set(met)
        while more := [each for each, others in touching.items() if not down.isdisjoint(others)]:
            across += more
            down.update(*map(touching.pop, more))
        yield [level[each] for each in across], [upright[each] for each in down]


def _frame(across: list[Rect], down: list[Rect]) -> Rect:
    return Rect.hull((*across, *down))


def _edges(places: list[float]) -> list[float]:
    return [each[0] for each in split_when(sorted(places), lambda a, b: b - a > _SLACK)]


def _cells(across: list[Rect], down: list[Rect], frame: Rect, spans: list[Span]) -> Cells | None:
    xs = _edges([frame.left, frame.right, *(each.left for each in down)])
    ys = _edges([frame.top, frame.bottom, *(each.top for each in across)])
    if min(len(xs), len(ys)) < 3 or len(xs) * len(ys) > _MOST_CELLS:
        return None
    walls = {(row, bisect(xs, e.left) - 1) for e in down for row in _between(ys, e.top, e.bottom)}
    ceilings = {(bisect(ys, e.top) - 1, column) for e in across for column in _between(xs, e.left, e.right)}
    cells: Cells = []
    owner: dict[tuple[int, int], list[Span]] = {}
    for row in range(len(ys) - 1):
        cells.append([])
        for column in range(len(xs) - 1):
            if column and (row, column) not in walls:
                owner[row, column] = owner[row, column - 1]
                cells[row].append([])
            elif row and (row, column) not in ceilings:
                owner[row, column] = owner[row - 1, column]
                cells[row].append(None)
            else:
                cells[row].append(owner.setdefault((row, column), []))
    if _is_a_diagram(owner):
        return None
    for span in spans:
        x, y = _middle(span)
        owner[min(bisect(ys, y), len(ys) - 1) - 1, min(bisect(xs, x), len(xs) - 1) - 1].append(span)
    full = [row for row in cells if sum(map(bool, row)) > 1]
    if len(full) < 2:
        return None
    # Many tables have lines between their columns, and around their body, but none between its rows.
    is_body = [len(full) < 4 and row is not full[0] and row in full for row in cells]
    return [
        each
        for row, split in zip(cells, is_body, strict=True)
        for each in (_rows_of(row) if split else [row])
    ]


def _is_a_diagram(owner: dict[tuple[int, int], list[Span]]) -> bool:
    """A merged cell is a rectangle, and the room between a diagram's boxes is not."""
    regions = map_reduce(owner, lambda place: id(owner[place])).values()
    ragged = (e for e in regions if len(e) != len({row for row, _ in e}) * len({column for _, column in e}))
    return sum(map(len, ragged)) > len(owner) / 4


def _between(edges: list[float], start: float, end: float) -> Iterator[int]:
    return (index for index, (low, high) in enumerate(pairwise(edges)) if start < (low + high) / 2 < end)


def _rows_of(row: list[list[Span] | None]) -> Cells:
    """Starts a row wherever every cell starts a line, and the first does not go on with a sentence."""
    first, *others = (group_lines(cell) for cell in row if cell)
    starts = [
        line.baseline - 2
        for line in first[1:]
        if not line.text[0].islower()
        and all(any(abs(e.baseline - line.baseline) < 2 for e in cell) for cell in others)
    ]
    has_figures = len(others) > 1 and all(any(map(str.isdecimal, line.text)) for line in others[-1])
    if not starts or not (len(starts) > 1 or has_figures):
        return [row]
    return [
        [cell and [span for span in cell if bisect(starts, span.baseline) == index] for cell in row]
        for index in range(len(starts) + 1)
    ]

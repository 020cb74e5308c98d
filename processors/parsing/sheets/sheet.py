"""Holds one sheet of any format, and works out which of its cells a person sees in each row."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import NamedTuple

from more_itertools import peekable

from processors.parsing.allowance import Allowance, Row
from processors.parsing.appearance.fonts import FontRun, spell_in_fonts
from processors.parsing.appearance.unseen import Unseen, count_words
from processors.parsing.errors import check_length
from processors.parsing.formats import MAX_CHARACTERS

MAX_ROWS, MAX_COLUMNS = 2**20, 2**14
# A longer text is a note beside the rows, and not their category.
_MAX_REPEATED_CHARS = 300
_MAX_CELL_CHARS = 2**15
# These bound the work for each row and each cell.
_MAX_MERGES_IN_A_ROW = 64
_MAX_AREAS = 2000
_MAX_HIDDEN_IN_A_MERGE = 200

# Most cells look plain, and are held as their text alone.
Cell = str | list[FontRun]


class Area(NamedTuple):
    """Names a block of cells by its first and last rows and columns, which count from 0."""

    top: int
    left: int
    bottom: int
    right: int


def cell_of(runs: list[FontRun]) -> Cell:
    if len(runs) == 1 and runs[0][1].is_plain:
        return runs[0][0]
    return _text(runs) if all(look.is_plain for _, look in runs) else runs


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else "".join(text for text, _ in cell)


@dataclass
class Sheet:
    unseen: Unseen
    name: str = ""
    is_hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merges: list[Area] = field(default_factory=list)
    # A filter hides rows for the moment only. They are still the sheet's data.
    filtered: list[Area] = field(default_factory=list)
    # Here a table's style or a conditional format gives colours that the cells themselves do not name.
    painted: list[Area] = field(default_factory=list)
    # A conditional format may bring out these cells, whose own colours hide them.
    recoloured: set[tuple[int, int]] = field(default_factory=set)
    # These lie under a bar that is drawn on the sheet.
    barred: list[Area] = field(default_factory=list)
    _rows: dict[int, dict[int, Cell]] = field(default_factory=dict)
    _size: int = 0

    def add_row(self, index: int, cells: dict[int, Cell], times: int = 1) -> None:
        if not cells or (self.is_hidden and self._size > MAX_CHARACTERS):
            return
        texts = [*map(_text, cells.values())]
        self._size += (sum(map(len, texts)) + len(texts)) * times
        if self.is_hidden:
            self.unseen.hidden += sum(count_words(text[:_MAX_CELL_CHARS]) for text in texts) * times
            self._rows[index] = cells
        else:
            check_length(self._size)
            self._rows.update(dict.fromkeys(range(index, index + times), cells))

    def shown_rows(self, allowance: Allowance | None = None) -> Iterator[Row]:
        """Yields the rows that show anything, each with the merged cells that reach into it. It empties the sheet."""
        filtered, painted, barred = map(_Areas, (self.filtered, self.painted, self.barred))
        self.hidden_rows = {row for row in self.hidden_rows if not filtered.holds(row)}
        allowance = allowance or Allowance()
        allowance.earn(0 if self.is_hidden else self._size)
        merges = peekable(sorted(map(self._shown_part, self.merges)))
        # Each merge that reaches the row, with its text once that is known.
        open_merges: dict[Area, str] = {}
        aside = Unseen()
        for index in sorted(self._rows):
            open_merges = {merge: text for merge, text in open_merges.items() if merge.bottom >= index}
            while merges and merges.peek().top <= index:
                if (merge := next(merges)).bottom >= index and len(open_merges) < _MAX_MERGES_IN_A_ROW:
                    open_merges[merge] = ""
            row: Row = {}
            for column, cell in self._rows.pop(index).items():
                is_hidden = self.is_hidden or index in self.hidden_rows or column in self.hidden_columns
                is_under = open_merges and any(_lies_under(merge, index, column) for merge in open_merges)
                if (is_hidden or is_under) and not self.is_hidden:
                    self.unseen.hide(_text(cell))
                if is_under:
                    continue
                # The file shows what is covered in a hidden cell to anyone who unhides it.
                unseen = aside if is_hidden else self.unseen
                if isinstance(cell, str):
                    text = cell
                else:
                    text = _spell(
                        cell, (index, column) in self.recoloured or painted.holds(index, column), unseen
                    )
                # A bar over the rows on each side of a hidden one was not drawn for it.
                if self.barred and is_hidden == self.is_hidden and barred.holds(index, column):
                    text = unseen.cover(text)
                if text.strip() and not is_hidden:
                    row[column] = text
            if row:
                yield _with_merged_cells(row, index, open_merges, allowance) if open_merges else row
        self.unseen.covered += aside.covered

    def _shown_part(self, merge: Area) -> Area:
        """Moves a merged cell's text out of a hidden row or column, since the rest of the cell still shows it."""
        top = _first_shown(merge.top, merge.bottom, self.hidden_rows)
        left = _first_shown(merge.left, merge.right, self.hidden_columns)
        if (top, left) != merge[:2] and (cell := self._rows.get(merge.top, {}).pop(merge.left, None)):
            self._rows.setdefault(top, {})[left] = cell
        return merge._replace(top=top, left=left)


def _spell(runs: list[FontRun], is_painted: bool, unseen: Unseen) -> str:
    if is_painted:
        runs = [(text, replace(look, ground=None)) for text, look in runs]
    return spell_in_fonts(runs, unseen)


def _first_shown(first: int, last: int, hidden: set[int]) -> int:
    lines = range(first, last + 1)[:_MAX_HIDDEN_IN_A_MERGE]
    return next((line for line in lines if line not in hidden), first)


def _lies_under(merge: Area, row: int, column: int) -> bool:
    return merge.left <= column <= merge.right and (row, column) != merge[:2]


def _with_merged_cells(row: Row, index: int, merges: dict[Area, str], allowance: Allowance) -> Row:
    for merge, text in merges.items():
        if merge.top == index:
            merges[merge] = row.get(merge.left, "")
        elif 0 < len(text) <= _MAX_REPEATED_CHARS and allowance.may_repeat(text):
            row[merge.left] = text
    return dict(sorted(row.items()))


class _Areas:
    """Tells quickly whether any of many areas holds a cell, or a whole row."""

    def __init__(self, areas: list[Area]) -> None:
        if len(areas) > _MAX_AREAS:
            tops, lefts, bottoms, rights = zip(*areas, strict=True)
            areas = [Area(min(tops), min(lefts), max(bottoms), max(rights))]
        self._areas = sorted(areas)
        self._by_column: dict[int | None, tuple[list[int], list[int]]] = {}

    def holds(self, row: int, column: int | None = None) -> bool:
        if column not in self._by_column:
            areas = [area for area in self._areas if column is None or area.left <= column <= area.right]
            lowest = accumulate((area.bottom for area in areas), max, initial=-1)
            self._by_column[column] = [area.top for area in areas], list(lowest)
        tops, lowest_so_far = self._by_column[column]
        return row <= lowest_so_far[bisect_right(tops, row)]

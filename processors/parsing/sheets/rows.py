"""Writes a sheet's rows as a table whose first row is the header."""

from collections.abc import Iterable

from processors.parsing.allowance import Allowance, Row
from processors.parsing.builder import TextBuilder, one_line
from processors.parsing.errors import check_length
from schemas.model.text import ParsedText

_MAX_TITLE_ROWS = 10


def read_rows(source: Iterable[Row], allowance: Allowance) -> ParsedText:
    rows: list[Row] = []
    size = 0
    for cells in source:
        if row := {column: text for column, cell in cells.items() if cell and (text := one_line(cell))}:
            rows.append(row)
            size += sum(map(len, row.values())) + 3 * (len(row) - 1)
            check_length(size)
    # People put a title and a date above the header, in rows that are much narrower than the table.
    widest = max(map(len, rows[: 3 * _MAX_TITLE_ROWS]), default=0)
    header = next((index for index, row in enumerate(rows) if len(row) >= min(2 + (widest > 4), widest)), 0)
    builder = TextBuilder()
    for row in rows[:header]:
        builder.paragraph(" ".join(row.values()))
    builder.table(allowance.padded(rows[header:]))
    return builder.build()

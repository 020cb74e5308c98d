"""Writes tables as CSV in which a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

# Also after a semicolon, which is where a spreadsheet in much of Europe starts a cell.
_FORMULA = re.compile(r"(^|[;\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
# A spreadsheet would round these, or drop their leading zeros.
_MANGLED = re.compile(r"\d{12,}|0\d+")


def cell_text(cell: object) -> str:
    if isinstance(cell, datetime):
        return cell.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return "" if cell is None else str(cell)


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows([_inert(cell_text(cell)) for cell in row] for row in rows)
    # Without the byte-order mark, Excel misreads every accent.
    return out.getvalue().encode("utf-8-sig", errors="replace")


def _inert(text: str) -> str:
    return f"'{text}" if _MANGLED.fullmatch(text) else _FORMULA.sub(r"\1'", text)

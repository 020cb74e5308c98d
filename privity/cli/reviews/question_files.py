"""Reads a file of questions: a list with one a line, or a spreadsheet's column."""

import csv
import re
from collections.abc import Sequence
from io import StringIO
from itertools import pairwise
from pathlib import Path
from typing import cast

from privity.client.types import Column
from processors.parsing.builder import one_line
from processors.parsing.formats import Format, format_by_name
from processors.parsing.plain import read_text_file
from processors.parsing.sheets.delimited import find_separator
from schemas.errors import PrivityError
from schemas.model.terms import ValueType

_TYPE = re.compile(r"(?i)(?:yes[/_-]no|date|amount|duration|text):?")
_HEADER = re.compile(r"(?i)(?:review )?questions?(?: text)?:?")
_TYPE_HEADER = re.compile(r"(?i)(?:answer )?type:?")
# "8.1 says what?" and "A. Smith signed?" start with no label.
_LABEL = r"[•·●○◦▪■§*–\-\uf000-\uf0ff]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,5})[.)]"
_LEADING_LABEL = re.compile(rf"^(?!§)(?:{_LABEL}) ")
_LABEL_CELL = re.compile(rf"{_LABEL}|[oØü]|[A-Z][.)]|Q?\d[\d.]*")
_QUESTION_MARKS = ("?", "？")
_MAX_TITLE_ROWS = 10


def read_questions(path: Path, encodings: Sequence[str]) -> list[str]:
    """Returns each question as it would be typed, after its type if the file gives one."""
    found = format_by_name(path.name)
    if found in (Format.XLSX, Format.XLS, Format.ODS):
        saved = _sheet_rows(path, found)
    else:
        saved = _text_rows(read_text_file(path, encodings), found is Format.CSV)
    rows = [[one_line(cell) for cell in row] for row in saved]
    for number, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        if any(cell.endswith(_QUESTION_MARKS) for cell in row) and _find(_HEADER, row) is None:
            break
        if (column := _find(_HEADER, row)) is not None:
            types, rows = _find(_TYPE_HEADER, row), rows[number + 1 :]
            if len(row) > 1:
                return [
                    _typed(path, _at(each, types), asked) for each in rows if (asked := _at(each, column))
                ]
            break
    return [question for row in rows if (question := _only_question(path, row))]


def _sheet_rows(path: Path, found: Format) -> list[list[str]]:
    """Returns the rows of the first sheet that looks like questions, since a cover sheet may come before it."""
    from processors.parsing.appearance.unseen import Unseen
    from processors.parsing.sheets.workbook import READERS

    try:
        sheets = [list(sheet.shown_rows()) for sheet in READERS[found](path.read_bytes(), Unseen())]
    # The libraries raise errors of every type for a malformed file.
    except Exception:
        raise PrivityError(
            f"{path} is damaged or password-protected, or is not a real {found} file. Save it again."
        ) from None
    rows = max(sheets, key=lambda rows: (any(map(_asks, rows)), bool(rows)), default=[])
    columns = sorted({column for row in rows for column in row})
    return [[row.get(column, "") for column in columns] for row in rows]


def _asks(row: dict[int, str]) -> bool:
    return any(
        _HEADER.fullmatch(cell) or cell.endswith(_QUESTION_MARKS) for cell in map(str.strip, row.values())
    )


def _text_rows(text: str, is_csv: bool) -> list[list[str]]:
    """Splits cells only where a spreadsheet parted them, since a typed list has commas and quotes of its own."""
    text, found = find_separator(text) if is_csv else (text, "\t")
    for separator in dict.fromkeys((found, "\t")):
        try:
            rows = list(csv.reader(StringIO(text), delimiter=separator, strict=True))
        except csv.Error:
            continue
        if separator == "\t" or _has_columns(rows) or not any(map(_is_prose, rows)):
            return rows
    return [line.split("\t") for line in text.splitlines()]


def _has_columns(rows: list[list[str]]) -> bool:
    return any(len(row) > 1 and _find(_HEADER, row) is not None for row in rows[:_MAX_TITLE_ROWS])


def _is_prose(row: list[str]) -> bool:
    """Tells whether the row was split at a sentence's comma, or at the one in 1,000."""
    return any(
        (right[:1] == " " and right.strip()) or (left[-1:].isdigit() and right[:3].isdigit())
        for left, right in pairwise(row)
    )


def _find(header: re.Pattern[str], row: list[str]) -> int | None:
    return next((column for column, cell in enumerate(row) if header.fullmatch(cell.strip())), None)


def _at(row: list[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""


def _only_question(path: Path, row: list[str]) -> str:
    kind = next((cell for cell in row if _TYPE.fullmatch(cell)), "")
    cells = [cell for cell in row if cell and not _LABEL_CELL.fullmatch(cell)]
    if len(cells) > 1 and kind:
        cells.remove(kind)
    else:
        kind = ""
    asked = cells if len(cells) < 2 else [cell for cell in cells if cell.endswith(_QUESTION_MARKS)]
    if cells and len(asked) != 1:
        raise PrivityError(
            f"{path} has several columns, as in the row that starts {cells[0][:40]!r}. "
            "Put the header Question above the one to ask."
        )
    return _typed(path, kind, asked[0]) if asked else ""


def _typed(path: Path, kind: str, question: str) -> str:
    question = _LEADING_LABEL.sub("", question).rstrip(",; ")
    if kind and not _TYPE.fullmatch(kind):
        raise PrivityError(
            f"{path} gives {question[:40]!r} the type {kind!r}. Use yes/no, date, amount, duration or text."
        )
    return f"{kind.rstrip(':')}: {question}" if kind and question else question


def column_of(line: str) -> Column:
    kind, _, question = line.partition(":")
    if question.strip() and _TYPE.fullmatch(kind):
        return {"question": question.strip(), "type": cast(ValueType, re.sub("[/-]", "_", kind.lower()))}
    return {"question": line, "type": None}

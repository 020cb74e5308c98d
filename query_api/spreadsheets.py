"""Writes a table as a CSV or an Excel file, in which a user's text stays text."""

import io
from collections.abc import Iterable, Sequence
from typing import Literal

from infra.background import paced
from processors.audit.csv_export import as_csv
from schemas.model.citations import Citation, quoting

FileFormat = Literal["xlsx", "csv"]

_LONGEST_CELL, _NARROW, _WIDE = 32_000, 18, 60


def spreadsheet(
    file_format: FileFormat, title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]
) -> bytes:
    return (
        as_csv(columns, paced(rows)) if file_format == "csv" else _as_workbook(title, [columns, *paced(rows)])
    )


def place_of(citation: Citation, document: str) -> str:
    """Says where the words are, and names their document only if it is another than the row's."""
    within = (citation.clause and f"clause {citation.clause}", citation.page and f"page {citation.page}")
    parts = [
        citation.document * (citation.document != document),
        ", ".join(str(each) for each in within if each) or f"characters {citation.start} to {citation.end}",
        citation.validity * (citation.validity != "current"),
        quoting(citation.quoted) if citation.quoted else "",
    ]
    return ", ".join(filter(None, parts))


def value_text(value: bool | str | None) -> str:
    return value if isinstance(value, str) else {True: "yes", False: "no", None: ""}[value]


def _as_workbook(title: str, rows: Sequence[Sequence[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.styles import Alignment, Font, NamedStyle
    from openpyxl.utils import get_column_letter

    book, wrapped = Workbook(write_only=True), Alignment(wrap_text=True, vertical="top")
    for style, is_bold in (("Heading", True), ("Words", False)):
        book.add_named_style(NamedStyle(style, Font(bold=is_bold), alignment=wrapped, number_format="@"))
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    for column, first in enumerate(zip(*rows[:200], strict=False), 1):
        sheet.column_dimensions[get_column_letter(column)].width = min(
            max(_NARROW, *map(len, first)) + 2, _WIDE
        )

    def cell(text: str, style: str) -> object:
        text = ILLEGAL_CHARACTERS_RE.sub(" ", text.encode(errors="replace").decode())
        made = WriteOnlyCell(
            sheet, text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]} (cut here)"
        )
        # openpyxl takes any text that starts with = for a formula.
        made.data_type, made.style = "s", style
        return made

    for at, texts in enumerate(rows):
        sheet.append([cell(text, "Words" if at else "Heading") if text else None for text in paced(texts)])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()

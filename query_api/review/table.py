"""Defines a finished review, and its layout as a table or an Excel file."""

import io
from collections.abc import Iterator

from pydantic import BaseModel, Field

from infra.background import paced
from query_api.degradation import DegradedPart
from query_api.query.models import QueryText, Status
from schemas.events.documents import DocumentVersion
from schemas.model.citations import Citation

MAX_DOCUMENTS, MAX_QUESTIONS = 5000, 25
_LONGEST_CELL = 32_000


class Cell(BaseModel):
    status: Status
    answer: str
    citations: list[Citation] = Field(fail_fast=True)
    degraded: list[DegradedPart] = Field(fail_fast=True)


class ReviewRow(DocumentVersion):
    title: str
    cells: list[Cell] = Field(max_length=MAX_QUESTIONS, fail_fast=True)
    seal: str = Field(
        "", description="Shows that the server made this row, for this asker and these questions."
    )

    def sources(self) -> Iterator[DocumentVersion]:
        """Yields its own document, and each relative that a cell quotes or names."""
        yield self
        for citation in (each for cell in self.cells for each in cell.citations):
            yield citation
            for each in citation.changed_by:
                yield DocumentVersion(tenant=citation.tenant, document=each.document, version=each.version)


class Review(BaseModel):
    questions: list[QueryText] = Field(max_length=MAX_QUESTIONS, fail_fast=True)
    rows: list[ReviewRow] = Field(
        max_length=MAX_DOCUMENTS, fail_fast=True, description="As the review sent them."
    )

    def columns(self) -> list[str]:
        return ["Document", "Title", *(name for each in self.questions for name in (each, "Source"))]

    def table(self) -> Iterator[list[str]]:
        for row in self.rows:
            yield [
                row.document,
                row.title,
                *(text for cell in row.cells for text in (_answer(cell), _source(cell, row.document))),
            ]


def as_workbook(review: Review) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet, wrapped = book.worksheets[0], Alignment(wrap_text=True, vertical="top")
    sheet.title, sheet.freeze_panes = "Review", "B2"
    for row, texts in enumerate([review.columns(), *paced(review.table())], 1):
        font = Font(bold=row == 1)
        for column, text in paced(enumerate(texts, 1)):
            text = ILLEGAL_CHARACTERS_RE.sub(" ", text.encode(errors="replace").decode())
            cell = sheet.cell(
                row, column, text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]} (cut here)"
            )
            # openpyxl takes any text that starts with = for a formula.
            cell.data_type, cell.number_format, cell.alignment, cell.font = "s", "@", wrapped, font
            sheet.column_dimensions[cell.column_letter].width = 60 if column > 2 and column % 2 else 28
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _answer(cell: Cell) -> str:
    words = {"answered": cell.answer, "unsure": f"unsure: {cell.answer}", "not_found": "not found"}
    return words[cell.status] + (" (reduced confidence)" if cell.degraded else "")


def _source(cell: Cell, document: str) -> str:
    return "\n".join(f"[{number}] {_place(each, document)}" for number, each in enumerate(cell.citations, 1))


def _place(citation: Citation, document: str) -> str:
    within = (citation.clause and f"clause {citation.clause}", citation.page and f"page {citation.page}")
    parts = [
        citation.document * (citation.document != document),
        ", ".join(str(each) for each in within if each) or f"characters {citation.start} to {citation.end}",
        citation.validity * (citation.validity != "current"),
    ]
    return ", ".join(filter(None, parts))

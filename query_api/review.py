"""Asks the same questions of each of many documents."""

import io
from collections.abc import AsyncGenerator, Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from query_api.browsing import listed
from query_api.queries import AskRequest, Filters, Part, Query, Words
from query_api.refusals import RefusalError
from query_api.service import QueryService
from schemas.access import Asker
from schemas.messages import Shown
from schemas.passages import Citation

MAX_DOCUMENTS, MAX_QUESTIONS = 5000, 25
_LONGEST_CELL = 32_000


class ReviewRequest(Query):
    questions: list[Words] = Field(min_length=1, max_length=MAX_QUESTIONS)


class Cell(BaseModel):
    status: Literal["answered", "not_found"]
    answer: str
    citations: list[Citation]
    degraded: list[Part]


class ReviewRow(BaseModel):
    document: str
    title: str
    cells: list[Cell]


class Progress(BaseModel):
    done: int
    total: int


class Review(BaseModel):
    questions: list[str] = Field(max_length=MAX_QUESTIONS)
    rows: list[ReviewRow] = Field(max_length=MAX_DOCUMENTS)

    def columns(self) -> list[str]:
        return ["Document", "Title", *(name for each in self.questions for name in (each, "Source"))]

    def table(self) -> Iterator[list[str]]:
        for row in self.rows:
            yield [
                row.document,
                row.title,
                *(text for cell in row.cells for text in (_answer(cell), _source(cell))),
            ]


@dataclass(frozen=True)
class Reviewing:
    service: QueryService

    async def rows(self, asker: Asker, request: ReviewRequest) -> AsyncGenerator[Progress | ReviewRow]:
        service = self.service
        cards, more = await listed(await service.cleared(asker, request), MAX_DOCUMENTS, None)
        if more:
            raise RefusalError(
                f"A review covers at most {MAX_DOCUMENTS:,} documents. Narrow it by matter or tag."
            )
        yield Progress(done=0, total=len(cards))
        for done, card in enumerate(sorted(cards, key=lambda card: card.document), 1):
            only, cells = Filters(documents=(card.document,)), []
            scopes = request.scopes - {"public"} if card.tenant == asker.tenant else frozenset({"public"})
            for question in request.questions:
                asked = AskRequest.model_validate(
                    {"question": question, "filters": only, "scopes": scopes, "interpret": request.interpret}
                )
                cells.append(
                    Cell.model_validate(await service.ask(asker, asked, fresh=True), from_attributes=True)
                )
            # A long review outlasts its first clearance, and even a title is a disclosure.
            clearance = await service.gate.clearance(asker, request.scopes)
            if service.gate.admitted(clearance, [(card.tenant, card.document)]):
                shown = Shown(
                    tenant=card.tenant, document=card.document, version=card.version, start=0, end=0
                )
                await service.query_log.record(clearance, "review", None, [shown])
                yield ReviewRow(document=card.document, title=card.title, cells=cells)
            yield Progress(done=done, total=len(cards))


def as_workbook(review: Review) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet, wrapped = book.worksheets[0], Alignment(wrap_text=True, vertical="top")
    sheet.title, sheet.freeze_panes = "Review", "B2"
    for row, texts in enumerate([review.columns(), *review.table()], 1):
        for column, text in enumerate(texts, 1):
            text = ILLEGAL_CHARACTERS_RE.sub(" ", text.encode(errors="replace").decode())
            cell = sheet.cell(
                row, column, text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]} (cut here)"
            )
            # openpyxl takes any text that starts with = for a formula.
            cell.data_type, cell.number_format, cell.alignment, cell.font = (
                "s",
                "@",
                wrapped,
                Font(bold=row == 1),
            )
            sheet.column_dimensions[cell.column_letter].width = 60 if column > 2 and column % 2 else 28
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _answer(cell: Cell) -> str:
    return (cell.answer if cell.status == "answered" else "not found") + (
        " (reduced confidence)" if cell.degraded else ""
    )


def _source(cell: Cell) -> str:
    places = (
        ", ".join(
            filter(
                None, (each.clause and f"clause {each.clause}", f"page {each.page}" if each.page else None)
            )
        )
        or f"characters {each.start} to {each.end}"
        for each in cell.citations
    )
    return "\n".join(f"[{number}] {place}" for number, place in enumerate(places, 1))

"""Defines a review's columns, cells and rows, and the requests and replies of saved reviews and playbooks."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from query_api.degradation import DegradedPart
from query_api.filters import AsOf
from query_api.query.models import DatedRequest, QueryText, Status
from schemas.events.documents import DocumentVersion
from schemas.model.access import Scope
from schemas.model.citations import Citation
from schemas.model.terms import ValueType
from schemas.names import Address, Id, Tenant

MAX_DOCUMENTS, MAX_QUESTIONS = 5000, 25

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Words = Annotated[str, Field(max_length=4000)]


class Column(BaseModel, frozen=True, extra="forbid"):
    question: QueryText
    type: ValueType | None = Field(None, description="Without one, a cell has a value only for a known term.")


def _as_column(given: object) -> object:
    return {"question": given} if isinstance(given, str) else given


Columns = Annotated[
    list[Annotated[Column, BeforeValidator(_as_column, json_schema_input_type=QueryText | Column)]],
    Field(max_length=MAX_QUESTIONS, fail_fast=True, description="Each is a question, or `{question, type}`."),
]


class Check(BaseModel):
    """Holds a lawyer's word on a cell."""

    state: Literal["confirmed", "corrected"]
    value: bool | str | None
    note: str | None
    by: str
    time: datetime
    is_outdated: bool = Field(False, description="The cell's words or value have changed since.")


class Cell(BaseModel):
    status: Status
    answer: str
    value: bool | str | None = Field(
        None, description="True or false, an ISO date or duration, an amount or a name."
    )
    citations: list[Citation] = Field(fail_fast=True)
    notes: list[str] = Field([], fail_fast=True)
    degraded: list[DegradedPart] = Field(fail_fast=True)
    rests_on: list[DocumentVersion] = Field(
        [],
        fail_fast=True,
        description="Relatives that its value or its notes draw on, and that it may not cite.",
    )
    check: Check | None = None


class ReviewRow(DocumentVersion):
    title: str
    cells: list[Cell] = Field(max_length=MAX_QUESTIONS, fail_fast=True)
    seal: str = Field("", description="Shows that the server made this row, from these very documents.")

    def sources(self) -> Iterator[DocumentVersion]:
        """Yields its own document, and each relative that a cell quotes or names."""
        yield self
        yield from (each for cell in self.cells for each in cell.rests_on)
        for citation in (each for cell in self.cells for each in cell.citations):
            yield citation
            for each in citation.changed_by:
                yield DocumentVersion(tenant=citation.tenant, document=each.document, version=each.version)


class ReviewRequest(DatedRequest):
    questions: Annotated[Columns, Field(min_length=1)]


class Progress(BaseModel):
    done: int
    total: int


class SentRows(BaseModel):
    questions: Columns
    rows: list[ReviewRow] = Field(
        max_length=MAX_DOCUMENTS, fail_fast=True, description="As the review sent them."
    )


class NewReview(DatedRequest):
    name: Name | None = None
    playbook: Name | None = Field(None, description="Its questions come before any others.")
    questions: Columns = Field([])


class ReviewHead(BaseModel):
    id: str
    name: str
    created: datetime
    as_of: AsOf
    columns: list[Column]


class SavedReview(ReviewHead):
    """Holds all that a replica needs to make the rows. It has none of the documents' words."""

    scopes: frozenset[Scope]
    interpret: bool
    documents: list[Address]


class ReviewPage(ReviewHead, Progress):
    rows: list[ReviewRow]
    next: str | None
    problem: str | None = Field(description="Why the rows that are still missing could not be made.")


class Reviews(BaseModel):
    reviews: list[ReviewHead]


class NewCheck(BaseModel, extra="forbid"):
    document: Id
    tenant: Tenant | None = None
    column: int = Field(ge=0, lt=MAX_QUESTIONS, description="From 0.")
    state: Literal["confirmed", "corrected"] | None = Field(description="Null takes an earlier one back.")
    value: bool | Words | None = Field(None, description="The right value, for a correction.")
    note: Words | None = None
    seal: str | None = Field(
        None, description="That of the row that you saw. If it has changed, this is a 409."
    )


class Playbook(BaseModel, extra="forbid"):
    name: Name
    questions: Annotated[Columns, Field(min_length=1)]


class Playbooks(BaseModel):
    playbooks: list[Playbook]

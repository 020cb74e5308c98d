"""Defines the requests and replies about whole documents."""

from dataclasses import asdict
from typing import Annotated, Self

from pydantic import BaseModel, Field

from query_api.candidates import PermittedDocument
from query_api.filters import AsOf
from query_api.query.models import DatedRequest, QueryText
from schemas.events.documents import DocumentVersion, Relation
from schemas.model.citations import Judged, QuotedFrom, TextRevision, Validity
from schemas.model.places import Box
from schemas.model.text import Definition, Section
from schemas.names import Id, Tenant

WantedRevision = Annotated[
    str | None,
    Field(
        max_length=100,
        description="The citation's or the disclosure's. A span of an earlier one leads to the same words, or a 409.",
    ),
]


class DocumentRequest(BaseModel):
    document: Id
    version: int | None = Field(None, description="A 409 unless this is the current one.")
    revision: WantedRevision = None
    tenant: Tenant | None = Field(None, description="The citation's. Yours comes first, then `public`.")
    as_of: AsOf


class SpanRequest(DocumentRequest):
    clause: str | None = Field(None, max_length=100, description="Such as 8.1(a) or Article 33.")
    start: int | None = Field(None, ge=0)
    end: int | None = Field(None, ge=0)


class TextRequest(SpanRequest):
    most: int = Field(20_000, ge=1, description="The most characters to return.")


class DefinitionRequest(DocumentRequest):
    term: str = Field(min_length=1, max_length=200)


class DocumentCard(DocumentVersion):
    title: str
    matter: str | None
    parties: tuple[str, ...]
    signed_by: tuple[str, ...]
    date: str | None
    effective: str | None = Field(description="The day from which it says that it applies.")
    validity: Validity = Field(
        description="Of the whole, on `as_of`, and by the documents that you may read."
    )
    kind: str | None
    url: str | None
    summary: str

    @classmethod
    def of(cls, document: PermittedDocument, **more: object) -> Self:
        manifest, matter = document.manifest, document.matter
        return cls.model_validate(
            {name: getattr(manifest.revision, name) for name in ("tenant", "document", "version")}
            | {
                name: getattr(manifest.card, name)
                for name in ("parties", "signed_by", "effective", "kind", "summary")
            }
            | {"title": manifest.title, "matter": matter, "date": manifest.date, "url": manifest.metadata.url}
            | more
        )


class Relative(Relation, frozen=True):
    title: str
    effective: str | None
    validity: Validity


class ChangedClause(Judged, frozen=True):
    clause: str | None
    start: int
    end: int


class OutlineSection(ChangedClause, frozen=True):
    heading: str
    level: int
    page: int | None
    summary: str

    @classmethod
    def of(cls, section: Section, **more: object) -> Self:
        return cls.model_validate(asdict(section) | more)


class Outline(DocumentCard):
    revision: str = Field(description="That of the citations which point into this text.")
    relations: tuple[Relative, ...]
    changes: tuple[ChangedClause, ...] = Field(description="Each place that another document has changed.")
    outline: tuple[OutlineSection, ...]
    length: int = Field(description="Of the text, in code points.")
    has_covered_words: bool = Field(
        description="If so, `/v1/original` gives pictures of its pages, or its text."
    )


class DocumentReply(Outline):
    text: str
    definitions: tuple[Definition, ...]


class Excerpt(Judged, frozen=True):
    document: str
    version: int
    revision: TextRevision
    clause: str | None
    page: int | None
    start: int
    end: int
    text: str
    quoted: QuotedFrom = None
    term: str | None = None
    part_of: str | None = Field(
        None, description="For an item of a list, the clause with its lead-in and provisos."
    )
    next: int | None = Field(None, description="Where to read on, if the clause or range was longer.")


class Places(BaseModel):
    document: str
    version: int
    revision: TextRevision
    start: int
    end: int
    boxes: list[Box] = Field(
        description="One for each run of words on a line. None for a file without pages."
    )
    next: int | None = Field(description="Where to go on, if the clause or range was longer.")


class CardsRequest(DatedRequest):
    query: QueryText | None = Field(
        None, description="A party, title or file name. Without one, all are listed."
    )
    limit: int = Field(10, ge=1, le=200)
    cursor: Annotated[str, Field(max_length=20)] | None = Field(
        None, description="The `next` of the page before."
    )


class CardsReply(BaseModel):
    documents: list[DocumentCard]
    next: str | None


class AnyCards(BaseModel):
    any: bool

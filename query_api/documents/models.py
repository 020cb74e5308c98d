"""What a reader is told of whole documents."""

from typing import Annotated, Self

from pydantic import BaseModel, Field

from query_api.query.models import QueryText, ScopedRequest
from schemas.model.index import Manifest
from schemas.model.text import Definition, Section


class DocumentCard(BaseModel):
    tenant: str
    document: str
    version: int
    title: str
    matter: str | None
    parties: tuple[str, ...]
    date: str | None
    kind: str | None
    url: str | None
    summary: str

    @classmethod
    def of(cls, manifest: Manifest, matter: str | None, **more: object) -> Self:
        revision, card = manifest.revision, manifest.card
        return cls.model_validate(
            {name: getattr(revision, name) for name in ("tenant", "document", "version")}
            | {name: getattr(card, name) for name in ("parties", "kind", "summary")}
            | {"title": manifest.title, "matter": matter, "date": manifest.date, "url": manifest.metadata.url}
            | more
        )


class Outline(DocumentCard):
    outline: tuple[Section, ...]
    length: int = Field(description="Of the text, in code points.")


class DocumentReply(Outline):
    text: str
    definitions: tuple[Definition, ...]


class Excerpt(BaseModel):
    document: str
    version: int
    clause: str | None
    page: int | None
    start: int
    end: int
    text: str
    term: str | None = None
    part_of: str | None = Field(
        None, description="For an item of a list, the clause with its lead-in and provisos."
    )
    next: int | None = Field(None, description="Where to read on, if the clause or range was longer.")


class CardsRequest(ScopedRequest):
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

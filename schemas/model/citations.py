"""Defines what an asker is shown."""

from typing import Literal

from pydantic import BaseModel, Field

from schemas.events.documents import DocumentVersion

Validity = Literal["current", "amended", "deleted", "superseded", "draft", "future"]


class ChangedBy(BaseModel, frozen=True):
    """Points to the words that made a change. A later edition replaces with none, so its span is empty."""

    document: str
    version: int
    title: str
    clause: str | None
    start: int
    end: int
    effective: str | None = Field(description="The day from which the change applies, if the document says.")


class Judged(BaseModel, frozen=True):
    validity: Validity = Field("current", description="On `as_of`, and by the documents that you may read.")
    changed_by: tuple[ChangedBy, ...] = Field((), description="The latest first.")


class Citation(Judged, DocumentVersion, frozen=True):
    """Points to a span of one version of a document. `text` equals that version's `text[start:end]`."""

    revision: str = Field(description="Changes whenever the text does, also within one version.")
    chunk_id: str
    title: str
    matter: str | None
    date: str | None
    url: str | None
    clause: str | None = Field(description="The number as a lawyer cites it, such as 8.1(a).")
    page: int | None
    start: int
    end: int
    text: str
    score: float


class DefinitionCitation(Citation):
    term: str


class Copy(Judged, DocumentVersion, frozen=True):
    """Says where another document has the same words."""

    title: str
    matter: str | None
    clause: str | None
    page: int | None
    start: int
    end: int


class Passage(Citation):
    copies: tuple[Copy, ...] = ()
    headings: tuple[str, ...] = ()
    definitions: tuple[DefinitionCitation, ...] = Field((), description="The defined terms that it uses.")

"""Defines what an asker is shown."""

import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from schemas.events.documents import DocumentVersion
from schemas.model.text import Quoted

Validity = Literal["current", "amended", "deleted", "superseded", "draft", "future"]
TextRevision = Annotated[str, Field(description="Changes whenever the text does, also within one version.")]
QuotedFrom = Annotated[
    Quoted | None, Field(description="Set when these are an earlier message's words, which an email quotes.")
]


def quoting(quoted: Quoted) -> str:
    """Returns such as "quoting Ilsabet Crowmarsh, 3 March 2026"."""
    day = datetime.date.fromisoformat(quoted.date[:10]) if quoted.date else None
    return f"quoting {quoted.author or 'an earlier message'}" + (f", {day.day} {day:%B %Y}" if day else "")


class ChangedBy(BaseModel, frozen=True):
    """Points to the words that made a change. A later edition replaces with none, so its span is empty."""

    document: str
    version: int
    revision: TextRevision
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

    revision: TextRevision
    chunk_id: str
    title: str
    matter: str | None
    date: str | None = Field(description="The document's, or with `quoted` the earlier message's.")
    url: str | None
    clause: str | None = Field(description="The number as a lawyer cites it, such as 8.1(a).")
    page: int | None
    start: int
    end: int
    text: str
    score: float
    quoted: QuotedFrom = None


class DefinitionCitation(Citation):
    term: str


class Copy(Judged, DocumentVersion, frozen=True):
    """Says where another document has the same words."""

    revision: TextRevision
    title: str
    matter: str | None
    clause: str | None
    page: int | None
    start: int
    end: int
    quoted: QuotedFrom = None


class Passage(Citation):
    copies: tuple[Copy, ...] = ()
    headings: tuple[str, ...] = ()
    definitions: tuple[DefinitionCitation, ...] = Field((), description="The defined terms that it uses.")

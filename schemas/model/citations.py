"""Defines what an asker is shown."""

from pydantic import Field

from schemas.events.documents import DocumentVersion


class Citation(DocumentVersion, frozen=True):
    """Points to a span of one version of a document. `text` equals that version's `text[start:end]`."""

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


class Copy(DocumentVersion):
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

"""Types the JSON of the routes with the tag `documents`. `make client` writes this from the OpenAPI document."""

from typing import Literal

from typing_extensions import TypedDict

from privity.client.types.common import ChangedBy, Quoted


class DocumentCard(TypedDict):
    tenant: str
    document: str
    version: int
    title: str
    matter: str | None
    parties: list[str]
    signed_by: list[str]
    date: str | None
    effective: str | None
    """The day from which it says that it applies."""
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]
    """Of the whole, on `as_of`, and by the documents that you may read."""
    kind: str | None
    url: str | None
    summary: str


class CardsReply(TypedDict):
    documents: list[DocumentCard]
    next: str | None


class AnyCards(TypedDict):
    any: bool


class Relative(TypedDict):
    relation: Literal["amends", "supersedes", "draft_of", "amended_by", "superseded_by", "has_draft"]
    document: str
    title: str
    effective: str | None
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]


class ChangedClause(TypedDict):
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]
    """On `as_of`, and by the documents that you may read."""
    changed_by: list[ChangedBy]
    """The latest first."""
    clause: str | None
    start: int
    end: int


class OutlineSection(TypedDict):
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]
    """On `as_of`, and by the documents that you may read."""
    changed_by: list[ChangedBy]
    """The latest first."""
    clause: str | None
    start: int
    end: int
    heading: str
    level: int
    page: int | None
    summary: str


class Definition(TypedDict):
    term: str
    start: int
    end: int
    clause: str | None
    page: int | None


class DocumentReply(TypedDict):
    tenant: str
    document: str
    version: int
    title: str
    matter: str | None
    parties: list[str]
    signed_by: list[str]
    date: str | None
    effective: str | None
    """The day from which it says that it applies."""
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]
    """Of the whole, on `as_of`, and by the documents that you may read."""
    kind: str | None
    url: str | None
    summary: str
    revision: str
    """That of the citations which point into this text."""
    relations: list[Relative]
    changes: list[ChangedClause]
    """Each place that another document has changed."""
    outline: list[OutlineSection]
    length: int
    """Of the text, in code points."""
    has_covered_words: bool
    """If so, `/v1/original` gives pictures of its pages, or its text."""
    text: str
    definitions: list[Definition]


class Outline(TypedDict):
    tenant: str
    document: str
    version: int
    title: str
    matter: str | None
    parties: list[str]
    signed_by: list[str]
    date: str | None
    effective: str | None
    """The day from which it says that it applies."""
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]
    """Of the whole, on `as_of`, and by the documents that you may read."""
    kind: str | None
    url: str | None
    summary: str
    revision: str
    """That of the citations which point into this text."""
    relations: list[Relative]
    changes: list[ChangedClause]
    """Each place that another document has changed."""
    outline: list[OutlineSection]
    length: int
    """Of the text, in code points."""
    has_covered_words: bool
    """If so, `/v1/original` gives pictures of its pages, or its text."""


class Excerpt(TypedDict):
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]
    """On `as_of`, and by the documents that you may read."""
    changed_by: list[ChangedBy]
    """The latest first."""
    document: str
    version: int
    revision: str
    """Changes whenever the text does, also within one version."""
    clause: str | None
    page: int | None
    start: int
    end: int
    text: str
    quoted: Quoted | None
    """Set when these are an earlier message's words, which an email quotes."""
    term: str | None
    part_of: str | None
    """For an item of a list, the clause with its lead-in and provisos."""
    next: int | None
    """Where to read on, if the clause or range was longer."""


class Box(TypedDict):
    """Frames words on a page as a viewer shows it, in shares of its width and height from the top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Places(TypedDict):
    document: str
    version: int
    revision: str
    """Changes whenever the text does, also within one version."""
    start: int
    end: int
    boxes: list[Box]
    """One for each run of words on a line. None for a file without pages."""
    next: int | None
    """Where to go on, if the clause or range was longer."""

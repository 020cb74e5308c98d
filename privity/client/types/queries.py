"""Types the JSON of the routes with the tag `queries`. `make client` writes this from the OpenAPI document."""

from typing import Literal

from typing_extensions import TypedDict

from privity.client.types.common import ChangedBy, Citation, Quoted


class Copy(TypedDict):
    """Says where another document has the same words."""

    tenant: str
    document: str
    version: int
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]
    """On `as_of`, and by the documents that you may read."""
    changed_by: list[ChangedBy]
    """The latest first."""
    revision: str
    """Changes whenever the text does, also within one version."""
    title: str
    matter: str | None
    clause: str | None
    page: int | None
    start: int
    end: int
    quoted: Quoted | None
    """Set when these are an earlier message's words, which an email quotes."""


class DefinitionCitation(TypedDict):
    tenant: str
    document: str
    version: int
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]
    """On `as_of`, and by the documents that you may read."""
    changed_by: list[ChangedBy]
    """The latest first."""
    revision: str
    """Changes whenever the text does, also within one version."""
    chunk_id: str
    title: str
    matter: str | None
    date: str | None
    """The document's, or with `quoted` the earlier message's."""
    url: str | None
    clause: str | None
    """The number as a lawyer cites it, such as 8.1(a)."""
    page: int | None
    start: int
    end: int
    text: str
    score: float
    quoted: Quoted | None
    """Set when these are an earlier message's words, which an email quotes."""
    term: str


class Passage(TypedDict):
    tenant: str
    document: str
    version: int
    validity: Literal["current", "amended", "deleted", "superseded", "draft", "future"]
    """On `as_of`, and by the documents that you may read."""
    changed_by: list[ChangedBy]
    """The latest first."""
    revision: str
    """Changes whenever the text does, also within one version."""
    chunk_id: str
    title: str
    matter: str | None
    date: str | None
    """The document's, or with `quoted` the earlier message's."""
    url: str | None
    clause: str | None
    """The number as a lawyer cites it, such as 8.1(a)."""
    page: int | None
    start: int
    end: int
    text: str
    score: float
    quoted: Quoted | None
    """Set when these are an earlier message's words, which an email quotes."""
    copies: list[Copy]
    headings: list[str]
    definitions: list[DefinitionCitation]
    """The defined terms that it uses."""


class SearchReply(TypedDict):
    named: list[str]
    """The documents that the question was taken to name."""
    notes: list[str]
    """What the reply leaves out, in words to show the asker."""
    permissions_offset: int
    """Every permission change up to this offset was enforced."""
    degraded: list[Literal["vectors", "reranker", "llm", "amendments"]]
    confidence: Literal["normal", "reduced"]
    cached: bool
    results: list[Passage]


class ListedDocument(TypedDict):
    document: str
    """An agreement and its amendments are one, under the id of the original."""
    version: int
    title: str
    parties: list[str]
    values: dict[str, str]
    """The dates, durations and law that the list was asked for by."""
    citation: Citation


class AskReply(TypedDict):
    named: list[str]
    """The documents that the question was taken to name."""
    notes: list[str]
    """What the reply leaves out, in words to show the asker."""
    permissions_offset: int
    """Every permission change up to this offset was enforced."""
    degraded: list[Literal["vectors", "reranker", "llm", "amendments"]]
    confidence: Literal["normal", "reduced"]
    cached: bool
    status: Literal["answered", "unsure", "not_found"]
    """With `unsure`, the citations are the closest words, and may not decide it."""
    answer: str
    """[1] in it is the first of the citations."""
    citations: list[Citation]
    passages: list[Citation]
    documents: list[ListedDocument] | None
    """Every match, if a list was asked for."""
    conversation: str
    """Send it with the next question, to follow up."""


class Sentence(TypedDict):
    text: str
    citations: list[Citation]
    numbers: list[int]
    """The number that each of these citations has in the text."""


class SentenceEvent(TypedDict):
    event: Literal["sentence"]
    data: Sentence


class DoneEvent(TypedDict):
    event: Literal["done"]
    data: AskReply


class Me(TypedDict):
    user: str
    tenant: str
    roles: list[str]
    groups: list[str]
    suspended: bool
    permissions_offset: int

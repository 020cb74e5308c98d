"""Types the JSON of the routes of several tags. `make client` writes this from the OpenAPI document."""

import datetime
from collections.abc import Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict


class ChangedBy(TypedDict):
    """Points to the words that made a change. A later edition replaces with none, so its span is empty."""

    document: str
    version: int
    revision: str
    """Changes whenever the text does, also within one version."""
    title: str
    clause: str | None
    start: int
    end: int
    effective: str | None
    """The day from which the change applies, if the document says."""


class Quoted(TypedDict):
    """Names the earlier message that an email quotes."""

    author: str | None
    """As the email names them."""
    date: str | None
    """The day on which it was sent, in ISO 8601."""


class Citation(TypedDict):
    """Points to a span of one version of a document. `text` equals that version's `text[start:end]`."""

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


class Filters(TypedDict):
    """Narrows a request. All that are given must hold. Any entry of a list will do, so an empty one matches nothing."""

    documents: NotRequired[Sequence[str] | None]
    exclude_documents: NotRequired[Sequence[str] | None]
    matters: NotRequired[Sequence[str] | None]
    collections: NotRequired[Sequence[str] | None]
    sources: NotRequired[Sequence[str] | None]
    tags: NotRequired[Sequence[str] | None]
    after: NotRequired[datetime.date | str | datetime.datetime | None]
    """Dated on this day or later."""
    before: NotRequired[datetime.date | str | datetime.datetime | None]
    """Dated on this day or earlier."""

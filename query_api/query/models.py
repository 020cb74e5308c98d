"""Defines the requests and replies of search and ask."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from query_api.degradation import DegradedPart
from query_api.filters import AsOf, Filters
from schemas.model.access import DEFAULT_SCOPES, Scope
from schemas.model.citations import Citation, Passage

MAX_QUERY_CHARACTERS = 4000

Status = Literal["answered", "unsure", "not_found"]

QueryText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_CHARACTERS)
]


class ScopedRequest(BaseModel, frozen=True, extra="forbid"):
    scopes: frozenset[Scope] = DEFAULT_SCOPES
    filters: Filters = Filters()
    interpret: bool = Field(
        True, description="Find named documents, mend typos, and use look-ups and synonyms."
    )


class DatedRequest(ScopedRequest):
    as_of: AsOf


class SearchRequest(DatedRequest):
    query: QueryText
    k: int = Field(8, ge=1, le=100)
    rerank: bool = True
    alpha: float | None = Field(None, ge=0, le=1, description="From 0, keywords only, to 1, vectors only.")


class AskRequest(DatedRequest):
    question: QueryText
    conversation: Annotated[str, Field(max_length=64)] | None = Field(
        None, description="That of an earlier reply."
    )
    k: int = Field(0, ge=0, le=16, description="Also return this many of the passages that were considered.")
    stream: bool = Field(False, description="Reply with server-sent events: each `sentence`, then `done`.")


class Sentence(BaseModel):
    text: str
    citations: list[Citation]
    numbers: list[int] = Field(description="The number that each of these citations has in the text.")


class ListedDocument(BaseModel):
    document: str = Field(
        description="An agreement and its amendments are one, under the id of the original."
    )
    version: int
    title: str
    parties: list[str]
    values: dict[str, str] = Field(
        {}, description="The dates, durations and law that the list was asked for by."
    )
    citation: Citation


class Reply(BaseModel):
    named: list[str] = Field(description="The documents that the question was taken to name.")
    notes: list[str] = Field(description="What the reply leaves out, in words to show the asker.")
    permissions_offset: int = Field(description="Every permission change up to this offset was enforced.")
    degraded: list[DegradedPart]
    confidence: Literal["normal", "reduced"]
    cached: bool = False


class SearchReply(Reply):
    results: list[Passage]


class AskReply(Reply):
    status: Status = Field(
        description="With `unsure`, the citations are the closest words, and may not decide it."
    )
    answer: str = Field(description="[1] in it is the first of the citations.")
    citations: list[Citation]
    passages: list[Citation]
    documents: list[ListedDocument] | None = Field(None, description="Every match, if a list was asked for.")
    conversation: str = Field(description="Send it with the next question, to follow up.")

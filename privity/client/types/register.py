"""Types the JSON of the routes with the tag `register`. `make client` writes this from the OpenAPI document."""

from typing import Literal

from typing_extensions import TypedDict

from privity.client.types.common import Citation


class TermValue(TypedDict):
    value: bool | str
    citation: Citation


class Row(TypedDict):
    tenant: str
    document: str
    version: int
    title: str
    kind: str | None
    parties: list[str]
    family: list[str]
    """Its amendments, in the order in which they take effect."""
    terms: dict[str, TermValue | None]


class RegisterReply(TypedDict):
    rows: list[Row]
    next: str | None
    total: int
    """How many agreements that you may read match, on all pages."""
    permissions_offset: int
    degraded: list[Literal["vectors", "reranker", "llm", "amendments"]]

"""Types the JSON of the routes with the tag `scim`. `make client` writes this from the OpenAPI document."""

from typing_extensions import TypedDict


class ScimToken(TypedDict):
    name: str
    issued: str
    issued_by: str | None
    until: str | None


class ScimTokenList(TypedDict):
    tokens: list[ScimToken]


class IssuedScimToken(TypedDict):
    name: str
    issued: str
    issued_by: str | None
    until: str | None
    token: str
    """The secret. Only its hash is kept, so it is never shown again."""

"""Calls the API for a tool, and defines the arguments that several tools take."""

import datetime
from dataclasses import dataclass
from typing import Annotated, Any

import httpx
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from query_api.mcp.token_budget import Json, pick

_ADVICE = {
    404: " find_documents gives exact ids, and outline gives clause numbers.",
    429: " Wait, and call again.",
    503: " Call again shortly.",
}

Tokens = Annotated[int, Field(ge=200, le=50_000, description="About how long the reply may be.")]
Revision = Annotated[
    str | None,
    Field(description="Give the one that came with the offsets, so that they lead to the same words."),
]
AsOf = Annotated[
    datetime.date | None, Field(description="The day on which to judge what is in force, or today.")
]


@dataclass(frozen=True)
class Caller:
    api: httpx.AsyncClient

    async def __call__(
        self, context: Context, route: str, wait: httpx.Timeout | None = None, **fields: Any
    ) -> Json:
        (method, path), api = route.split(), self.api
        if fields.get("filters"):
            fields["filters"] = fields["filters"].model_dump(mode="json", exclude_none=True)
        fields["as_of"] = fields.get("as_of") and fields["as_of"].isoformat()
        given = {name: value for name, value in fields.items() if value is not None}
        headers = pick(context.headers or {}, ["authorization"])
        try:
            reply = await (
                api.post(path, json=given, headers=headers, timeout=wait or api.timeout)
                if method == "POST"
                else api.get(path, params=given, headers=headers)
            )
        except httpx.TransportError:
            raise ToolError("The Privity API does not answer. Call again shortly.") from None
        if reply.is_error:
            detail = (
                reply.json()["detail"]
                if "json" in reply.headers.get("content-type", "")
                else reply.reason_phrase
            )
            raise ToolError(detail + ("" if "conversation" in detail else _ADVICE.get(reply.status_code, "")))
        return dict(reply.json(object_hook=_without_the_usual))


def _without_the_usual(value: Json) -> Json:
    """Most words are current, and saying so of each would only cost tokens."""
    return {name: each for name, each in value.items() if (name, each) != ("validity", "current")}

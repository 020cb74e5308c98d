"""Defines the tools that read the register and saved reviews."""

from collections.abc import Callable
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from pydantic import Field

from query_api.filters import Filters
from query_api.mcp.calls import AsOf, Caller, Tokens
from query_api.mcp.token_budget import Json, fit_reply, pick
from schemas.model.access import Scope
from schemas.model.terms import MAIN_PROVISIONS, TERMS, VALUES

Cursor = Annotated[str | None, Field(description="The `next` of an earlier reply.")]

_WHERE = f"""Maps a name to a value, a list of values, {{"from", "to"}} or {{"not"}}. Dates and durations are ISO 8601,
a provision is true or false, and `party` and `kind` take words. The other names are {", ".join(TERMS)}."""
_LOWER = "Lower limit, or `next` will skip them."


def place(citation: Json, row: Json) -> Json:
    """Returns what `read` needs, and the document and the revision only if they are not the row's."""
    other = (name for name in ("document", "revision") if citation[name] != row.get(name))
    return pick(citation, (*other, "clause", "start", "end", "quoted", "validity"))


def _with_revision(row: Json) -> Json:
    """Gives a register's row its document's revision, which would cost many tokens beside each term."""
    cited = (each["citation"] for each in row["terms"].values() if each)
    return row | {"revision": next((e["revision"] for e in cited if e["document"] == row["document"]), None)}


def add_table_tools(tool: Callable[[Any], Any], call: Caller) -> None:
    @tool
    async def register(
        context: Context,
        where: Annotated[dict[str, Any] | None, Field(description=" ".join(_WHERE.split()))] = None,
        sort: Annotated[str | None, Field(description="A term, with a - before it for descending.")] = None,
        terms: Annotated[list[str] | None, Field(description="Give only these terms.")] = None,
        filters: Filters | None = None,
        scopes: list[Scope] | None = None,
        as_of: AsOf = None,
        limit: Annotated[int, Field(ge=1, le=200)] = 5,
        cursor: Cursor = None,
        max_tokens: Tokens = 2500,
    ) -> str:
        """Lists agreements with their terms as amended: dates, renewal, governing law and provisions. `total` counts
        all that match. A term that is left out was not found, and each other says where to `read` its words."""
        names = terms or [each for each in TERMS if each in (*VALUES, *MAIN_PROVISIONS, *(where or ()))]
        asked = {"where": where, "sort": sort, "terms": names, "filters": filters, "scopes": scopes}
        reply = await call(
            context, "POST /v1/register", None, **asked, as_of=as_of, limit=limit, cursor=cursor
        )
        rows = [
            pick(row, ("document", "revision", "title", "parties", "family"))
            | {
                name: {"value": e["value"]} | place(e["citation"], row)
                for name, e in row["terms"].items()
                if e
            }
            for row in map(_with_revision, reply["rows"])
        ]
        return fit_reply(max_tokens, pick(reply, ("total", "next", "degraded")), "rows", rows, _LOWER)

    @tool
    async def read_review(
        context: Context,
        review: Annotated[
            str | None, Field(pattern="^[0-9a-f]+$", description="Omit it to list them.")
        ] = None,
        limit: Annotated[int, Field(ge=1, le=200)] = 5,
        cursor: Cursor = None,
        max_tokens: Tokens = 2500,
    ) -> str:
        """Gives the rows of one of your user's saved reviews. A cell's `check` is a lawyer's word on it."""
        if review is None:
            saved = [
                pick(each, ("id", "name", "created"))
                for each in (await call(context, "GET /v1/reviews"))["reviews"]
            ]
            return fit_reply(max_tokens, {}, "reviews", saved, "Raise max_tokens to see them.")
        reply = await call(context, f"GET /v1/reviews/{review}", limit=limit, cursor=cursor)
        rows = [
            pick(row, ("document", "title")) | {"cells": [_cell(each, row) for each in row["cells"]]}
            for row in reply["rows"]
        ]
        return fit_reply(max_tokens, pick(reply, ("columns", "done", "total", "next")), "rows", rows, _LOWER)


def _cell(cell: Json, row: Json) -> Json:
    cited = {"citations": [place(each, row) for each in cell["citations"]]}
    return pick(cell | cited, ("status", "value", "answer", "notes", "citations", "check"))

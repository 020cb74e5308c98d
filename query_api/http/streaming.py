"""Sends replies as server-sent events."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any

from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from query_api.http.problems import problem
from schemas.errors import PrivityError

EventNames = Mapping[type[BaseModel], str]


def described_events(names: EventNames) -> dict[int | str, dict[str, Any]]:
    """Returns a route's `responses`, which tell OpenAPI what its events hold."""
    schemas = {
        name: model.model_json_schema(ref_template="#/components/schemas/{model}", mode="serialization")
        for model, name in names.items()
    }
    schemas["error"] = {"type": "object", "description": "Problem details. The stream ends with them."}
    events = [
        {
            "title": f"{name.title()}Event",
            "type": "object",
            "required": ["event", "data"],
            "properties": {
                "event": {"const": name},
                "data": {
                    "type": "string",
                    "contentMediaType": "application/json",
                    # What an event refers to is among the document's components, since other replies hold it too.
                    "contentSchema": {key: value for key, value in schema.items() if key != "$defs"},
                },
            },
        }
        for name, schema in schemas.items()
    ]
    return {200: {"content": {"text/event-stream": {"itemSchema": {"oneOf": events}}}}}


async def event_stream(events: AsyncGenerator[BaseModel], names: EventNames) -> StreamingResponse:
    # Awaited before the response starts, so that a refusal still gets its own status.
    first = await anext(events)

    def framed(event: BaseModel) -> str:
        # In ASCII, since some clients also end a line at U+2028 or U+0085.
        return f"event: {names[type(event)]}\ndata: {event.model_dump_json(ensure_ascii=True)}\n\n"

    async def lines() -> AsyncGenerator[str]:
        async with aclosing(events):
            try:
                yield framed(first)
                async for event in events:
                    yield framed(event)
            except PrivityError as error:
                yield f"event: error\ndata: {bytes(problem(error).body).decode()}\n\n"

    return StreamingResponse(lines(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})

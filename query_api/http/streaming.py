"""Sends replies as server-sent events."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from query_api.http.problems import problem
from schemas.errors import PrivityError


async def event_stream(events: AsyncGenerator[BaseModel], names: Mapping[type, str]) -> StreamingResponse:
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

"""An answer as server-sent events."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from fastapi.responses import StreamingResponse

from query_api.http.problems import problem
from query_api.queries import AskReply, Sentence
from schemas.errors import PrivityError


async def event_stream(events: AsyncGenerator[Sentence | AskReply]) -> StreamingResponse:
    # Awaited before the response starts, so that a refusal still gets its own status.
    first = await anext(events)

    async def lines() -> AsyncGenerator[str]:
        async with aclosing(events):
            try:
                yield _framed(first)
                async for event in events:
                    yield _framed(event)
            except PrivityError as error:
                yield f"event: error\ndata: {bytes(problem(error).body).decode()}\n\n"

    return StreamingResponse(lines(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


def _framed(event: Sentence | AskReply) -> str:
    # In ASCII, since some clients also end a line at U+2028 or U+0085.
    data = event.model_dump_json(ensure_ascii=True)
    return f"event: {'sentence' if isinstance(event, Sentence) else 'done'}\ndata: {data}\n\n"

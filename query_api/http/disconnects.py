"""Ends a request's work when its caller has gone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Request

from query_api.errors import DisconnectedError


@asynccontextmanager
async def until_disconnected(request: Request) -> AsyncIterator[None]:
    """Cancels the block once the caller hangs up. The request's body must have been read."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        deadline.reschedule(0)

    try:
        async with asyncio.timeout(None) as deadline:
            watching = asyncio.create_task(watch())
            try:
                yield
            finally:
                watching.cancel()
    except TimeoutError:
        if not deadline.expired():
            raise
        raise DisconnectedError("The caller left before the reply was ready.") from None

"""Has a stage's bulk work give way while people are searching, since they share the stores and often the machine."""

import asyncio
import contextlib
import time

from infra import background
from schemas.errors import UnavailableError
from streams.runtime.runner import Handler
from topics.admin import Admin
from topics.declarations import QUERY_LOG
from topics.reader import Record

_LOOK_SECONDS, _BUSY_SECONDS = 1, 5
# A smaller batch is somebody's own change, which they are waiting for.
_BULK = 100


async def follow_queries(admin: Admin) -> None:
    """Counts as a query in progress for as long as the query log is growing."""
    ends, busy_until = None, 0.0
    while True:
        with background.foreground() if time.monotonic() < busy_until else contextlib.nullcontext():
            await asyncio.sleep(_LOOK_SECONDS)
            with contextlib.suppress(UnavailableError):
                before, ends = ends, await admin.ends(QUERY_LOG)
                if before not in (None, ends):
                    busy_until = time.monotonic() + _BUSY_SECONDS


def yielding_to_queries(handle: Handler) -> Handler:
    """Returns a handler that, while people search, rests before a bulk batch for as long as the last one earned."""
    rest_until = 0.0

    async def paced(records: list[Record]) -> None:
        nonlocal rest_until
        if is_bulk := len(records) >= _BULK:
            await asyncio.sleep(rest_until - time.monotonic())
        began = time.monotonic()
        await handle(records)
        rest_until = time.monotonic() + is_bulk * background.rest_after(time.monotonic() - began)

    return paced

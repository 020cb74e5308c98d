"""Lets a query do without a part that has failed or is slow."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Literal, TypeVar

import structlog

T = TypeVar("T")
DegradedPart = Literal["vectors", "reranker", "llm", "amendments"]

# After a failure, requests skip the part for this long and do not each wait for its timeout.
_REST_SECONDS = 1.0

log = structlog.get_logger()


class OptionalPart:
    def __init__(self, part: DegradedPart, timeout: float) -> None:
        self._part, self._timeout = part, timeout
        self._rests_until = 0.0

    async def attempt(self, action: Callable[[], Awaitable[T]], degraded: set[DegradedPart]) -> T | None:
        """Returns the action's result. If it fails or is slow, it adds the part to `degraded` and returns None."""
        if self._part not in degraded and time.monotonic() >= self._rests_until:
            try:
                async with asyncio.timeout(self._timeout):
                    return await action()
            except Exception as error:
                log.warning("degraded", missing=self._part, cause=f"{type(error).__name__}: {error}"[:300])
                self._rests_until = time.monotonic() + _REST_SECONDS
        degraded.add(self._part)
        return None

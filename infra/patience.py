"""Waiting out an outage."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception_type,
    stop_after_attempt,
    stop_never,
    wait_exponential,
)

from schemas.errors import UnavailableError

T = TypeVar("T")

log = structlog.get_logger()


async def patiently(action: Callable[[], Awaitable[T]], tries: int | None = None) -> T:
    """Tries for as long as a dependency is down, so that an outage never condemns a good event."""

    def note(state: RetryCallState) -> None:
        log.warning(
            "waiting", cause=str(state.outcome and state.outcome.exception()), tries=state.attempt_number
        )

    async def attempt() -> T:
        return await action()

    retrying = AsyncRetrying(
        retry=retry_if_exception_type(UnavailableError),
        wait=wait_exponential(0.1, max=3),
        stop=stop_never if tries is None else stop_after_attempt(tries),
        before_sleep=note,
        reraise=True,
    )
    return await retrying(attempt)

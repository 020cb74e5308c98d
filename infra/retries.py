"""Retries an action until an outage has passed."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception,
    stop_after_attempt,
    stop_never,
    wait_exponential,
)

from infra.heartbeat import note_outage
from schemas.errors import NeedsOperatorError, UnavailableError

T = TypeVar("T")

log = structlog.get_logger()


async def retry_outages(action: Callable[[], Awaitable[T]], tries: int | None = None) -> T:
    """Tries for as long as a dependency is down, so that an outage never condemns a good event.

    With a number of `tries`, it does not wait for what only an operator can mend.
    """

    def note(state: RetryCallState) -> None:
        note_outage(cause := str(state.outcome and state.outcome.exception()))
        log.warning("waiting", cause=cause, tries=state.attempt_number)

    def may_pass(error: BaseException) -> bool:
        return isinstance(error, UnavailableError) and not (tries and isinstance(error, NeedsOperatorError))

    async def attempt() -> T:
        return await action()

    retrying = AsyncRetrying(
        retry=retry_if_exception(may_pass),
        wait=wait_exponential(0.1, max=3),
        stop=stop_never if tries is None else stop_after_attempt(tries),
        before_sleep=note,
        reraise=True,
    )
    try:
        return await retrying(attempt)
    finally:
        note_outage(None)

"""Repeats a call of the client: for each page of its reply, or until an outage has ended."""

from collections.abc import Callable, Iterator, Mapping
from typing import ParamSpec, TypeVar

from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential

from schemas.errors import UnavailableError

P = ParamSpec("P")
T = TypeVar("T")
Page = TypeVar("Page", bound=Mapping[str, object])

_RETRYING = Retrying(
    retry=retry_if_exception_type(UnavailableError),
    wait=wait_exponential(0.2, max=2),
    stop=stop_after_delay(60),
    reraise=True,
)


def with_retries(call: Callable[P, T], /, *arguments: P.args, **options: P.kwargs) -> T:
    """Waits out a restart of the API or of a store, for a minute. It is for calls that can safely be repeated."""
    return _RETRYING(call, *arguments, **options)


def pages(call: Callable[P, Page], /, *arguments: P.args, **options: P.kwargs) -> Iterator[Page]:
    """Yields each page of a method that takes a `cursor`, and asks for one only when it is wanted."""
    while True:
        yield (page := call(*arguments, **options))
        if not page["next"]:
            return
        options["cursor"] = page["next"]

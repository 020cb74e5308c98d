"""Runs long work on threads that give way to queries, and that stop when nobody waits for the result.

Python threads share one interpreter lock, so a bulk load or an audit would otherwise slow every tenant's searches.
"""

import asyncio
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

# While queries run, long work takes a fifth of the time.
_WORK_SECONDS, _REST_FACTOR, _LONGEST_REST = 0.001, 4, 5
_THREADS_AN_OWNER = 4


class _Job(threading.local):
    abandoned: threading.Event | None = None
    rest_at = 0.0


_job, _queries, _threads = _Job(), set[object](), ThreadPoolExecutor(1024, "background")
_share = ContextVar[asyncio.Semaphore | None]("share", default=None)
_own_query = ContextVar[object]("own query", default=None)
_shares = WeakValueDictionary[Hashable, asyncio.Semaphore]()


@contextmanager
def on_behalf_of(owner: Hashable) -> Iterator[None]:
    """Limits the threads that one owner's long work takes at once, so that it queues behind nobody else's."""
    token = _share.set(_shares.setdefault(owner, asyncio.Semaphore(_THREADS_AN_OWNER)))
    try:
        yield
    finally:
        _share.reset(token)


@contextmanager
def foreground() -> Iterator[None]:
    """Marks a query in progress, to which long work gives way."""
    _queries.add(query := object())
    token = _own_query.set(query)
    try:
        yield
    finally:
        _own_query.reset(token)
        _queries.remove(query)


@contextmanager
def _stepping_back() -> Iterator[None]:
    """A query that waits for long work of its own is not one to give way to."""
    own = _queries & {_own_query.get()}
    _queries.difference_update(own)
    try:
        yield
    finally:
        _queries.update(own)


async def run(work: Callable[[], T], thread: Executor = _threads) -> T:
    """Returns what `work` does. When the caller is cancelled, `work` ends at its next `give_way`."""
    abandoned = threading.Event()

    def job() -> T:
        _job.abandoned, _job.rest_at = abandoned, time.monotonic() + _WORK_SECONDS
        try:
            return work()
        finally:
            _job.abandoned = None

    try:
        async with _share.get() or nullcontext():
            with _stepping_back():
                return await asyncio.wrap_future(thread.submit(job))
    finally:
        abandoned.set()


def is_abandoned() -> bool:
    return _job.abandoned is not None and _job.abandoned.is_set()


def rest_after(seconds: float) -> float:
    """Returns how long work should rest once it has run for that long."""
    return min(seconds * _REST_FACTOR, _LONGEST_REST) if _queries else 0


def give_way() -> None:
    """Pauses long work for the queries in progress, and ends it if it is abandoned. Outside `run` it does nothing."""
    if _job.abandoned is None or time.monotonic() < _job.rest_at:
        return
    if is_abandoned():
        raise asyncio.CancelledError
    # Even a sleep of no length hands the interpreter to a thread that waits for it.
    time.sleep(rest_after(_WORK_SECONDS))
    _job.rest_at = time.monotonic() + _WORK_SECONDS


def paced(items: Iterable[T]) -> Iterator[T]:
    """Yields the items, giving way between them."""
    for item in items:
        give_way()
        yield item

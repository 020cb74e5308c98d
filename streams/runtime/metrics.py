"""Reports how far behind a stage is, and when each source was last heard from."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from typing import Any

from prometheus_client import Gauge

from schemas.errors import PrivityError
from topics import backlog
from topics.admin import Admin
from topics.declarations import ACCESS, Lane

_EVENTS = Gauge("privity_lag_events", "Events that wait for a lane.", ["lane"])
_SECONDS = Gauge("privity_lag_seconds", "The age of the oldest event that waits for a lane.", ["lane"])
_OPEN = Gauge("privity_open_dead_letters", "Dead letters that nobody has retried or dismissed.", ["topic"])
_PUBLISHED = Gauge(
    "privity_source_published_seconds", "When each source last published, since 1970.", ["source"]
)
_REPORT_SECONDS = 15
_MOST_SOURCES = 200

_heard: dict[str, int] = {}


def note_source(source: str | None, stamp: int) -> None:
    name = source or "unnamed"
    name = name if name in _heard or len(_heard) < _MOST_SOURCES else "other"
    _heard[name] = max(_heard.get(name, 0), stamp)
    _PUBLISHED.labels(name).set(_heard[name] / 1000)


async def report_lag(admin: Admin, lanes: Sequence[Lane[Any]]) -> None:
    while True:
        with contextlib.suppress(PrivityError):
            for lane in lanes:
                waiting = await backlog.lag_of(admin, lane)
                _EVENTS.labels(lane.name).set(waiting.events)
                _SECONDS.labels(lane.name).set(time.time() - waiting.since / 1000 if waiting.since else 0)
            # One stage is enough to count them.
            if ACCESS in lanes:
                dead_letters = await backlog.open_dead_letters(admin)
                _OPEN.clear()
                for letter in dead_letters:
                    _OPEN.labels(letter.topic).inc()
        await asyncio.sleep(_REPORT_SECONDS)

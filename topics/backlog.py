"""Finds how many events wait for a stage, and which ones a stage gave up on."""

import asyncio
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from schemas.events.internal import DeadLetter
from topics.admin import Admin
from topics.cluster import Cluster
from topics.declarations import DEAD_LETTERS, LANES, SOURCES, TOPICS, Lane, Topic
from topics.reader import Reader, read_range


@dataclass(frozen=True, slots=True)
class Lag:
    events: int
    # When Kafka took the oldest of them, in milliseconds since 1970.
    since: int | None
    # The committed offset of each partition in which they wait.
    starts: Mapping[int, int]


async def lag_of(admin: Admin, lane: Lane[Any], oldest: bool = True, but: Collection[int] = ()) -> Lag:
    """Returns the lane's lag. Without `oldest`, it reads records only to tell them from what transactions leave."""
    committed, events, stamps = await admin.committed(lane), 0, list[int]()
    starts = {}
    for partition, end in (await admin.ends(lane.topic)).items():
        start, place = committed.get(partition, 0), (admin.cluster.topic(lane.topic), partition)
        if start >= end or partition in but:
            continue
        # Only outside producers use transactions, and a new connection costs more than all the rest of this.
        is_sure = lane.topic not in SOURCES or start <= admin.known_events.get(place, -1) < end
        if oldest or not is_sure:
            first = await asyncio.to_thread(_first_events, admin.cluster, lane.topic, partition, start, end)
            if first is None:
                continue
            stamps.append(first[0])
            admin.known_events[place] = first[1]
        events += end - start
        starts[partition] = start
    return Lag(events, min(stamps, default=None), starts)


def _first_events(
    cluster: Cluster, topic: Topic[Any], partition: int, start: int, end: int
) -> tuple[int, int] | None:
    """Returns the first event's time, and the offset of a later one if one came with it.

    It returns None when only transaction markers and aborted records remain, which no stage ever commits.
    """
    with Reader(cluster, topic, partition, start) as reader:
        for record in reader.until(end, timeout=5):
            return record.time, reader.last_offset
        return (int(time.time() * 1000), -1) if reader.position < end else None


async def pending_events(admin: Admin, lanes: Collection[Lane[Any]] = LANES) -> int:
    # A stage produces before it commits, so an event that moves on during this count is met further down.
    total = 0
    for topic in TOPICS:
        lags = await asyncio.gather(
            *(lag_of(admin, lane, oldest=False) for lane in lanes if lane.topic is topic)
        )
        total += max((lag.events for lag in lags), default=0)
    return total


async def wait_until_drained(admin: Admin) -> None:
    while await pending_events(admin):  # noqa: ASYNC110 - the stages are other processes
        await asyncio.sleep(0.25)


async def open_dead_letters(admin: Admin) -> list[DeadLetter]:
    """Returns one dead letter for each event that is still dead, however often it was delivered."""
    return [letter for letter in (await all_dead_letters(admin)).values() if letter.state == "dead"]


async def all_dead_letters(admin: Admin) -> dict[str, DeadLetter]:
    end = (await admin.ends(DEAD_LETTERS, [0]))[0]
    records = await asyncio.to_thread(list, read_range(admin.cluster, DEAD_LETTERS, 0, 0, end))
    return {letter.id: letter for letter in (DEAD_LETTERS.codec.decode(r.value) for r in records)}

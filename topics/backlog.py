"""How many events wait for a stage, and which ones a stage gave up on."""

import asyncio
from collections.abc import Collection
from typing import Any

from schemas.messages import DeadLetter
from topics.admin import Admin
from topics.cluster import Cluster
from topics.declarations import DEAD_LETTERS, LANES, TOPICS, Lane, Topic
from topics.reader import Reader, read_range


async def lag(admin: Admin, lane: Lane[Any]) -> int:
    committed = await admin.committed(lane)
    waiting = 0
    for partition, end in (await admin.ends(lane.topic)).items():
        start = committed.get(partition, 0)
        # One real event is enough to make the total an upper bound that is not 0.
        if start < end and (
            waiting
            or await asyncio.to_thread(_holds_events, admin.cluster, lane.topic, partition, start, end)
        ):
            waiting += end - start
    return waiting


def _holds_events(cluster: Cluster, topic: Topic[Any], partition: int, start: int, end: int) -> bool:
    """False when only transaction markers and aborted records remain, which no stage ever commits."""
    with Reader(cluster, topic, partition, start) as reader:
        return any(True for _ in reader.until(end, patience=5)) or reader.position < end


async def pending(admin: Admin, lanes: Collection[Lane[Any]] = LANES) -> int:
    # A stage produces before it commits, so an event that moves on during this count is met further down.
    total = 0
    for topic in TOPICS:
        lags = await asyncio.gather(*(lag(admin, lane) for lane in lanes if lane.topic is topic))
        total += max(lags, default=0)
    return total


async def drained(admin: Admin) -> None:
    while await pending(admin):  # noqa: ASYNC110 - the stages are other processes
        await asyncio.sleep(0.25)


async def dead_letters(admin: Admin) -> list[DeadLetter]:
    """One letter for each event that is still dead, however often it was delivered."""
    end = (await admin.ends(DEAD_LETTERS, [0]))[0]
    records = await asyncio.to_thread(list, read_range(admin.cluster, DEAD_LETTERS, 0, 0, end))
    latest = {letter.id: letter for letter in (DEAD_LETTERS.codec.decode(r.value) for r in records)}
    return [letter for letter in latest.values() if letter.state == "dead"]

"""Runs a stage over events that it has handled before, beside its workers and without moving their offsets."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from more_itertools import take

from privity.wiring.catalog import current_catalog
from privity.wiring.connections import Connections
from privity.wiring.stages import build_stage
from schemas.errors import PrivityError
from schemas.stages import StageName
from schemas.times import milliseconds
from streams.runtime.runner import handle_or_dead_letter
from topics.admin import Admin
from topics.backlog import all_dead_letters
from topics.declarations import LANES, Lane
from topics.reader import read_range


@dataclass(frozen=True)
class ReplayRange:
    lane: Lane[Any]
    partition: int
    offsets: range


async def replay_ranges(admin: Admin, name: StageName, start: int | datetime) -> list[ReplayRange]:
    """Returns the offsets to replay. A `start` that is an offset applies to every partition."""
    found = []
    for lane in (lane for lane in LANES if lane.stage == name):
        retained, ends = await admin.starts(lane.topic), await admin.ends(lane.topic)
        if isinstance(start, int):
            firsts = dict.fromkeys(ends, start)
            lost = [partition for partition in ends if start < retained[partition]]
        else:
            firsts = ends | await admin.offsets_at(lane.topic, max(milliseconds(start), 0))
            lost = [partition for partition in ends if 0 < retained[partition] == firsts[partition]]
        if lost:
            raise PrivityError(
                f"{lane.topic.name} keeps partition {lost[0]} only from offset {retained[lost[0]]}, so the replay "
                "would miss events. Start later, or run `privity rebuild`."
            )
        found += [
            ReplayRange(lane, at, range(firsts[at], end))
            for at, end in sorted(ends.items())
            if firsts[at] < end
        ]
    return found


async def replay(
    connections: Connections, name: StageName, todo: list[ReplayRange], advance: Callable[[int], None]
) -> None:
    catalog, known = await current_catalog(connections), await all_dead_letters(connections.admin)
    async with build_stage(name, connections, catalog, known.keys()) as built:
        for each in todo:
            lane, offsets = each.lane, each.offsets
            records = read_range(connections.cluster, lane.topic, each.partition, offsets.start, offsets.stop)
            while batch := await asyncio.to_thread(take, lane.batch, records):
                await handle_or_dead_letter(lane, built.handlers[lane], built.dead_letters, batch)
                advance(len(batch))

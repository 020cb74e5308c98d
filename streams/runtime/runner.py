"""Runs a lane in the order that loses nothing: handle a batch, wait until its output is safe, then commit."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import structlog

from infra.heartbeat import Heartbeat, beat
from infra.retries import retry_outages
from schemas.errors import PrivityError, UnusableDocumentError
from streams.runtime.attempts import CrashCounter
from streams.runtime.dead_letters import DeadLetters, cause_of
from streams.runtime.faust_app import LaneApp
from topics.admin import Admin
from topics.backlog import lag_of
from topics.declarations import Lane
from topics.reader import MissingRecordsError, Record, read_range
from topics.record import settled

# Returns once everything that it produced or wrote is safe. Running it twice must change nothing.
Handler = Callable[[list[Record]], Awaitable[None]]

_LOOK_SECONDS = 5
_POISON = "The worker died each time that it took this event, perhaps for lack of memory."

log = structlog.get_logger()


async def handle_or_dead_letter(
    lane: Lane[Any], handle: Handler, dead_letters: DeadLetters, records: list[Record]
) -> None:
    """Handles the records, and waits out any outage. Another failure is narrowed to its event, which is set aside."""
    await retry_outages(lambda: settled(records))
    try:
        try:
            await retry_outages(lambda: handle(records))
        except UnusableDocumentError:
            # A purge may have erased a blob under the handler, which now finds the tombstone instead.
            await retry_outages(lambda: handle(records))
    except Exception as error:
        cause = cause_of(error)
        if len(records) > 1:
            log.warning("batch failed, so its events go one by one", cause=cause)
            for record in records:
                await handle_or_dead_letter(lane, handle, dead_letters, [record])
            return
        if not isinstance(error, PrivityError):
            log.exception("unexpected failure", partition=records[0].partition, offset=records[0].offset)
        await retry_outages(lambda: dead_letters.add(lane, records[0], cause))


class LaneRunner:
    def __init__(
        self,
        lane: Lane[Any],
        handle: Handler,
        admin: Admin,
        dead_letters: DeadLetters,
        attempts: CrashCounter,
    ) -> None:
        self.lane, self._handle, self._admin, self._dead_letters = lane, handle, admin, dead_letters
        self._attempts = attempts
        # Each record comes with the number of rebalances before its delivery.
        self._arrived: asyncio.Queue[tuple[int, Record]] = asyncio.Queue(lane.batch)
        self.app = LaneApp(admin.cluster, lane, self._receive)
        self.heartbeat, self._is_idle = Heartbeat(), True

    async def _receive(self, record: Record) -> None:
        await self._arrived.put((self.app.rebalancing_count, record))

    async def watch_deliveries(self) -> None:
        """Asks again for events that wait while the lane is idle, and keeps its heartbeat only while none do.

        A rebalance can lose a delivery or a commit, and Faust would then wait for the partition's next event.
        """
        before: Mapping[int, int] = {}
        # For each partition, the offset that was last asked for, and the number of rebalances before that.
        asked: dict[int, tuple[int, int]] = {}
        while True:
            if self._is_idle:
                if not (waiting := await self._undelivered()):
                    self.heartbeat.last = time.monotonic()
                # Only once between rebalances, or a lane that cannot commit would pass for a busy one.
                held, rebalances = self.app.partitions(), self.app.rebalancing_count
                stuck = {
                    partition: at
                    for partition, at in waiting.items() & before.items()
                    if partition in held and asked.get(partition) != (at, rebalances)
                }
                if stuck and self._is_idle and not self.app.rebalancing:
                    log.warning("asking for events again", lane=self.lane.name, offsets=stuck)
                    await self.app.deliver_from(stuck)
                    asked |= {partition: (at, rebalances) for partition, at in stuck.items()}
                before = waiting
            await asyncio.sleep(_LOOK_SECONDS)

    async def _undelivered(self) -> Mapping[int, int]:
        """Returns where events wait, in partitions that no worker holds too, since a consumer can hang without any."""
        try:
            others = await self._admin.assigned(self.lane) - self.app.partitions()
            return (await lag_of(self._admin, self.lane, oldest=False, but=others)).starts
        except PrivityError:
            return {}

    async def run(self) -> None:
        structlog.contextvars.bind_contextvars(lane=self.lane.name, topic=self.lane.topic.name)
        self.heartbeat.listen()
        while True:
            self._is_idle = True
            arrived = [await self._arrived.get()]
            self._is_idle = False
            beat()
            committed = await self._committed()
            while not self._arrived.empty():
                arrived.append(self._arrived.get_nowait())
            # After a rebalance, another worker may have done the earlier ones, and Faust delivers the rest again.
            delivered = [record for rebalances, record in arrived if rebalances == self.app.rebalancing_count]
            committed |= await self._rewind(delivered, committed)
            records = await self._without_gaps(delivered, committed)
            # After repeated crashes each event goes alone, so that the one which causes them can be told.
            batches = [[record] for record in records] if self._attempts.suspect(records) else [records]
            for batch in filter(None, batches):
                await self._process(batch)
                committed |= await self._commit(batch, committed)

    async def _committed(self) -> dict[int, int]:
        return await retry_outages(lambda: self._admin.committed(self.lane))

    async def _rewind(self, delivered: list[Record], committed: Mapping[int, int]) -> dict[int, int]:
        """Moves back the offsets that lie past a delivered event, and returns them.

        The log may have become shorter. If it outgrew the old offset meanwhile, the next worker would skip to that.
        """
        offsets: dict[int, int] = {}
        for record in delivered:
            if record.offset < offsets.get(record.partition, committed.get(record.partition, 0)):
                offsets[record.partition] = record.offset
        if offsets:
            await self.app.acknowledge(offsets)
        return offsets

    async def _commit(self, records: list[Record], before: Mapping[int, int]) -> dict[int, int]:
        """Commits in the partitions whose offsets are still as `before`, and returns their new offsets.

        Any other has been with another worker meanwhile, or its log was replaced. Kafka would take the commit anyway.
        """
        now = await self._committed()
        ends = {record.partition: record.offset + 1 for record in records}
        offsets = {at: end for at, end in ends.items() if now.get(at) == before.get(at)}
        await self.app.acknowledge(offsets)
        return offsets

    async def _process(self, records: list[Record]) -> None:
        if self._attempts.hopeless(records):
            await retry_outages(lambda: self._dead_letters.add(self.lane, records[0], _POISON))
            self._attempts.forget(records)
        else:
            await handle_or_dead_letter(self.lane, self._attempt, self._dead_letters, records)

    async def _attempt(self, records: list[Record]) -> None:
        with self._attempts.making(records):
            await self._handle(records)

    async def _without_gaps(self, delivered: list[Record], committed: dict[int, int]) -> list[Record]:
        """Reads what Faust skipped silently, on a rebalance or as gone, since a commit covers all before it."""
        by_partition: dict[int, dict[int, Record]] = defaultdict(dict)
        for record in delivered:
            by_partition[record.partition][record.offset] = record
        records: list[Record] = []
        for partition, found in by_partition.items():
            start, end = committed.get(partition, 0), max(found) + 1
            if len(found) == end - start:
                records += (found[offset] for offset in range(start, end))
            else:
                records += await self._read_again(partition, start, end)
        return records

    async def _read_again(self, partition: int, start: int, end: int) -> list[Record]:
        def read() -> list[Record]:
            return list(read_range(self._admin.cluster, self.lane.topic, partition, start, end))

        try:
            return await retry_outages(lambda: asyncio.to_thread(read))
        except MissingRecordsError as error:
            raise PrivityError(
                f"{error} The {self.lane.name} lane stops rather than skip events. Run `privity rebuild`."
            ) from None

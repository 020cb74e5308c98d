"""Follows the log of purges, in which the first verdict on each stands for good."""

import asyncio
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from infra import background
from schemas.events.documents import Revision
from schemas.events.purges import PurgeRecord
from topics.admin import Admin
from topics.declarations import PURGE_RECORDS
from topics.reader import read_range, readable_events

_RECORDS_A_READ = 20_000


@dataclass(frozen=True)
class Recorded:
    offset: int
    # Milliseconds since 1970, by the broker's clock.
    time: int
    record: PurgeRecord


class PurgeLog:
    def __init__(self, admin: Admin) -> None:
        self._admin, self._one_at_a_time = admin, asyncio.Lock()
        self._topic_id, self._position = "", 0
        # An empty name is a file that SQLite unlinks at once. The log only grows, so it may not fit in memory.
        self._db = sqlite3.connect("", isolation_level=None)
        self._db.execute(
            "CREATE TABLE records (key, offset, time, value, PRIMARY KEY (key, offset)) WITHOUT ROWID"
        )

    async def catch_up(self) -> None:
        """Returns once it has every record that Kafka acknowledged before the call."""
        admin = self._admin
        async with self._one_at_a_time:
            shape, starts, ends = await asyncio.gather(
                admin.shape(PURGE_RECORDS), admin.starts(PURGE_RECORDS, [0]), admin.ends(PURGE_RECORDS, [0])
            )
            if shape.topic_id != self._topic_id or ends[0] < self._position:
                self._db.execute("DELETE FROM records")
                self._topic_id, self._position = shape.topic_id, 0
            self._position = max(self._position, starts[0])
            while self._position < ends[0]:
                end = min(self._position + _RECORDS_A_READ, ends[0])
                await self._read_up_to(end)
                self._position = end

    def of(self, tenant: str, document: str) -> list[Recorded]:
        """Returns the document's records, oldest first."""
        rows = self._db.execute(
            "SELECT offset, time, value FROM records WHERE key = ? ORDER BY offset", [f"{tenant}/{document}"]
        )
        return [Recorded(offset, time, PURGE_RECORDS.codec.decode(value)) for offset, time, value in rows]

    async def _read_up_to(self, end: int) -> None:
        records = background.paced(read_range(self._admin.cluster, PURGE_RECORDS, 0, self._position, end))
        rows = await background.run(
            lambda: [(e.key, r.offset, r.time, r.value) for r, e in readable_events(PURGE_RECORDS, records)]
        )
        self._db.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", rows)


def verdict_on(purge: Revision, records: Iterable[Recorded]) -> Recorded | None:
    """Returns the one that stands, given its document's records."""
    return next((each for each in records if each.record.decides(purge)), None)

"""Groups a stretch of the document log by document, on disk, since it may not fit in memory."""

import itertools
import sqlite3
from collections.abc import Iterator, Mapping

from schemas.events.documents import DocumentChange
from topics.cluster import Cluster
from topics.declarations import DOCUMENT_CHANGES
from topics.reader import Reader, Record, readable_events

# One document's events, the one that wins first.
Events = list[tuple[Record, DocumentChange]]


class EventGroups:
    def __init__(self) -> None:
        # An empty name is a file that SQLite unlinks at once.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute(
            "CREATE TABLE events (key, rank, partition, offset, time, raw_key, value, renames,"
            " PRIMARY KEY (key, rank DESC))"
        )

    def close(self) -> None:
        self._db.close()

    def read(self, cluster: Cluster, starts: Mapping[int, int], ends: Mapping[int, int]) -> dict[int, int]:
        """Returns where the next stretch starts, which is short of `ends` behind an open transaction."""
        reached = {}
        for partition, end in ends.items():
            with Reader(cluster, DOCUMENT_CHANGES, partition, starts.get(partition, 0)) as reader:
                for record, event in readable_events(DOCUMENT_CHANGES, reader.until(end)):
                    revision, place = event.revision(), (partition, record.offset, record.time)
                    row = (
                        revision.key,
                        revision.order,
                        *place,
                        record.key,
                        record.translated(),
                        bool(event.renamed_from),
                    )
                    # A purge that was sent twice is judged from the first time.
                    self._db.execute(
                        """INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                           ON CONFLICT DO UPDATE SET time = min(time, excluded.time)""",
                        row,
                    )
                reached[partition] = min(reader.position, end)
        return reached

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(DISTINCT key) FROM events").fetchone()[0])

    def renames(self) -> Iterator[DocumentChange]:
        rows = self._db.execute("SELECT value FROM events WHERE renames")
        return (DOCUMENT_CHANGES.codec.decode(value) for (value,) in rows)

    def documents(self) -> Iterator[Events]:
        rows = self._db.execute(
            "SELECT key, partition, offset, time, raw_key, value FROM events ORDER BY key, rank DESC"
        )
        for _, group in itertools.groupby(rows, key=lambda row: row[0]):
            yield list(readable_events(DOCUMENT_CHANGES, (Record(*row[1:]) for row in group)))

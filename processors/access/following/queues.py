"""Queues the records that are read and not yet folded by tenant, so that none waits for another's burst."""

import marshal
import os
import tempfile
import threading
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from processors.access.record_tenants import ALL_TENANTS, by_tenant
from topics.reader import Record
from topics.record import Translator
from topics.sources.framing import schema_id_of

# One event may list thousands of principals, and the work of folding it goes with its size.
_RECORDS_A_TURN, _BYTES_A_TURN = 200, 32 * 1024
_TURNS_IN_MEMORY = 10


@dataclass(frozen=True, slots=True)
class _Turn:
    first: int
    # The records, or their length and place in the spill file.
    records: list[Record] | tuple[int, int]


class TenantQueues:
    """Lets one thread add, one take and release, and any ask how far they have got."""

    def __init__(self, folder: Path, position: int, translator: Translator | None = None) -> None:
        self._read, self._lock, self._translator = position, threading.Lock(), translator
        self._queues: dict[str, deque[_Turn]] = {}
        # The turns that are being folded. They stay in their queues until they are committed.
        self._taken = Counter[str]()
        # By tenant, the last record for each schema that has yet to come. Nothing of such a tenant is taken.
        self._held: dict[str, dict[str, Record]] = {}
        self._spill = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - it lasts as long as the queues

    def add(self, records: Iterable[Record], position: int, unsettled: Iterable[Record] = ()) -> None:
        """Queues the records, with which the log has been read as far as `position`, and holds the `unsettled`."""
        if not self._queues and self._spill.tell():
            self._spill.truncate(self._spill.seek(0))
        turns = {tenant: self._turns(tenant, some) for tenant, some in by_tenant(records).items()}
        self._spill.flush()
        held = by_tenant(unsettled)
        with self._lock:
            for tenant, waiting in held.items():
                self._held.setdefault(tenant, {}).update({schema_id_of(each): each for each in waiting})
            for tenant, some in turns.items():
                self._queues.setdefault(tenant, deque()).extend(some)
            self._read = position

    def take(self) -> tuple[list[Record], bool]:
        """Returns a turn of each tenant, in the log's order, and whether that was all that any of them had."""
        turns, emptied = list[_Turn](), self.is_idle()
        with self._lock:
            for tenant, queue in self._queues.items():
                if tenant in self._held:
                    continue
                start = self._taken[tenant]
                # What bears on all tenants is never overtaken, so a dismissal always finds what it dismisses.
                end = len(queue) if tenant == ALL_TENANTS else min(start + 1, len(queue))
                turns += (queue[at] for at in range(start, end))
                self._taken[tenant], emptied = end, emptied or end == len(queue)
        records = [record for turn in turns for record in self._records(turn)]
        return sorted(records, key=lambda record: record.offset), emptied

    def untaken(self) -> int:
        """Returns the position that the view has once all that was taken is folded."""
        with self._lock:
            waiting = (q[self._taken[t]].first for t, q in self._queues.items() if self._taken[t] < len(q))
            return min(waiting, default=self._read)

    def release(self) -> None:
        """Forgets what was taken, which is now committed."""
        with self._lock:
            for tenant, count in self._taken.items():
                for _ in range(count):
                    self._queues[tenant].popleft()
                if not self._queues[tenant]:
                    del self._queues[tenant]
            self._taken.clear()

    @property
    def read(self) -> int:
        return self._read

    def is_idle(self) -> bool:
        """Returns whether there is nothing to take."""
        with self._lock:
            return self._queues.keys() <= self._held.keys()

    def held(self, tenants: Iterable[str] | None = None) -> list[Record]:
        """Returns the records that hold up these tenants, or any."""
        with self._lock:
            names = self._held.keys() if tenants is None else self._held.keys() & tenants
            return [record for name in names for record in self._held[name].values()]

    def let_go(self) -> None:
        """Lets the tenants go on whose schemas have come."""
        with self._lock:
            for tenant, waiting in list(self._held.items()):
                if not (self._translator and self._translator.unsettled(list(waiting.values()))):
                    del self._held[tenant]

    def position(self, tenants: Iterable[str] | None = None) -> int:
        """Returns the offset below which all that bears on these tenants, or on any, is committed."""
        with self._lock:
            names = self._queues.keys() if tenants is None else self._queues.keys() & {ALL_TENANTS, *tenants}
            return min((self._queues[name][0].first for name in names), default=self._read)

    def _turns(self, tenant: str, records: list[Record]) -> list[_Turn]:
        turns, queued = list[_Turn](), len(self._queues.get(tenant, ()))
        for some in _in_turns(records):
            if queued + len(turns) < _TURNS_IN_MEMORY:
                turns.append(_Turn(some[0].offset, some))
            else:
                packed = marshal.dumps([(r.offset, r.time, r.key, r.value, r.headers) for r in some])
                turns.append(_Turn(some[0].offset, (len(packed), self._spill.tell())))
                self._spill.write(packed)
        return turns

    def _records(self, turn: _Turn) -> list[Record]:
        if isinstance(turn.records, list):
            return turn.records
        rows = marshal.loads(os.pread(self._spill.fileno(), *turn.records))
        return [
            Record(0, offset, time, key, value, headers, self._translator)
            for offset, time, key, value, headers in rows
        ]


def _in_turns(records: list[Record]) -> Iterator[list[Record]]:
    start = size = 0
    for end, record in enumerate(records, 1):
        size += len(record.value or b"")
        if size >= _BYTES_A_TURN or end - start == _RECORDS_A_TURN or end == len(records):
            yield records[start:end]
            start, size = end, 0

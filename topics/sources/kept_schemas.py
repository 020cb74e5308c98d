"""Keeps what each schema id means in a topic, so that every process reads a record alike, for good.

No process acts on a registry's answer. It writes the answer to the topic, and acts on the first entry there that
covers the record. A schema covers every record with its id. A refusal covers only those that were there to refuse,
so an id that is registered later can still be used.
"""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from schemas.errors import NeedsOperatorError, UnavailableError
from schemas.events.writer_schemas import WriterSchema
from topics.admin import Admin
from topics.cluster import Cluster
from topics.declarations import SOURCES, WRITER_SCHEMAS
from topics.producer import Producer
from topics.reader import MissingRecordsError, Reader, readable_events
from topics.record import Record
from topics.sources.framing import NO_SCHEMA
from topics.sources.registry import Registry

_END = 2**63 - 1
_WAIT_SECONDS, _LOOK_SECONDS = 10, 0.25
_TOO_EARLY = (
    "The message was written before this deployment read JSON or registry framing, and was set aside then. "
    "It stays unread, since it could undo later events."
)


@dataclass(frozen=True)
class _Keeper:
    producer: Producer
    registry: Registry | None


class KeptSchemas:
    """Any thread may use it. `settle` blocks."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._position, self._reading = cluster, 0, threading.Lock()
        self._start: WriterSchema | None = None
        self._schemas: dict[str, WriterSchema] = {}
        self._refusals = defaultdict[tuple[str, str], list[WriterSchema]](list)
        self._keeper: _Keeper | None = None

    async def begin(self, admin: Admin, producer: Producer, is_new: bool = False) -> None:
        """Marks the sources' ends unless that is done, since an earlier release found other framings unreadable."""
        await asyncio.to_thread(self._read)
        if self._start is None:
            ends = {
                f"{topic.name}:{partition}": end
                for topic in SOURCES
                if not is_new and await admin.exists(topic)
                for partition, end in (await admin.ends(topic)).items()
            }
            await producer.send(WRITER_SCHEMAS, [WriterSchema(id=NO_SCHEMA, refusal=_TOO_EARLY, ends=ends)])
            await asyncio.to_thread(self._read)

    def first_entry(self) -> WriterSchema:
        """Returns the one that `begin` wrote or found."""
        if self._start is None:
            raise UnavailableError(f"{WRITER_SCHEMAS.name} does not have its first entry yet.")
        return self._start

    def keep(self, producer: Producer, registry: Registry | None) -> None:
        """Makes this a process that writes entries, as the servers are. A command's own settings decide nothing."""
        self._keeper = _Keeper(producer, registry)

    def entry(self, topic: str, schema_id: str, record: Record) -> WriterSchema | None:
        """Returns the schema or the refusal that covers the record, if this process has read one yet."""
        if self._start is None:
            return None
        # Looked up first, so that a thread which reads on meanwhile cannot slip a refusal in before it.
        schema = self._schemas.get(schema_id)
        place = f"{topic}:{record.partition}"
        for refusal in (self._start, *self._refusals.get((schema_id, place), ())):
            if record.offset < refusal.ends.get(place, 0) and record.time <= refusal.time:
                return refusal
        return schema

    def settle(self, topic: str, schema_id: str, records: Sequence[Record]) -> None:
        """Returns once an entry covers each of these records, or raises `UnavailableError`."""
        deadline = time.monotonic() + _WAIT_SECONDS
        self._read()
        while records := [each for each in records if self.entry(topic, schema_id, each) is None]:
            if time.monotonic() > deadline:
                wanted = f"the schema {schema_id}" if self._start else "its first entry"
                raise UnavailableError(
                    f"{WRITER_SCHEMAS.name} does not have {wanted} yet. The API and the stages write it, so check "
                    "that they run and can reach the schema registry."
                )
            if self._keeper and self._start:
                entry = _decided(self._keeper.registry, topic, schema_id, records)
                asyncio.run(self._keeper.producer.send(WRITER_SCHEMAS, [entry]))
            else:
                time.sleep(_LOOK_SECONDS)
            self._read()

    def _read(self) -> None:
        try:
            with self._reading, Reader(self._cluster, WRITER_SCHEMAS, 0, self._position) as reader:
                for record, entry in readable_events(WRITER_SCHEMAS, reader.until(_END, _WAIT_SECONDS)):
                    self._add(entry.model_copy(update={"time": max(entry.time, record.time)}))
                    self._position = record.offset + 1
        except MissingRecordsError as error:
            raise NeedsOperatorError(f"{error} Restore it from a backup.") from None

    def _add(self, entry: WriterSchema) -> None:
        if entry.id in self._schemas:
            return
        if entry.id == NO_SCHEMA:
            self._schemas[NO_SCHEMA], self._start = WriterSchema(id=NO_SCHEMA, format="JSON"), entry
        elif entry.refusal is None:
            self._schemas[entry.id] = entry
        else:
            for place, end in entry.ends.items():
                known = self._refusals[entry.id, place]
                # A producer that goes on with a wrong id leaves one refusal, and not a list to search.
                last = known[-1] if known else None
                if (
                    last
                    and last.refusal == entry.refusal
                    and last.ends[place] <= end
                    and last.time <= entry.time
                ):
                    known[-1] = entry
                else:
                    known.append(entry)


def _decided(
    registry: Registry | None, topic: str, schema_id: str, records: Sequence[Record]
) -> WriterSchema:
    if registry and (schema := registry.schema(schema_id)):
        return schema
    lack = "the schema registry did not have it" if registry else "PRIVITY_SCHEMA_REGISTRY was not set"
    return WriterSchema(
        id=schema_id,
        refusal=f"The message needs the writer's schema {schema_id}, and {lack}.",
        ends={
            f"{topic}:{each.partition}": each.offset + 1 for each in sorted(records, key=lambda r: r.offset)
        },
        time=max(each.time for each in records),
    )

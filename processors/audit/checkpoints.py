"""Makes and checks hash chains over the permission log and the query log, which prove later that history is unchanged.

They are always computed from Kafka. A view could agree with a checkpoint while the log under it did not.
"""

import hashlib
import struct
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from infra import background
from processors.audit.findings import Finding, Row
from topics.admin import Admin
from topics.declarations import PERMISSION_CHANGES, QUERY_LOG
from topics.reader import Reader, Record

# A checkpoint stays small, and places a change to within this fraction of a partition.
_MOST_MARKS = 1024
_LOGS = {topic.name: topic for topic in (PERMISSION_CHANGES, QUERY_LOG)}

Offset = Annotated[int, Field(ge=0, lt=2**63)]


class Chain(BaseModel):
    log: Literal["permission-changes", "query-log"]
    partition: int = Field(ge=0, lt=2**31)
    start: Offset
    marks: list[tuple[Offset, str]] = Field(
        description="Offsets, each with the hash of all records below it."
    )


class Checkpoint(Finding):
    columns = ("log", "partition", "end", "hash")
    format: Literal[1] = 1
    taken: datetime
    chains: list[Chain] = Field(min_length=1)

    def rows(self) -> Iterator[Row]:
        return ((each.log, each.partition, *mark) for each in self.chains for mark in each.marks[-1:])


class Damage(BaseModel):
    log: str
    partition: int
    problem: Literal["rewritten", "truncated", "missing"]
    first: int
    last: int = Field(description="The first bad record lies from `first` to `last`, both included.")


class Verification(Finding):
    columns = ("log", "partition", "problem", "first offset", "last offset")
    intact: bool
    damage: list[Damage]

    def rows(self) -> Iterator[Row]:
        return ((d.log, d.partition, d.problem, d.first, d.last) for d in self.damage)


async def checkpoint(admin: Admin) -> Checkpoint:
    chains, taken = [], datetime.now(UTC)
    for name, topic in _LOGS.items():
        starts = await admin.starts(topic)
        for partition, end in sorted((await admin.ends(topic)).items()):
            start = starts[partition]
            places = range(end, start, -((end - start) // _MOST_MARKS + 1))[::-1]
            marks = await background.run(partial(_read, admin, name, partition, start, places))
            chains.append(
                Chain.model_validate({"log": name, "partition": partition, "start": start, "marks": marks})
            )
    return Checkpoint(taken=taken, chains=chains)


async def verify(admin: Admin, kept: Checkpoint) -> Verification:
    damage = [found for chain in kept.chains if chain.marks and (found := await _damage(admin, chain))]
    return Verification(intact=not damage, damage=damage)


async def _damage(admin: Admin, chain: Chain) -> Damage | None:
    def damage(problem: Literal["rewritten", "truncated", "missing"], first: int, end: int) -> Damage:
        return Damage(log=chain.log, partition=chain.partition, problem=problem, first=first, last=end - 1)

    topic, kept_end = _LOGS[chain.log], chain.marks[-1][0]
    ends = await admin.ends(topic) if await admin.exists(topic) else {}
    if chain.partition not in ends:
        return damage("missing", chain.start, kept_end)
    if (start := (await admin.starts(topic))[chain.partition]) > chain.start:
        return damage("truncated", chain.start, min(start, kept_end))
    places = [place for place, _ in chain.marks if place <= ends[chain.partition]]
    now = await background.run(partial(_read, admin, chain.log, chain.partition, chain.start, places))
    good = chain.start
    for (place, hashed), (_, expected) in zip(now, chain.marks, strict=False):
        if hashed != expected:
            return damage("rewritten", good, place)
        good = place
    return damage("truncated", good, kept_end) if good < kept_end else None


def _read(admin: Admin, log: str, partition: int, start: int, places: Sequence[int]) -> list[tuple[int, str]]:
    if not places:
        return []
    with Reader(admin.cluster, _LOGS[log], partition, start) as reader:
        marks = list(_marks(reader.until(places[-1]), places))
        # What lies behind an open transaction has not been read, and so cannot be vouched for.
        return [mark for mark in marks if mark[0] <= reader.position]


def _marks(records: Iterable[Record], places: Sequence[int]) -> Iterator[tuple[int, str]]:
    chain, waiting = bytes(32), list(reversed(places))
    for record in background.paced(records):
        while waiting and waiting[-1] <= record.offset:
            yield waiting.pop(), chain.hex()
        key, value = record.key or b"", record.value or b""
        place = struct.pack(">qqq", record.offset, record.time, len(key))
        chain = hashlib.sha256(b"".join((chain, place, key, value))).digest()
    yield from ((place, chain.hex()) for place in reversed(waiting))

"""Gives a version to the document changes that come without one."""

import asyncio
import time
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import partial

from infra import background
from infra.elasticsearch.receipts import accepted
from infra.live_indexes import LiveIndexes
from infra.stores import Stores
from processors.records.document_log import may_name
from query_api.errors import RefusalError
from schemas.errors import UnavailableError
from schemas.events.documents import HIGHEST_STORED, HIGHEST_USABLE, DocumentChange
from schemas.model.receipts import Receipt, Receipts
from topics.admin import Admin
from topics.declarations import DELETING, DOCUMENT_CHANGES
from topics.reader import Reader, readable_events

_READ_SECONDS = 20


@dataclass(frozen=True)
class VersionAssigner:
    stores: Stores
    live: LiveIndexes
    admin: Admin

    async def given(self, events: Sequence[DocumentChange], missing: Set[int]) -> list[DocumentChange]:
        """Returns the events, with a version for those at the `missing` positions."""
        keys = [event.revision().key for event in events]
        wanted = {keys[at] for at in missing}
        # Read before the receipts, so that an event which the indexer takes meanwhile is in one or the other.
        unseen = await self._unseen({events[at].address for at in missing if events[at].op != "upsert"})
        known, manifests = await asyncio.gather(
            self.stores.receipts.get(wanted), self.live.indexes.manifests.get(wanted)
        )
        for event in unseen:
            key = event.revision().key
            known[key] = accepted([event], known.get(key))
        highest = {key: manifest.revision.version for key, manifest in manifests.items()}
        for key, receipts in known.items():
            versions = (each.revision.version for each in receipts.events)
            highest[key] = max([highest.get(key, 0), *(each for each in versions if each <= HIGHEST_USABLE)])
        versioned = []
        for at, (key, event) in enumerate(zip(keys, events, strict=True)):
            if at in missing:
                event = event.model_copy(
                    update={"version": _version(event, highest.get(key, 0), known.get(key))}
                )
            highest[key] = max(highest.get(key, 0), event.version)
            versioned.append(event)
        return versioned

    async def _unseen(self, documents: Set[tuple[str, str]]) -> list[DocumentChange]:
        """Returns these documents' events that Kafka has accepted and the indexer has yet to record."""
        if not documents:
            return []
        done, ends = await asyncio.gather(self.admin.committed(DELETING), self.admin.ends(DOCUMENT_CHANGES))
        unread = {at: range(done.get(at, 0), end) for at, end in ends.items() if done.get(at, 0) < end}
        try:
            async with asyncio.timeout(_READ_SECONDS):
                found = await asyncio.gather(
                    *(background.run(partial(self._read, documents, *each)) for each in unread.items())
                )
        except TimeoutError:
            raise UnavailableError(
                "The indexer is too far behind to tell the document's last version. Give a version, or try again."
            ) from None
        return [event for some in found for event in some]

    def _read(self, documents: Set[tuple[str, str]], partition: int, offsets: range) -> list[DocumentChange]:
        tenants = {tenant for tenant, _ in documents}
        found, start = [], offsets.start
        # What another producer's open transaction hides is accepted too, and the removal must not wait for it.
        for committed in (True, False):
            with Reader(self.admin.cluster, DOCUMENT_CHANGES, partition, start, committed) as reader:
                likely = may_name(tenants, (), reader.until(offsets.stop))
                found += [e for _, e in readable_events(DOCUMENT_CHANGES, likely) if e.address in documents]
            if (start := reader.position) >= offsets.stop:
                break
        return found


def _version(event: DocumentChange, highest: int, receipts: Receipts | None) -> int:
    # A retry keeps its first version, or it would undo whatever was published in between.
    if receipts and (first := receipts.first_version(Receipt.of(event).identity)) is not None:
        return first
    # A removal beats an upsert of the same version, and so leaves the next number to a source that counts.
    if event.op != "upsert":
        return highest
    if highest == HIGHEST_STORED:
        raise RefusalError(
            f"{event.document} has the version {highest}, which nothing can follow. Use another id."
        )
    return max(time.time_ns() // 1000, highest + 1)

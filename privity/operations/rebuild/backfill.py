"""Fills one generation from the document log, beside the stages and without their topics."""

import asyncio
import time
from collections.abc import Callable, Set
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from more_itertools import chunked

from infra.blobs.prepared import PreparedBlobs
from infra.retries import retry_outages
from infra.stores import Indexes
from privity.operations.rebuild.event_groups import EventGroups, Events
from privity.wiring.connections import Connections
from processors.indexing.chunking import Chunker
from processors.indexing.deleting import delete_documents, withhold
from processors.indexing.embedding import ChunkEmbedder
from processors.indexing.supersession import TOO_HIGH, not_superseded
from processors.indexing.writing import Indexer
from schemas.errors import UnavailableError, UnusableDocumentError
from schemas.events.documents import HIGHEST_USABLE, DocumentChange, Revision
from schemas.events.internal import dead_letter_id
from streams.runtime.dead_letters import DeadLetters, cause_of
from topics.backlog import all_dead_letters
from topics.declarations import CHUNKING, DOCUMENT_CHANGES
from topics.reader import Record

_DOCUMENTS_A_BATCH = 100
_REPORT_SECONDS = 5


@dataclass
class Backfill:
    connections: Connections
    indexes: Indexes
    chunker: Chunker
    embedding: ChunkEmbedder
    indexer: Indexer
    progress: Callable[[str], None]
    _reached: dict[int, int] = field(default_factory=dict)
    _chunked: dict[int, int] = field(default_factory=dict)
    _dead_letter_ids: Set[str] = frozenset()

    async def catch_up(self) -> int:
        """Applies what the log has gained since the last call, and returns how many documents that touched."""
        admin, stores = self.connections.admin, self.connections.stores
        ends = await retry_outages(lambda: admin.ends(DOCUMENT_CHANGES))
        # Asked before the dead letters, which a stage writes before it commits.
        self._chunked = await retry_outages(lambda: admin.committed(CHUNKING)) if any(ends.values()) else {}
        self._dead_letter_ids = (await retry_outages(lambda: all_dead_letters(admin))).keys()
        dead_letters = DeadLetters(self.connections.producer, stores.receipts, self._dead_letter_ids)
        with closing(EventGroups()) as groups:
            self._reached = await retry_outages(
                lambda: asyncio.to_thread(groups.read, self.connections.cluster, self._reached, ends)
            )
            # First, so that no purge is carried out before the rename by which a hold reaches it is known.
            for renames in chunked(groups.renames(), _DOCUMENTS_A_BATCH):
                await retry_outages(partial(stores.receipts.accept, renames))
            total, done, reported = len(groups), 0, time.monotonic()
            for batch in chunked(groups.documents(), _DOCUMENTS_A_BATCH):
                await retry_outages(partial(self._apply, batch, dead_letters))
                done += len(batch)
                if done == total or time.monotonic() - reported > _REPORT_SECONDS:
                    self.progress(f"{done:,} of {total:,} documents")
                    reported = time.monotonic()
        return total

    async def _apply(self, batch: list[Events], dead_letters: DeadLetters) -> None:
        stores = self.connections.stores
        await stores.receipts.accept(event for events in batch for _, event in events)
        batch = [
            [each for each in events if await self._is_in_range(*each, dead_letters)] for events in batch
        ]
        removals = [(record, event) for events in batch for record, event in events if event.op != "upsert"]
        await delete_documents(stores, [self.indexes], removals)
        failed = None
        while True:
            usable = [
                revision for events in batch if (revision := await self._best_usable(events, dead_letters))
            ]
            try:
                async for _ in self.embedding.embed(usable, self.indexes.generation):
                    pass
                # Given a removal, the indexer clears the document's vectors.
                await self.indexer.index(self.indexes, [*usable, *(e.revision() for _, e in removals)])
            except UnusableDocumentError as error:
                # A purge has erased a blob meanwhile, and the next round finds its tombstone.
                if str(error) == failed:
                    raise
                failed = str(error)
            else:
                return

    async def _is_in_range(self, record: Record, event: DocumentChange, dead_letters: DeadLetters) -> bool:
        # A version that is too high stands only if the chunker of an earlier release let it through.
        if event.version <= HIGHEST_USABLE:
            return True
        if dead_letter_id(DOCUMENT_CHANGES.name, record.partition, record.offset) in self._dead_letter_ids:
            await dead_letters.add(CHUNKING, record, TOO_HIGH)
            return False
        return record.offset < self._chunked.get(record.partition, 0)

    async def _best_usable(self, events: Events, dead_letters: DeadLetters) -> Revision | None:
        """Chunks the highest version that can be read. One that cannot leaves the one before it, as the stages do."""
        stores = self.connections.stores
        prepared = PreparedBlobs(stores.blobs, self.indexes.generation)
        for record, event in events:
            revision = event.revision()
            if revision.removes or not await not_superseded(self.indexes, stores, [revision]):
                break
            try:
                await self.chunker.chunk(event, self.indexes.generation)
            except UnavailableError:
                raise
            except Exception as error:
                if await not_superseded(self.indexes, stores, [revision]):
                    await dead_letters.add(CHUNKING, record, cause_of(error))
                    # An earlier release took it, so what it replaced must not come back as current.
                    if await prepared.was_read_before(revision):
                        await withhold(self.indexes, revision)
                        self.progress(f"{event.key} can no longer be read, and is out of search.")
                        break
            else:
                # A purge that ran meanwhile has this erased again.
                return next(iter(await not_superseded(self.indexes, stores, [revision])), None)
        return None

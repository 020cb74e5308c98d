"""Fills one generation from the document log, beside the stages and without their topics."""

import asyncio
import itertools
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from infra.patience import patiently
from infra.stores.stores import Indexes
from privity.bootstrap.connections import Connections
from privity.operations.history import Events, History
from processors.pipeline.chunking import Chunker
from processors.pipeline.embedding import Embedding
from processors.pipeline.indexing import Indexer
from processors.pipeline.removal import remove
from processors.pipeline.supersession import contenders
from schemas.documents import Revision
from schemas.errors import UnavailableError
from streams.dead_letters import DeadLetters, cause_of
from topics.declarations import CHUNKING, DOCUMENT_CHANGES

_DOCUMENTS_A_BATCH = 100
_REPORT_SECONDS = 5


@dataclass
class Backfill:
    connections: Connections
    indexes: Indexes
    chunker: Chunker
    embedding: Embedding
    indexer: Indexer
    progress: Callable[[str], None]
    _reached: dict[int, int] = field(default_factory=dict)

    async def catch_up(self) -> int:
        """Applies what the log has gained since the last call, and returns how many documents that touched."""
        ends = await patiently(lambda: self.connections.admin.ends(DOCUMENT_CHANGES))
        with closing(History()) as history:
            self._reached = await patiently(
                lambda: asyncio.to_thread(history.read, self.connections.cluster, self._reached, ends)
            )
            documents, total, done, reported = history.documents(), len(history), 0, time.monotonic()
            while batch := list(itertools.islice(documents, _DOCUMENTS_A_BATCH)):
                await patiently(lambda: self._apply(batch))
                done += len(batch)
                if done == total or time.monotonic() - reported > _REPORT_SECONDS:
                    self.progress(f"{done:,} of {total:,} documents")
                    reported = time.monotonic()
        return total

    async def _apply(self, batch: list[Events]) -> None:
        stores = self.connections.stores
        events = [event for events in batch for _, event in events]
        await stores.receipts.accept(events)
        removals = [event for event in events if event.op != "upsert"]
        await remove(stores, [self.indexes], removals)
        usable = [revision for events in batch if (revision := await self._best_usable(events))]
        async for _ in self.embedding.embed(usable, self.indexes.generation):
            pass
        # Given a removal, the indexer clears the document's vectors.
        await self.indexer.index(self.indexes, [*usable, *(event.revision() for event in removals)])

    async def _best_usable(self, events: Events) -> Revision | None:
        """A version that cannot be read leaves the one before it searchable, as it does in the stages."""
        stores = self.connections.stores
        for record, event in events:
            revision = event.revision()
            if revision.removes or not await contenders(self.indexes, stores.blobs, [revision]):
                break
            try:
                await self.chunker.chunk(event, self.indexes.generation)
            except UnavailableError:
                raise
            except Exception as error:
                if await contenders(self.indexes, stores.blobs, [revision]):
                    await DeadLetters(self.connections.producer, stores.receipts).bury_once(
                        CHUNKING, record, revision, cause_of(error)
                    )
            else:
                # A purge that ran meanwhile has this erased again.
                return next(iter(await contenders(self.indexes, stores.blobs, [revision])), None)
        return None

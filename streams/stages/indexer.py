"""Handles the indexer's four lanes: writes, deletes, and rechecks for each store."""

import asyncio
import time
from dataclasses import dataclass

import structlog

from infra.retries import retry_outages
from infra.stores import Stores
from processors.indexing.deleting import delete_documents
from processors.indexing.reconciling import Reconciler
from processors.indexing.supersession import too_high_versions
from processors.indexing.sweep import sweep
from processors.indexing.writing import Indexer
from processors.text.terms.linear import LinearModel
from schemas.events.internal import AccessRecheck
from schemas.names import document_key
from streams.runtime.dead_letters import DeadLetters
from streams.runtime.metrics import note_source
from topics.declarations import (
    ACCESS_RECHECKS,
    DOCUMENT_CHANGES,
    KEYWORD_RECHECKS,
    VECTOR_RECHECKS,
    WRITING,
    Lane,
)
from topics.producer import Producer
from topics.reader import Record, readable_events

_SWEEP_SECONDS = 6 * 3600

log = structlog.get_logger()


@dataclass(frozen=True)
class IndexerStage:
    stores: Stores
    reconciler: Reconciler
    producer: Producer
    dead_letters: DeadLetters
    tagger: LinearModel

    async def write(self, records: list[Record]) -> None:
        indexes = await self.stores.live()
        revisions = indexes.generation.revisions_of(
            each for _, each in await self.dead_letters.readable(WRITING, records)
        )
        await Indexer(self.stores, self.reconciler, self.tagger).index(indexes, revisions)
        for revision in revisions:
            log.info("indexed", trace=revision.trace)

    async def delete(self, records: list[Record]) -> None:
        """Applies removals. This lane meets every document event first, so it also records their receipts."""
        events = list(readable_events(DOCUMENT_CHANGES, records))
        for record, event in events:
            note_source(event.source, record.time)
        await self.stores.receipts.accept(event for _, event in events)
        if removals := [(record, event) for record, event in events if event.op != "upsert"]:
            kept = await self.stores.kept()
            refused = await too_high_versions(kept[0], [event.revision() for _, event in removals])
            removals = [(record, event) for record, event in removals if event.revision() not in refused]
            await delete_documents(self.stores, kept, removals)
            # The vectors' lane removes their rows, so that a stalled Milvus holds up no delete.
            rechecks = [AccessRecheck(tenant=e.tenant, document=e.document, offset=-1) for _, e in removals]
            await self.producer.send(ACCESS_RECHECKS, rechecks)
            for _, event in removals:
                log.info("removed", op=event.op, trace=event.revision().trace)

    async def recheck_keywords(self, records: list[Record]) -> None:
        keys = await self._keys(KEYWORD_RECHECKS, records)
        for indexes in await self.stores.kept():
            await self.reconciler.reconcile(indexes, indexes.keywords, keys)

    async def recheck_vectors(self, records: list[Record]) -> None:
        keys = await self._keys(VECTOR_RECHECKS, records)
        for indexes in await self.stores.kept():
            await self.reconciler.reconcile(indexes, indexes.vectors, keys)

    async def sweep_regularly(self) -> None:
        async def sweep_all() -> None:
            for indexes in await self.stores.kept():
                await sweep(indexes)
            await self.stores.turns.remove_smaller(int(time.time()))

        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            await retry_outages(sweep_all)

    async def _keys(self, lane: Lane[AccessRecheck], records: list[Record]) -> set[str]:
        rechecks = await self.dead_letters.readable(lane, records)
        return {document_key(recheck.tenant, recheck.document) for _, recheck in rechecks}

"""Parses and chunks the upserts of document-changes, and passes them on to chunked-documents."""

import time
from dataclasses import dataclass

import structlog

from infra.stores import Indexes, Stores
from processors.indexing.chunking import Chunker
from processors.indexing.supersession import TOO_HIGH, not_superseded, too_high_versions
from schemas.errors import UnusableDocumentError
from schemas.events.documents import Revision
from schemas.events.internal import PreparedDocument
from streams.runtime.dead_letters import DeadLetters
from topics.declarations import CHUNKED_DOCUMENTS, CHUNKING
from topics.producer import Producer
from topics.reader import Record

# Finished documents move on this often, and do not wait for the rest of their batch.
_FORWARD_SECONDS = 0.2

log = structlog.get_logger()


@dataclass(frozen=True)
class ChunkerStage:
    stores: Stores
    chunker: Chunker
    producer: Producer
    dead_letters: DeadLetters

    async def handle(self, records: list[Record]) -> None:
        events = await self.dead_letters.readable(CHUNKING, records)
        by_revision = {event.revision(): (record, event) for record, event in events}
        indexes = await self.stores.live()
        for revision in await too_high_versions(indexes, by_revision):
            await self.dead_letters.add(CHUNKING, by_revision.pop(revision)[0], TOO_HIGH)
        upserts = {revision: each for revision, each in by_revision.items() if not revision.removes}
        chunked, forwarded = [], time.monotonic()
        for revision in await not_superseded(indexes, self.stores, upserts):
            record, event = upserts[revision]
            try:
                await self.chunker.chunk(event, indexes.generation)
            except UnusableDocumentError as error:
                # A purge may have erased the body a moment ago, which is no failure.
                if await not_superseded(indexes, self.stores, [revision]):
                    await self.dead_letters.add(CHUNKING, record, str(error))
                continue
            log.info("chunked", trace=revision.trace, partition=record.partition, offset=record.offset)
            chunked.append(revision)
            if time.monotonic() - forwarded > _FORWARD_SECONDS:
                await self._forward(indexes, chunked)
                chunked, forwarded = [], time.monotonic()
        await self._forward(indexes, chunked)

    async def _forward(self, indexes: Indexes, chunked: list[Revision]) -> None:
        current = await not_superseded(indexes, self.stores, chunked)
        messages = [PreparedDocument.of(revision, indexes.generation.recipe) for revision in current]
        await self.producer.send(CHUNKED_DOCUMENTS, messages)

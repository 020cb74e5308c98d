"""document-changes to chunked-documents."""

import time
from dataclasses import dataclass

import structlog

from infra.stores.stores import Indexes, Stores
from processors.pipeline.chunking import Chunker
from processors.pipeline.supersession import contenders
from schemas.documents import Revision
from schemas.errors import UnusableDocumentError
from schemas.messages import PreparedDocument
from streams.dead_letters import DeadLetters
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
        upserts = {event.revision(): (record, event) for record, event in events if event.op == "upsert"}
        indexes = await self.stores.live()
        chunked, forwarded = [], time.monotonic()
        for revision in await contenders(indexes, self.stores.blobs, upserts):
            record, event = upserts[revision]
            try:
                await self.chunker.chunk(event, indexes.generation)
            except UnusableDocumentError as error:
                # A purge may have erased the body a moment ago, which is no failure.
                if await contenders(indexes, self.stores.blobs, [revision]):
                    await self.dead_letters.bury(CHUNKING, record, str(error))
                continue
            log.info("chunked", trace=revision.trace, partition=record.partition, offset=record.offset)
            chunked.append(revision)
            if time.monotonic() - forwarded > _FORWARD_SECONDS:
                await self._forward(indexes, chunked)
                chunked, forwarded = [], time.monotonic()
        await self._forward(indexes, chunked)

    async def _forward(self, indexes: Indexes, chunked: list[Revision]) -> None:
        current = await contenders(indexes, self.stores.blobs, chunked)
        messages = [PreparedDocument.of(revision, indexes.generation.recipe) for revision in current]
        await self.producer.send(CHUNKED_DOCUMENTS, messages)

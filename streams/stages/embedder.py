"""Embeds the chunks of chunked-documents, and passes them on to embedded-documents."""

from dataclasses import dataclass

import structlog

from infra.stores import Stores
from processors.indexing.embedding import ChunkEmbedder
from processors.indexing.supersession import not_superseded
from schemas.events.internal import PreparedDocument
from streams.runtime.dead_letters import DeadLetters
from topics.declarations import EMBEDDED_DOCUMENTS, EMBEDDING
from topics.producer import Producer
from topics.reader import Record

log = structlog.get_logger()


@dataclass(frozen=True)
class EmbedderStage:
    stores: Stores
    embedding: ChunkEmbedder
    producer: Producer
    dead_letters: DeadLetters

    async def handle(self, records: list[Record]) -> None:
        indexes = await self.stores.live()
        generation = indexes.generation
        revisions = generation.revisions_of(
            each for _, each in await self.dead_letters.readable(EMBEDDING, records)
        )
        async for done in self.embedding.embed(
            await not_superseded(indexes, self.stores, revisions), generation
        ):
            # A purge that ran meanwhile has these vectors erased again.
            done = await not_superseded(indexes, self.stores, done)
            await self.producer.send(
                EMBEDDED_DOCUMENTS, [PreparedDocument.of(r, generation.recipe) for r in done]
            )
            for revision in done:
                log.info("embedded", trace=revision.trace)

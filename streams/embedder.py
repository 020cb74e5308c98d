"""chunked-documents to embedded-documents."""

from dataclasses import dataclass

import structlog

from infra.stores.stores import Stores
from processors.pipeline.embedding import Embedding
from processors.pipeline.supersession import contenders
from schemas.messages import PreparedDocument
from streams.dead_letters import DeadLetters
from streams.prepared import revisions_for
from topics.declarations import EMBEDDED_DOCUMENTS, EMBEDDING
from topics.producer import Producer
from topics.reader import Record

log = structlog.get_logger()


@dataclass(frozen=True)
class EmbedderStage:
    stores: Stores
    embedding: Embedding
    producer: Producer
    dead_letters: DeadLetters

    async def handle(self, records: list[Record]) -> None:
        indexes = await self.stores.live()
        generation = indexes.generation
        revisions = revisions_for(generation, await self.dead_letters.readable(EMBEDDING, records))
        async for done in self.embedding.embed(await contenders(indexes, self.stores, revisions), generation):
            # A purge that ran meanwhile has these vectors erased again.
            done = await contenders(indexes, self.stores, done)
            await self.producer.send(
                EMBEDDED_DOCUMENTS, [PreparedDocument.of(r, generation.recipe) for r in done]
            )
            for revision in done:
                log.info("embedded", trace=revision.trace)

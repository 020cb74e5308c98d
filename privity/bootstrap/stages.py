"""Each stage's lanes, with the handler of each."""

from collections.abc import AsyncIterator, Callable, Coroutine, Set
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from privity.bootstrap.access import following, snapshots_of
from privity.bootstrap.catalog import check_blobs
from privity.bootstrap.connections import Connections
from privity.bootstrap.models import Models
from privity.bootstrap.parsing import parse_limits
from processors.parsing.parser import Parser
from processors.pipeline.aligning import Aligner
from processors.pipeline.chunking import Chunker
from processors.pipeline.embedding import Embedding
from processors.pipeline.erasure import Eraser
from schemas.catalog import Catalog
from schemas.stages import StageName
from streams.access import AccessStage
from streams.chunker import ChunkerStage
from streams.dead_letters import DeadLetters
from streams.embedder import EmbedderStage
from streams.indexer import IndexerStage
from streams.pacing import follow_queries, giving_way
from streams.runner import Handler
from topics import declarations as lanes
from topics.declarations import Lane


@dataclass(frozen=True)
class Stage:
    handlers: dict[Lane[Any], Handler]
    dead_letters: DeadLetters
    chores: list[Callable[[], Coroutine[Any, Any, None]]] = field(default_factory=list)
    # Each raises while the stage cannot do its job.
    checks: list[Callable[[], None]] = field(default_factory=list)


@asynccontextmanager
async def stage(
    name: StageName, connections: Connections, catalog: Catalog, known_letters: Set[str] = frozenset()
) -> AsyncIterator[Stage]:
    stores, producer, models = connections.stores, connections.producer, Models(connections.settings)
    dead_letters = DeadLetters(producer, stores.receipts, known_letters)
    async with AsyncExitStack() as cleanup:
        if name == "chunker":
            chunker = await cleanup.enter_async_context(chunking(connections, models))
            yield Stage(
                {lanes.CHUNKING: ChunkerStage(stores, chunker, producer, dead_letters).handle}, dead_letters
            )
            return
        if name == "embedder":
            # Loaded now, so that a missing GPU or model fails the start and not the first document.
            models.embedder_of(catalog.live)
            embedder = EmbedderStage(
                stores, Embedding(stores.blobs, models.embedder_of), producer, dead_letters
            )
            yield Stage({lanes.EMBEDDING: embedder.handle}, dead_letters)
            return
        access = await cleanup.enter_async_context(following(connections, name, catalog))
        pace = partial(follow_queries, connections.admin)
        if name == "access":
            handle = AccessStage(access.follower, stores, producer, dead_letters).handle
            keep = partial(snapshots_of(connections, catalog).keep, access.follower.view)
            yield Stage(
                {lanes.ACCESS: giving_way(handle)}, dead_letters, [keep, pace], [access.follower.check]
            )
            return
        indexer = IndexerStage(stores, Aligner(access.barrier), producer, dead_letters)
        handlers: dict[Lane[Any], Handler] = {
            lanes.WRITING: indexer.write,
            lanes.DELETING: indexer.delete,
            lanes.LEXICAL_RECHECKS: giving_way(indexer.recheck_lexical),
            lanes.VECTOR_RECHECKS: giving_way(indexer.recheck_vectors),
        }
        yield Stage(
            handlers,
            dead_letters,
            [indexer.sweep_regularly, eraser(connections, catalog).run, pace],
            [access.follower.check],
        )


def eraser(connections: Connections, catalog: Catalog) -> Eraser:
    return Eraser(connections.stores, partial(check_blobs, connections, catalog))


@asynccontextmanager
async def chunking(connections: Connections, models: Models) -> AsyncIterator[Chunker]:
    settings = connections.settings
    parser = Parser(parse_limits(settings))
    try:
        yield Chunker(connections.stores.blobs, parser, models.window_of)
    finally:
        parser.close()

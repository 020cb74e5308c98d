"""Builds each stage's lanes, with the handler of each."""

from collections.abc import AsyncIterator, Callable, Coroutine, Set
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from privity.wiring.access import follow_log, snapshots_of
from privity.wiring.catalog import check_blobs
from privity.wiring.connections import Connections
from privity.wiring.models import Models
from privity.wiring.parsing import parse_limits
from processors.access.gate import BarrierLike
from processors.indexing.chunking import Chunker
from processors.indexing.embedding import ChunkEmbedder
from processors.indexing.judging import PurgeJudge
from processors.indexing.purging import Purger
from processors.indexing.reconciling import Reconciler
from processors.parsing.parser import Parser
from processors.records.holding import HoldFinder
from processors.records.purge_log import PurgeLog
from schemas.model.catalog import Catalog
from schemas.stages import StageName
from streams.runtime.dead_letters import DeadLetters
from streams.runtime.pacing import follow_queries, yielding_to_queries
from streams.runtime.runner import Handler
from streams.stages.access import AccessStage
from streams.stages.chunker import ChunkerStage
from streams.stages.embedder import EmbedderStage
from streams.stages.indexer import IndexerStage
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
async def build_stage(
    name: StageName, connections: Connections, catalog: Catalog, known_dead_letters: Set[str] = frozenset()
) -> AsyncIterator[Stage]:
    stores, producer, models = connections.stores, connections.producer, Models(connections.settings)
    dead_letters = DeadLetters(producer, stores.receipts, known_dead_letters)
    async with AsyncExitStack() as cleanup:
        if name == "chunker":
            chunker = await cleanup.enter_async_context(build_chunker(connections, models))
            yield Stage(
                {lanes.CHUNKING: ChunkerStage(stores, chunker, producer, dead_letters).handle}, dead_letters
            )
            return
        if name == "embedder":
            # Loaded now, so that a missing GPU or model fails the start and not the first document.
            models.embedder_of(catalog.live)
            embedder = EmbedderStage(
                stores, ChunkEmbedder(stores.blobs, models.embedder_of), producer, dead_letters
            )
            yield Stage({lanes.EMBEDDING: embedder.handle}, dead_letters)
            return
        access = await cleanup.enter_async_context(follow_log(connections, name, catalog))
        pace = partial(follow_queries, connections.admin)
        if name == "access":
            handle = AccessStage(access.follower, stores, producer, dead_letters).handle
            keep = partial(snapshots_of(connections, catalog).keep, access.follower.view)
            yield Stage(
                {lanes.ACCESS: yielding_to_queries(handle)},
                dead_letters,
                [keep, pace],
                [access.follower.check],
            )
            return
        indexer = IndexerStage(stores, Reconciler(access.barrier), producer, dead_letters, models.tagger)
        handlers: dict[Lane[Any], Handler] = {
            lanes.WRITING: indexer.write,
            lanes.DELETING: indexer.delete,
            lanes.KEYWORD_RECHECKS: yielding_to_queries(indexer.recheck_keywords),
            lanes.VECTOR_RECHECKS: yielding_to_queries(indexer.recheck_vectors),
        }
        yield Stage(
            handlers,
            dead_letters,
            [indexer.sweep_regularly, build_purger(connections, catalog, access.barrier).run, pace],
            [access.follower.check],
        )


def build_purger(connections: Connections, catalog: Catalog, barrier: BarrierLike) -> Purger:
    stores, admin = connections.stores, connections.admin
    holds = HoldFinder(barrier, admin, stores.receipts, stores.catalog)
    judge = PurgeJudge(stores, holds, PurgeLog(admin), connections.producer)
    return Purger(stores, judge, partial(check_blobs, connections, catalog))


@asynccontextmanager
async def build_chunker(connections: Connections, models: Models) -> AsyncIterator[Chunker]:
    settings = connections.settings
    parser = Parser(parse_limits(settings))
    try:
        yield Chunker(connections.stores.blobs, parser, models.window_of)
    finally:
        parser.close()

"""The query API's parts, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from fastapi import FastAPI

from infra.models.reranker import Reranker
from infra.models.sessions import has_gpu
from infra.models.source import ModelSource
from infra.settings import Settings
from privity.bootstrap.access import following
from privity.bootstrap.connections import Connections
from privity.bootstrap.models import Models
from processors.access.audit.auditing import Auditing
from processors.access.gate import Gate
from processors.parsing.formats import MAX_FILE_BYTES
from query_api.http.app import create_app
from query_api.http.audit_routes import audit_routes
from query_api.http.change_routes import change_routes
from query_api.http.query_routes import query_routes
from query_api.live import Live
from query_api.permissions import Permissions
from query_api.publishing import Publishing
from query_api.query_log import QueryLog
from query_api.rate_limit import RateLimit
from query_api.reading import Reading
from query_api.search.reranking import Reranking
from query_api.search.retrieval import Retriever
from query_api.service import QueryService
from query_api.tokens import Verifier
from schemas.index import Catalog

_GPU_DEPTH, _CPU_DEPTH = 50, 16


@dataclass(frozen=True)
class Api:
    app: FastAPI
    live: Live


@asynccontextmanager
async def api(connections: Connections, catalog: Catalog, verifier: Verifier) -> AsyncIterator[Api]:
    settings, stores, producer = connections.settings, connections.stores, connections.producer
    async with following(connections, "api", catalog.permission_log, catalog.adoption) as access:
        live, gate, query_log = (
            Live(stores, Models(settings).embedder_of),
            Gate(access.barrier),
            QueryLog(producer),
        )
        await live.serve(catalog.live)
        await live.warm()
        service = QueryService(
            gate, live, Retriever(gate, settings.vectors_timeout), _reranking(settings), query_log
        )
        routers = [
            query_routes(service, Reading(gate, live, stores.blobs, query_log)),
            change_routes(
                Publishing(stores, live, producer, MAX_FILE_BYTES),
                Permissions(access.follower, producer, stores.receipts),
                connections.admin,
            ),
            audit_routes(Auditing(access.barrier, connections.admin)),
        ]

        async def check_ready() -> None:
            await asyncio.gather(access.barrier.cross(), live.corpus.indexes.manifests.get(["probe"]))

        yield Api(
            create_app(routers, check_ready, verifier, RateLimit(settings.rate_limit), MAX_FILE_BYTES), live
        )


def _reranking(settings: Settings) -> Reranking:
    model = Reranker(ModelSource(settings.reranker, settings.cache), settings.device)
    on_gpu = settings.device != "cpu" and has_gpu()
    return Reranking(
        model, settings.rerank_depth or (_GPU_DEPTH if on_gpu else _CPU_DEPTH), settings.rerank_timeout
    )

"""The query API's parts, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from fastapi import FastAPI

from infra.models.chat import ChatModel
from infra.models.reranker import Reranker
from infra.models.sessions import has_gpu
from infra.models.source import ModelSource
from infra.settings import Settings
from privity.bootstrap.access import following, signer_of
from privity.bootstrap.connections import Connections, revealed
from privity.bootstrap.models import Models
from privity.bootstrap.readiness import Readiness
from processors.access.audit.auditing import Auditing
from processors.access.gate import Gate
from processors.parsing.formats import MAX_FILE_BYTES
from query_api.agents.over_http import mcp_route
from query_api.answers.answering import Answerer
from query_api.answers.monitoring import QualityMonitor
from query_api.answers.quoting import Quoter
from query_api.answers.writing import Writer
from query_api.conversations import Conversations
from query_api.http.app import create_app
from query_api.http.audit_routes import audit_routes
from query_api.http.change_routes import change_routes
from query_api.http.document_routes import document_routes
from query_api.http.page_routes import OidcClient, page_routes
from query_api.http.query_routes import query_routes
from query_api.live import Live
from query_api.load import Load
from query_api.permissions import Permissions
from query_api.publishing import Publishing
from query_api.query_log import QueryLog
from query_api.rate_limit import RateLimit
from query_api.reading import Reading
from query_api.renames import Renames
from query_api.review import Reviewing
from query_api.search.finding import Finder
from query_api.search.reranking import Reranking
from query_api.search.retrieval import Retriever
from query_api.service import QueryService
from query_api.tokens import Verifier
from query_api.versions import Versions
from schemas.catalog import Catalog

_GPU_DEPTH, _CPU_DEPTH = 50, 16


@dataclass(frozen=True)
class Api:
    app: FastAPI
    live: Live
    service: QueryService


@asynccontextmanager
async def api(connections: Connections, catalog: Catalog, verifier: Verifier) -> AsyncIterator[Api]:
    settings, stores, producer = connections.settings, connections.stores, connections.producer
    async with AsyncExitStack() as cleanup:
        access = await cleanup.enter_async_context(following(connections, "api", catalog))
        models = Models(settings)
        live, gate = Live(stores, models.for_queries), Gate(access.barrier)
        await live.serve(catalog.live)
        await live.warm()
        query_log = QueryLog(producer)
        service = _service(connections, models, gate, live, query_log, cleanup)
        permissions = Permissions(access.follower, access.barrier, producer, stores.receipts)
        routers = [
            query_routes(service),
            document_routes(
                service, Reading(gate, live, stores, query_log), Reviewing(service, signer_of(catalog))
            ),
            page_routes(_oidc_client(settings)),
            change_routes(
                Publishing(stores, live, Versions(stores, live, connections.admin), producer, MAX_FILE_BYTES),
                permissions,
                Renames(stores.receipts, live, permissions),
                connections.admin,
            ),
            audit_routes(Auditing(access.barrier, connections.admin)),
        ]
        check_ready = Readiness(connections, catalog, access, live).check
        app = create_app(routers, check_ready, verifier, RateLimit(settings.rate_limit), MAX_FILE_BYTES)
        async with mcp_route(app):
            yield Api(app, live, service)


def _oidc_client(settings: Settings) -> OidcClient | None:
    issuer, audience, client = settings.oidc_issuer, settings.oidc_audience, settings.oidc_client_id
    if not (issuer and audience and client):
        return None
    return OidcClient(issuer, audience, client, settings.oidc_scopes, revealed(settings.oidc_client_secret))


def _service(
    connections: Connections,
    models: Models,
    gate: Gate,
    live: Live,
    query_log: QueryLog,
    cleanup: AsyncExitStack,
) -> QueryService:
    settings, stores = connections.settings, connections.stores
    model = models.service or Reranker(ModelSource(settings.reranker, settings.cache), settings.device)
    depth = settings.rerank_depth or (_GPU_DEPTH if settings.device != "cpu" and has_gpu() else _CPU_DEPTH)
    reranking, writer = Reranking(model, depth, settings.rerank_timeout), None
    if settings.llm_url:
        chat = ChatModel(
            settings.llm_url, settings.llm_model, revealed(settings.llm_key), settings.llm_timeout
        )
        cleanup.push_async_callback(chat.close)
        writer = Writer(chat)
    monitor = QualityMonitor(stores.blobs, model, settings.quality_sample)
    cleanup.callback(asyncio.create_task(monitor.run()).cancel)
    return QueryService(
        gate,
        live,
        Load(settings.most_queries),
        Finder(Retriever(settings.vectors_timeout), reranking),
        Answerer(Quoter(reranking), writer),
        Conversations(stores.turns, settings.conversation_seconds),
        query_log,
        monitor,
    )

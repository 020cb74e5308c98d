"""The query API's parts, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from fastapi import FastAPI

from infra.live import LiveIndexes
from infra.models.chat import ChatModel
from infra.models.reranker import Reranker
from infra.models.sessions import has_gpu
from infra.models.source import ModelSource
from infra.settings import Settings
from privity.wiring.access import follow_log, signer_of
from privity.wiring.connections import Connections, secret_value
from privity.wiring.models import Models
from privity.wiring.readiness import Readiness
from processors.access.gate import Gate
from processors.audit.auditor import AuditService
from processors.parsing.formats import MAX_FILE_BYTES
from query_api.auth.rate_limit import RateLimit
from query_api.auth.tokens import TokenVerifier
from query_api.changes.documents import DocumentChanges
from query_api.changes.permissions import PermissionChanges
from query_api.changes.renames import Renames
from query_api.changes.versions import VersionAssigner
from query_api.documents.reading import DocumentReader
from query_api.http.app import create_app
from query_api.http.audit_routes import audit_routes
from query_api.http.change_routes import change_routes
from query_api.http.document_routes import document_routes
from query_api.http.page_routes import OidcClient, page_routes
from query_api.http.query_routes import query_routes
from query_api.mcp.over_http import mcp_route
from query_api.query.answer.language_model import AnswerWriter
from query_api.query.answer.quoting import Quoter
from query_api.query.answer.step import Answerer
from query_api.query.conversations import Conversations
from query_api.query.load_shedding import LoadShedder
from query_api.query.quality_monitor import QualityMonitor
from query_api.query.rank.step import Reranking
from query_api.query.retrieve.retrieval import Retriever
from query_api.query.retrieve.step import Finder
from query_api.query.service import QueryService
from query_api.query_log import QueryLog
from query_api.review.service import ReviewService
from schemas.model.catalog import Catalog

_GPU_DEPTH, _CPU_DEPTH = 50, 16


@dataclass(frozen=True)
class Api:
    app: FastAPI
    live: LiveIndexes
    service: QueryService


@asynccontextmanager
async def build_api(
    connections: Connections, catalog: Catalog, verifier: TokenVerifier
) -> AsyncIterator[Api]:
    settings, stores, producer = connections.settings, connections.stores, connections.producer
    async with AsyncExitStack() as cleanup:
        access = await cleanup.enter_async_context(follow_log(connections, "api", catalog))
        models = Models(settings)
        live, gate = LiveIndexes(stores, models.for_queries), Gate(access.barrier)
        await live.serve(catalog.live)
        await live.warm()
        query_log = QueryLog(producer)
        service = _service(connections, models, gate, live, query_log, cleanup)
        permissions = PermissionChanges(access.follower, access.barrier, producer, stores.receipts)
        routers = [
            query_routes(service),
            document_routes(
                service,
                DocumentReader(gate, live, stores, query_log),
                ReviewService(service, signer_of(catalog)),
            ),
            page_routes(_oidc_client(settings)),
            change_routes(
                DocumentChanges(
                    stores, live, VersionAssigner(stores, live, connections.admin), producer, MAX_FILE_BYTES
                ),
                permissions,
                Renames(stores.receipts, live, permissions),
                connections.admin,
            ),
            audit_routes(AuditService(access.barrier, connections.admin)),
        ]
        check_ready = Readiness(connections, catalog, access, live).check
        app = create_app(routers, check_ready, verifier, RateLimit(settings.rate_limit), MAX_FILE_BYTES)
        async with mcp_route(app):
            yield Api(app, live, service)


def _oidc_client(settings: Settings) -> OidcClient | None:
    issuer, audience, client = settings.oidc_issuer, settings.oidc_audience, settings.oidc_client_id
    if not (issuer and audience and client):
        return None
    return OidcClient(
        issuer, audience, client, settings.oidc_scopes, secret_value(settings.oidc_client_secret)
    )


def _service(
    connections: Connections,
    models: Models,
    gate: Gate,
    live: LiveIndexes,
    query_log: QueryLog,
    cleanup: AsyncExitStack,
) -> QueryService:
    settings, stores = connections.settings, connections.stores
    model = models.service or Reranker(ModelSource(settings.reranker, settings.cache), settings.device)
    depth = settings.rerank_depth or (_GPU_DEPTH if settings.device != "cpu" and has_gpu() else _CPU_DEPTH)
    reranking, writer = Reranking(model, depth, settings.rerank_timeout), None
    if settings.llm_url:
        chat = ChatModel(
            settings.llm_url, settings.llm_model, secret_value(settings.llm_key), settings.llm_timeout
        )
        cleanup.push_async_callback(chat.close)
        writer = AnswerWriter(chat)
    monitor = QualityMonitor(stores.blobs, model, settings.quality_sample)
    cleanup.callback(asyncio.create_task(monitor.run()).cancel)
    return QueryService(
        gate,
        live,
        LoadShedder(settings.most_queries),
        Finder(Retriever(settings.vectors_timeout), reranking),
        Answerer(Quoter(reranking), writer),
        Conversations(stores.turns, settings.conversation_seconds),
        query_log,
        monitor,
    )

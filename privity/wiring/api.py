"""Puts the query API's parts together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from fastapi import FastAPI

from infra.live_indexes import LiveIndexes
from infra.models.reranker import Reranker
from infra.models.sessions import has_gpu
from infra.models.source import ModelSource
from infra.settings import Settings
from privity.wiring.access import follow_log, signer_of
from privity.wiring.connections import Connections, secret_value
from privity.wiring.models import Models
from privity.wiring.readiness import Readiness
from privity.wiring.records import records_routers
from processors.access.gate import Gate
from processors.parsing.formats import MAX_FILE_BYTES
from query_api.auth.rate_limit import RateLimit
from query_api.auth.scim_tokens import ScimVerifier
from query_api.auth.sign_in import OidcClient
from query_api.auth.tokens import TokenVerifier
from query_api.changes.permissions import PermissionChanges
from query_api.http.app import create_app
from query_api.http.document_routes import document_routes
from query_api.http.page_routes import page_routes
from query_api.http.query_routes import query_routes
from query_api.http.register_routes import register_routes
from query_api.http.review_routes import review_routes
from query_api.http.scim.routes import scim_routes
from query_api.mcp.over_http import mcp_route
from query_api.permitted_index import IndexGate
from query_api.query.answer.answerer import Answerer
from query_api.query.answer.language_model import AnswerWriter
from query_api.query.load_shedding import LoadShedder
from query_api.query.quality_monitor import QualityMonitor
from query_api.query.rank.cross_encoder import CrossEncoderQueue
from query_api.query.rank.ranker import CPU_DEPTH, GPU_DEPTH, Ranker
from query_api.query.rank.weights import Weights
from query_api.query.replies import Replies
from query_api.query.service import QueryService
from query_api.query_log import QueryLog
from query_api.register.service import RegisterService
from query_api.review.jobs import ReviewJobs
from query_api.review.saved import SavedReviews
from query_api.review.streamed import StreamedReviews
from query_api.scim.log import ScimLog
from schemas.model.catalog import Catalog


@asynccontextmanager
async def build_api(
    connections: Connections, catalog: Catalog, verifier: TokenVerifier
) -> AsyncIterator[tuple[FastAPI, LiveIndexes]]:
    settings, stores, producer = connections.settings, connections.stores, connections.producer
    async with AsyncExitStack() as cleanup:
        access = await cleanup.enter_async_context(follow_log(connections, "api", catalog))
        models, query_log = Models(settings), QueryLog(producer)
        live = LiveIndexes(stores, models.for_queries)
        await live.serve(catalog.live)
        await live.warm()
        gate = IndexGate(Gate(access.barrier), live, stores, signer_of(catalog), settings.vectors_timeout)
        service = _query_service(settings, models, gate, query_log, cleanup)
        permissions = PermissionChanges(access.follower, access.barrier, producer, stores.receipts)
        jobs = ReviewJobs(gate, service)
        cleanup.push_async_callback(jobs.stop)
        cleanup.callback(asyncio.create_task(jobs.resume()).cancel)
        routers = [
            query_routes(gate, query_log, service),
            document_routes(gate, query_log),
            register_routes(RegisterService(gate, query_log)),
            review_routes(
                SavedReviews(gate, jobs, query_log),
                StreamedReviews(gate, service, query_log, signer_of(catalog)),
            ),
            page_routes(_oidc_client(settings)),
            scim_routes(ScimLog(access.barrier, permissions.write)),
            *records_routers(connections, access, live, permissions),
        ]
        check_ready = Readiness(connections, catalog, access, live).check
        rate_limit, for_scim = RateLimit(settings.rate_limit), ScimVerifier(access.barrier, verifier)
        app = create_app(routers, check_ready, verifier, rate_limit, MAX_FILE_BYTES, for_scim)
        async with mcp_route(app):
            yield app, live


def _oidc_client(settings: Settings) -> OidcClient | None:
    issuer, audience, client = settings.oidc_issuer, settings.oidc_audience, settings.oidc_client_id
    if not (issuer and audience and client):
        return None
    return OidcClient(
        issuer, audience, client, settings.oidc_scopes, secret_value(settings.oidc_client_secret)
    )


def _query_service(
    settings: Settings, models: Models, gate: IndexGate, query_log: QueryLog, cleanup: AsyncExitStack
) -> QueryService:
    model = models.service or Reranker(ModelSource(settings.reranker, settings.cache), settings.device)
    depth = settings.rerank_depth or (GPU_DEPTH if settings.device != "cpu" and has_gpu() else CPU_DEPTH)
    cross_encoder, writer = CrossEncoderQueue(model, settings.rerank_timeout), None
    if settings.llm_url:
        # Imported late, as it takes half a second.
        from infra.models.chat import ChatModel

        chat = ChatModel(
            settings.llm_url, settings.llm_model, secret_value(settings.llm_key), settings.llm_timeout
        )
        cleanup.push_async_callback(chat.close)
        writer = AnswerWriter(chat)
    monitor = QualityMonitor(model, settings.quality_sample)
    cleanup.callback(asyncio.create_task(monitor.run()).cancel)
    replies = Replies(gate, query_log, monitor, settings.conversation_seconds)
    load = LoadShedder(settings.most_queries)
    ranker = Ranker(cross_encoder, depth, Weights.load(settings.ranker))
    return QueryService(gate, load, ranker, Answerer(writer), replies)

"""Runs the query API, or the model service, as a process."""

import asyncio
import gc
import ipaddress
import socket
from contextlib import AsyncExitStack

import structlog
import uvicorn
from fastapi import FastAPI

from infra.models.embedder import Embedder
from infra.models.reranker import Reranker
from infra.models.source import ModelSource
from infra.retries import retry_outages
from infra.settings import Settings, env_var
from privity.operations.startup import prepare_namespace
from privity.wiring.api import build_api
from privity.wiring.catalog import current_catalog, watch_catalog
from privity.wiring.connections import connected, secret_value
from privity.wiring.sign_in import verifier_for
from query_api.http.model_service import model_service
from schemas.errors import PrivityError

_OBJECTS_A_COLLECTION = 100_000

log = structlog.get_logger()


async def serve(settings: Settings, host: str, port: int) -> None:
    with _bound(host, port) as listener:
        verifier = verifier_for(settings, ipaddress.ip_address(listener.getsockname()[0]).is_loopback)
        async with connected(settings) as connections:
            await retry_outages(lambda: prepare_namespace(connections, log.info, may_rebuild=False))
            catalog = await retry_outages(lambda: current_catalog(connections))
        async with AsyncExitStack() as cleanup:
            connections = await cleanup.enter_async_context(connected(settings, settings.store_timeout))
            await retry_outages(connections.keep_schemas)
            app, live = await cleanup.enter_async_context(build_api(connections, catalog, verifier))
            # Or a flood of records would have the collector walk through all the libraries again and again.
            gc.freeze()
            # A long list makes a million objects that are all in use, and at 700 a third of its time went here.
            gc.set_threshold(_OBJECTS_A_COLLECTION)
            serving = asyncio.create_task(_serving(app, listener))
            watching = asyncio.create_task(watch_catalog(connections.stores, catalog, live.serve))
            ended, running = await asyncio.wait([serving, watching], return_when=asyncio.FIRST_COMPLETED)
            for task in running:
                task.cancel()
            for task in ended:
                task.result()


async def serve_models(settings: Settings, host: str, port: int) -> None:
    with _bound(host, port) as listener:
        if not (settings.models_key or ipaddress.ip_address(listener.getsockname()[0]).is_loopback):
            raise PrivityError(f"A model service that is not on loopback needs {env_var('models_key')}.")
        embedder = Embedder(ModelSource(settings.embedder, settings.cache), settings.device)
        reranker = Reranker(ModelSource(settings.reranker, settings.cache), settings.device)
        await _serving(
            model_service({embedder.identity: embedder}.get, reranker, secret_value(settings.models_key)),
            listener,
        )


async def _serving(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        lifespan="off",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    await uvicorn.Server(config).serve([listener])


def _bound(host: str, port: int) -> socket.socket:
    """Binds but does not yet listen, so that a taken port fails at once and no client waits on a slow start."""
    try:
        family, kind, protocol, _, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(place)
    except OSError as error:
        raise PrivityError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    return listener

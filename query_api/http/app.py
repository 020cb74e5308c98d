"""Puts the routes together."""

from collections.abc import Awaitable, Callable, Iterable
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from query_api.auth.rate_limit import RateLimit
from query_api.auth.scim_tokens import ScimVerifier
from query_api.auth.tokens import TokenVerifier
from query_api.http import problems
from query_api.http.admission import Admission
from query_api.http.scim.replies import error_reply


def create_app(
    routers: Iterable[APIRouter],
    check_ready: Callable[[], Awaitable[list[str]]],
    verifier: TokenVerifier,
    rate_limit: RateLimit,
    max_file_bytes: int,
    scim_verifier: ScimVerifier,
) -> FastAPI:
    # The built-in documentation pages load scripts from another host.
    app = FastAPI(
        title="Privity", version=version("privity"), docs_url=None, redoc_url=None, redirect_slashes=False
    )
    app.state.barrier = scim_verifier.barrier
    app.add_middleware(
        Admission,
        verifier=verifier,
        scim_verifier=scim_verifier,
        rate_limit=rate_limit,
        max_file_bytes=max_file_bytes,
    )
    for kind in problems.HANDLED:
        app.add_exception_handler(kind, _refuse)
    for router in routers:
        app.include_router(router)

    @app.get("/healthz", tags=["probes"])
    async def alive() -> dict[str, str]:
        return {"status": "alive"}

    @app.get("/readyz", tags=["probes"])
    async def ready() -> dict[str, str | list[str]]:
        """Returns a 503 while the replica cannot serve. `problems` lists what is wrong although it can."""
        problems = await check_ready()
        return {"status": "ready", "problems": problems} if problems else {"status": "ready"}

    @app.get("/metrics", tags=["probes"], response_class=Response)
    async def metrics() -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return app


async def _refuse(request: Request, error: Exception) -> Response:
    return error_reply(request.scope["path"], error)

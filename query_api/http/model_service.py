"""Serves the query embedder and the reranker to API replicas, so that they scale apart, on GPUs if need be."""

import secrets
from collections.abc import Callable
from typing import Annotated

from fastapi import Body, Depends, FastAPI, Header, HTTPException, Response
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest

from infra.models.embedder import Embedder
from query_api.query.rank.cross_encoder import CrossEncoder

_IN_FLIGHT = Gauge("privity_reranks_in_flight", "Requests that the reranker is working on or has queued.")

Text = Annotated[str, Body()]


def model_service(
    embedder_with: Callable[[str], Embedder | None], reranker: CrossEncoder, key: str | None
) -> FastAPI:
    app = FastAPI(openapi_url=None)

    async def trusted(authorization: Annotated[str, Header()] = "") -> None:
        if key and not secrets.compare_digest(authorization.encode(), f"Bearer {key}".encode()):
            raise HTTPException(401, "Send the key that this service was started with.")

    @app.post("/embed", dependencies=[Depends(trusted)])
    def embed(text: Text, identity: Text) -> list[float]:
        if (embedder := embedder_with(identity)) is None:
            raise HTTPException(
                409, "This service has another model than the index. Restart it with the new one."
            )
        return [float(each) for each in embedder.embed_query(text)]

    @app.post("/rerank", dependencies=[Depends(trusted)])
    def rerank(query: Text, texts: list[str]) -> list[float]:
        with _IN_FLIGHT.track_inprogress():
            return reranker.score(query, texts)

    @app.get("/healthz")
    @app.get("/readyz")
    async def ready() -> dict[str, str]:
        return {"status": "ready"}

    @app.get("/metrics")
    async def metrics() -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return app

"""The routes of employees and their agents."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from query_api.http.askers import Anyone
from query_api.http.paths import DocumentId
from query_api.http.streaming import event_stream
from query_api.queries import AskReply, AskRequest, DocumentReply, SearchReply, SearchRequest
from query_api.reading import Reading
from query_api.service import QueryService
from schemas.names import Tenant


class Me(BaseModel):
    user: str
    tenant: str
    roles: list[str]
    groups: list[str]
    suspended: bool
    permissions_offset: int


def query_routes(service: QueryService, reading: Reading) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["queries"])

    @router.post("/search")
    async def search(asker: Anyone, request: SearchRequest) -> SearchReply:
        """The best passages of the documents that you may read."""
        return await service.search(asker, request)

    @router.post("/ask", response_model=AskReply, responses={200: {"content": {"text/event-stream": {}}}})
    async def ask(asker: Anyone, request: AskRequest) -> AskReply | Response:
        """A cited answer, or `not_found`."""
        return await (
            event_stream(service.answer(asker, request)) if request.stream else service.ask(asker, request)
        )

    @router.get("/documents/{id:path}")
    async def document(
        asker: Anyone,
        document: DocumentId,
        version: Annotated[int | None, Query(description="A 409 unless this is the current one.")] = None,
        tenant: Annotated[Tenant | None, Query(description="The citation's, where two have that id.")] = None,
    ) -> DocumentReply:
        """The text that citations point into."""
        return await reading.open(asker, tenant, document, version)

    @router.get("/me")
    async def me(asker: Anyone) -> Me:
        """Who the token says you are, and your groups by the permission log."""
        clearance = await service.gate.clearance(asker)
        return Me(
            user=asker.user,
            tenant=asker.tenant,
            roles=sorted(asker.roles),
            groups=sorted(
                name.removeprefix("group:") for name in clearance.principals if name.startswith("group:")
            ),
            suspended=not clearance.principals,
            permissions_offset=clearance.offset,
        )

    return router

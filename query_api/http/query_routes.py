"""Defines the routes of employees and their agents."""

from typing import Annotated

from fastapi import APIRouter, Header, Response
from pydantic import BaseModel

from query_api.http.parameters import Anyone
from query_api.http.streaming import EventNames, described_events, event_stream
from query_api.permitted_index import IndexGate
from query_api.query.models import AskReply, AskRequest, QueryText, SearchReply, SearchRequest, Sentence
from query_api.query.replies import final_reply
from query_api.query.service import QueryService
from query_api.query_log import QueryLog

CacheControl = Annotated[str, Header(description="`no-cache` skips the caches.")]

_EVENTS: EventNames = {Sentence: "sentence", AskReply: "done"}


class Feedback(BaseModel):
    question: QueryText
    right: bool


class Me(BaseModel):
    user: str
    tenant: str
    roles: list[str]
    groups: list[str]
    suspended: bool
    permissions_offset: int


def query_routes(gate: IndexGate, query_log: QueryLog, service: QueryService) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["queries"])

    @router.post("/search")
    async def search(asker: Anyone, request: SearchRequest, cache_control: CacheControl = "") -> SearchReply:
        """Finds the best passages of the documents that you may read."""
        return await service.search(asker, request, _allows_cache(cache_control))

    @router.post("/ask", response_model=AskReply, responses=described_events(_EVENTS))
    async def ask(
        asker: Anyone, request: AskRequest, cache_control: CacheControl = ""
    ) -> AskReply | Response:
        """Gives a cited answer, the closest words as `unsure`, or `not_found`."""
        events = await service.ask(asker, request, _allows_cache(cache_control))
        if request.stream:
            return await event_stream(events, _EVENTS)
        return await final_reply(events)

    @router.post("/feedback", status_code=204)
    async def feedback(asker: Anyone, verdict: Feedback) -> None:
        """Marks the answer to one of your questions as right or wrong, for the sample that people review."""
        route = "marked right" if verdict.right else "marked wrong"
        await query_log.record((await gate.permitted_index(asker)).clearance, route, verdict.question, [])

    @router.get("/me")
    async def me(asker: Anyone) -> Me:
        """Says who the token says you are, and your groups by the permission log."""
        clearance = (await gate.permitted_index(asker)).clearance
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


def _allows_cache(cache_control: str) -> bool:
    return not any(word in cache_control.lower() for word in ("no-cache", "no-store"))

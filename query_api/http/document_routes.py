"""The routes that list, open and review whole documents."""

import asyncio
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from query_api.browsing import Browsing
from query_api.documents import CardsReply, CardsRequest, DocumentReply, Excerpt, Outline
from query_api.http.askers import Anyone
from query_api.http.paths import DocumentId
from query_api.http.streaming import event_stream
from query_api.reading import Reading, Wanted, WantedTerm, WantedText
from query_api.review import Progress, Review, Reviewing, ReviewRequest, ReviewRow, as_workbook
from query_api.service import QueryService
from schemas.names import Tenant


def document_routes(service: QueryService, reading: Reading) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["documents"])

    @router.post("/cards")
    async def cards(asker: Anyone, request: CardsRequest) -> CardsReply:
        """The documents that a name fits best, or all that you may read."""
        return await Browsing(service.query_log).cards(await service.cleared(asker, request), request)

    @router.get("/documents/{id:path}")
    async def document(
        asker: Anyone, document: DocumentId, version: int | None = None, tenant: Tenant | None = None
    ) -> DocumentReply:
        """The text that citations point into. A 409 if `version` is not the current one."""
        return await reading.whole(asker, Wanted(document=document, version=version, tenant=tenant))

    @router.get("/outline")
    async def outline(asker: Anyone, wanted: Annotated[Wanted, Query()]) -> Outline:
        """A document's card and sections, without its text."""
        return await reading.outline(asker, wanted)

    @router.get("/text")
    async def text(asker: Anyone, wanted: Annotated[WantedText, Query()]) -> Excerpt:
        """One clause, or a range of characters."""
        return await reading.text(asker, wanted)

    @router.get("/definition")
    async def definition(asker: Anyone, wanted: Annotated[WantedTerm, Query()]) -> Excerpt:
        """How a document defines a term."""
        return await reading.definition(asker, wanted)

    @router.get("/original", response_class=Response)
    async def original(asker: Anyone, wanted: Annotated[Wanted, Query()]) -> Response:
        """The file as it was published."""
        return _download(*await reading.original(asker, wanted))

    @router.post("/review", response_class=Response, responses={200: {"content": {"text/event-stream": {}}}})
    async def review(asker: Anyone, request: ReviewRequest) -> Response:
        """Asks each question of each document. Sends `row` and `progress` events until `done` equals `total`."""
        return await event_stream(
            Reviewing(service).rows(asker, request), {ReviewRow: "row", Progress: "progress"}
        )

    @router.post("/review/workbook", response_class=Response)
    async def workbook(_: Anyone, finished: Review) -> Response:
        """Lays out a review's rows as an Excel file."""
        return _download("review.xlsx", await asyncio.to_thread(as_workbook, finished))

    return router


def _download(name: str, content: bytes) -> Response:
    # Never under its own type, or an HTML document would run as our page.
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")

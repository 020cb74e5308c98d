"""The routes that list, open and review whole documents."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from query_api.documents.browsing import Browsing, listed
from query_api.documents.models import AnyCards, CardsReply, CardsRequest, DocumentReply, Excerpt, Outline
from query_api.documents.reading import DefinitionRequest, DocumentReader, DocumentRequest, TextRequest
from query_api.http.askers import Anyone
from query_api.http.paths import DocumentId
from query_api.http.streaming import event_stream
from query_api.query.service import QueryService
from query_api.review.service import Progress, ReviewRequest, ReviewService
from query_api.review.table import Review, ReviewRow
from schemas.names import Tenant


def document_routes(service: QueryService, reading: DocumentReader, reviewing: ReviewService) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["documents"])

    @router.post("/cards")
    async def cards(asker: Anyone, request: CardsRequest) -> CardsReply:
        """The documents that a name fits best, or all that you may read."""
        return await Browsing(service.query_log).cards(await service.cleared(asker, request), request)

    @router.get("/cards/any")
    async def any_cards(asker: Anyone) -> AnyCards:
        """Whether there is any document that you may read. It shows none."""
        found, _ = await listed(await service.cleared(asker, CardsRequest()), 1, None)
        return AnyCards(any=bool(found))

    @router.get("/documents/{id:path}")
    async def document(
        asker: Anyone, document: DocumentId, version: int | None = None, tenant: Tenant | None = None
    ) -> DocumentReply:
        """The text that citations point into. A 409 if `version` is not the current one."""
        return await reading.whole(asker, DocumentRequest(document=document, version=version, tenant=tenant))

    @router.get("/outline")
    async def outline(asker: Anyone, wanted: Annotated[DocumentRequest, Query()]) -> Outline:
        """A document's card and sections, without its text."""
        return await reading.outline(asker, wanted)

    @router.get("/text")
    async def text(asker: Anyone, wanted: Annotated[TextRequest, Query()]) -> Excerpt:
        """One clause, or a range of characters."""
        return await reading.text(asker, wanted)

    @router.get("/definition")
    async def definition(asker: Anyone, wanted: Annotated[DefinitionRequest, Query()]) -> Excerpt:
        """How a document defines a term."""
        return await reading.definition(asker, wanted)

    @router.get("/original", response_class=Response)
    async def original(asker: Anyone, wanted: Annotated[DocumentRequest, Query()]) -> Response:
        """The file as it was published."""
        return _download(*await reading.original(asker, wanted))

    @router.post("/review", response_class=Response, responses={200: {"content": {"text/event-stream": {}}}})
    async def review(asker: Anyone, request: ReviewRequest) -> Response:
        """Asks each question of each document. Sends `row` and `progress` events until `done` equals `total`."""
        return await event_stream(reviewing.rows(asker, request), {ReviewRow: "row", Progress: "progress"})

    @router.post("/review/workbook", response_class=Response)
    async def workbook(asker: Anyone, finished: Review) -> Response:
        """Lays out the rows that a review sent you as an Excel file, but for those that you may no longer read."""
        content, left_out = await reviewing.workbook(asker, finished)
        response = _download("review.xlsx", content)
        response.headers["X-Rows-Left-Out"] = str(left_out)
        return response

    return router


def _download(name: str, content: bytes) -> Response:
    # Never under its own type, or an HTML document would run as our page.
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")

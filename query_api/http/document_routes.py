"""Defines the routes that list and open whole documents."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Response

from query_api.documents.browsing import find_cards
from query_api.documents.models import (
    AnyCards,
    CardsReply,
    CardsRequest,
    DefinitionRequest,
    DocumentReply,
    DocumentRequest,
    Excerpt,
    Outline,
    Places,
    SpanRequest,
    TextRequest,
    WantedRevision,
)
from query_api.documents.reading import DocumentReader
from query_api.http.downloads import Download, download
from query_api.http.parameters import Anyone, DocumentId
from query_api.permitted_index import IndexGate
from query_api.query_log import QueryLog
from schemas.names import Tenant


def document_routes(gate: IndexGate, query_log: QueryLog) -> APIRouter:
    reader = DocumentReader(gate, query_log)
    router = APIRouter(prefix="/v1", tags=["documents"])

    @router.post("/cards")
    async def cards(asker: Anyone, request: CardsRequest) -> CardsReply:
        """Lists the documents that a name fits best, or all that you may read."""
        index = await gate.permitted_index(asker, request.scopes, request.filters)
        return await find_cards(index, request, query_log)

    @router.get("/cards/any")
    async def any_cards(asker: Anyone) -> AnyCards:
        """Says whether there is any document that you may read. It shows none."""
        found, _ = await (await gate.permitted_index(asker)).list_documents(1)
        return AnyCards(any=bool(found))

    @router.get("/documents/{id:path}")
    async def document(
        asker: Anyone,
        document: DocumentId,
        version: int | None = None,
        revision: WantedRevision = None,
        tenant: Tenant | None = None,
        as_of: datetime.date | None = None,
    ) -> DocumentReply:
        """Returns the text that citations point into, or a 409 if `version` or `revision` is not the current one."""
        wanted = {"document": document, "version": version, "revision": revision, "tenant": tenant}
        return await reader.whole(asker, DocumentRequest.model_validate(wanted | {"as_of": as_of}))

    @router.get("/outline")
    async def outline(asker: Anyone, wanted: Annotated[DocumentRequest, Query()]) -> Outline:
        """Returns a document's card and sections, without its text."""
        return await reader.outline(asker, wanted)

    @router.get("/text")
    async def text(asker: Anyone, wanted: Annotated[TextRequest, Query()]) -> Excerpt:
        """Returns one clause, or a range of characters."""
        return await reader.text(asker, wanted)

    @router.get("/places")
    async def places(asker: Anyone, wanted: Annotated[SpanRequest, Query()]) -> Places:
        """Returns where the words of a clause or a range stand on the file's pages."""
        return await reader.places(asker, wanted)

    @router.get("/definition")
    async def definition(asker: Anyone, wanted: Annotated[DefinitionRequest, Query()]) -> Excerpt:
        """Shows how a document defines a term."""
        return await reader.definition(asker, wanted)

    @router.get("/original", response_class=Download)
    async def original(asker: Anyone, wanted: Annotated[DocumentRequest, Query()]) -> Response:
        """Returns the file as it was published, or if words in it are covered, pictures of its pages or its text."""
        return download(*await reader.original(asker, wanted))

    return router

"""Defines the routes of the systems that publish documents and permissions."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import AfterValidator, BaseModel, Field

from processors.audit.legal_holds import LegalHolds
from query_api.changes.documents import DocumentChanges, Ingests
from query_api.changes.holds import HoldService
from query_api.changes.permissions import PermissionChanges, PermissionsReply
from query_api.changes.published import PublishedPage, PublishedQuery
from query_api.changes.renames import Guards, RenameReply, RenameRequest, Renames
from query_api.changes.submissions import DocumentSubmission, DocumentSubmissions, PermissionSubmissions
from query_api.http.parameters import (
    AccessAdmin,
    DocumentId,
    DocumentSender,
    HoldReader,
    PermissionSender,
    Publisher,
)
from schemas.events.documents import MAX_RELATIONS, Metadata, Relation, Version
from schemas.names import Id, canonical_name
from topics.admin import Admin
from topics.backlog import pending_events
from topics.declarations import ACCESS, KEYWORD_RECHECKS, VECTOR_RECHECKS

_FILE = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


Resource = Annotated[str, AfterValidator(lambda text: canonical_name(text, ("document", "matter")))]


def _relation(text: str) -> str:
    Relation.model_validate(text)
    return text


class FileOptions(Metadata):
    relations: tuple[Annotated[str, AfterValidator(_relation)], ...] | None = Field(  # type: ignore[assignment]
        None, max_length=MAX_RELATIONS, description="Each such as `amends:ID`."
    )
    version: Version | None = None
    event_id: Id | None = None


class Rechecks(BaseModel):
    indexed: bool = Field(description="Every grant so far is searchable. A revocation never waits for this.")


def change_routes(
    publishing: DocumentChanges,
    permissions: PermissionChanges,
    renames: Renames,
    holding: HoldService,
    admin: Admin,
) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["changes"])

    @router.post("/documents", status_code=202)
    async def publish(asker: DocumentSender, body: DocumentSubmissions) -> Ingests:
        """Takes upserts, deletes and purges. One invalid event rejects them all. A purge under a hold is a 409."""
        return await publishing.publish(asker, body.events)

    @router.put("/documents/{id:path}", status_code=202, openapi_extra=_FILE)
    async def put(
        asker: Publisher, document: DocumentId, options: Annotated[FileOptions, Query()], request: Request
    ) -> Ingests:
        """Publishes a file's bytes. The id's extension tells the format, unless `filename` does."""
        upsert = DocumentSubmission(
            **dict(options), document=document, op="upsert", content=await request.body()
        )
        return await publishing.publish(asker, [upsert])

    @router.delete("/documents/{id:path}", status_code=202)
    async def delete(asker: Publisher, document: DocumentId) -> Ingests:
        """Removes a document from search. Its permissions stay."""
        return await publishing.publish(asker, [DocumentSubmission(document=document, op="delete")])

    @router.get("/ingest")
    async def ingest(asker: DocumentSender, document: Annotated[list[Id], Query(max_length=1000)]) -> Ingests:
        """Says what became of each document's last ten events, the highest version first."""
        return await publishing.ingests(asker, document)

    @router.get("/published")
    async def published(asker: Publisher, query: Annotated[PublishedQuery, Query()]) -> PublishedPage:
        """Lists the documents whose ids start with `prefix`, each with the origin and the hash of its last file."""
        return await renames.published(asker, query)

    @router.get("/guards")
    async def guards(
        asker: Publisher, document: Annotated[list[Id], Query(max_length=1000)], matter: Id | None = None
    ) -> Guards:
        """Says whether each document has permissions that a rename of its file would lose."""
        return await renames.guards(asker, document, matter)

    @router.post("/permissions/renames")
    async def rename(asker: AccessAdmin, body: RenameRequest) -> RenameReply:
        """Carries documents' permissions over to their new ids. Send it before the documents, and again after."""
        return await renames.carry(asker, body)

    @router.post("/permissions")
    async def change(
        asker: PermissionSender,
        body: PermissionSubmissions,
        keep_revocations: Annotated[
            bool, Query(description="Drops repeats, and what undoes a revocation, move or wall.")
        ] = False,
    ) -> PermissionsReply:
        """Returns once Kafka has the changes. They hold for every request that begins after that."""
        reply = await permissions.change(asker, body.events, keep_revocations)
        reply.notes += await holding.notes(asker, body.events)
        return reply

    @router.get("/holds")
    async def holds(asker: HoldReader, resource: Resource | None = None) -> LegalHolds:
        """Lists the legal holds in force: all of them, those on `matter:ID`, or those that cover `document:ID`."""
        return await holding.in_force(asker.tenant, resource)

    @router.get("/permissions/rechecks")
    async def rechecks(_: AccessAdmin) -> Rechecks:
        """Says whether the indexes have caught up with the permission log."""
        return Rechecks(indexed=not await pending_events(admin, (ACCESS, KEYWORD_RECHECKS, VECTOR_RECHECKS)))

    return router

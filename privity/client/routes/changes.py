"""Calls the routes with the tag `changes`. `make client` writes this from the OpenAPI document."""

# mypy: disable-error-code="no-any-return"

from collections.abc import Sequence

from privity.client import types
from privity.client.transport import Transport, in_path


class ChangesRoutes(Transport):
    def put_document(
        self,
        id: str,
        content: bytes,
        *,
        filename: str | None = None,
        title: str | None = None,
        collection: str | None = None,
        source: str | None = None,
        owner: str | None = None,
        tags: Sequence[str] | None = None,
        date: str | None = None,
        url: str | None = None,
        origin: str | None = None,
        relations: Sequence[str] | None = None,
        version: int | None = None,
        event_id: str | None = None,
    ) -> types.Ingests:
        """Publishes a file's bytes. The id's extension tells the format, unless `filename` does.

        id: It may hold slashes, encoded or not.
        relations: Each such as `amends:ID`.
        """
        return self._json(
            "PUT",
            f"/v1/documents/{in_path(id)}",
            content=content,
            query={
                "filename": filename,
                "title": title,
                "collection": collection,
                "source": source,
                "owner": owner,
                "tags": tags,
                "date": date,
                "url": url,
                "origin": origin,
                "relations": relations,
                "version": version,
                "event_id": event_id,
            },
        )

    def delete_document(self, id: str) -> types.Ingests:
        """Removes a document from search. Its permissions stay.

        id: It may hold slashes, encoded or not.
        """
        return self._json("DELETE", f"/v1/documents/{in_path(id)}")

    def publish(self, events: Sequence[types.DocumentSubmission]) -> types.Ingests:
        """Takes upserts, deletes and purges. One invalid event rejects them all. A purge under a hold is a 409."""
        return self._json("POST", "/v1/documents", body={"events": events})

    def ingest(self, document: Sequence[str]) -> types.Ingests:
        """Says what became of each document's last ten events, the highest version first."""
        return self._json("GET", "/v1/ingest", query={"document": document})

    def published(
        self,
        *,
        prefix: str | None = None,
        cursor: str | None = None,
        allow: Sequence[str] | None = None,
        matters: bool | None = None,
    ) -> types.PublishedPage:
        """Lists the documents whose ids start with `prefix`, each with the origin and the hash of its last file.

        allow: Fills `lacks_grants`. For `access-admin`.
        matters: Fills `matters`. For `access-admin`.
        """
        return self._json(
            "GET",
            "/v1/published",
            query={"prefix": prefix, "cursor": cursor, "allow": allow, "matters": matters},
        )

    def guards(self, document: Sequence[str], *, matter: str | None = None) -> types.Guards:
        """Says whether each document has permissions that a rename of its file would lose."""
        return self._json("GET", "/v1/guards", query={"document": document, "matter": matter})

    def carry_permissions(
        self, renames: Sequence[types.Rename], *, changed_since: int | None = None
    ) -> types.RenameReply:
        """Carries documents' permissions over to their new ids. Send it before the documents, and again after.

        changed_since: The `offset` of an earlier reply. Only permissions that have changed since are carried
            again.
        """
        return self._json(
            "POST", "/v1/permissions/renames", body={"renames": renames, "changed_since": changed_since}
        )

    def change_permissions(
        self, events: Sequence[types.PermissionSubmission], *, keep_revocations: bool | None = None
    ) -> types.PermissionsReply:
        """Returns once Kafka has the changes. They hold for every request that begins after that.

        keep_revocations: Drops repeats, and what undoes a revocation, move or wall.
        """
        return self._json(
            "POST", "/v1/permissions", body={"events": events}, query={"keep_revocations": keep_revocations}
        )

    def holds(self, *, resource: str | None = None) -> types.LegalHolds:
        """Lists the legal holds in force: all of them, those on `matter:ID`, or those that cover `document:ID`."""
        return self._json("GET", "/v1/holds", query={"resource": resource})

    def rechecks(self) -> types.Rechecks:
        """Says whether the indexes have caught up with the permission log."""
        return self._json("GET", "/v1/permissions/rechecks")

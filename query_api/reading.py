"""Opens one whole document, through the same gate as a search."""

from dataclasses import dataclass

from infra.stores.blobs import Blobs
from infra.stores.prepared import Prepared
from processors.access.gate import Gate
from query_api.live import Live
from query_api.queries import DocumentReply
from query_api.query_log import QueryLog
from query_api.refusals import NotFoundError, OutdatedError
from schemas.access import DEFAULT_SCOPES, Asker
from schemas.errors import UnusableDocumentError
from schemas.messages import Shown
from schemas.names import PUBLIC_TENANT, document_key

# One wording for forbidden and for missing.
_NOT_FOUND = "There is no such document among those that you can read."


@dataclass(frozen=True)
class Reading:
    gate: Gate
    live: Live
    blobs: Blobs
    query_log: QueryLog

    async def open(
        self, asker: Asker, tenant: str | None, document: str, version: int | None
    ) -> DocumentReply:
        """With no tenant, the asker's own document of that id comes before the public one."""
        clearance = await self.gate.clearance(asker, DEFAULT_SCOPES | {"public"})
        tenants, indexes = [tenant] if tenant else [asker.tenant, PUBLIC_TENANT], self.live.corpus.indexes
        # Read whatever the gate says, so that an outage too looks the same for both.
        manifests = await indexes.manifests.get(document_key(each, document) for each in tenants)
        readable = self.gate.admitted(clearance, [(each, document) for each in tenants])
        for tenant in tenants:
            manifest = manifests.get(document_key(tenant, document))
            if (tenant, document) in readable and manifest and manifest.card:
                break
        else:
            raise NotFoundError(_NOT_FOUND)
        revision = manifest.revision
        if version not in (None, revision.version):
            raise OutdatedError(f"Version {version} is not the current one, which is {revision.version}.")
        try:
            chunked = await Prepared(self.blobs, indexes.generation).chunks(revision)
        except UnusableDocumentError:  # Purged a moment ago.
            raise NotFoundError(_NOT_FOUND) from None
        whole = Shown(
            tenant=tenant, document=document, version=revision.version, start=0, end=len(chunked.text)
        )
        await self.query_log.record(clearance, "document", None, [whole])
        return DocumentReply(
            document=document,
            version=revision.version,
            title=manifest.title,
            matter=readable[tenant, document],
            parties=manifest.card.parties,
            date=manifest.date,
            kind=manifest.card.kind,
            url=manifest.metadata.url,
            text=chunked.text,
            summary=manifest.card.summary,
            outline=chunked.analysis.outline,
        )

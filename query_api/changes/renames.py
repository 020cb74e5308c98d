"""Helps `privity publish` follow a renamed file: what was published, what guards it, and the carrying over."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from infra import background
from infra.elasticsearch.receipts import ReceiptStore
from infra.live_indexes import LiveIndexes
from processors.access.renames import OwnPermissions, carry_permissions
from query_api.changes.permissions import PermissionChanges
from schemas.events.documents import DocumentOp
from schemas.events.permissions import PermissionChange
from schemas.model.access import Asker
from schemas.names import Id, document_key

_DOCUMENTS_A_PAGE = 2000


class Published(BaseModel):
    document: str
    op: DocumentOp = Field(
        description="That of its highest event, or `purge` if one came since its last upsert."
    )
    origin: str | None
    content_hash: str | None = Field(description="The SHA-256 of the last file that was sent for it.")


class PublishedPage(BaseModel):
    documents: list[Published]
    next: str | None


class Guard(BaseModel):
    document: str
    has_permissions: bool
    guarded: bool = Field(
        description="A new id in `matter` would lack a deny, restriction, revocation or matter of its."
    )
    sketch: str | None = Field(
        description="512 bits by which an edited copy of its text can be recognised. They could confirm a guess "
        "at the text, so only the role `access-admin` gets them."
    )


class Guards(BaseModel):
    documents: list[Guard]


class Rename(BaseModel, extra="forbid"):
    old: list[Id] = Field(min_length=1, max_length=1000, description="The documents that it is, or may be.")
    new: Id
    sure: bool = Field(True, description="If not, the new id gets their guards, and is restricted to nobody.")


class RenameRequest(BaseModel, extra="forbid"):
    renames: list[Rename] = Field(min_length=1, max_length=1000)


class RenameReply(BaseModel):
    closed: dict[str, list[str] | None] = Field(
        description="The new ids that are now restricted to nobody, each with the restriction that it should get "
        "when it is opened, or null if neither id had one."
    )


@dataclass(frozen=True)
class Renames:
    receipts: ReceiptStore
    live: LiveIndexes
    permissions: PermissionChanges

    async def published(self, asker: Asker, prefix: str, cursor: str | None) -> PublishedPage:
        page = await self.receipts.under(asker.tenant, prefix, cursor, _DOCUMENTS_A_PAGE)
        documents = [
            Published(
                document=last.revision.document,
                op=each.standing,
                origin=last.origin,
                content_hash=last.content_hash,
            )
            for each in page
            if (last := each.last_upsert)
        ]
        more = page[-1].events[0].revision.document if len(page) == _DOCUMENTS_A_PAGE else None
        return PublishedPage(documents=documents, next=more)

    async def guards(self, asker: Asker, documents: Sequence[str], matter: str | None) -> Guards:
        at, view = await self.permissions.barrier.cross([asker.tenant]), self.permissions.barrier.view
        keys = [document_key(asker.tenant, document) for document in documents]
        manifests = await self.live.indexes.manifests.get(keys)
        owns = await background.run(
            lambda: [OwnPermissions.of(view, asker.tenant, each, at) for each in background.paced(documents)]
        )
        return Guards(
            documents=[
                Guard(
                    document=document,
                    has_permissions=not own.are_empty,
                    guarded=own.guards_beyond(matter),
                    sketch=manifests[key].sketch
                    if key in manifests and "access-admin" in asker.roles
                    else None,
                )
                for document, key, own in zip(documents, keys, owns, strict=True)
            ]
        )

    async def carry(self, asker: Asker, renames: Sequence[Rename]) -> RenameReply:
        at, view = await self.permissions.barrier.cross([asker.tenant]), self.permissions.barrier.view
        closed, events = dict[str, list[str] | None](), list[PermissionChange]()

        def plan() -> None:
            for rename in background.paced(renames):
                *olds, new = (
                    OwnPermissions.of(view, asker.tenant, name, at) for name in (*rename.old, rename.new)
                )
                outcome = carry_permissions(olds, new, rename.sure)
                if outcome.closed:
                    closed[rename.new] = None if outcome.restriction is None else sorted(outcome.restriction)
                reason = f"{'Renamed' if rename.sure else 'Perhaps renamed'} from {', '.join(rename.old[:5])}"
                about = {
                    "tenant": asker.tenant,
                    "target": f"document:{rename.new}",
                    "actor": asker.user,
                    "reason": reason,
                }
                events.extend(
                    PermissionChange.model_validate({"event_id": uuid.uuid4().hex} | about | each)
                    for each in outcome.events
                )

        await background.run(plan)
        await self.permissions.write(asker, events)
        return RenameReply(closed=closed)

"""Helps `privity publish` follow a renamed file: what guards it, and the carrying over."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from infra import background
from infra.elasticsearch.receipts import ReceiptStore
from infra.live_indexes import LiveIndexes
from processors.access.holds import later_ids
from processors.access.renames import Matter, OwnPermissions, carry_permissions
from processors.access.unknown_names import KnownNames
from processors.access.view import View
from query_api.changes.permissions import PermissionChanges
from query_api.changes.published import PublishedPage, PublishedQuery, published_page
from schemas.events.permissions import PermissionChange
from schemas.model.access import Asker
from schemas.names import Id, document_key


class GuardDetails(BaseModel):
    has_own_guards: bool = Field(description="A deny, restriction, revocation, grant that ends, or hold.")
    matter: str | None
    matter_is_guarded: bool = Field(description="The matter has a wall, a restriction or a hold.")
    successors: list[str] = Field(description="The ids that its permissions were carried to.")


class Guard(BaseModel):
    document: str
    has_permissions: bool
    guarded: bool = Field(
        description="A new id in `matter` would lack a deny, restriction, revocation, `until`, hold or matter of its."
    )
    sketch: str | None = Field(
        description="512 bits by which an edited copy of its text can be recognised. They could confirm a guess "
        "at the text, so only the role `access-admin` gets them."
    )
    details: GuardDetails | None = Field(description="For the role `access-admin`.")


class Guards(BaseModel):
    documents: list[Guard]
    known_matter: str | None = Field(
        description="For the role `access-admin`: the known matter whose id is `matter`, but for case and spaces."
    )


class Destination(BaseModel, extra="forbid"):
    matter: Id | None = None


class Rename(BaseModel, extra="forbid"):
    old: list[Id] = Field(min_length=1, max_length=1000, description="The documents that it is, or may be.")
    new: Id
    sure: bool = Field(True, description="If not, the new id gets their guards, and is restricted to nobody.")
    is_copy: bool = Field(False, description="It is a copy of them, and gets their guards alone.")
    to: Destination | None = Field(
        None, description="The matter that it moves to, unless its own has a wall, a restriction or a hold."
    )


class RenameRequest(BaseModel, extra="forbid"):
    renames: list[Rename] = Field(min_length=1, max_length=1000)
    changed_since: int | None = Field(
        None,
        ge=-1,
        description="The `offset` of an earlier reply. Only permissions that have changed since are carried again.",
    )


class RenameReply(BaseModel):
    offset: int = Field(description="The last permission event that was taken into account.")
    closed: dict[str, list[str] | None] = Field(
        description="The new ids that are now restricted to nobody, each with the restriction that it should get "
        "when it is opened, or null if neither id had one."
    )


@dataclass(frozen=True)
class Renames:
    receipts: ReceiptStore
    live: LiveIndexes
    permissions: PermissionChanges

    async def published(self, asker: Asker, query: PublishedQuery) -> PublishedPage:
        return await published_page(self.receipts, self.live, self.permissions.barrier, asker, query)

    async def guards(self, asker: Asker, documents: Sequence[str], matter: str | None) -> Guards:
        at, view = await self.permissions.barrier.cross([asker.tenant]), self.permissions.barrier.view
        tenant, is_admin = asker.tenant, "access-admin" in asker.roles
        manifests = await self.live.indexes.manifests.get(document_key(tenant, each) for each in documents)

        def guard(document: str) -> Guard:
            own, manifest = (
                OwnPermissions.of(view, tenant, document, at),
                manifests.get(document_key(tenant, document)),
            )
            return Guard(
                document=document,
                has_permissions=not own.are_empty,
                guarded=own.guards_beyond(matter),
                sketch=manifest.sketch if manifest and is_admin else None,
                details=_details(view, tenant, document, own, at) if is_admin else None,
            )

        return await background.run(
            lambda: Guards(
                documents=list(map(guard, background.paced(documents))),
                known_matter=_known_matter(view, tenant, matter, at) if matter and is_admin else None,
            )
        )

    async def carry(self, asker: Asker, request: RenameRequest) -> RenameReply:
        at, view = await self.permissions.barrier.cross([asker.tenant]), self.permissions.barrier.view
        tenant, since, reply = asker.tenant, request.changed_since, RenameReply(offset=at, closed={})

        def planned(rename: Rename) -> Iterator[dict[str, Any]]:
            *olds, new = (OwnPermissions.of(view, tenant, name, at) for name in (*rename.old, rename.new))
            if since is not None and all(
                name == rename.new or old == OwnPermissions.of(view, tenant, name, min(since, at))
                for name, old in zip(rename.old, olds, strict=True)
            ):
                return
            bound_for = Matter.of(view, tenant, rename.to.matter, at) if rename.to else None
            outcome = carry_permissions(olds, new, rename.sure, bound_for, rename.is_copy)
            if outcome.closed:
                reply.closed[rename.new] = (
                    None if outcome.restriction is None else sorted(outcome.restriction)
                )
            # By this link a hold follows the document, also one that is placed later.
            if former := [name for name in rename.old if name != rename.new]:
                yield {"op": "rename", "former": former}
            yield from outcome.events

        def event(rename: Rename, fields: dict[str, Any]) -> PermissionChange:
            how = "Copied" if rename.is_copy else "Renamed" if rename.sure else "Perhaps renamed"
            return PermissionChange(
                event_id=uuid.uuid4().hex,
                tenant=tenant,
                target=f"document:{rename.new}",
                actor=asker.user,
                reason=f"{how} from {', '.join(rename.old[:5])}",
                **fields,
            )

        events = await background.run(
            lambda: [
                event(each, fields) for each in background.paced(request.renames) for fields in planned(each)
            ]
        )
        await self.permissions.write(asker, events)
        return reply


def _details(view: View, tenant: str, document: str, own: OwnPermissions, at: int) -> GuardDetails:
    return GuardDetails(
        has_own_guards=own.is_guarded,
        matter=own.matter.name,
        matter_is_guarded=own.matter.is_guarded,
        successors=sorted(later_ids(view, tenant, [document], at)),
    )


def _known_matter(view: View, tenant: str, matter: str, at: int) -> str | None:
    known = KnownNames(view, tenant)
    move = PermissionChange(event_id="move", op="move", target="document:any", matter=matter)
    if twin := next(known.twins([move]), None):
        return twin[1].removeprefix("matter:")
    return matter if known.has(f"matter:{matter}") or Matter.of(view, tenant, matter, at).is_guarded else None

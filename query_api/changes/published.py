"""Lists what is published under a prefix, with all that tells a publisher whether a file needs sending."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from infra import background
from infra.elasticsearch.receipts import ReceiptStore
from infra.live_indexes import LiveIndexes
from processors.access.barrier import Barrier
from processors.access.view import View
from query_api.errors import MissingRoleError
from schemas.events.documents import DocumentOp, Relation
from schemas.model.access import Asker
from schemas.model.receipts import Receipt, Receipts
from schemas.names import MAX_ID_BYTES, Id, Principal

_DOCUMENTS_A_PAGE = 2000


class PublishedQuery(BaseModel):
    prefix: str = Field("", max_length=MAX_ID_BYTES)
    cursor: Id | None = None
    allow: list[Principal] = Field(
        [], max_length=1000, description="Fills `lacks_grants`. For `access-admin`."
    )
    matters: bool = Field(False, description="Fills `matters`. For `access-admin`.")


class Published(BaseModel):
    document: str
    op: DocumentOp = Field(
        description="That of its highest event, or `purge` if one came since its last upsert."
    )
    origin: str | None
    content_hash: str | None = Field(description="The SHA-256 of the last file that was sent for it.")
    earlier_hash: str | None = Field(description="The SHA-256 of the file that this one replaced.")
    version: int = Field(description="That of its last upsert, as are the next four fields.")
    fingerprint: str | None
    relations: tuple[Relation, ...] | None
    indexed: bool
    cause: str | None = Field(description="Why it is dead.")
    successors: tuple[str, ...] = Field(description="The ids that were renamed from this one.")
    lacks_grants: bool = Field(False, description="Someone in `allow` has never been allowed on it.")
    matters: list[str] = Field([], description="Those that it is in or has been in.")


class PublishedPage(BaseModel):
    documents: list[Published]
    next: str | None


async def published_page(
    receipts: ReceiptStore, live: LiveIndexes, barrier: Barrier, asker: Asker, query: PublishedQuery
) -> PublishedPage:
    with_permissions = bool(query.allow or query.matters)
    if with_permissions and "access-admin" not in asker.roles:
        raise MissingRoleError("Grants and matters need the role access-admin, which your token lacks.")
    page = await receipts.under(asker.tenant, query.prefix, query.cursor, _DOCUMENTS_A_PAGE)
    sent = {last.revision.key: (each, last) for each in page if (last := each.last_upsert)}
    behind = await live.indexes.manifests.misnamed(
        [(k, k + last.revision.order) for k, (_, last) in sent.items()]
    )
    waiting = {key for key, _ in behind}
    documents = [_published(each, last, key not in waiting) for key, (each, last) in sent.items()]
    if with_permissions:
        at = await barrier.cross([asker.tenant])
        await background.run(lambda: _add_permissions(documents, barrier.view, asker.tenant, query.allow, at))
    more = page[-1].events[0].revision.document if len(page) == _DOCUMENTS_A_PAGE else None
    return PublishedPage(documents=documents, next=more)


def _published(receipts: Receipts, last: Receipt, has_manifest: bool) -> Published:
    hashes = (each.content_hash for each in receipts.events if each.op == "upsert")
    return Published(
        document=last.revision.document,
        op=receipts.standing,
        origin=last.origin,
        content_hash=last.content_hash,
        earlier_hash=next((each for each in hashes if each != last.content_hash), None),
        version=last.revision.version,
        fingerprint=last.fingerprint,
        relations=last.relations,
        indexed=has_manifest and not last.cause,
        cause=last.cause,
        successors=receipts.successors,
        matters=[],
    )


def _add_permissions(
    documents: Sequence[Published], view: View, tenant: str, allow: Sequence[str], at: int
) -> None:
    by_target = {f"document:{each.document}": each for each in documents}
    names = {view.present_name(tenant, name, at) for name in allow}
    lacking = {target: set(names) for target in by_target}
    for target, kind, value, *_ in background.paced(view.facts(tenant, by_target, at, names, ended=True)):
        if kind == "allow":
            lacking[target].discard(value)
        elif kind == "matter":
            by_target[target].matters.append(value)
    for target, each in by_target.items():
        each.lacks_grants = bool(lacking[target])

"""Spares the stages work on revisions that can no longer win, and refuses those that nothing could follow."""

from collections.abc import Iterable

from infra.stores import Indexes, Stores
from schemas.errors import UnavailableError
from schemas.events.documents import HIGHEST_USABLE, MAX_VERSION, Revision

TOO_HIGH = (
    f"The version is so high that no other could follow it. Send it again with one of at most {MAX_VERSION}."
)


async def not_superseded(indexes: Indexes, stores: Stores, revisions: Iterable[Revision]) -> list[Revision]:
    """Returns the revisions that no manifest has passed. It erases again what was stored for one since purged."""
    distinct = dict.fromkeys(revisions)
    manifests = await indexes.manifests.get({revision.key for revision in distinct})
    remaining = []
    for revision in distinct:
        manifest = manifests.get(revision.key)
        if manifest is None or manifest.revision <= revision:
            remaining.append(revision)
        elif revision.version <= manifest.purged_through:
            try:
                await stores.blobs.erase(revision.key, manifest.purged_through)
            except UnavailableError:
                await stores.purges.reopen([revision])
    return remaining


async def too_high_versions(indexes: Indexes, revisions: Iterable[Revision]) -> set[Revision]:
    """Returns those to refuse. A document that an earlier release took up there goes on as it is."""
    high = {revision for revision in revisions if revision.version > HIGHEST_USABLE}
    manifests = await indexes.manifests.get({revision.key for revision in high})
    already = {key for key, manifest in manifests.items() if manifest.revision.version > HIGHEST_USABLE}
    return {revision for revision in high if revision.key not in already}

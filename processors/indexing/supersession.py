"""Spares the stages work on revisions that can no longer win, and refuses those that nothing could follow."""

from collections.abc import Iterable
from dataclasses import replace

from infra.stores import Indexes, Stores
from schemas.errors import UnavailableError
from schemas.events.documents import HIGHEST_USABLE, MAX_VERSION, Revision

TOO_HIGH = (
    f"The version is so high that no other could follow it. Send it again with one of at most {MAX_VERSION}."
)


async def not_superseded(indexes: Indexes, stores: Stores, revisions: Iterable[Revision]) -> list[Revision]:
    """Returns the revisions that no manifest has passed. What was stored for one since purged is erased again."""
    distinct = dict.fromkeys(revisions)
    manifests = await indexes.manifests.get({revision.key for revision in distinct})
    remaining, purged = [], {}
    for revision in distinct:
        manifest = manifests.get(revision.key)
        if manifest is None or manifest.revision <= revision:
            remaining.append(revision)
        elif revision.version <= manifest.purged_through:
            purged[revision.key] = replace(revision, version=manifest.purged_through)
    # Left to the purger, which looks for holds first.
    await stores.purges.reopen([e for e in purged.values() if await _has_blobs(stores, e)], in_indexes=False)
    return remaining


async def _has_blobs(stores: Stores, through: Revision) -> bool:
    try:
        return bool(await stores.blobs.left(through.key, through.version, lambda _: False))
    except UnavailableError:
        return True


async def too_high_versions(indexes: Indexes, revisions: Iterable[Revision]) -> set[Revision]:
    """Returns those to refuse. A document that an earlier release took up there goes on as it is."""
    high = {revision for revision in revisions if revision.version > HIGHEST_USABLE}
    manifests = await indexes.manifests.get({revision.key for revision in high})
    already = {key for key, manifest in manifests.items() if manifest.revision.version > HIGHEST_USABLE}
    return {revision for revision in high if revision.key not in already}

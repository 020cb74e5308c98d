"""Spares the stages work on revisions that can no longer win."""

from collections.abc import Iterable

from infra.stores.blobs import Blobs
from infra.stores.stores import Indexes
from schemas.documents import Revision


async def contenders(indexes: Indexes, blobs: Blobs, revisions: Iterable[Revision]) -> list[Revision]:
    """Those that no manifest has passed. What a stage stored for a revision since purged is erased again."""
    distinct = dict.fromkeys(revisions)
    manifests = await indexes.manifests.get({revision.key for revision in distinct})
    remaining = []
    for revision in distinct:
        manifest = manifests.get(revision.key)
        if manifest is None or manifest.revision <= revision:
            remaining.append(revision)
        elif revision.version <= manifest.purged_through:
            await blobs.erase(revision.key, manifest.purged_through)
    return remaining

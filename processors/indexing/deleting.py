"""Takes deleted and purged documents out of search. Nothing here waits for parsing, Milvus, blobs or a verdict."""

from collections.abc import Sequence
from functools import partial

from more_itertools import map_reduce

from infra.stores import Indexes, Stores
from schemas.events.documents import DocumentChange, Revision
from schemas.model.index import Manifest
from schemas.model.receipts import AskedPurge, PurgeProgress
from topics.reader import Record


async def delete_documents(
    stores: Stores, generations: Sequence[Indexes], removals: Sequence[tuple[Record, DocumentChange]]
) -> None:
    """Sets the tombstones. The caller sees to the vectors, which no query can then use, and `Purger` ends a purge."""
    by_document = map_reduce((event.revision() for _, event in removals), lambda revision: revision.key)
    for indexes in generations:
        manifests = await indexes.manifests.update(
            {key: partial(_emptied, max(some)) for key, some in by_document.items()}
        )
        await indexes.keywords.remove_below([manifest.revision for manifest in manifests.values()])
    # Last, so that a stage which finds a blob gone also finds the tombstone that explains it.
    known = await stores.purges.ask(
        AskedPurge.of(e, record.time) for record, e in removals if e.op == "purge"
    )
    # Indexes that are being rebuilt learn here of the purges that were allowed before.
    await mark_purged(generations, known)


async def mark_purged(generations: Sequence[Indexes], purges: Sequence[PurgeProgress]) -> None:
    """Tells the stages, through the manifests, which versions are ordered destroyed."""
    through = {each.key: each.through for each in purges if each.through >= 0}
    for indexes in generations:
        manifests = await indexes.manifests.get(through)
        await indexes.manifests.update({k: partial(_purged, through[k], m) for k, m in manifests.items()})


async def withhold(indexes: Indexes, revision: Revision) -> None:
    """Shows no version of a document whose current one can no longer be read, until that or a later one is."""
    await indexes.manifests.update({revision.key: partial(_emptied, revision)})
    await indexes.keywords.remove_below([revision])
    await indexes.vectors.remove_below([revision])


def _emptied(revision: Revision, current: Manifest | None) -> Manifest:
    # A tombstone stays for good, so neither a replay nor a slow parse brings the document back.
    if current and current.revision >= revision:
        return current
    return Manifest(revision=revision, purged_through=current.purged_through if current else -1)


def _purged(through: int, read: Manifest, current: Manifest | None) -> Manifest:
    current = current or read
    return current.model_copy(update={"purged_through": max(current.purged_through, through)})

"""Takes deleted and purged documents out of search. Nothing here waits for parsing, Milvus or the blob store."""

from collections.abc import Sequence
from functools import partial

from more_itertools import map_reduce

from infra.stores import Indexes, Stores
from schemas.events.documents import DocumentChange, Revision
from schemas.model.index import Manifest


async def delete_documents(
    stores: Stores, generations: Sequence[Indexes], events: Sequence[DocumentChange]
) -> None:
    """Sets the tombstones. The caller sees to the vectors, which no query can then use, and `Purger` ends a purge."""
    by_document = map_reduce(events, lambda event: event.revision().key)
    for indexes in generations:
        manifests = await indexes.manifests.update(
            {key: partial(_entombed, removals) for key, removals in by_document.items()}
        )
        await indexes.keywords.remove_below([manifest.revision for manifest in manifests.values()])
    # Last, so that a stage which finds a blob gone also finds the tombstone that explains it.
    await stores.purges.order(event for event in events if event.op == "purge")


async def withhold(indexes: Indexes, revision: Revision) -> None:
    """Shows no version of a document whose current one can no longer be read, until that or a later one is."""
    await indexes.manifests.update({revision.key: partial(_emptied, revision)})
    await indexes.keywords.remove_below([revision])
    await indexes.vectors.remove_below([revision])


def _emptied(revision: Revision, current: Manifest | None) -> Manifest:
    if current and current.revision >= revision:
        return current
    return Manifest(revision=revision, purged_through=current.purged_through if current else -1)


def _entombed(removals: list[DocumentChange], current: Manifest | None) -> Manifest:
    # The tombstone stays for good, so neither a replay nor a slow parse brings the document back.
    last = max(event.revision() for event in removals)
    purges = [event.version for event in removals if event.op == "purge"]
    winner = current if current and current.revision >= last else Manifest(revision=last)
    return winner.model_copy(
        update={"purged_through": max([current.purged_through if current else -1, *purges])}
    )

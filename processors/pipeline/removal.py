"""Deletes and purges. Nothing here waits for parsing, embedding or Milvus."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from infra.stores.stores import Indexes, Stores
from schemas.documents import DocumentChange
from schemas.index import Manifest


async def remove(stores: Stores, generations: Sequence[Indexes], events: Sequence[DocumentChange]) -> None:
    """The caller sees to the vectors, which no query can use once the tombstone stands."""
    by_document = defaultdict(list)
    for event in events:
        by_document[event.revision().key].append(event)
    for indexes in generations:
        manifests = await indexes.manifests.update(
            {key: partial(_entombed, removals) for key, removals in by_document.items()}
        )
        await indexes.lexical.remove_below([manifest.revision for manifest in manifests.values()])
    if purges := [event for event in events if event.op == "purge"]:
        for purge in purges:
            await stores.blobs.erase(purge.revision().key, purge.version)
        for indexes in generations:
            await stores.expunge(indexes.generation)


def _entombed(removals: list[DocumentChange], current: Manifest | None) -> Manifest:
    # The tombstone stays for good, so neither a replay nor a slow parse brings the document back.
    last = max(event.revision() for event in removals)
    purged = [event.version for event in removals if event.op == "purge"]
    winner = current if current and current.revision > last else Manifest(revision=last)
    return winner.model_copy(
        update={"purged_through": max([current.purged_through if current else -1, *purged])}
    )

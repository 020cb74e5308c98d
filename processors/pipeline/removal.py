"""Deletes and purges. Nothing here waits for parsing, embedding or Milvus."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from infra.stores.stores import Indexes, Stores
from schemas.documents import DocumentChange
from schemas.errors import UnavailableError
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
    purged = {
        key: max(versions)
        for key, removals in by_document.items()
        if (versions := [event.version for event in removals if event.op == "purge"])
    }
    # The mark tells publishers that the content is gone, so it follows the erasure. It also tells a stage that
    # is still at work to erase what it writes, and the second erasure takes what it wrote before that.
    await _erase(stores, purged)
    for indexes in generations if purged else ():
        await stores.expunge(indexes.generation)
        await indexes.manifests.update({key: partial(_marked, version) for key, version in purged.items()})
    await _erase(stores, purged)


async def _erase(stores: Stores, purged: dict[str, int]) -> None:
    for key, version in purged.items():
        await stores.blobs.erase(key, version)


def _entombed(removals: list[DocumentChange], current: Manifest | None) -> Manifest:
    # The tombstone stays for good, so neither a replay nor a slow parse brings the document back.
    last = max(event.revision() for event in removals)
    if current and current.revision >= last:
        return current
    return Manifest(revision=last, purged_through=current.purged_through if current else -1)


def _marked(version: int, current: Manifest | None) -> Manifest:
    if current is None:
        raise UnavailableError("A tombstone has gone from its index.")
    return current.model_copy(update={"purged_through": max(current.purged_through, version)})

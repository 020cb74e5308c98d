"""Finds the searchable documents whose blobs are gone."""

import asyncio
from collections.abc import Iterable, Sequence

from infra.blobs.prepared import PreparedBlobs
from infra.stores import Indexes, Stores
from schemas.model.index import Manifest


async def lost_blobs(stores: Stores, indexes: Indexes, manifests: Iterable[Manifest]) -> list[Manifest]:
    """Returns those that lack a blob, and records them so that `status` goes on reporting them."""
    prepared = PreparedBlobs(stores.blobs, indexes.generation)
    searchable = list({each.revision: each for each in manifests if each.chunks}.values())
    whole = await asyncio.gather(*map(prepared.is_whole, searchable))
    lacking = [each for each, is_whole in zip(searchable, whole, strict=True) if not is_whole]
    # One that has been purged or published again since it was read has lost nothing.
    current = await indexes.manifests.get(each.revision.key for each in lacking)
    lost = [
        each for each in lacking if (now := current.get(each.revision.key)) and now.revision == each.revision
    ]
    for each in lost:
        await stores.note_loss(each)
    return lost


def lost_blobs_problem(lost: Sequence[Manifest]) -> str:
    examples = ", ".join(f"{each.revision.tenant}/{each.revision.document}" for each in lost[:3])
    return (
        f"The blob store lacks blobs of {len(lost):,} of the documents, such as {examples}. Restore them, or run "
        "`privity rebuild`, which makes text and vectors again and gives each lost original a dead letter."
    )

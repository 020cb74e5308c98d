"""Compares both stores with the manifests, the blob store and current permissions."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import Literal

from infra.blobs.prepared import PreparedBlobs
from infra.blobs.store import BlobStore
from infra.stores import Indexes
from processors.indexing.reconciling import Reconciler
from processors.text.chunks.stored_chunks import stored_chunks
from schemas.errors import UnusableDocumentError
from schemas.events.documents import Revision
from schemas.model.index import LabelledRevision, Manifest, RowCounts

Store = Literal["Elasticsearch", "Milvus"]


async def find_drift(
    indexes: Indexes, reconciler: Reconciler, blobs: BlobStore
) -> AsyncIterator[tuple[Store, Revision]]:
    async for manifests in indexes.manifests.pages():
        found = await _differing(indexes, await reconciler.label(manifests))
        # Looked at twice, so that a write in progress is seldom taken for drift.
        again = await indexes.manifests.get({revision.key for _, revision in found})
        for each in await _differing(indexes, await reconciler.label(again.values())) if again else ():
            yield each
        for manifest in manifests:
            if ("Elasticsearch", manifest.revision) not in found and await _is_altered(
                indexes, blobs, manifest
            ):
                yield "Elasticsearch", manifest.revision


async def _is_altered(indexes: Indexes, blobs: BlobStore, manifest: Manifest) -> bool:
    """Returns whether a passage in the index differs from the one in the blob store. Missing ones are not judged."""
    if not manifest.chunks:
        return False
    try:
        true = stored_chunks(await PreparedBlobs(blobs, indexes.generation).chunks(manifest.revision))
    except UnusableDocumentError:
        return False
    found = await indexes.keywords.read(manifest.chunk_keys())
    return any(chunk != true[key.ordinal] for key, chunk in found.items())


async def _differing(indexes: Indexes, wanted: Sequence[LabelledRevision]) -> list[tuple[Store, Revision]]:
    revisions = [each.manifest.revision for each in wanted]
    stores: dict[Store, tuple[RowCounts, int]] = {
        # Elasticsearch has a card beside the chunks.
        "Elasticsearch": (await indexes.keywords.row_counts(revisions), 1),
        "Milvus": (await indexes.vectors.row_counts(revisions), 0),
    }
    differing = []
    for store, (counts, extra) in stores.items():
        rows: dict[str, dict[tuple[str, int], int]] = defaultdict(dict)
        for (key, order, label), count in counts.items():
            rows[key][order, label] = count
        for each in wanted:
            revision, chunks = each.manifest.revision, each.manifest.chunks
            # Rows above the manifest belong to a writer that is still at work.
            settled = {
                place: count for place, count in rows[revision.key].items() if place[0] <= revision.order
            }
            if settled != ({(revision.order, each.access.label): chunks + extra} if chunks else {}):
                differing.append((store, revision))
    return differing

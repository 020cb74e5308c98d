"""Compares both stores with the manifests, the blob store and current permissions."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import Literal

from infra.stores.blobs import Blobs
from infra.stores.prepared import Prepared
from infra.stores.stores import Indexes
from processors.pipeline.aligning import Aligner
from processors.pipeline.stored_chunks import stored_chunks
from schemas.documents import Revision
from schemas.errors import UnusableDocumentError
from schemas.index import Census, Labelled, Manifest

Store = Literal["Elasticsearch", "Milvus"]


async def drifted(indexes: Indexes, aligner: Aligner, blobs: Blobs) -> AsyncIterator[tuple[Store, Revision]]:
    async for manifests in indexes.manifests.pages():
        found = await _differing(indexes, await aligner.label(manifests))
        # Looked at twice, so that a write in progress is seldom taken for drift.
        again = await indexes.manifests.get({revision.key for _, revision in found})
        for each in await _differing(indexes, await aligner.label(again.values())) if again else ():
            yield each
        for manifest in manifests:
            if ("Elasticsearch", manifest.revision) not in found and await _is_altered(
                indexes, blobs, manifest
            ):
                yield "Elasticsearch", manifest.revision


async def _is_altered(indexes: Indexes, blobs: Blobs, manifest: Manifest) -> bool:
    """Returns whether a passage in the index differs from the one in the blob store. Missing ones are not judged."""
    if not manifest.chunks:
        return False
    try:
        true = stored_chunks(await Prepared(blobs, indexes.generation).chunks(manifest.revision))
    except UnusableDocumentError:
        return False
    found = await indexes.lexical.read(manifest.chunk_keys())
    return any(chunk != true[key.ordinal] for key, chunk in found.items())


async def _differing(indexes: Indexes, wanted: Sequence[Labelled]) -> list[tuple[Store, Revision]]:
    revisions = [each.manifest.revision for each in wanted]
    stores: dict[Store, tuple[Census, int]] = {
        # Elasticsearch has a card beside the chunks.
        "Elasticsearch": (await indexes.lexical.census(revisions), 1),
        "Milvus": (await indexes.vectors.census(revisions), 0),
    }
    differing = []
    for store, (census, extra) in stores.items():
        rows: dict[str, dict[tuple[str, int], int]] = defaultdict(dict)
        for (key, order, label), count in census.items():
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

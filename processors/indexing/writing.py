"""Writes a revision to both stores, and then makes it the one that queries see."""

import asyncio
from collections.abc import Sequence
from functools import partial

from infra.blobs.prepared import PreparedBlobs
from infra.stores import Indexes, Stores
from processors.indexing.notices import notices
from processors.indexing.reconciling import Reconciler
from processors.indexing.searchable import searchable
from processors.indexing.supersession import not_superseded
from processors.text.language.sketch import sketch
from processors.text.terms.linear import LinearModel
from schemas.events.documents import Revision
from schemas.model.index import ChunkedDocument, LabelledRevision, Manifest, text_hash

# Bounds memory, however large the batch's documents are.
_CHUNKS_A_WRITE = 4000


class Indexer:
    def __init__(self, stores: Stores, reconciler: Reconciler, tagger: LinearModel) -> None:
        self._stores, self._reconciler, self._tagger = stores, reconciler, tagger

    async def index(self, indexes: Indexes, revisions: Sequence[Revision]) -> None:
        prepared = PreparedBlobs(self._stores.blobs, indexes.generation)
        latest = {
            r.key: r for r in sorted(await not_superseded(indexes, self._stores, revisions)) if not r.removes
        }
        written: list[LabelledRevision] = []
        group: dict[Revision, ChunkedDocument] = {}
        for revision in latest.values():
            group[revision] = await prepared.chunks(revision)
            if sum(len(document.analysis.chunks) for document in group.values()) >= _CHUNKS_A_WRITE:
                written += await self._write(indexes, prepared, group)
                group = {}
        if group:
            written += await self._write(indexes, prepared, group)
        # Also for superseded revisions, whose rows an attempt that crashed may have left.
        keys = {revision.key for revision in revisions}
        for rows in (indexes.keywords, indexes.vectors):
            await self._reconciler.reconcile(indexes, rows, keys, written)
        # A purge that ran meanwhile may have finished before those rows were written, and the files still hold them.
        manifests = await indexes.manifests.get(keys)
        await self._stores.purges.reopen(
            r
            for r in revisions
            if not r.removes and r.key in manifests and r.version <= manifests[r.key].purged_through
        )

    async def _write(
        self, indexes: Indexes, prepared: PreparedBlobs, group: dict[Revision, ChunkedDocument]
    ) -> list[LabelledRevision]:
        labelled = await self._reconciler.label(
            Manifest(
                revision=revision,
                metadata=d.metadata,
                card=d.analysis.card,
                lineage=d.analysis.lineage,
                chunks=len(d.analysis.chunks),
                text_hash=text_hash(revision, d.text),
                sketch=sketch(d.text),
                original=d.original,
                page_blobs=d.page_blobs,
                notices=tuple(notices(d)),
            )
            for revision, d in group.items()
        )
        vectors = [(each, await prepared.vectors(each.manifest.revision)) for each in labelled]
        chunks = await asyncio.to_thread(
            lambda: [(e, searchable(e.manifest, group[e.manifest.revision], self._tagger)) for e in labelled]
        )
        async with indexes.epochs.writing():
            outcomes = await asyncio.gather(
                indexes.keywords.add(chunks), indexes.vectors.add(vectors), return_exceptions=True
            )
            # Raised only once both have ended, so that a retry never runs beside its own first attempt.
            for failure in filter(None, outcomes):
                raise failure
            await indexes.manifests.update(
                {e.manifest.revision.key: partial(_flipped, e.manifest) for e in labelled}
            )
        return labelled


def _flipped(new: Manifest, current: Manifest | None) -> Manifest:
    if current is None:
        return new
    # A file that was withheld may be read after all, when it is tried again.
    if current.revision > new.revision or (current.revision == new.revision and current.card):
        return current
    return new.model_copy(update={"purged_through": current.purged_through})

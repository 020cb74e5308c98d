"""Writes a revision to both stores, and then makes it the one that queries see."""

import asyncio
import re
from collections.abc import Sequence
from functools import partial

from infra.stores.prepared import Prepared
from infra.stores.stores import Indexes, Stores
from processors.parsing.formats import is_supported
from processors.pipeline.aligning import Aligner
from processors.pipeline.stored_chunks import stored_chunks
from processors.pipeline.supersession import contenders
from processors.text.lexicon import card_words
from processors.text.sketch import sketch
from schemas.documents import Revision
from schemas.index import CardWords, ChunkedDocument, Labelled, Manifest, StoredChunk

# Bounds memory, however large the batch's documents are.
_CHUNKS_A_WRITE = 4000
_WORDY_FILE = re.compile(r"[^\W\d_]{3}[^/]*\.\w+$")


class Indexer:
    def __init__(self, stores: Stores, aligner: Aligner) -> None:
        self._stores, self._aligner = stores, aligner

    async def index(self, indexes: Indexes, revisions: Sequence[Revision]) -> None:
        prepared = Prepared(self._stores.blobs, indexes.generation)
        latest = {
            r.key: r for r in sorted(await contenders(indexes, self._stores, revisions)) if not r.removes
        }
        written: list[Labelled] = []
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
        for rows in (indexes.lexical, indexes.vectors):
            await self._aligner.align(indexes, rows, keys, written)
        # A purge that ran meanwhile may have finished before those rows were written, and the files still hold them.
        manifests = await indexes.manifests.get(keys)
        await self._stores.erasures.reopen(
            r
            for r in revisions
            if not r.removes and r.key in manifests and r.version <= manifests[r.key].purged_through
        )

    async def _write(
        self, indexes: Indexes, prepared: Prepared, group: dict[Revision, ChunkedDocument]
    ) -> list[Labelled]:
        labelled = await self._aligner.label(
            Manifest(
                revision=revision,
                metadata=d.metadata,
                card=d.analysis.card,
                chunks=len(d.analysis.chunks),
                sketch=sketch(d.text),
                original=d.original,
            )
            for revision, d in group.items()
        )
        vectors = [(each, await prepared.vectors(each.manifest.revision)) for each in labelled]
        chunks = ((each, *_searchable(each.manifest, group[each.manifest.revision])) for each in labelled)
        async with indexes.epochs.writing():
            outcomes = await asyncio.gather(
                indexes.lexical.add(chunks), indexes.vectors.add(vectors), return_exceptions=True
            )
            # Raised only once both have ended, so that a retry never runs beside its own first attempt.
            for failure in filter(None, outcomes):
                raise failure
            await indexes.manifests.update(
                {e.manifest.revision.key: partial(_flipped, e.manifest) for e in labelled}
            )
        return labelled


def _searchable(manifest: Manifest, document: ChunkedDocument) -> tuple[CardWords, list[StoredChunk]]:
    name = manifest.metadata.filename or manifest.revision.document
    labelled = bool(manifest.metadata.title) or (is_supported(name) and bool(_WORDY_FILE.search(name)))
    return card_words(document.text, document.analysis.card, manifest.title, name, labelled), stored_chunks(
        document
    )


def _flipped(new: Manifest, current: Manifest | None) -> Manifest:
    if current is None:
        return new
    if current.revision >= new.revision:
        return current
    return new.model_copy(update={"purged_through": current.purged_through})

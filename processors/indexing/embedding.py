"""Gives each chunk a vector, computing only those that the document did not have before."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from more_itertools import chunked
from prometheus_client import Counter

from infra.blobs.prepared import PreparedBlobs
from infra.blobs.store import BlobStore
from infra.heartbeat import beat
from infra.milvus.vector_index import Vectors
from schemas.events.documents import Revision
from schemas.model.catalog import Generation
from schemas.names import hash63

CHUNKS_EMBEDDED = Counter("privity_chunks_embedded", "Vectors computed since the process started.")

# Short documents are embedded together, until they have this many new chunks.
_CHUNKS_A_GROUP = 128
_CHUNKS_A_BEAT = 512


class PassageEmbedder(Protocol):
    def embed_passages(self, texts: Sequence[str]) -> Vectors: ...


@dataclass(frozen=True)
class _Document:
    revision: Revision
    hashes: list[int]
    known: dict[int, Vectors]
    missing: dict[int, str]


class ChunkEmbedder:
    def __init__(self, blobs: BlobStore, embedder_of: Callable[[Generation], PassageEmbedder]) -> None:
        self._blobs, self._embedder_of = blobs, embedder_of

    async def embed(
        self, revisions: Iterable[Revision], generation: Generation
    ) -> AsyncIterator[list[Revision]]:
        """Yields the revisions, a few at a time, as their vectors reach the blob store."""
        prepared = PreparedBlobs(self._blobs, generation)
        group: list[_Document] = []
        for revision in revisions:
            # A second revision of a document waits for the first one's vectors, so that it can keep them.
            if sum(len(d.missing) for d in group) >= _CHUNKS_A_GROUP or any(
                d.revision.document == revision.document for d in group
            ):
                yield await self._finish(group, prepared, generation)
                group = []
            if await prepared.has_vectors(revision):
                yield [revision]
            else:
                group.append(await _plan(revision, prepared))
        if group:
            yield await self._finish(group, prepared, generation)

    async def _finish(
        self, group: list[_Document], prepared: PreparedBlobs, generation: Generation
    ) -> list[Revision]:
        texts = [text for document in group for text in document.missing.values()]
        fresh = iter(await asyncio.to_thread(self._embedded, texts, generation))
        CHUNKS_EMBEDDED.inc(len(texts))
        writes = []
        for document in group:
            vectors = document.known | {text_hash: next(fresh) for text_hash in document.missing}
            stacked = np.stack([vectors[text_hash] for text_hash in document.hashes])
            writes.append(prepared.put_vectors(document.revision, document.hashes, stacked))
        await asyncio.gather(*writes)
        return [document.revision for document in group]

    def _embedded(self, texts: list[str], generation: Generation) -> list[Vectors]:
        vectors: list[Vectors] = []
        for some in chunked(texts, _CHUNKS_A_BEAT):
            vectors.extend(self._embedder_of(generation).embed_passages(some))
            beat()
        return vectors


async def _plan(revision: Revision, prepared: PreparedBlobs) -> _Document:
    texts = [chunk.embedded_text for chunk in (await prepared.chunks(revision)).analysis.chunks]
    hashes, known = [hash63(text) for text in texts], await prepared.earlier_vectors(revision)
    missing = {
        text_hash: text for text_hash, text in zip(hashes, texts, strict=True) if text_hash not in known
    }
    return _Document(revision, hashes, known, missing)

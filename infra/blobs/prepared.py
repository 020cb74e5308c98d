"""Stores what the chunker and the embedder keep in the blob store for one revision."""

import asyncio
import io

import numpy as np
from pydantic import ValidationError

from infra.blobs.store import BlobStore
from infra.milvus.vector_index import Vectors
from schemas.errors import PrivityError
from schemas.events.documents import Revision
from schemas.model.catalog import Generation
from schemas.model.index import ChunkedDocument, Manifest


class PreparedBlobs:
    def __init__(self, blobs: BlobStore, generation: Generation) -> None:
        self._blobs, self._generation = blobs, generation

    async def has_chunks(self, revision: Revision) -> bool:
        return await self._blobs.exists(*self._place(revision, "json"))

    async def put_chunks(self, revision: Revision, document: ChunkedDocument) -> None:
        await self._blobs.put(*self._place(revision, "json"), document.model_dump_json().encode())

    async def chunks(self, revision: Revision) -> ChunkedDocument:
        content = await self._blobs.get(*self._place(revision, "json"))
        try:
            return await asyncio.to_thread(ChunkedDocument.model_validate_json, content)
        except ValidationError:
            path = "/".join(map(str, self._place(revision, "json")))
            raise PrivityError(f"The blob {path} is damaged. Delete it, and run `privity rebuild`.") from None

    async def has_vectors(self, revision: Revision) -> bool:
        return await self._blobs.exists(*self._place(revision, "npz"))

    async def put_vectors(self, revision: Revision, hashes: list[int], vectors: Vectors) -> None:
        out = io.BytesIO()
        np.savez(out, hashes=np.array(hashes, dtype=np.int64), vectors=vectors)
        await self._blobs.put(*self._place(revision, "npz"), out.getvalue())

    async def vectors(self, revision: Revision) -> Vectors:
        vectors: Vectors = np.load(io.BytesIO(await self._blobs.get(*self._place(revision, "npz"))))[
            "vectors"
        ]
        return vectors

    async def earlier_vectors(self, revision: Revision) -> dict[int, Vectors]:
        """Returns, by chunk hash, the vectors of the document's latest revision that the same model embedded."""
        for version, name in await self._blobs.names(revision.key):
            if name.endswith(f"-{self._generation.model_tag}.npz"):
                stored = np.load(io.BytesIO(await self._blobs.get(revision.key, version, name)))
                return dict(zip(stored["hashes"].tolist(), stored["vectors"], strict=True))
        return {}

    async def is_whole(self, manifest: Manifest) -> bool:
        """Returns whether the blob store has the revision's file, its text and its vectors."""
        revision = manifest.revision
        names = {
            name for version, name in await self._blobs.names(revision.key) if version == revision.version
        }
        return names >= {
            self._place(revision, "json")[2],
            self._place(revision, "npz")[2],
            *filter(None, [manifest.original]),
        }

    def _place(self, revision: Revision, suffix: str) -> tuple[str, int, str]:
        return revision.key, revision.version, f"{revision.rank:016x}.{self._generation.recipe}.{suffix}"

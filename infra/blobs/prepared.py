"""Stores what the chunker and the embedder keep in the blob store for one revision."""

import asyncio
import io
import re
from contextlib import suppress

import numpy as np
from pydantic import BaseModel, ValidationError

from infra.blobs.store import BlobStore
from infra.milvus.vector_index import Vectors
from schemas.errors import PrivityError, UnusableDocumentError
from schemas.events.documents import Revision
from schemas.model.catalog import Generation
from schemas.model.index import ChunkedDocument, EarlierReading, Manifest, PageBlob

_CHUNKS = re.compile(r"([0-9a-f]{16})\.(\d{1,9})-[0-9a-f]{16}\.json")


class _PageBlobs(BaseModel):
    page_blobs: tuple[PageBlob, ...] = ()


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

    async def put_page_blob(self, revision: Revision, kind: PageBlob, content: bytes) -> None:
        await self._blobs.put(*self._place(revision, kind), content)

    async def page_blob(self, revision: Revision, kind: PageBlob) -> bytes:
        return await self._blobs.get(*self._place(revision, kind))

    async def lacks_a_page_blob(self, revision: Revision) -> bool:
        """Returns whether the revision's chunks name one that is gone."""
        try:
            kinds = _PageBlobs.model_validate_json(
                await self._blobs.get(*self._place(revision, "json"))
            ).page_blobs
        except ValidationError:
            # `chunks` reports the damage, which is no fault of the file's.
            return False
        return not all([await self._blobs.exists(*self._place(revision, kind)) for kind in kinds])

    async def was_read_before(self, revision: Revision) -> bool:
        """Returns whether the parser of an earlier release took the revision."""
        return bool(await self._earlier_names(revision, self._generation.text_format))

    async def earlier_readings(self, revision: Revision, before: int | None = None) -> list[EarlierReading]:
        """Returns what the parsers of earlier releases made of it, or only those of the formats `before` one."""
        readings = []
        for name in await self._earlier_names(revision, before or self._generation.text_format):
            # One that is purged meanwhile, or damaged, can place no span.
            with suppress(UnusableDocumentError, ValidationError):
                content = await self._blobs.get(revision.key, revision.version, name)
                readings.append(await asyncio.to_thread(EarlierReading.model_validate_json, content))
        return readings

    async def _earlier_names(self, revision: Revision, before: int) -> list[str]:
        names = await self._blobs.names(revision.key)
        found = (_CHUNKS.fullmatch(name) for version, name in names if version == revision.version)
        # Each embedder has its own copy of one format's text.
        by_format = {int(e[2]): e[0] for e in found if e and int(e[1], 16) == revision.rank}
        return [name for text_format, name in by_format.items() if text_format < before]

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
        """Returns whether the blob store has the revision's file, its text, its vectors and its page blobs."""
        revision = manifest.revision
        names = {
            name for version, name in await self._blobs.names(revision.key) if version == revision.version
        }
        return names >= {
            *(self._place(revision, each)[2] for each in ("json", "npz", *manifest.page_blobs)),
            *filter(None, [manifest.original]),
        }

    def _place(self, revision: Revision, suffix: str) -> tuple[str, int, str]:
        return revision.key, revision.version, f"{revision.rank:016x}.{self._generation.recipe}.{suffix}"

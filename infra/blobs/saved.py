"""Keeps what users save in the blob store. It is signed, since publishers can write there too.

A blob that rests on documents leaves a pointer among the blobs of each, by which a purge finds and erases it.
"""

import asyncio
import re
import time
from collections.abc import Collection
from dataclasses import dataclass

from infra.blobs.store import BlobStore
from infra.signing import Signer
from schemas.errors import NeedsOperatorError, UnusableDocumentError
from schemas.events.documents import DocumentVersion
from schemas.names import document_key

_POINTER = re.compile(r"saved\.([0-9a-f]{32})\.([\w.-]+)")
_SIGNATURE, _DRAFT, _LONGEST_WRITE = 64, ".partial", 5


@dataclass(frozen=True)
class SavedBlobs:
    blobs: BlobStore
    signer: Signer

    async def put(
        self, folder: str, name: str, content: str, sources: Collection[DocumentVersion] = ()
    ) -> None:
        # The pointers come first, so that no crash leaves words that a purge cannot find.
        places = {(document_key(*each.address), each.version) for each in sources}
        await asyncio.gather(*(self.blobs.put(*each, f"saved.{folder}.{name}", b"") for each in places))
        await self.blobs.put(
            folder, 0, name, (self.signer.sign("saved", folder, name, content) + content).encode()
        )

    async def get(self, folder: str, name: str) -> str | None:
        try:
            stored = (await self.blobs.get(folder, 0, name)).decode(errors="replace")
        except UnusableDocumentError:
            return None
        if not self.signer.has_signed(stored[:_SIGNATURE], "saved", folder, name, stored[_SIGNATURE:]):
            raise NeedsOperatorError(
                f"The saved blob {folder[:2]}/{folder}/0/{name} fails its signature. Either it was altered, and an "
                "operator must restore or delete it, or the deployment's key was not restored with it."
            )
        return stored[_SIGNATURE:]

    async def names(self, folder: str) -> list[str]:
        return [name for _, name in await self.blobs.names(folder) if not name.endswith(_DRAFT)]

    async def remove(self, folder: str, name: str | None = None) -> None:
        """Without a name, it removes the whole folder."""
        await (self.blobs.erase(folder, 0) if name is None else _erase(self.blobs, folder, {name}))


async def erase_what_rests_on(blobs: BlobStore, key: str, through: int) -> None:
    """Erases whatever users saved from a document's versions, up to this one."""
    pointers = (_POINTER.fullmatch(name) for version, name in await blobs.names(key) if version <= through)
    folders = dict[str, set[str]]()
    for each in filter(None, pointers):
        folders.setdefault(each[1], set()).add(each[2])
    for folder, names in folders.items():
        await _erase(blobs, folder, names)


async def _erase(blobs: BlobStore, folder: str, names: Collection[str]) -> None:
    # A write that a crash cut short leaves a draft, which may be of any of the blobs.
    left_by = time.time() - _LONGEST_WRITE
    await blobs.erase(folder, -1, lambda e: e.name in names or (e.name.endswith(_DRAFT) and e.time < left_by))

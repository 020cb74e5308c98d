"""Gives an asker their own saved reviews and playbooks, and nobody else's."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel

from infra.blobs.saved import SavedBlobs
from schemas.events.documents import DocumentVersion
from schemas.model.access import Clearance
from schemas.names import digest

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Folder:
    """Holds some of one user's values by name. The caller must pass what rests on documents through the gate."""

    _saved: SavedBlobs
    _key: str

    @classmethod
    def of(cls, saved: SavedBlobs, clearance: Clearance | None, name: str) -> "Folder":
        whose = (clearance.asker.tenant, clearance.person) if clearance else ()
        return cls(saved, digest("saved", *whose, name).hex())

    async def put(self, name: str, value: BaseModel, sources: Collection[DocumentVersion] = ()) -> None:
        """A purge of any of the `sources` erases it."""
        await self._saved.put(self._key, name, value.model_dump_json(ensure_ascii=True), sources)

    async def get(self, name: str, model: type[M]) -> M | None:
        content = await self._saved.get(self._key, name)
        return None if content is None else model.model_validate_json(content)

    async def names(self) -> list[str]:
        return await self._saved.names(self._key)

    async def remove(self, name: str | None = None) -> None:
        await self._saved.remove(self._key, name)

"""Keeps signed copies of the view in the blob store, so that a new replica need not fold the log from its start."""

import asyncio
import hashlib
import sqlite3
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import structlog

from infra.blobs.store import BlobStore
from infra.signing import Signer
from processors.access.view import View
from processors.access.view_file import FORMAT
from schemas.errors import UnavailableError
from schemas.names import digest

# Folding fewer events than this takes a few seconds.
_EVENTS_BETWEEN = 100_000
_LOOK_SECONDS = 60
_KEY = digest("view", str(FORMAT)).hex()

log = structlog.get_logger()


class Snapshots:
    """Names a snapshot by its hash and our signature of that, since publishers can write to the blob store."""

    def __init__(self, blobs: BlobStore, signer: Signer) -> None:
        self._blobs, self._signer = blobs, signer

    async def restore(self, view: View) -> bool:
        """Replaces a view that is empty or far behind, and returns whether it did."""
        try:
            async for copy in self.copies(
                view.path.parent, view.position and view.position + _EVENTS_BETWEEN // 2
            ):
                view.replace(copy)
                return True
        except (UnavailableError, OSError) as error:
            log.warning("view snapshot unread", cause=str(error))
        return False

    async def copies(self, folder: Path, least: int = 0) -> AsyncIterator[Path]:
        """Yields a download of each true snapshot from this position on, the latest first."""
        for position, name in await self._signed():
            if position < least:
                return
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                await self._blobs.download(_KEY, position, name, copy := Path(scratch, "view"))
                if name == await asyncio.to_thread(self._name_of, position, copy):
                    yield copy
                else:
                    log.warning("view snapshot ignored", cause="it has been altered", position=position)

    async def keep(self, view: View) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            try:
                latest = max((position for position, _ in await self._signed()), default=0)
                if (position := view.position) - latest >= _EVENTS_BETWEEN and await self.take(view):
                    await self.erase(position - 1)
            except UnavailableError as error:
                log.warning("view snapshots unread", cause=str(error))

    async def take(self, view: View) -> bool:
        try:
            with tempfile.TemporaryDirectory(dir=view.path.parent) as scratch:
                position = await asyncio.to_thread(view.copy_to, copy := Path(scratch, "view"))
                name = await asyncio.to_thread(self._name_of, position, copy)
                await self._blobs.upload(_KEY, position, name, copy)
        except (UnavailableError, OSError, sqlite3.Error) as error:
            log.warning("view snapshot not taken", cause=str(error))
            return False
        return True

    async def erase(self, through: int) -> None:
        await self._blobs.erase(_KEY, through)

    async def _signed(self) -> list[tuple[int, str]]:
        found = await self._blobs.names(_KEY)
        return [(at, name) for at, name in found if name == self._name(at, name.removeprefix("view.")[:64])]

    def _name_of(self, position: int, copy: Path) -> str:
        with copy.open("rb") as file:
            return self._name(position, hashlib.file_digest(file, "sha256").hexdigest())

    def _name(self, position: int, content_hash: str) -> str:
        return f"view.{content_hash}.{self._signer.sign('snapshot', str(position), content_hash)}"

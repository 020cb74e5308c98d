"""A copy of the view in the blob store, so that a new replica need not fold the log from its start."""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import structlog

from infra.stores.blobs import Blobs
from processors.access.view import View
from schemas.errors import UnavailableError
from schemas.names import digest

# Folding fewer events than this takes a few seconds.
_EVENTS_BETWEEN = 100_000
_LOOK_SECONDS = 60

log = structlog.get_logger()


class Snapshots:
    def __init__(self, blobs: Blobs, view: View) -> None:
        self._blobs, self._view = blobs, view
        # A snapshot of another log, or in another format, lies under another key.
        self._key = digest("view", view.identity).hex()

    async def restore(self) -> None:
        """Call it before the view is followed. Without a snapshot, the view folds the log as usual."""
        try:
            if (latest := await self._latest()) - self._view.position >= _EVENTS_BETWEEN // 2:
                with tempfile.TemporaryDirectory(dir=self._view.path.parent) as folder:
                    await self._blobs.download(self._key, latest, "view", Path(folder, "view"))
                    self._view.replace(Path(folder, "view"))
        except (UnavailableError, OSError) as error:
            log.warning("view snapshot unread", cause=str(error))

    async def keep(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            try:
                if self._view.position - await self._latest() >= _EVENTS_BETWEEN:
                    await self.take()
            except (UnavailableError, OSError, sqlite3.Error) as error:
                log.warning("view snapshot not taken", cause=str(error))

    async def take(self) -> None:
        with tempfile.TemporaryDirectory(dir=self._view.path.parent) as folder:
            position = await asyncio.to_thread(self._copy, Path(folder, "view"))
            await self._blobs.upload(self._key, position, "view", Path(folder, "view"))
        await self._blobs.erase(self._key, position - 1)

    async def _latest(self) -> int:
        return next((position for position, name in await self._blobs.names(self._key) if name == "view"), 0)

    def _copy(self, path: Path) -> int:
        with closing(sqlite3.connect(path)) as copy:
            self._view.connection.backup(copy)
            return int(copy.execute("SELECT position FROM progress").fetchone()[0])

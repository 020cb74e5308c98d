"""Keeps a view up to date with the permission log, on a thread of its own."""

import asyncio
import contextlib
import threading

import structlog

from processors.access.fold import Fold
from processors.access.view import View
from schemas.errors import PrivityError
from topics.cluster import Cluster
from topics.declarations import PERMISSION_CHANGES
from topics.reader import MissingRecordsError, Reader

log = structlog.get_logger()


class Follower:
    def __init__(self, cluster: Cluster, view: View) -> None:
        self.view, self._cluster = view, cluster
        # Set for good once the log has lost records that the view folded, or has yet to fold.
        self.broken: str | None = None
        self._loop = asyncio.get_running_loop()
        self._advanced = asyncio.Event()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="permission-follower", daemon=True)
        self._thread.start()

    async def reach(self, position: int) -> None:
        """Returns once everything below `position` is in the view."""
        while self.view.position < position:
            self._advanced.clear()
            await self._advanced.wait()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopped.is_set():
            try:
                self._follow()
            except MissingRecordsError as error:
                self.broken = str(error)
                log.error("permission log changed under its view", cause=self.broken)
                return
            except Exception as error:
                # The barrier refuses requests for as long as the view lags, so trying again is safe.
                log.warning(
                    "permission log unread", cause=str(error), exc_info=not isinstance(error, PrivityError)
                )
                self._stopped.wait(0.5)

    def _follow(self) -> None:
        fold = Fold(self.view)
        with Reader(self._cluster, PERMISSION_CHANGES, 0, self.view.position) as reader:
            while not self._stopped.is_set():
                records = reader.poll(0.2, most=20_000)
                if reader.position > self.view.position:
                    fold.apply(records, reader.position)
                    with contextlib.suppress(RuntimeError):  # The loop has closed.
                        self._loop.call_soon_threadsafe(self._advanced.set)

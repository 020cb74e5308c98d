"""Keeps a view up to date with the permission log, tenant by tenant, and never with another log."""

import asyncio
import sqlite3
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import structlog

from infra import background
from processors.access.following.fold import ViewWriter
from processors.access.following.queues import TenantQueues
from processors.access.following.schema_waits import SchemaWaits
from processors.access.following.snapshots import Snapshots
from processors.access.following.view_repair import ViewRepair
from processors.access.log_continuity import Bookmark, LogContinuity
from processors.access.view import View
from schemas.errors import AnotherHistoryError, PrivityError, UnavailableError
from topics.admin import Admin
from topics.declarations import PERMISSION_CHANGES
from topics.reader import Reader, Record

_RECORDS_A_READ = 20_000
# After a read of this many, more are taken to be on their way for this long.
_FLOOD, _FLOOD_SECONDS = 1000, 0.2
_TRANSACTION_SECONDS = 1
_RETRY_SECONDS = 0.5

log = structlog.get_logger()


class LogFollower:
    def __init__(
        self, admin: Admin, view: View, snapshots: Snapshots | None = None, adopted: float = 0
    ) -> None:
        """Starts following. `adopted` is when the operator last accepted the log as it was."""
        self.view, self.history, self._cluster = view, LogContinuity(admin), admin.cluster
        self._adopted, self._reads_until = adopted, 0.0
        self._upkeep = ViewRepair(view, self.history, snapshots, adopted)
        # Set once the view's file has been compared with the log, whatever that showed.
        self.opened = asyncio.Event()
        self.bookmark = Bookmark()
        # Why the view is not advancing, while it is not.
        self.failure: Exception | None = None
        self._queues: TenantQueues | None = None
        self._advanced, self._arrived = asyncio.Event(), asyncio.Event()
        self._translator = admin.cluster.translators.get(PERMISSION_CHANGES.name)
        self._waits = SchemaWaits(self._translator, self._wake)
        self._reading = ThreadPoolExecutor(1, "log-reader")
        self._folding = ThreadPoolExecutor(1, "view-writer")
        self._task = asyncio.create_task(self._run())

    def position(self, tenants: Collection[str] | None = None) -> int:
        """Returns the offset below which the view has all that bears on these tenants, or on any."""
        return self._queues.position(tenants) if self._queues else 0

    async def reach(self, position: int, tenants: Collection[str] | None = None) -> int:
        """Waits until the view has got that far for these tenants, and returns how far it has got."""
        while (reached := self.position(tenants)) < position:
            self._waits.check(self._queues, tenants)
            await self.advance()
        return reached

    async def advance(self) -> None:
        """Waits until more has been read or folded."""
        if isinstance(self.failure, AnotherHistoryError):
            raise AnotherHistoryError
        self._waits.check_reading()
        self._advanced.clear()
        await self._advanced.wait()

    @property
    def read(self) -> int:
        """Returns how far the log has been read and sorted by tenant."""
        return self._queues.read if self._queues else 0

    def check(self) -> None:
        """Raises while the view is not advancing."""
        if self.failure:
            raise UnavailableError(f"Its view of the permission log has stopped: {self.failure}")

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
        for thread in (self._reading, self._folding):
            await asyncio.to_thread(thread.shutdown)

    async def _run(self) -> None:
        while True:
            try:
                await self._follow()
            except Exception as raised:
                error = raised.exceptions[0] if isinstance(raised, ExceptionGroup) else raised
                if str(error) != str(self.failure):
                    unexpected = not isinstance(error, PrivityError | OSError | sqlite3.Error)
                    log.warning("view stopped", cause=str(error), exc_info=unexpected and error)
                self.failure, self._queues = error, None
                self.view.suspect |= isinstance(error, sqlite3.Error)
                self._advanced.set()
            # The barrier refuses requests for as long as the view lags, so trying again is safe.
            await asyncio.sleep(_RETRY_SECONDS)

    async def _follow(self) -> None:
        if not self.opened.is_set():
            await self._upkeep.open()
            self.bookmark = self.view.bookmark
        # A fold that was cancelled may not have ended yet.
        await background.run(lambda: None, self._folding)
        if not await self.history.holds(self.bookmark):
            self.failure = AnotherHistoryError()
            self.opened.set()
            await self._upkeep.keep_evidence()
            raise AnotherHistoryError
        if await self._upkeep.is_damaged():
            await self._upkeep.make_again(self.bookmark.position)
        queues = self._queues = TenantQueues(self.view.path.parent, self.view.position, self._translator)
        self.failure = None
        self.opened.set()
        self._advanced.set()
        async with asyncio.TaskGroup() as tasks:
            for work in (
                self._read(queues),
                self._fold(queues),
                self._waits.serve(queues),
                self._upkeep.watch(),
            ):
                tasks.create_task(work)

    async def _read(self, queues: TenantQueues) -> None:
        reader = Reader(self._cluster, PERMISSION_CHANGES, 0, position := queues.position())
        try:
            while True:
                records = await background.run(partial(reader.poll, 0.2, _RECORDS_A_READ), self._reading)
                if reader.position == position:
                    continue
                # Checked after the read, or the records of a restored log could be joined to the old ones.
                if not await self.history.still_holds(self.bookmark):
                    raise AnotherHistoryError
                if (position := reader.position) > self.bookmark.position:
                    self.bookmark = Bookmark(position, records[-1] if records else self.bookmark.last)
                unsettled = await self._waits.unsettled(records)
                await background.run(partial(queues.add, records, position, unsettled), self._reading)
                self._reads_until = time.monotonic() + _FLOOD_SECONDS * (len(records) >= _FLOOD)
                self._waits.added.set()
                self._wake()
        finally:
            self._reading.submit(reader.close)

    def _wake(self) -> None:
        self._arrived.set()
        self._advanced.set()

    async def _fold(self, queues: TenantQueues) -> None:
        def turns() -> Iterator[Record]:
            deadline, emptied = time.monotonic() + _TRANSACTION_SECONDS, False
            # It commits as soon as one tenant has caught up, whose requests may be waiting.
            while not emptied and time.monotonic() < deadline:
                records, emptied = queues.take()
                yield from background.paced(records)
                # Reading comes first, since no tenant can be served until the log is read to its end.
                time.sleep(0 if emptied else max(self._reads_until - time.monotonic(), 0))

        fold = await background.run(partial(ViewWriter, self.view, self._adopted), self._folding)
        try:
            while True:
                self._arrived.clear()
                if queues.untaken() == self.view.position and queues.is_idle():
                    await self._arrived.wait()
                await background.run(lambda: fold.apply(turns(), queues.untaken), self._folding)
                queues.release()
                self._advanced.set()
        finally:
            self._folding.submit(fold.close)

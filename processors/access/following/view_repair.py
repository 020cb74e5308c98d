"""Decides what becomes of a view's file: it is used, made again, or kept as the trace of a lost history."""

import asyncio
import time

import structlog

from infra import background
from processors.access.following.snapshots import Snapshots
from processors.access.log_continuity import LogContinuity
from processors.access.rule import FOREVER
from processors.access.view import View
from processors.access.view_file import damage_of
from schemas.errors import UnavailableError

# A check reads the whole file. It takes at most this share of the time, and holds up a start for at most this long.
_CHECKING_SHARE, _START_SECONDS = 0.02, 5
_LEAST_GAP_SECONDS, _LOOK_SECONDS = 2, 0.25

log = structlog.get_logger()


class ViewRepair:
    def __init__(
        self, view: View, history: LogContinuity, snapshots: Snapshots | None, adopted: float
    ) -> None:
        self._view, self._history, self._snapshots, self._adopted = view, history, snapshots, adopted
        self._checks_at, self._evidence_kept = 0.0, False
        self._damage: str | None = None

    async def open(self) -> None:
        """Leaves a view that follows the log, or one of a history whose loss the operator has not accepted."""
        view = self._view
        if not await self._settle():
            return
        try:
            damage = await asyncio.wait_for(self._check(), _START_SECONDS)
        except TimeoutError:
            damage = None
        # An adoption may have replaced the writers' schemas, and every view must read the log alike.
        is_from_before = view.position > 0 and view.adopted < self._adopted
        if damage or view.outdated or is_from_before:
            other = "an earlier release made it" if view.outdated else "the log was adopted"
            log.warning("view made again", cause=damage or other)
            view.replace()
            self._damage = None
        await self._start_from_snapshot()

    async def make_again(self, position: int) -> None:
        """Starts the view afresh. Reads are refused until it is back at `position`."""
        view = self._view
        view.needed = FOREVER
        view.replace()
        await self._start_from_snapshot()
        if not await self._history.holds(view.bookmark):
            view.replace()
        view.needed, self._damage = position, None

    async def is_damaged(self) -> bool:
        """Checks the file first, if a read or a write has failed since the last check."""
        return bool(self._damage or (self._view.suspect and await self._check()))

    async def watch(self) -> None:
        """Raises once the file is damaged."""
        while True:
            if (self._view.suspect or time.monotonic() > self._checks_at) and (damage := await self._check()):
                raise UnavailableError(f"The view is damaged ({damage}), and is being made again.")
            await asyncio.sleep(_LOOK_SECONDS)

    async def keep_evidence(self) -> None:
        """Puts the view among the snapshots, where an adoption finds it even after this machine is gone."""
        if self._snapshots and not (self._evidence_kept or self._view.outdated):
            self._evidence_kept = await self._snapshots.take(self._view)

    async def _start_from_snapshot(self) -> None:
        if self._snapshots and await self._snapshots.restore(self._view):
            await self._settle()

    async def _settle(self) -> bool:
        """Returns whether the view follows the log, after setting it aside if an adoption has allowed that."""
        view = self._view
        if not await self._history.holds(view.bookmark):
            if view.adopted >= self._adopted:
                return False
            await asyncio.to_thread(view.set_aside)
        return True

    async def _check(self) -> str | None:
        began, self._view.suspect = time.monotonic(), False
        self._damage = await background.run(lambda: damage_of(self._view.path))
        self._checks_at = time.monotonic() + max(
            (time.monotonic() - began) / _CHECKING_SHARE, _LEAST_GAP_SECONDS
        )
        return self._damage

"""Holds a request until the view has every change to its tenant that Kafka acknowledged before it."""

import asyncio
from collections.abc import Collection

from processors.access.following.follower import LogFollower
from schemas.errors import HOW_TO_RECOVER, AnotherHistoryError, NeedsOperatorError, UnavailableError
from topics.admin import Admin
from topics.declarations import PERMISSION_CHANGES

_MOST_TIMEOUTS = 10


class Barrier:
    def __init__(self, admin: Admin, follower: LogFollower, topic_id: str, timeout: float) -> None:
        self.view = follower.view
        self._admin, self._follower, self._topic_id, self._timeout = admin, follower, topic_id, timeout
        self._one_at_a_time = asyncio.Lock()
        self._unstarted: asyncio.Task[int] | None = None

    async def cross(self, tenants: Collection[str] | None) -> int:
        """Returns an offset as of which these tenants, or all, may be read from the view. An empty log's is -1."""
        follower, end = self._follower, None
        try:
            async with asyncio.timeout(self._timeout) as deadline:
                await follower.opened.wait()
                end = await asyncio.shield(self._shared_look_up())
                return await self._reach(end, tenants, deadline) - 1
        except TimeoutError:
            if end is None and (follower.opened.is_set() or follower.failure is None):
                cause = (
                    "Kafka did not answer" if follower.opened.is_set() else "the view is still being opened"
                )
            elif follower.failure:
                cause = f"the view is not advancing ({follower.failure})"
            else:
                at = follower.position(tenants)
                cause = f"the view is at offset {at} of {end}, behind a backlog or an open transaction"
            raise UnavailableError(f"Current permissions are unknown: {cause}.") from None

    async def _reach(self, end: int, tenants: Collection[str] | None, deadline: asyncio.Timeout) -> int:
        """Waits longer while the log is still being read, since that flood may be all another tenant's."""
        follower, loop = self._follower, asyncio.get_running_loop()
        latest = loop.time() + _MOST_TIMEOUTS * self._timeout
        while (read := follower.read) < end:
            await follower.advance()
            if follower.read > read:
                deadline.reschedule(min(loop.time() + self._timeout, latest))
        return await follower.reach(end, tenants)

    async def check(self) -> None:
        """Raises if the log is not one that the view can ever catch up with."""
        await self._follower.opened.wait()
        await self._shared_look_up()

    def _shared_look_up(self) -> asyncio.Task[int]:
        # One that has already started could have read the log's end before this request's revocation.
        if self._unstarted is None:
            self._unstarted = asyncio.create_task(self._look_up())
            # Its waiters may all have timed out by the time that it fails.
            self._unstarted.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._unstarted

    async def _look_up(self) -> int:
        async with self._one_at_a_time:
            self._unstarted = None
            bookmark = self._follower.bookmark
            shape, starts, ends, same_history = await asyncio.gather(
                self._admin.shape(PERMISSION_CHANGES),
                self._admin.starts(PERMISSION_CHANGES, [0]),
                self._admin.ends(PERMISSION_CHANGES, [0]),
                self._follower.history.still_holds(bookmark),
            )
        if shape.topic_id != self._topic_id:
            problem = f"the permission topic was deleted and made again. {HOW_TO_RECOVER}"
        elif shape.partitions != 1:
            problem = f"the permission topic has {shape.partitions} partitions, and so no single order."
        elif starts[0] > 0:
            problem = (
                f"the permission topic has lost its first {starts[0]} offsets. Restore it from a backup."
            )
        elif (
            not same_history
            or ends[0] < bookmark.position
            or isinstance(self._follower.failure, AnotherHistoryError)
        ):
            raise AnotherHistoryError
        else:
            return ends[0]
        raise NeedsOperatorError(f"Current permissions are unknown: {problem}")

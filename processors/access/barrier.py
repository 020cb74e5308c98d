"""Holds a request until the view has every permission change that Kafka acknowledged before it."""

import asyncio

from processors.access.follower import Follower
from schemas.errors import UnavailableError
from topics.admin import Admin
from topics.declarations import PERMISSION_CHANGES

_WAY_BACK = "Restore the topic, or accept it as it now is with `privity rebuild --adopt-permission-log`."


class Barrier:
    def __init__(self, admin: Admin, follower: Follower, topic_id: str, timeout: float) -> None:
        self.view = follower.view
        self._admin, self._follower, self._topic_id, self._timeout = admin, follower, topic_id, timeout
        self._one_at_a_time = asyncio.Lock()
        self._unstarted: asyncio.Task[int] | None = None

    async def cross(self) -> int:
        """The offset of the last event now in the view, or -1 for an empty log."""
        end = None
        try:
            async with asyncio.timeout(self._timeout):
                end = await asyncio.shield(self._shared_look_up())
                await self._follower.reach(end)
        except TimeoutError:
            cause = (
                "Kafka did not answer"
                if end is None
                else f"the view is at offset {self.view.position} of {end}, behind a backlog or an open transaction"
            )
            raise UnavailableError(f"Current permissions are unknown: {cause}.") from None
        return self.view.position - 1

    async def check(self) -> None:
        """Raises if the log is not one that the view can ever catch up with."""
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
            folded = self.view.position
            shape, starts, ends = await asyncio.gather(
                self._admin.shape(PERMISSION_CHANGES),
                self._admin.starts(PERMISSION_CHANGES, [0]),
                self._admin.ends(PERMISSION_CHANGES, [0]),
            )
        if shape.topic_id != self._topic_id:
            problem = f"the permission topic was deleted and made again. {_WAY_BACK}"
        elif shape.partitions != 1:
            problem = f"the permission topic has {shape.partitions} partitions, and so no single order."
        elif starts[0] > 0:
            problem = (
                f"the permission topic has lost its first {starts[0]} offsets. Restore it from a backup."
            )
        elif ends[0] < folded:
            problem = f"the permission topic ends at {ends[0]}, below the {folded} once read. {_WAY_BACK}"
        elif self._follower.broken:
            problem = f"{self._follower.broken} {_WAY_BACK}"
        else:
            return ends[0]
        raise UnavailableError(f"Current permissions are unknown: {problem}")

"""A lane's partitions may come and go in the middle of a batch, and no event is left waiting."""

import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from privity.wiring.connections import connected
from streams.runtime import runner
from streams.runtime.attempts import CrashCounter
from tests.support.kafka import Outsider
from topics.declarations import EMBEDDING as LANE


class Group:
    """The workers of one lane, in this process, on a topic of two partitions."""

    def __init__(self, deployment, admin):
        self.admin, self._home, self._outsider = admin, deployment.settings.home, Outsider(deployment)
        # For each event that a worker took, the worker's name, the partition and the offset.
        self.taken = []

    def write(self, partition):
        self._outsider.write(LANE.topic, None, b"", partition=partition)

    @asynccontextmanager
    async def worker(self, name, may_finish=None):
        async def handle(records):
            self.taken += [(name, record.partition, record.offset) for record in records]
            if may_finish:
                await may_finish.wait()

        lane = runner.LaneRunner(LANE, handle, self.admin, None, CrashCounter(self._home, name))
        await lane.app.start()
        tasks = [asyncio.create_task(work) for work in (lane.run(), lane.watch_deliveries())]
        try:
            yield lane.app
            assert lane.app.crash_reason is None and not any(task.done() for task in tasks)
        finally:
            for task in tasks:
                task.cancel()
            await lane.app.stop()

    async def until(self, condition):
        """Waits until the condition holds of the committed offsets."""
        deadline = time.monotonic() + 60
        while not condition(committed := await self.admin.committed(LANE)):
            assert time.monotonic() < deadline, (committed, self.taken)
            await asyncio.sleep(0.05)


@pytest.fixture
async def group(namespace):
    async with connected(namespace.settings) as connections:
        await connections.admin.create_topics(2, 1, [LANE.topic])
        yield Group(namespace, connections.admin)


async def test_a_slow_batch_does_not_undo_what_another_worker_did_meanwhile(group):
    may_finish = asyncio.Event()
    group.write(0)
    group.write(1)
    async with group.worker("slow", may_finish) as slow:
        await group.until(lambda _: group.taken)
        # A partition of the unfinished batch must be the one that moves, which is chance when it holds only one.
        begun, moved = {partition for _, partition, _ in group.taken}, None
        while moved not in begun:
            async with group.worker("quick") as quick:
                await group.until(lambda _: len(slow.partitions()) == len(quick.partitions()) == 1)
                if (moved := min(quick.partitions())) in begun:
                    group.write(moved)
                    await group.until(lambda committed: committed.get(moved) == 2)
            await group.until(lambda _: len(slow.partitions()) == 2 and not slow.rebalancing)
        group.taken.clear()
        may_finish.set()
        group.write(moved)
        await group.until(lambda committed: committed == {moved: 3, 1 - moved: 1})
        assert [offset for _, partition, offset in group.taken if partition == moved] == [2]


async def test_a_worker_outlives_a_batch_whose_partitions_have_all_gone(group):
    async with group.worker("first") as first, group.worker("second") as second:
        await group.until(lambda _: len(first.partitions()) == len(second.partitions()) == 1)
        await first.acknowledge(dict.fromkeys(second.partitions(), 7))
        for partition in (0, 1):
            group.write(partition)
        await group.until(lambda committed: committed == {0: 1, 1: 1})


async def test_an_event_whose_commit_was_lost_does_not_wait_for_the_next_event(group, monkeypatch):
    monkeypatch.setattr(runner, "_LOOK_SECONDS", 0.2)
    group.write(0)
    async with group.worker("only") as app:
        await group.until(lambda committed: committed == {0: 1})
        await app.acknowledge({0: 0})
        await group.until(lambda committed: committed == {0: 1})
        assert group.taken == [("only", 0, 0)] * 2

"""A lane's partitions may come and go in the middle of a batch, and no event is left waiting."""

import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager

import pytest

from privity.wiring.connections import connected
from streams.runtime import runner
from streams.runtime.attempts import CrashCounter
from tests.support.kafka import Outsider, delete_topic
from topics.declarations import EMBEDDING as LANE


class Group:
    """The workers of one lane, in this process, on a topic of two partitions."""

    def __init__(self, deployment, admin):
        self.admin, self._deployment, self._outsider = admin, deployment, Outsider(deployment)
        # For each event that a worker took, the worker's name, the partition and the offset.
        self.taken = []
        self.written, self.lanes = Counter(), {}

    def write(self, partition):
        self._outsider.write(LANE.topic, None, b"", partition=partition)
        self.written[partition] += 1

    async def make_topic_again(self):
        await asyncio.to_thread(delete_topic, self._deployment, LANE.topic)
        await self.until(lambda committed: not committed)
        await self.admin.create_topics(2, 1, [LANE.topic])
        self._outsider = Outsider(self._deployment)

    @asynccontextmanager
    async def worker(self, name, may_finish=None):
        async def handle(records):
            self.taken += [(name, record.partition, record.offset) for record in records]
            if may_finish:
                await may_finish.wait()

        crashes = CrashCounter(self._deployment.settings.home, name)
        lane = self.lanes[name] = runner.LaneRunner(LANE, handle, self.admin, None, crashes)
        lane.app.conf.broker_client_id = name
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
async def group(namespace, monkeypatch):
    monkeypatch.setattr(runner, "_LOOK_SECONDS", 0.5)
    async with connected(namespace.settings) as connections:
        await connections.admin.create_topics(2, 1, [LANE.topic])
        yield Group(namespace, connections.admin)


async def test_a_slow_batch_does_not_undo_what_another_worker_did_meanwhile(group):
    may_finish = asyncio.Event()
    group.write(0)
    # The first partition goes to the worker whose name sorts first.
    async with group.worker("slow", may_finish) as slow:
        await group.until(lambda _: group.taken)
        async with group.worker("quick"):
            group.write(0)
            await group.until(lambda committed: committed == {0: 2})
        await group.until(lambda _: len(slow.partitions()) == 2 and not slow.rebalancing)
        group.taken.clear()
        may_finish.set()
        group.write(0)
        await group.until(lambda committed: committed == {0: 3})
        assert set(group.taken) == {("slow", 0, 2)}


async def test_a_worker_outlives_a_batch_whose_partitions_have_all_gone(group):
    async with group.worker("first") as first, group.worker("second") as second:
        await group.until(lambda _: len(first.partitions()) == len(second.partitions()) == 1)
        await first.acknowledge(dict.fromkeys(second.partitions(), 7))
        for partition in (0, 1):
            group.write(partition)
        await group.until(lambda committed: committed == {0: 1, 1: 1})


async def test_an_event_whose_commit_was_lost_is_taken_again_while_other_partitions_get_events(group):
    group.write(0)
    async with group.worker("only") as app:
        await group.until(lambda committed: committed == {0: 1})
        await app.acknowledge({0: 0})

        def has_moved(committed):
            if committed.get(1, 0) == group.written[1]:
                group.write(1)
            return committed[0] == 1

        await group.until(has_moved)


async def test_an_event_that_was_asked_for_once_is_asked_for_again_after_a_rebalance(group):
    group.write(0)
    async with group.worker("first") as first:
        await group.until(lambda committed: committed == {0: 1})
        await first.acknowledge({0: 0})
        await group.until(lambda committed: committed == {0: 1})
        async with group.worker("second"):
            await group.until(lambda _: first.partitions() == {0} and not first.rebalancing)
            await first.acknowledge({0: 0})
            await group.until(lambda committed: committed == {0: 1})


async def test_a_log_that_is_shorter_than_the_committed_offset_loses_no_new_event(group):
    group.write(0)
    async with group.worker("before") as app:
        await group.until(lambda committed: committed == {0: 1})
        await app.acknowledge({0: 20})
    group.write(0)
    async with group.worker("after"):
        await group.until(lambda committed: committed == {0: 2})
    assert ("after", 0, 1) in group.taken


async def test_a_shorter_log_loses_nothing_when_its_worker_stops_and_it_outgrows_the_old_offset(group):
    group.write(0)
    async with group.worker("before") as app:
        await group.until(lambda committed: committed == {0: 1})
        await app.acknowledge({0: 4})
    async with group.worker("stopped", may_finish=asyncio.Event()):
        await group.until(lambda _: ("stopped", 0, 0) in group.taken)
    for _ in range(5):
        group.write(0)
    async with group.worker("after"):
        await group.until(lambda committed: committed == {0: 6})
    assert {("after", 0, offset) for offset in range(1, 6)} <= set(group.taken)


async def test_a_batch_from_a_topic_that_was_made_again_skips_nothing_of_the_new_one(group):
    may_finish = asyncio.Event()
    may_finish.set()
    group.write(0)
    async with group.worker("only", may_finish):
        await group.until(lambda committed: committed == {0: 1})
        may_finish.clear()
        group.write(0)
        await group.until(lambda _: ("only", 0, 1) in group.taken)
        await group.make_topic_again()
        group.taken.clear()
        for _ in range(4):
            group.write(0)
        await group.until(lambda _: not group.lanes["only"]._arrived.empty())
        may_finish.set()
        await group.until(lambda committed: committed == {0: 4})
        assert set(group.taken) == {("only", 0, offset) for offset in range(4)}

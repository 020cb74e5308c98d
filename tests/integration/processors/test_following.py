"""A view follows a real log: tenant by tenant, through damage, and never into another history."""

import asyncio
import os
import threading
from contextlib import asynccontextmanager

import pytest

from privity.wiring.connections import connected
from processors.access.barrier import Barrier
from processors.access.following import fold
from processors.access.following.follower import LogFollower
from processors.access.log_continuity import Bookmark, LogContinuity
from processors.access.view import View
from schemas.errors import AnotherHistoryError
from schemas.events.permissions import PermissionChange
from tests.support.deployment import until
from tests.support.kafka import Outsider, delete_topic
from topics.declarations import PERMISSION_CHANGES
from topics.reader import Record, read_range


@pytest.fixture
def log(namespace):
    namespace.operate(lambda connections: connections.admin.create_topics(1, 1))
    return namespace


@asynccontextmanager
async def following(deployment):
    async with connected(deployment.settings) as connections:
        admin = connections.admin
        follower = LogFollower(admin, View(deployment.settings.home / "views", "test"))
        try:
            yield Barrier(admin, follower, (await admin.shape(PERMISSION_CHANGES)).topic_id, 60), follower
        finally:
            await follower.stop()
            follower.view.close()


def burst(deployment, tenant, count):
    outsider, topic = Outsider(deployment), f"{deployment.settings.namespace}.permission-changes"
    for n in range(count):
        op = "revoke" if n % 2 else "grant"
        event = PermissionChange(
            event_id=str(n), tenant=tenant, op=op, target=f"document:{n // 3}", principals=["user:a"]
        )
        outsider.producer.produce(topic, PERMISSION_CHANGES.codec.encode(event), event.key)
    assert outsider.producer.flush(60) == 0


async def test_a_revocation_overtakes_another_tenants_burst_and_a_restart_loses_none_of_it(log, monkeypatch):
    """The burst is folded slowly until the test has looked, so that no timing decides the outcome."""
    burst(log, "busy", 9000)
    wall = Outsider(log).change("calm", "deny", "document:a", "user:bob")
    looked, change = threading.Event(), fold.ViewWriter._change
    monkeypatch.setattr(fold.ViewWriter, "_change", lambda *given: (looked.wait(0.005), change(*given)))
    async with following(log) as (barrier, follower):
        at = await barrier.cross(["calm"])
        assert (at, barrier.view.values("calm", "document:a", "deny", at)) == (wall, ["user:bob"])
        assert follower.position(["busy"]) < 9000
    looked.set()
    async with following(log) as (barrier, _):
        at = await barrier.cross(None)
        allowed = barrier.view.permissions_of("busy", [str(n) for n in range(3000)], at)
        # The last of each document's three events decides, so any change of order would show.
        assert [bool(each.document.allow) for each in allowed.values()] == [n % 2 == 0 for n in range(3000)]


@pytest.mark.parametrize("damage", ["overwritten", "truncated", "deleted"])
async def test_a_view_that_is_damaged_while_it_runs_is_made_again(log, damage):
    Outsider(log).change("north", "deny", "document:a", "user:bob")
    async with following(log) as (barrier, _):
        view = barrier.view
        await barrier.cross(None)
        before = view.path.open("rb")
        for path in (view.path, view.path.with_name(f"{view.path.name}-wal")):
            if damage == "deleted":
                path.unlink()
            else:
                path.write_bytes(os.urandom(path.stat().st_size) if damage == "overwritten" else b"")

        def is_new():
            return view.path.exists() and not os.path.sameopenfile(
                before.fileno(), os.open(view.path, os.O_PATH)
            )

        await asyncio.to_thread(until, is_new)
        at = await barrier.cross(None)
        assert view.values("north", "document:a", "deny", at) == ["user:bob"]
        before.close()


async def test_a_log_of_the_same_length_with_other_events_is_refused(log):
    Outsider(log).change("north", "deny", "document:a", "user:bob")
    async with following(log) as (barrier, _):
        await barrier.cross(None)
    delete_topic(log, PERMISSION_CHANGES)
    log.operate(lambda connections: connections.admin.create_topics(1, 1))
    Outsider(log).change("north", "deny", "document:a", "user:bob")
    async with following(log) as (barrier, _):
        with pytest.raises(AnotherHistoryError):
            await barrier.cross(["north"])


async def test_offsets_that_held_no_event_when_they_were_read_may_hold_none_now(log):
    Outsider(log).change("north", "grant", "document:a", "user:bob")
    aborted = Outsider(log, transactional=True)
    aborted.producer.begin_transaction()
    aborted.change("north", "grant", "document:b", "user:bob")
    aborted.producer.abort_transaction(60)
    async with following(log) as (barrier, follower):
        await follower.reach(3)
        Outsider(log).change("north", "deny", "document:a", "user:bob")
        assert await barrier.cross(None) == 3
    async with connected(log.settings) as connections:
        first, history = (
            next(read_range(connections.cluster, PERMISSION_CHANGES, 0, 0, 1)),
            LogContinuity(connections.admin),
        )
        other = Record(0, 0, first.time - 1, first.key, first.value)
        bookmarks = [Bookmark(3, first), Bookmark(4, first), Bookmark(1, other)]
        assert [await history.still_holds(each) for each in bookmarks] == [True, False, False]

"""No request passes the barrier before the view has all that Kafka acknowledged ahead of it."""

import asyncio
from types import SimpleNamespace

import pytest

from processors.access.barrier import Barrier
from processors.access.log_continuity import Bookmark
from schemas.errors import AnotherHistoryError, NeedsOperatorError, UnavailableError
from topics.admin import TopicShape


class Kafka:
    """Reads the log's end when it is asked, and replies only once the test lets it."""

    def __init__(self):
        self.end, self.start, self.topic, self.look_ups = 0, 0, TopicShape("log", 1, 1), 0
        self.asked, self.may_reply = asyncio.Event(), asyncio.Event()
        self.may_reply.set()

    async def shape(self, _):
        return self.topic

    async def starts(self, *_):
        return {0: self.start}

    async def ends(self, *_):
        end, self.look_ups = self.end, self.look_ups + 1
        self.asked.set()
        await self.may_reply.wait()
        return {0: end}


class Follower:
    """Gets as far as the test says."""

    def __init__(self):
        self.view, self.failure, self.bookmark, self.read, self.folded = None, None, Bookmark(), 0, 0
        self.opened, self.waited_for, self._moved = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self.history, self.same_history = SimpleNamespace(still_holds=self._still_holds), True
        self.opened.set()

    def move(self, read, folded):
        self.read, self.folded = read, folded
        self.waited_for.clear()
        self._moved.set()

    def position(self, _):
        return self.folded

    async def advance(self):
        self._moved.clear()
        self.waited_for.set()
        await self._moved.wait()

    async def reach(self, position, _):
        while self.folded < position:
            await self.advance()
        return self.folded

    async def _still_holds(self, _):
        return self.same_history


@pytest.fixture
def kafka():
    return Kafka()


@pytest.fixture
def follower():
    return Follower()


def crossing(kafka, follower, timeout=30):
    barrier = Barrier(kafka, follower, "log", timeout)
    return lambda: asyncio.create_task(barrier.cross(["north"]))


async def held(request, follower):
    """Returns whether the request has come to wait for the view, and has not passed."""
    waiting = asyncio.create_task(follower.waited_for.wait())
    await asyncio.wait([request, waiting], return_when=asyncio.FIRST_COMPLETED)
    waiting.cancel()
    return not request.done()


async def test_an_empty_log_is_crossed_at_once(kafka, follower):
    assert await crossing(kafka, follower)() == -1


async def test_a_request_waits_until_the_logs_end_is_both_read_and_folded(kafka, follower):
    kafka.end = 5
    request = crossing(kafka, follower)()
    for read, folded in ((0, 0), (4, 4), (5, 4)):
        follower.move(read, folded)
        assert await held(request, follower)
    follower.move(5, 5)
    assert await request == 4


async def test_a_look_up_that_began_before_a_revocation_is_not_shared_with_a_request_after_it(
    kafka, follower
):
    cross = crossing(kafka, follower)
    kafka.may_reply.clear()
    early = cross()
    await kafka.asked.wait()
    kafka.end = 1
    late = cross()
    await asyncio.sleep(0)
    kafka.may_reply.set()
    assert await early == -1 and await held(late, follower)
    follower.move(1, 1)
    assert await late == 0


async def test_requests_that_arrive_together_share_one_look_up(kafka, follower):
    cross = crossing(kafka, follower)
    assert await asyncio.gather(*(cross() for _ in range(50))) == [-1] * 50
    assert kafka.look_ups == 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda kafka, _: kafka.may_reply.clear(), "Kafka did not answer"),
        (lambda _, follower: follower.opened.clear(), "still being opened"),
        (lambda _, follower: setattr(follower, "failure", OSError("disk full")), "not advancing .disk full"),
        (lambda *_: None, "at offset 0 of 3"),
    ],
)
async def test_a_request_that_runs_out_of_time_is_refused_with_the_cause(kafka, follower, fault, cause):
    kafka.end = 3
    fault(kafka, follower)
    with pytest.raises(UnavailableError, match=cause):
        await crossing(kafka, follower, timeout=0.5)()


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("topic", TopicShape("another", 1, 1), "deleted and made again"),
        ("topic", TopicShape("log", 2, 1), "2 partitions"),
        ("start", 7, "lost its first 7 offsets"),
    ],
)
async def test_a_log_that_is_not_the_whole_known_one_needs_an_operator(kafka, follower, field, value, cause):
    setattr(kafka, field, value)
    with pytest.raises(NeedsOperatorError, match=cause):
        await crossing(kafka, follower)()


@pytest.mark.parametrize(("end", "same_history"), [(4, True), (5, False)])
async def test_a_view_that_is_ahead_of_the_log_or_of_another_history_admits_nobody(
    kafka, follower, end, same_history
):
    kafka.end, follower.same_history, follower.bookmark = end, same_history, Bookmark(5)
    follower.move(5, 5)
    with pytest.raises(AnotherHistoryError):
        await crossing(kafka, follower)()

"""The work for one request follows what was asked for, and ends when its caller leaves."""

import asyncio
import itertools
import threading
from unittest.mock import AsyncMock, MagicMock, patch

import pytest
from fastapi import FastAPI

from infra import background
from processors.access.advice import advisory_notes
from processors.access.following.queues import TenantQueues
from processors.audit.questions import AccessQuestion, LogQuestion
from query_api.http.audit_routes import audit_routes
from query_api.http.problems import problem
from schemas.errors import InvalidRequestError
from schemas.events.permissions import PermissionChange
from schemas.model.access import Asker
from tests.support.views import folding
from topics.reader import Record


@pytest.fixture(scope="module")
def log():
    with folding() as log:
        log.change("grant", "matter:big", "user:ana", "user:ben")
        for n in range(3000):
            log.change("move", f"document:{n}", matter="big")
        log.change("grant", "document:7", "user:ana")
        log.change("revoke", "matter:big", "user:ana")
        yield log


def counting_rows(log, work):
    """What `work` returns, and how many rows it took from the view."""
    rows, count = log.view.rows, itertools.count()
    with patch.object(
        log.view, "rows", lambda *given: (row for row, _ in zip(rows(*given), count, strict=False))
    ):
        return work(), next(count)


def test_advice_on_a_large_matter_reads_only_the_documents_that_bear_on_it(log):
    revoke = PermissionChange(event_id="e", op="revoke", target="matter:big", principals=["user:ana"])
    (note,), rows = counting_rows(
        log, lambda: list(advisory_notes(log.view, {log.now: revoke}, log.now, set()))
    )
    assert "can still read document:7" in note and rows < 50


def test_the_log_of_one_user_and_a_page_of_their_documents_read_little_else(log):
    page, rows = counting_rows(log, lambda: log.inquiry().log.page(LogQuestion(principal="user:ana")))
    assert len(page.events) == 3 and rows < 50
    page, rows = counting_rows(log, lambda: log.inquiry().access(AccessQuestion(user="ana")))
    assert page.documents == ["7"] and rows < 50
    page, rows = counting_rows(log, lambda: log.inquiry().access(AccessQuestion(user="ben", limit=5)))
    assert len(page.documents) == 5 and rows < 1500


def test_a_tenant_with_long_lists_gets_no_longer_turn_than_another(tmp_path):
    records = [Record(0, n, 0, b"north/group:g", b"?" * 40_000) for n in range(50)]
    queues = TenantQueues(tmp_path, 0)
    queues.add([*records, Record(0, 50, 0, b"south/group:g", b"?")], 51)
    assert [record.offset for record in queues.take()[0]] == [0, 50]


async def test_one_owners_long_work_leaves_threads_for_the_others():
    release = threading.Event()
    with background.on_behalf_of("exports"):
        exports = [asyncio.ensure_future(background.run(release.wait)) for _ in range(2000)]
    try:
        with background.on_behalf_of("revocations"):
            assert await asyncio.wait_for(asyncio.ensure_future(background.run(lambda: "done")), 60) == "done"
    finally:
        release.set()
        await asyncio.gather(*exports)


async def test_an_audit_stops_when_its_caller_leaves(log):
    started, stopped = threading.Event(), threading.Event()

    def endless():
        try:
            for _ in background.paced(itertools.count()):
                started.set()
        finally:
            stopped.set()

    async def receive():
        await asyncio.to_thread(started.wait)
        return {"type": "http.disconnect"}

    async def send(_):
        pass

    app = FastAPI()
    app.state.barrier = MagicMock(view=log.view, cross=AsyncMock())
    app.add_exception_handler(InvalidRequestError, lambda _, error: problem(error))
    app.include_router(audit_routes(MagicMock(who=lambda *_: background.run(endless))))
    scope = {
        "type": "http",
        "method": "GET",
        "path": "/v1/audit/who",
        "query_string": b"document=a",
        "headers": [],
    }
    await asyncio.wait_for(
        app(scope | {"asker": Asker("north", "ida", frozenset({"auditor"}))}, receive, send), 60
    )
    assert await asyncio.to_thread(stopped.wait, 60)

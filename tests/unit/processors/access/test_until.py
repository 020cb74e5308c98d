"""Access with `until` ends at that moment, with no event or job to end it."""

from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from processors.access.advice import undoes_revocation
from processors.audit.questions import LogQuestion, WhoQuestion, WhyQuestion
from schemas.events.permissions import PermissionChange
from tests.support.views import folding

NOON, JUST_BEFORE = "2026-03-01T12:00:00Z", "2026-03-01T11:59:59.999Z"


@pytest.fixture
def log():
    with folding() as log:
        yield log


def event(op="grant", **fields):
    return PermissionChange(event_id="e", op=op, target="document:d", principals=["user:ana"], **fields)


def reads(log, time):
    return bool(log.gate.admitted(log.clearance("ana", time=time), [("default", "d")]))


@pytest.mark.parametrize(
    "given",
    [NOON, "2026-03-01 12:00", "2026-03-01T13:00+01:00", 1772366400000, datetime(2026, 3, 1, 12, tzinfo=UTC)],
)
def test_a_time_is_the_same_however_it_is_written(given):
    assert event(until=given).until == NOON


@pytest.mark.parametrize("given", ["Friday", "", True, 1.5, 10**30, "0001-01-01T00:00+09:00"])
def test_what_is_no_time_is_refused(given):
    with pytest.raises(ValidationError):
        event(until=given)


@pytest.mark.parametrize("op", ["deny", "set", "restrict", "revoke"])
def test_an_op_that_cannot_end_refuses_until(op):
    with pytest.raises(ValidationError, match="only a grant"):
        event(op, until=NOON)


def test_the_last_grant_says_when_access_ends(log):
    log.change("grant", "document:d", "user:ana")
    log.change("grant", "document:d", "user:ana", until=NOON)
    assert reads(log, JUST_BEFORE) and not reads(log, NOON)
    log.change("grant", "document:d", "user:ana")
    assert reads(log, NOON)


def test_publishing_again_prolongs_no_grant(log):
    log.change("grant", "document:d", "user:ana", until=NOON)
    assert undoes_revocation(log.view, event(), log.now)
    assert not undoes_revocation(log.view, event(until=JUST_BEFORE), log.now)


def test_the_audit_shows_when_access_ended_and_the_event_that_set_the_end(log):
    log.change("grant", "document:d", "group:temps")
    joined = log.change("add_member", "group:temps", "user:ana", until=NOON)
    log.change("grant", "document:d", "user:ben", until="2999-01-01")
    audit = log.inquiry()
    spans = audit.who(WhoQuestion(document="d", at=JUST_BEFORE)).spans
    assert [(span.until, span.until_time.year) for (span,) in spans.values()] == [(3, 2026), (None, 2999)]
    assert audit.who(WhoQuestion(document="d")).users == ["ben"]
    why = audit.why(WhyQuestion(document="d", user="ana", at=NOON))
    assert (why.verdict, [each.offset for each in why.because]) == ("not allowed", [joined])
    assert f"user:ana until {NOON}" in list(audit.log.page(LogQuestion()).rows())[joined]

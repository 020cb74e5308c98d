"""What an auditor is told of a known history."""

import csv
import io

import pytest

from processors.audit.csv_export import as_csv
from processors.audit.questions import AccessQuestion, LogQuestion, WhoQuestion, WhyQuestion
from schemas.errors import InvalidRequestError
from tests.support.views import folding


@pytest.fixture
def log():
    with folding() as log:
        log.change("add_member", "group:tax", "user:ana", time="2026-01-10", actor="HR")
        log.change("add_member", "group:staff", "group:tax", time="2026-01-11", actor="HR")
        log.change("grant", "matter:acme", "group:staff", "user:ben", time="2026-02-01", actor="clerk")
        log.change("grant", "document:other", "user:ana", time="2026-02-02", actor="clerk")
        log.change("move", "document:nda", matter="acme", time="2026-03-31T09:00", actor="clerk")
        log.change("deny", "matter:acme", "group:tax", time="2026-03-31T17:00", actor="risk")
        log.change("revoke", "matter:acme", "user:ben", time="2026-05-01", actor="risk")
        log.change("grant", "document:nda", "user:eve", tenant="elsewhere", time="2026-05-02")
        yield log


def why(log, user, **when):
    found = log.inquiry().why(WhyQuestion(document="nda", user=user, **when))
    return found.verdict, [event.offset for event in found.because]


@pytest.mark.parametrize(
    ("when", "users"),
    [
        ({}, []),
        ({"at": "2025-01-01"}, []),
        ({"at": "2026-03-31T09:00"}, ["ana", "ben"]),
        ({"at": "2026-03-31T18:30+02:00"}, ["ana", "ben"]),
        ({"at": "2026-03-31T17:00"}, ["ben"]),
        ({"at": "4"}, ["ana", "ben"]),
        ({"from": "2026-03-01", "to": "2026-03-31"}, ["ana", "ben"]),
        ({"from": "2026-04-01"}, ["ben"]),
        ({"to": "2026-03-30"}, []),
    ],
)
def test_who_could_read_follows_the_clock(log, when, users):
    assert log.inquiry().who(WhoQuestion(document="nda", **when)).users == users


def test_an_explanation_is_the_chain_of_events_and_no_other(log):
    assert why(log, "Ana", at="4") == ("allowed", [0, 1, 2, 4])
    assert why(log, "ana") == ("denied", [0, 4, 5])
    assert why(log, "ben") == ("not allowed", [6])
    assert why(log, "eve") == ("not allowed", [])


def test_an_unreadable_event_is_in_the_log_and_explains_what_it_closed(log):
    log.change("grant", "document:nda", "user:cy")
    closed = log.write(b"default/document:nda", b"?")
    assert why(log, "cy") == ("closed", [closed])
    log.change("dismiss", "", offset=closed)
    assert why(log, "cy")[0] == "allowed"
    events = log.inquiry().log.page(LogQuestion(target="document:nda")).events
    assert [(event.op, event.status) for event in events[-2:]] == [
        (None, "unreadable"),
        ("dismiss", "applied"),
    ]


@pytest.mark.parametrize(
    ("filters", "offsets"),
    [
        ({}, [0, 1, 2, 3, 4, 5, 6]),
        ({"target": "matter:acme"}, [2, 5, 6]),
        ({"actor": "hr"}, [0, 1]),
        ({"principal": "user:BEN"}, [2, 6]),
        ({"op": "grant", "from": "2026-02-02"}, [3]),
        ({"from": "2026-03-31", "to": "2026-03-31"}, [4, 5]),
        ({"from": "1", "to": "2"}, [1, 2]),
    ],
)
def test_the_log_is_filtered_and_paged(log, filters, offsets):
    seen, cursor = [], None
    while True:
        page = log.inquiry().log.page(LogQuestion(limit=2, cursor=cursor, **filters))
        seen += [event.offset for event in page.events]
        if not (cursor := page.next):
            break
    assert seen == offsets


def test_what_a_user_could_read_is_paged(log):
    first = log.inquiry().access(AccessQuestion(user="ana", at="4", limit=1))
    second = log.inquiry().access(AccessQuestion(user="ana", at="4", limit=1, cursor=first.next))
    assert (first.followed_by(second).documents, second.next) == (["nda", "other"], None)
    assert [(span.since, span.until) for span in first.spans[0]] == [(4, 5)]


@pytest.mark.parametrize("when", [{"at": "20260331"}, {"from": "5", "to": "2026-01-12"}])
def test_a_moment_that_the_log_does_not_have_is_refused(log, when):
    with pytest.raises(InvalidRequestError):
        log.inquiry().who(WhoQuestion(document="nda", **when))


def test_no_cell_of_a_spreadsheet_is_a_formula():
    cells = ["=1+1", "\t@SUM(A1)", "-2+3", "a;+1", "＝1", "0042", 1767225600000000, "Zoë, “x”", 7]
    (_, row) = csv.reader(io.StringIO(as_csv(["cell"], [cells]).decode("utf-8-sig")))
    assert row == [
        "'=1+1",
        "'\t@SUM(A1)",
        "'-2+3",
        "a;'+1",
        "'＝1",
        "'0042",
        "'1767225600000000",
        "Zoë, “x”",
        "7",
    ]

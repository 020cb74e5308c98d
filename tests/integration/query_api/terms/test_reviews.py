"""A saved review outlasts its replica, keeps a lawyer's word, and shows only what its owner may read now."""

import csv
import io
import json

import pytest

from tests.support.agreements import AGREEMENTS
from tests.support.citations import assert_real
from tests.support.deployment import until
from tests.support.reviews import correction, finished_review, read_review

SUPPLY = {name: AGREEMENTS[name] for name in ("ashby", "ashby-1", "birch", "corvid")}
ORIGINALS = {"filters": {"documents": ["ashby", "birch", "corvid"]}, "as_of": "2027-01-01"}


@pytest.fixture
def firm(firm):
    firm.publish(SUPPLY, ["user:ana", "user:ben"])
    return firm


def column(review, at=0, field="value"):
    return {row["document"]: row["cells"][at][field] for row in review["rows"]}


def exported(firm, review):
    reply = firm.request("GET", f"/v1/reviews/{review['id']}/export?format=csv", "ana")
    return list(csv.reader(io.StringIO(reply.raise_for_status().content.decode("utf-8-sig"))))


def check(firm, review, body):
    return firm.request("POST", f"/v1/reviews/{review['id']}/checks", "ana", json=body)


def shown(firm, route):
    records = firm.call("GET", "/v1/audit/disclosures")["disclosures"]
    return {each["document"] for record in records if record["route"] == route for each in record["shown"]}


def test_each_type_of_column_has_its_value_and_a_playbook_asks_them_again(firm):
    questions = [
        "Is there an exclusivity clause?",
        {"question": "When does it expire?", "type": "date"},
        {"question": "What is the price of a pallet?", "type": "amount"},
        {"question": "How long is there to pay an invoice?", "type": "duration"},
        {"question": "Can we assign it?", "type": "yes_no"},
    ]
    firm.call("POST", "/v1/playbooks", "ana", json={"name": "Supply/chain", "questions": questions})
    review = finished_review(firm, [], playbook="supply/chain", **ORIGINALS)
    assert [list(column(review, at).values()) for at in range(5)] == [
        [False, True, False],
        ["2028-03-31", "2022-12-31", "perpetual"],
        ["£12500"] * 3,
        ["P45D"] * 3,
        [False, None, False],
    ]
    assert column(review, 0, "status")["corvid"] == "not_found"
    assert_real(
        firm, "ana", [e for row in review["rows"] for cell in row["cells"] for e in cell["citations"]]
    )
    assert firm.call("GET", "/v1/playbooks", "ben") == {"playbooks": []}
    assert firm.request("GET", f"/v1/reviews/{review['id']}", "ben").status_code == 404


def test_a_revoked_or_deleted_document_leaves_the_rows_the_counts_and_the_export_and_is_not_on_record(firm):
    made = firm.call("POST", "/v1/reviews", "ana", json={"questions": ["When does it expire?"]} | ORIGINALS)
    until(lambda: firm.call("GET", f"/v1/reviews/{made['id']}?limit=0", "ana")["done"] == 3)
    firm.change("deny", "document:birch", "user:ana")
    firm.change("deny", "document:ashby-1", "user:ana")
    firm.run("delete", "corvid")
    review = read_review(firm, made["id"])
    assert (review["done"], review["total"], column(review)) == (1, 1, {"ashby": "2025-03-31"})
    assert [line[0] for line in exported(firm, review)] == ["Document", "ashby"]
    assert shown(firm, "ask") == shown(firm, "review") == shown(firm, "export") == {"ashby"}
    assert check(firm, review, correction("birch", "x")).status_code == 404


def test_a_check_stays_through_an_edit_says_when_its_cell_has_changed_and_hides_with_its_sources(firm):
    review = finished_review(firm, [{"question": "When does it expire?", "type": "date"}], **ORIGINALS)
    assert "takes a date" in check(firm, review, correction("birch", "soon")).json()["detail"]
    assert check(firm, review, correction("birch", "1 May 2030") | {"seal": "old"}).status_code == 409
    check(firm, review, correction("birch", "1 May 2030") | {"note": "=Side letter"}).raise_for_status()
    for name in ("ashby", "corvid"):
        check(firm, review, {"document": name, "column": 0, "state": "confirmed"}).raise_for_status()
    header, _, birch, _ = exported(firm, review)
    assert header[2:] == ["When does it expire?", "Words", "Source", "Check"]
    assert birch[2] == "2030-05-01" and birch[5].startswith("corrected by ana")

    edits = {"birch": SUPPLY["birch"].replace("2022", "2023"), "corvid": SUPPLY["corvid"].replace("45", "30")}
    firm.publish(edits, ())
    firm.change("deny", "document:ashby-1", "user:ana")
    checks = column(read_review(firm, review["id"]), field="check")
    assert (checks["ashby"], checks["birch"]["is_outdated"], checks["corvid"]["is_outdated"]) == (
        None,
        True,
        False,
    )
    assert exported(firm, review)[2][2] == "2023-12-31"
    firm.change("undeny", "document:ashby-1", "user:ana")
    firm.deployment.settle()
    assert column(read_review(firm, review["id"]), field="check")["ashby"]["state"] == "confirmed"


def test_a_replica_that_starts_finishes_the_reviews_that_a_killed_one_left(firm, stack):
    def saved(pattern):
        return set((stack.settings.home / "blobs").rglob(pattern))

    before = saved("row.*")
    questions = [f"What must be paid on day {n}?" for n in range(6)]
    with stack.process("doomed", "serve") as (url, _):
        made = stack.firm(firm.tenant, url).call("POST", "/v1/reviews", "ana", json={"questions": questions})
    assert len(saved("row.*") - before) < 4
    with stack.process("next", "serve"):
        until(lambda: len(saved("row.*") - before) == 4)
    assert len(read_review(firm, made["id"])["rows"]) == 4

    # A publisher can write to the blob store, and cannot forge a row.
    altered = min(saved("row.*") - before)
    altered.write_bytes(
        altered.read_bytes().replace(b"12,500", b"99,500").replace(b'"title":"', b'"title":"x')
    )
    assert "fails its signature" in firm.request("GET", f"/v1/reviews/{made['id']}", "ana").json()["detail"]
    assert firm.request("DELETE", f"/v1/reviews/{made['id']}", "ana").status_code == 204
    assert saved("row.*") == before and firm.call("GET", "/v1/reviews", "ana") == {"reviews": []}


def test_a_streamed_review_drops_what_is_taken_away_while_it_runs_and_counts_what_it_sent(firm):
    body, events = {"questions": [f"What must be paid on day {n}?" for n in range(8)]}, []
    with firm.http.stream("POST", "/v1/review", json=body, headers=firm.headers("ana")) as reply:
        for line in reply.iter_lines():
            if line.startswith("data: "):
                events.append(json.loads(line.removeprefix("data: ")))
                if len(events) == 1:
                    firm.change("deny", "document:corvid", "user:ana")
    sent = {each["document"] for each in events if "cells" in each}
    assert events[0] == {"done": 0, "total": 4} and events[-1] == {"done": 3, "total": 3}
    assert sent == shown(firm, "review") == {"ashby", "ashby-1", "birch"} >= shown(firm, "ask")

"""A cache changes how fast a reply comes, and nothing else."""

import pytest

from schemas.times import as_time, now
from tests.support.deployment import until


@pytest.fixture
def firm(firm):
    firm.publish({"a": "The tenant may sublet the shop."})
    return firm


def warm(firm):
    until(
        lambda: firm.search("ana", "sublet")["cached"] and firm.ask("ana", "May the tenant sublet?")["cached"]
    )


def shown(firm):
    found, answer = firm.search("ana", "sublet"), firm.ask("ana", "May the tenant sublet?")
    assert {each["document"] for each in answer["citations"]} <= {
        each["document"] for each in found["results"]
    }
    return {each["text"] for each in found["results"]}, answer["status"]


def test_a_hit_is_logged_and_belongs_to_its_user_and_can_be_skipped(firm):
    warm(firm)
    before = len(firm.call("GET", "/v1/audit/disclosures")["disclosures"])
    firm.search("ana", "sublet")
    assert len(firm.call("GET", "/v1/audit/disclosures")["disclosures"]) == before + 1
    assert firm.search("ben", "sublet")["results"] == []
    headers = firm.headers("ana") | {"Cache-Control": "no-cache"}
    assert not firm.http.post("/v1/search", json={"query": "sublet"}, headers=headers).json()["cached"]
    assert not firm.ask("ana", "May the tenant not sublet?")["cached"]


def test_a_new_document_an_update_and_a_delete_show_as_soon_as_they_are_in_effect(firm):
    firm.change("grant", "document:b", "user:ana")
    firm.deployment.settle()
    steps = [
        ("b", "upsert", "The tenant may sublet the flat.", 2),
        ("a", "upsert", "The tenant may sublet the yard.", 2),
        ("b", "delete", None, 1),
    ]
    for document, op, text, count in steps:
        warm(firm)
        firm.send(document, text, op)
        until(lambda: firm.ingest(document)[0]["state"] != "pending")  # noqa: B023
        texts, _ = shown(firm)
        assert len(texts) == count and (text is None or text in texts)


def test_a_grant_and_a_revocation_show(firm):
    firm.publish({"b": "The tenant may sublet the flat."}, allow=())
    with firm.deployment.paused("access"):
        firm.change("grant", "document:b", "user:ana")
        warm(firm)
    firm.deployment.settle()
    assert len(shown(firm)[0]) == 2
    warm(firm)
    with firm.deployment.paused("indexer"):
        firm.change("suspend", "user:ana")
        assert shown(firm) == (set(), "not_found")


def test_no_cached_reply_outlives_an_until(firm):
    firm.publish({"b": "The tenant may sublet the flat."}, allow=["group:temps"])
    cached = False
    # A slow machine may not get a cached reply in time, and then gets longer.
    for seconds in (3, 10, 30):
        end = now() + 1000 * seconds
        firm.change("add_member", "group:temps", "user:ana", until=as_time(end).isoformat())
        with firm.deployment.paused("access"):
            while (began := now()) < end:
                reply = firm.search("ana", "sublet")
                assert len(reply["results"]) == 2 or now() >= end, end - began
                cached |= reply["cached"] and len(reply["results"]) == 2
            assert shown(firm)[0] == {"The tenant may sublet the shop."}
            assert firm.open("ana", "b").status_code == 404
        if cached:
            break
    assert cached


def test_a_grant_with_until_is_searchable_and_one_that_has_ended_is_not(firm):
    firm.json("grant", "document:a", "user:ben", "--until", "2999-01-01")
    ended = firm.json("grant", "document:a", "user:ana", "--until", "2020-01-01")
    firm.deployment.settle()
    assert firm.found("ben", "sublet", alpha=1) == firm.found("ben", "sublet", alpha=0) == {"a"}
    assert firm.found("ana", "sublet") == set() and "has passed" in ended["notes"][0]

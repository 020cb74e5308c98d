"""A removal without a version beats what came before it, and stands in the way of nothing after it."""

import pytest

from schemas.events.documents import DocumentChange
from tests.support.kafka import Outsider
from topics.declarations import DOCUMENT_CHANGES


def text(firm):
    firm.deployment.settle()
    return firm.open("ana", "memo").json().get("text")


def straight_to_kafka(firm, version, op="upsert"):
    body = {"text": f"Edition {version}."} if op == "upsert" else {}
    event = DocumentChange(event_id="e", tenant=firm.tenant, document="memo", version=version, op=op, **body)
    Outsider(firm.deployment).send(DOCUMENT_CHANGES, event)


@pytest.mark.parametrize("op", ["delete", "purge"])
def test_a_source_that_counts_goes_on_after_a_removal_without_a_version(firm, op):
    firm.publish({"memo": "Edition 2."}, version=2)
    firm.send("memo", op=op, event_id="once", reason="Ordered")
    assert text(firm) is None
    assert firm.send("memo", "Edition 1.", version=1)["state"] == "superseded"
    firm.send("memo", "Edition 3.", version=3)
    firm.send("memo", op=op, event_id="once", reason="Ordered")
    assert text(firm) == "Edition 3."


def test_it_beats_what_kafka_accepted_and_the_indexer_has_not_seen(firm):
    firm.publish({"memo": "Edition 1."}, version=1)
    with firm.deployment.paused("indexer"):
        straight_to_kafka(firm, 7)
        firm.call("DELETE", "/v1/documents/memo")
    assert text(firm) is None
    straight_to_kafka(firm, 8)
    assert text(firm) == "Edition 8."


def test_another_producers_open_transaction_neither_delays_it_nor_hides_a_version_from_it(firm):
    other, plain = Outsider(firm.deployment, transactional=True), Outsider(firm.deployment)
    other.producer.begin_transaction()
    for producer, document in ((other, "another"), (plain, "memo")):
        event = DocumentChange(event_id="e", tenant=firm.tenant, document=document, version=7, op="delete")
        producer.send(DOCUMENT_CHANGES, event, partition=0)
    try:
        assert firm.send("memo", op="delete")["version"] == 7
    finally:
        other.producer.abort_transaction(60)


def test_a_version_that_nothing_could_follow_is_refused_by_either_way_in(firm):
    firm.publish({"memo": "Edition 1."}, version=1)
    event = {"document": "memo", "op": "upsert", "text": "The last.", "version": 2**63 - 1}
    refused = firm.request("POST", "/v1/documents", json={"events": [event]})
    assert refused.status_code == 422 and "could follow" in refused.json()["detail"]
    for op in ("upsert", "delete"):
        straight_to_kafka(firm, 2**63 - 1, op)
    assert text(firm) == "Edition 1."
    assert [each["state"] for each in firm.ingest("memo")] == ["dead", "dead", "indexed"]
    assert firm.send("memo", op="delete")["version"] == 1
    firm.send("memo", "The highest allowed.", version=2**62)
    firm.send("memo", "One more.")
    assert text(firm) == "One more."

"""What becomes of a document's events, in whatever order they come."""

import base64
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from schemas.events.documents import DocumentChange
from tests.support.citations import assert_real
from tests.support.deployment import until
from tests.support.kafka import Outsider
from topics.declarations import DOCUMENT_CHANGES

LEASE = """LEASE

1. Definitions
"Premises" means the third floor of 14 Quayside, Leith.

2. Rent
2.1 The Tenant shall pay a rent of £48,000 a year for the Premises, quarterly in advance.

3. Pets
3.1 The Tenant shall keep no animal in the building, unless it is a guide dog. 🐕
"""


def texts(firm, query="clause"):
    return [
        result["text"]
        for result in firm.search("ana", query, rerank=False, k=100)["results"]
        for _ in (result, *result["copies"])
    ]


def test_an_answer_quotes_its_clause(firm):
    firm.publish({"leith/lease.txt": LEASE})
    reply = firm.ask("ana", "How much is the rent?")
    assert reply["status"] == "answered"
    assert "£48,000" in reply["answer"] and "[1]" in reply["answer"]
    assert reply["citations"][0]["clause"] == "2.1"
    assert_real(firm, "ana", reply["citations"])


def test_a_passage_brings_the_definitions_that_it_uses(firm):
    firm.publish({"lease": LEASE})
    best = firm.search("ana", "quarterly rent")["results"][0]
    assert [each["term"] for each in best["definitions"]] == ["Premises"]
    assert_real(firm, "ana", [best, *best["definitions"]])


@pytest.mark.parametrize("name", ["a/b c/Übersicht #1?.txt", "契約/%2F.txt", 'quote" or "1.md'])
def test_any_text_is_an_id(firm, name):
    firm.publish({name: "The deposit is refundable."})
    assert firm.found("ana", "deposit", filters={"documents": [name]}) == {name}
    assert firm.open("ana", name).json()["text"] == "The deposit is refundable."


def test_japanese_is_found_by_keyword(firm):
    firm.publish(
        {"ja": "第一条 この法律は、個人情報の適正な取扱いを定める。", "other": "第一条 賃料は毎月支払う。"}
    )
    assert firm.found("ana", "個人情報", alpha=0) == {"ja"}


def test_the_highest_version_wins_in_any_order_and_then_a_delete(firm):
    events = [(1, "upsert"), (3, "upsert"), (2, "delete"), (2, "upsert")]
    orders = list(itertools.permutations(events))
    firm.changes({"op": "grant", "target": f"document:{n}", "principals": ["user:ana"]} for n in range(24))
    for step in range(len(events)):
        batch = [
            {"document": str(n), "version": order[step][0], "op": order[step][1]}
            | ({"text": f"clause of version {order[step][0]}"} if order[step][1] == "upsert" else {})
            for n, order in enumerate(orders)
        ]
        firm.call("POST", "/v1/documents", json={"events": batch})
        firm.deployment.settle()
        expected = [
            f"clause of version {version}"
            for version, op in (
                max(order[: step + 1], key=lambda e: (e[0], e[1] == "delete")) for order in orders
            )
            if op == "upsert"
        ]
        assert sorted(texts(firm)) == sorted(expected)


def test_an_outdated_version_is_a_conflict(firm):
    firm.publish({"memo": "first clause"}, version=1)
    firm.publish({"memo": "second clause"}, version=2)
    assert firm.open("ana", "memo", version=1).status_code == 409
    assert [(each["version"], each["state"]) for each in firm.ingest("memo")] == [
        (2, "indexed"),
        (1, "superseded"),
    ]


def test_queries_during_updates_see_exactly_one_version(firm):
    def version(number):
        return "\n\n".join(
            f"{n}. Term\nThe clause on ferries, edition {number}, part {n}." for n in range(1, 9)
        )

    firm.publish({"charter": version(0)}, version=0)

    def update():
        for number in range(1, 7):
            firm.publish({"charter": version(number)}, allow=(), version=number)

    with ThreadPoolExecutor(1) as beside:
        updating, seen = beside.submit(update), set()
        while not updating.done():
            results = firm.search("ana", "ferries", rerank=False, k=50)["results"]
            (shown,) = {result["version"] for result in results}
            assert all(f"edition {shown}," in result["text"] for result in results)
            seen.add(shown)
        updating.result()
    assert len(seen) > 1


def test_a_delete_does_not_wait_for_the_chunker_and_outlasts_it(firm):
    firm.publish({"memo": "first clause"})
    with firm.deployment.paused("chunker", "embedder"):
        firm.send("memo", "second clause")
        firm.call("DELETE", "/v1/documents/memo")
        until(lambda: not texts(firm))
    firm.deployment.settle()
    assert not texts(firm)
    assert firm.open("ana", "memo").status_code == 404


def test_bad_events_reach_the_dead_letters_and_those_behind_them_go_on(firm):
    outsider, key = Outsider(firm.deployment), f"{firm.tenant}/memo"
    firm.change("grant", "document:memo", "user:ana")
    outsider.write(DOCUMENT_CHANGES, key, b"neither Avro nor JSON", partition=0)
    for version, text in ((1, " \n"), (2, "the good clause")):
        event = DocumentChange(
            event_id="e", tenant=firm.tenant, document="memo", version=version, op="upsert", text=text
        )
        outsider.send(DOCUMENT_CHANGES, event, partition=0)
    firm.deployment.settle()
    not_avro, empty = (letter.cause for letter in firm.deployment.dead_letters() if letter.key == key)
    assert "nor Avro" in not_avro and "holds no text" in empty
    assert texts(firm) == ["the good clause"]


def test_a_file_that_fails_leaves_the_version_before_it_searchable(firm):
    firm.publish({"nda.pdf": "the signed clause"})
    firm.call("PUT", "/v1/documents/nda.pdf", content=b"%PDF-1.7\n1 0 obj\n<< /Type /Cat")
    firm.deployment.settle()
    failed, before = firm.ingest("nda.pdf")
    assert (failed["state"], before["state"]) == ("dead", "indexed")
    assert "nda.pdf" in failed["cause"]
    assert texts(firm) == ["the signed clause"]


def test_text_gives_the_same_passages_however_it_was_saved(firm):
    clean = LEASE.replace(" 🐕", " “Café”")
    forms = {
        "clean": clean.encode(),
        "bom": clean.encode("utf-8-sig"),
        "utf16": clean.encode("utf-16"),
        "windows": clean.replace("\n", "\r\n").encode("cp1252"),
    }
    firm.changes(
        {"op": "grant", "target": f"document:{name}.txt", "principals": ["everyone"]} for name in forms
    )
    for name, content in forms.items():
        firm.send(f"{name}.txt", content=base64.b64encode(content).decode())
    firm.deployment.settle()
    passages = {
        name: sorted(
            (each["start"], each["clause"], each["text"])
            for each in firm.search("ana", "tenant", filters={"documents": [f"{name}.txt"]})["results"]
        )
        for name in forms
    }
    assert passages["clean"] and all(found == passages["clean"] for found in passages.values())
    assert {firm.open("ana", f"{name}.txt").json()["text"] for name in forms} == {clean}


def test_one_invalid_event_rejects_them_all_by_name(firm):
    events = [
        {"document": "good", "op": "upsert", "text": "clause"},
        {"document": "bodiless", "op": "upsert"},
    ]
    reply = firm.request("POST", "/v1/documents", json={"events": events})
    assert reply.status_code == 422 and "bodiless" in reply.json()["detail"]
    assert firm.ingest("good") == []


def test_inserting_a_clause_embeds_only_what_is_new(firm):
    subjects = [f"{who} {what}" for who in ("carrier", "broker", "insurer", "port") for what in "abcdefghij"]

    def contract(subjects):
        return "\n\n".join(
            f"{n}. Duties of {subject}\n{n}.1 The {subject} shall keep a record of each voyage, and shall show "
            f"it to the Owner on request, as clause {max(n - 1, 1)}.1 provides. "
            + "Time is of the essence. "
            * 15
            for n, subject in enumerate(subjects, 1)
        )

    def embedded():
        return firm.deployment.json("status")["chunks_embedded"]

    start = embedded()
    firm.publish({"charter": contract(subjects)})
    whole = embedded()
    firm.publish({"charter": contract([*subjects[:3], "lighthouse keeper", *subjects[3:]])}, allow=())
    assert whole - start >= 20
    assert 1 <= embedded() - whole <= 5
    assert firm.search("ana", "lighthouse keeper")["results"][0]["clause"].startswith("4")


def test_a_very_late_retry_does_not_bring_back_a_purged_document(firm):
    firm.change("grant", "document:memo", "user:ana")
    first = firm.send("memo", "first clause", event_id="e1")["version"]
    for op in ["upsert"] * 3 + ["purge"] + ["delete"] * 11:
        firm.send("memo", "later clause" if op == "upsert" else None, op, reason="Ordered")
    assert firm.send("memo", "first clause", event_id="e1")["version"] == first
    firm.deployment.settle()
    assert not texts(firm) and "purge" in [each["op"] for each in firm.ingest("memo")]


def test_half_a_character_is_refused(firm):
    body = b'{"events": [{"document": "a", "op": "upsert", "text": "cut \\ud83d"}]}'
    reply = firm.http.post(
        "/v1/documents",
        content=body,
        headers=firm.headers("dms", ["publisher"]) | {"Content-Type": "application/json"},
    )
    assert reply.status_code == 422 and "surrogate" in reply.text

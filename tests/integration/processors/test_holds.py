"""Under a legal hold nothing of a document is erased, by any route, and the auditor sees every attempt."""

import json
import subprocess
import sys
import uuid

import pytest

from schemas.events.documents import DocumentChange
from schemas.events.purges import PurgeRecord
from schemas.names import document_key
from tests.support.deployment import until
from tests.support.kafka import Outsider
from topics.declarations import DOCUMENT_CHANGES, PERMISSION_CHANGES, PURGE_RECORDS

WHY = {"reason": "Order of the court"}


def blobs(firm, document):
    folders = firm.deployment.settings.home.glob(f"blobs/*/*/{document_key(firm.tenant, document)}")
    return {path.name for folder in folders for path in folder.glob("*/*")}


def raw_purge(firm, document, version=1):
    return DocumentChange(
        event_id=uuid.uuid4().hex, tenant=firm.tenant, document=document, version=version, op="purge"
    )


def purge_of(firm, purge):
    return next((e for e in firm.ingest(purge.document) if e["event_id"] == purge.event_id), {"state": None})


def history(firm, document):
    events = firm.call("GET", "/v1/audit/history", params={"document": document})["events"]
    return [(each["op"], each["target"], each["outcome"]) for each in events]


@pytest.mark.parametrize(
    ("path", "event", "role"),
    [
        ("documents", {"op": "purge", "document": "a"}, "records-admin"),
        ("documents", {"op": "delete", "document": "a"}, "publisher"),
        ("permissions", {"op": "hold", "target": "matter:m"}, "records-admin"),
        ("permissions", {"op": "release", "target": "matter:m"}, "records-admin"),
        ("permissions", {"op": "move", "target": "document:a"}, "access-admin"),
    ],
)
def test_each_op_needs_its_own_role_and_those_on_records_a_reason(firm, path, event, role):
    def status(roles, **more):
        body = {"events": [event | {"event_id": "e"} | more]}
        return firm.request("POST", f"/v1/{path}", roles=roles, json=body).status_code

    # An allowed purge would keep the shared indexer busy for half a minute.
    firm.change("hold", "document:a", **WHY)
    assert status({"publisher", "access-admin", "records-admin", "auditor"} - {role}, **WHY) == 403
    assert status([role], **WHY) in ((409,) if event["op"] == "purge" else (200, 202))
    assert (status([role], reason=" ") == 422) == (role == "records-admin")
    assert firm.request("GET", "/v1/ingest?document=a", roles=["records-admin"]).is_success


def test_a_purge_under_a_hold_changes_nothing_through_any_move_or_rename_and_is_on_record(firm):
    firm.change("move", "document:draft", matter="heron")
    firm.publish({"draft": "The fee is nil.", "other": "The rent is nil."})
    firm.run("hold", "matter:heron", "--reason", "Dispute", "--case", "A v B")
    firm.change("move", "document:draft", matter="wren")
    firm.change("grant", "document:final", "user:ana")
    with firm.deployment.paused("indexer"):
        # Only Kafka knows of this rename so far.
        renamed = {"event_id": "r", "tenant": firm.tenant, "document": "final", "version": 1, "op": "upsert"}
        body = json.dumps(renamed | {"text": "The fee is one.", "renamed_from": ["draft"]})
        Outsider(firm.deployment).write(DOCUMENT_CHANGES, None, body.replace("draft", "\\u0064raft"))
        events = [{"document": name, "op": "purge"} | WHY for name in ("other", "final")]
        events.append({"document": "new", "op": "upsert", "text": "Never stored."})
        refused = firm.request("POST", "/v1/documents", json={"events": events})
    assert refused.status_code == 409 and "matter:heron in the case A v B" in refused.json()["detail"]
    firm.deployment.settle()
    assert firm.found("ana", "fee rent") == {"draft", "final", "other"} and not blobs(firm, "new")

    assert firm.change("hold", "document:draft", **WHY)["notes"] == []
    assert [each["resource"] for each in firm.json("holds")["holds"]] == ["matter:heron", "document:draft"]
    assert (
        "matter:heron in the case A v B"
        in firm.run("release", "document:final", "--reason", "x", code=1).stderr
    )
    assert "still covered" in firm.run("release", "document:draft", "--reason", "Settled").stderr
    firm.change("release", "matter:heron", case="A v B", **WHY)
    firm.change("hold", "matter:heron", **WHY)
    assert firm.call("GET", "/v1/holds", params={"resource": "document:final"})["holds"] == []
    assert history(firm, "draft") == history(firm, "final")
    assert history(firm, "final") == [
        ("move", "document:draft", None),
        ("upsert", "document:draft", None),
        ("hold", "matter:heron", None),
        ("move", "document:draft", None),
        ("upsert", "document:final", None),
        ("purge", "document:final", "rejected"),
        ("hold", "document:draft", None),
        ("release", "document:draft", None),
        ("release", "matter:heron", None),
    ]
    assert history(firm.deployment.firm(), "final") == []
    afresh = firm.json("audit", "--from-kafka", "history", "final")
    assert afresh == firm.call("GET", "/v1/audit/history", params={"document": "final"})
    assert {each["reason"] for each in afresh["events"] if each["op"] == "purge"} == {WHY["reason"]}


def test_the_command_purges_nothing_unless_it_is_told_yes(firm):
    command = [
        sys.executable,
        "-P",
        "-m",
        "privity",
        "purge",
        "memo",
        "--reason",
        "x",
        "--tenant",
        firm.tenant,
    ]
    firm.change("hold", "document:memo", **WHY)
    for answer, said in (("", "Nothing was purged"), ("y\n", "legal hold")):
        done = subprocess.run(
            command, env=firm.deployment.environment, input=answer, capture_output=True, text=True
        )
        assert done.returncode == 1 and said in done.stderr
    assert history(firm, "memo") == [("hold", "document:memo", None), ("purge", "document:memo", "rejected")]


def test_a_raw_purge_under_a_hold_only_deletes_though_it_is_judged_or_sent_again_after_the_release(firm):
    firm.publish({"memo": "The fee is nil."}, version=1)
    before, outsider, purge = blobs(firm, "memo"), Outsider(firm.deployment), raw_purge(firm, "memo")
    with firm.deployment.paused("indexer"):
        firm.change("hold", "document:memo", **WHY)
        outsider.send(DOCUMENT_CHANGES, purge)
        firm.change("release", "document:memo", **WHY)
    until(lambda: purge_of(firm, purge)["state"] == "refused")
    assert "legal hold on document:memo" in purge_of(firm, purge)["cause"]
    outsider.send(DOCUMENT_CHANGES, purge)
    firm.deployment.settle()
    key = document_key(firm.tenant, "memo")

    async def stored(connections):
        stores = connections.stores
        return await stores.purges.one(key), await (await stores.live()).manifests.one(key)

    until(lambda: not firm.deployment.operate(stored)[0].asked)
    progress, manifest = firm.deployment.operate(stored)
    assert (progress.through, manifest.purged_through) == (-1, -1)
    assert blobs(firm, "memo") == before != set() and firm.found("ana", "fee") == set()
    assert firm.call("GET", "/v1/published")["documents"][0]["op"] == "delete"
    assert firm.call("GET", "/v1/audit/certificate", params={"document": "memo"})["state"] == "refused"


def test_a_doubt_or_a_later_hold_makes_a_purge_wait_and_holds_up_no_delete(firm):
    firm.publish({name: f"The fee of {name}." for name in ("doubted", "allowed", "deleted")}, version=1)
    before, outsider = blobs(firm, "allowed"), Outsider(firm.deployment)
    doubted, allowed = raw_purge(firm, "doubted"), raw_purge(firm, "allowed")
    unreadable = outsider.write(PERMISSION_CHANGES, f"{firm.tenant}/document:doubted", b"junk")
    try:
        with firm.deployment.paused("indexer"):
            for purge in (doubted, allowed):
                outsider.send(DOCUMENT_CHANGES, purge)
            # Two other judges race, and the hold comes before anything is erased.
            for outcome in ("allowed", "refused"):
                outsider.send(PURGE_RECORDS, PurgeRecord.of(allowed.revision(), outcome))
            firm.change("hold", "document:allowed", **WHY)
        until(lambda: "unreadable" in (purge_of(firm, doubted).get("cause") or ""))
        until(lambda: "paused by the legal hold" in (purge_of(firm, allowed).get("cause") or ""))
        firm.send("deleted", op="delete")
        # A late upsert meets the purge in the chunker, which must erase nothing either.
        firm.send("allowed", "The fee came late.", version=1)
        firm.deployment.settle()
        assert (
            firm.found("ana", "fee") == set() and blobs(firm, "allowed") > before and blobs(firm, "doubted")
        )
        assert firm.call("GET", "/v1/audit/certificate", params={"document": "allowed"})["state"] == "pending"
        firm.change("release", "document:allowed", **WHY)
        until(lambda: not blobs(firm, "allowed"))
    finally:
        firm.changes([{"op": "dismiss", "offset": unreadable}])
    # Its blobs go only once the first purge has left the indexes, which takes half a minute.
    until(lambda: ("purge", "document:doubted", "allowed") in history(firm, "doubted"))
    assert blobs(firm, "deleted")


def test_whoever_joins_anothers_hold_is_told_that_one_release_lifts_both(firm):
    firm.change("grant", "matter:m", "user:ana")
    holds = [WHY, WHY, {"reason": "Another claim", "case": "B"}, {"reason": "Another claim"}]
    notes = [" ".join(firm.change("hold", "matter:m", **each)["notes"]) for each in holds]
    assert ["One release lifts both" in each for each in notes] == [False, False, False, True]

"""Everything that is derived can be made again from the logs and the blobs."""

import shutil

import pytest

from privity.operations.rebuild.switchover import _begin
from schemas.events.documents import DocumentChange
from tests.support.contracts import NDAS
from tests.support.deployment import files_with, meanwhile, until
from tests.support.kafka import Outsider
from topics.declarations import DOCUMENT_CHANGES

SECRET = "xylophonic"


def results(firm):
    replies = [firm.search("ana", "how long does confidence last", alpha=alpha, k=30) for alpha in (0, 1)]
    assert not any(reply["degraded"] for reply in replies)
    return [sorted((each["chunk_id"], each["text"]) for each in reply["results"]) for reply in replies]


@pytest.fixture(scope="module")
def namespace(own_stack):
    return own_stack


@pytest.fixture
def firm(namespace):
    firm = namespace.firm()
    firm.publish(NDAS | {"deleted": "Confidence lasts a day."})
    for version in (1, 2):
        firm.publish({"purged": f"Confidence lasts a {SECRET} week, take {version}."}, version=version)
    firm.send("deleted", op="delete")
    firm.send("purged", op="purge", reason="Ordered")
    firm.change("deny", "document:3.txt", "user:ana")
    namespace.settle()
    return firm


def test_with_every_index_and_view_deleted_one_command_restores_the_same_results(firm, namespace):
    def certificates():
        found = (
            firm.call("GET", "/v1/audit/certificate", params={"document": e}) for e in ("purged", "deleted")
        )
        return {each["state"]: each["purges"] for each in found}

    # One purge is refused and its hold then released. The other is carried out, and a hold then placed.
    firm.change("hold", "document:deleted", reason="Dispute")
    refused = DocumentChange(event_id="e", tenant=firm.tenant, document="deleted", version=2**60, op="purge")
    Outsider(namespace).send(DOCUMENT_CHANGES, refused)
    until(lambda: firm.ingest("deleted")[0]["state"] == "refused")
    until(lambda: not files_with(namespace.settings.home / "blobs", SECRET.lower()))
    firm.change("release", "document:deleted", reason="Settled")
    firm.change("hold", "document:purged", reason="Too late")
    before, (allowed, refusals) = results(firm), certificates().values()
    namespace.run("down")
    shutil.rmtree(namespace.settings.home / "views")

    async def destroy(connections):
        stores = connections.stores
        await stores.drop((await stores.catalog()).live)
        for name in ("catalog", "receipts", "conversations", "epochs", "erasures", "losses"):
            await stores._elastic.drop(f"{namespace.settings.namespace}.{name}")

    namespace.operate(destroy)
    namespace.run("up")
    until(lambda: not firm.search("ana", "warm")["degraded"])
    assert results(firm) == before
    assert {chunk_id.split("::")[0] for chunk_id, _ in before[0]} == {"1.txt", "2.txt"}
    (purge, *_) = firm.ingest("purged")
    assert (purge["state"], purge["actor"] is not None) == ("purged", True)
    assert firm.ingest("deleted")[0]["state"] == "refused"
    assert certificates() == {"erased": allowed, "refused": refusals}
    assert files_with(namespace.settings.home / "blobs", "lasts a day")
    assert namespace.dead_letters() == []


def test_no_purge_is_taken_while_lost_receipts_are_made_again(namespace):
    firm = namespace.firm()
    purge = {"events": [{"document": "memo", "op": "purge", "reason": "Ordered"}]}

    def try_to_purge():
        return firm.http.post("/v1/documents", json=purge, headers=firm.headers("rita", ["records-admin"]))

    async def interrupted_rebuild(connections):
        await connections.stores._elastic.drop(connections.stores.receipts.index)
        await _begin(connections, rollback=False)

    namespace.operate(interrupted_rebuild)
    assert "record of renames" in (refused := try_to_purge()).text and refused.status_code == 503
    namespace.run("rebuild", "--wait")
    assert try_to_purge().status_code == 202


def test_a_rebuild_with_another_model_and_its_rollback_fail_no_query_and_lose_no_change(firm, namespace):
    def model():
        return namespace.operate(lambda connections: connections.stores.catalog()).live.model

    def there_and_back():
        namespace.run("rebuild", "--wait", variables={"PRIVITY_EMBEDDER": "intfloat/e5-small-v2"})
        assert model() == "intfloat/e5-small-v2"
        firm.publish({"later": "Confidence lasts a month."})
        firm.send("2.txt", op="delete")
        namespace.run("rebuild", "--rollback", "--wait")

    assert all(
        "1.txt" in found for found in meanwhile(there_and_back, lambda: firm.found("ana", "confidence"))
    )
    assert "all-MiniLM-L6-v2" in model()
    until(lambda: firm.found("ana", "confidence", alpha=1) == {"1.txt", "later"})
    assert namespace.json("doctor")["healthy"]

"""After a purge, nothing of Privity's holds the document's words, whatever was under way."""

import hashlib
from functools import cache
from pathlib import Path

from privity.operations.rebuild.switchover import rebuild
from processors.indexing.embedding import ChunkEmbedder
from schemas.names import document_key
from tests.support.deployment import files_with, until
from tests.support.reviews import correction, finished_review, read_review
from tests.support.traces import WORD, traces


def leave_stray(firm, document, version):
    """Stores a body as a request does that then fails to reach Kafka."""
    body, key = f"The {WORD} fee, never accepted.".encode(), document_key(firm.tenant, document)
    firm.deployment.operate(
        lambda c: c.stores.blobs.put(key, version, hashlib.sha256(body).hexdigest(), body)
    )


def test_a_purge_in_the_middle_of_a_rebuild_leaves_nothing_and_does_not_end_it(
    namespace, local_servers, monkeypatch
):
    namespace.run("up")
    firm, embed = namespace.firm(), ChunkEmbedder.embed

    def files():
        return files_with(namespace.settings.home / "blobs", WORD)

    def blobs():
        return map(Path.read_bytes, files())

    firm.send("draft", f"The {WORD} fee, under its first name.", version=1)
    firm.send("draft", op="delete")
    firm.send("draft", "An unrelated fee took the name later.", version=5)
    for version in (1, 2):
        text = f"{WORD.title()} Agreement\n\nThe {WORD} fee is {version} pounds."
        firm.publish({"order": text}, version=version, renamed_from=["draft"])
    firm.publish({"kept": "The other fee is nil."})
    assert WORD in firm.open("ana", "order").json()["text"]
    review = finished_review(firm, ["What is the fee?"])
    firm.call("POST", f"/v1/reviews/{review['id']}/checks", "ana", json=correction("order", f"{WORD} fee"))
    assert {path.name.partition(".")[0] for path in files()} > {"row", "check"}
    assert traces(namespace, blobs) == {"blobs", "indexes"}
    leave_stray(firm, "order", 9)

    @cache
    def purge():
        # Not paused, since a purge can take longer than the supervisor bears with a silent worker.
        with namespace.local.stopped(["chunker"]):
            firm.send("order", f"The {WORD} fee is still being parsed.", version=3)
            return firm.run("purge", "order", "--reason", "Return or destroy", "--yes").stdout

    def after_a_purge(*arguments):
        """It lands between the rebuild's look at the document and its use of the blobs."""
        purge()
        return embed(*arguments)

    monkeypatch.setattr(ChunkEmbedder, "embed", after_a_purge)
    assert namespace.operate(lambda connections: rebuild(connections, print)).serial == 2
    namespace.settle()
    assert purge.cache_info().currsize and "order: purged\ndraft: purged" in purge()
    until(lambda: firm.ingest("order")[0]["state"] == "purged")
    assert traces(namespace, blobs) == set() and namespace.dead_letters() == []
    assert firm.found("ana", "fee", alpha=1) == {"kept"} and firm.ingest("draft")[0]["state"] == "indexed"
    assert read_review(firm, review["id"])["rows"] == review["rows"][:1]
    if local_servers:
        assert files_with(local_servers.settings.home / "servers", "other fee is nil")
        assert files_with(local_servers.settings.home / "servers", WORD[:-2]) == []

    certificate = firm.json("audit", "certificate", "order")
    assert [(each["document"], each["version"], each["state"]) for each in certificate["versions"]] == [
        ("draft", 1, "erased"),
        ("draft", 5, "kept"),
        *(("order", version, "erased") for version in (1, 2, 3)),
    ]
    assert {(each["reason"], each["outcome"]) for each in certificate["purges"]} == {
        ("Return or destroy", "allowed")
    }
    assert any(name.startswith("9/") for each in certificate["erasures"] for name in each["files"])
    assert "by ana" in next(
        each["detail"] for each in certificate["not_erased"] if each["kind"] == "disclosures"
    )

    # Each further order has the blob store checked again.
    leave_stray(firm, "order", 10)
    firm.send("order", op="purge", reason="Once more")
    until(lambda: not files())

"""After a purge, nothing of Privity's holds the document's words: with a folder, and with a real S3 server."""

import hashlib
import os
import subprocess
from contextlib import contextmanager

import fsspec
import pytest

from infra.local.downloads import Downloads
from schemas.names import document_key
from tests.support.deployment import files_with, running, until
from topics.declarations import TOPICS
from topics.reader import read_range

WORD = "qzxvjwkyphonic"


@pytest.fixture
def s3(namespace, tmp_path):
    minio = Downloads(namespace.settings.cache, print).ensure(
        "minio", "MinIO", 32, lambda workshop: workshop.from_conda("minio-server")
    )
    (tmp_path / "s3").mkdir()
    address = f"127.0.0.1:{namespace.local.port('s3')}"
    secrets = {
        "MINIO_ROOT_USER": "privity",
        "MINIO_ROOT_PASSWORD": "for-tests-only",
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
    }
    command = [minio / "bin" / "minio", "server", "--quiet", "--address", address, tmp_path / "s3"]
    with subprocess.Popen(command, env=os.environ | secrets) as server:
        namespace.wait_until_ready(f"http://{address}", "/minio/health/cluster")
        yield {"key": "privity", "secret": "for-tests-only", "endpoint_url": f"http://{address}"}
        server.kill()


def traces(deployment, blobs):
    """Where the word is still to be found."""

    async def messages(connections):
        return [
            record.value
            for topic in TOPICS
            for partition, end in (await connections.admin.ends(topic)).items()
            for record in read_range(connections.cluster, topic, partition, 0, end)
        ]

    with deployment.elasticsearch() as http:
        indexes = f"/{deployment.settings.namespace}.*"
        http.post(f"{indexes}/_refresh").raise_for_status()
        places = {
            "blobs": b"".join(blobs()),
            "indexes": http.get(f"{indexes}/_search?size=10000").raise_for_status().content,
            "topics": b"".join(filter(None, deployment.operate(messages))),
        }
    return {name for name, content in places.items() if WORD.encode() in content.lower()}


def leave_stray(firm, document, version):
    """Stores a body as a request does that then fails to reach Kafka."""
    body, key = f"The {WORD} fee, never accepted.".encode(), document_key(firm.tenant, document)
    firm.deployment.operate(
        lambda c: c.stores.blobs.put(key, version, hashlib.sha256(body).hexdigest(), body)
    )


def check_purge(firm, blobs):
    firm.send("draft", f"The {WORD} fee, under its first name.", version=1)
    firm.send("draft", op="delete")
    firm.send("draft", "An unrelated fee took the name later.", version=5)
    for version in (1, 2):
        firm.publish(
            {"order": f"{WORD.title()} Agreement\n\nThe {WORD} fee is {version} pounds."}, version=version
        )
    firm.publish({"kept": "The other fee is nil."})
    assert WORD in firm.open("ana", "order").json()["text"]
    assert traces(firm.deployment, blobs) == {"blobs", "indexes"}
    firm.send("order", f"The {WORD} fee, under its last name.", version=3, renamed_from=["draft"])
    leave_stray(firm, "order", 9)
    with firm.deployment.paused("chunker"):
        firm.send("order", f"The {WORD} fee is still being parsed.", version=4)
        assert "draft: purged" in firm.run("purge", "order").stdout
    firm.deployment.settle()
    assert traces(firm.deployment, blobs) == set()
    assert firm.found("ana", "fee", alpha=1) == {"kept"}
    assert firm.ingest("draft")[0]["state"] == "indexed"
    # Each further order has the blob store checked again.
    leave_stray(firm, "order", 10)
    firm.send("order", op="purge")
    until(lambda: not any(blobs()))


def test_a_purge_leaves_nothing_in_a_folder_or_in_the_indexes_files(firm, local_servers):
    check_purge(
        firm,
        lambda: [path.read_bytes() for path in files_with(firm.deployment.settings.home / "blobs", WORD)],
    )
    if local_servers:
        assert files_with(local_servers.settings.home / "servers", "other fee is nil")
        assert files_with(local_servers.settings.home / "servers", WORD[:-2]) == []


def test_on_s3_a_purge_takes_old_versions_too_and_one_that_is_refused_says_so(servers, s3, tmp_path_factory):
    call = fsspec.filesystem("s3", **s3).call_s3
    call("create_bucket", Bucket="firm", ObjectLockEnabledForBucket=True)

    def versions(prefix=""):
        listed = call("list_object_versions", Bucket="firm", Prefix=prefix).get("Versions", ())
        return [{"Bucket": "firm", "Key": each["Key"], "VersionId": each["VersionId"]} for each in listed]

    def contents():
        files = fsspec.filesystem("s3", version_aware=True, **s3)
        return [files.cat_file(f"firm/{each['Key']}", version_id=each["VersionId"]) for each in versions()]

    variables = {
        "AWS_ACCESS_KEY_ID": s3["key"],
        "AWS_SECRET_ACCESS_KEY": s3["secret"],
        "AWS_ENDPOINT_URL": s3["endpoint_url"],
    }
    with contextmanager(running)(
        servers | variables | {"PRIVITY_BLOBS": "s3://firm/blobs"}, tmp_path_factory
    ) as deployment:
        firm = deployment.firm()
        firm.publish(
            {"order": f"The {WORD} fee.", "deleted": "A third fee.", "kept": "The other fee is nil."}
        )
        stray = f"The {WORD} fee, never accepted.".encode()
        key = document_key(firm.tenant, "order")
        path = f"blobs/{deployment.settings.namespace}/{key[:2]}/{key}/{2**61}/{hashlib.sha256(stray).hexdigest()}"
        call("put_object", Bucket="firm", Key=path, Body=stray)
        locked = next(each for each in versions() if key in each["Key"])
        call("put_object_legal_hold", **locked, LegalHold={"Status": "ON"})
        assert "not erased" in firm.run("purge", "order", code=1).stderr
        firm.run("delete", "deleted")
        assert firm.found("ana", "fee") == {"kept"}
        (purge, _) = firm.ingest("order")
        assert purge["state"] == "pending" and "blob store" in purge["cause"]
        assert "not yet erased" in deployment.run("status", code=1).stderr

        # In a bucket that is not the deployment's, a purge would find nothing, and must not pass for that.
        call("delete_object", Bucket="firm", Key=next(e["Key"] for e in versions() if "/marks/" in e["Key"]))
        call("put_object_legal_hold", **locked, LegalHold={"Status": "OFF"})
        until(lambda: "not this deployment's blob store" in firm.ingest("order")[0]["cause"])
        deployment.run("doctor", "--repair", code=None)
        until(lambda: firm.ingest("order")[0]["state"] == "purged")
        assert traces(deployment, contents) == set()
        deployment.run("rebuild", "--wait")
        until(lambda: firm.found("ana", "fee", alpha=1) == {"kept"})
        assert not (deployment.settings.home / "blobs").exists() and deployment.dead_letters() == []

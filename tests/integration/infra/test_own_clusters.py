"""Privity on servers of the user's own."""

import hashlib

import fsspec
import pytest

from schemas.names import document_key
from tests.support import opensearch
from tests.support.deployment import files_with, running, until
from tests.support.folders import minio
from tests.support.traces import WORD, traces


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with minio.running(tmp_path_factory.mktemp("minio")) as variables:
        yield variables


@pytest.fixture(scope="module")
def files(s3):
    login = {"key": s3["AWS_ACCESS_KEY_ID"], "secret": s3["AWS_SECRET_ACCESS_KEY"]}
    files = fsspec.filesystem("s3", version_aware=True, endpoint_url=s3["AWS_ENDPOINT_URL"], **login)
    files.call_s3("create_bucket", Bucket="firm", ObjectLockEnabledForBucket=True)
    return files


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    return tmp_path_factory.mktemp("opensearch")


@pytest.fixture(scope="module")
def elsewhere(servers, s3, files, cluster, tmp_path_factory):
    """A deployment on OpenSearch, with its blobs in a versioned bucket."""
    variables = {name: value for name, value in servers.items() if "ELASTICSEARCH" not in name}
    variables |= s3 | {"PRIVITY_BLOBS": "s3://firm/blobs"}
    with opensearch.running(cluster) as url:
        yield from running(variables | {"PRIVITY_ELASTICSEARCH": url}, tmp_path_factory)


def test_opensearch_finds_what_elasticsearch_does(elsewhere):
    firm = elsewhere.firm()
    firm.publish({"a": "The café's leases were terminated.", "b": "個人情報の保護"})
    assert firm.found("ana", "cafe terminating", alpha=0) == {"a"}
    assert firm.found("ana", "個人情報", alpha=0) == {"b"}


def test_on_s3_a_purge_takes_old_versions_too_and_one_that_is_refused_says_so(elsewhere, files, cluster):
    firm = elsewhere.firm()
    call, key = files.call_s3, document_key(firm.tenant, "order")

    def versions():
        listed = call("list_object_versions", Bucket="firm")["Versions"]
        return [{"Bucket": "firm", "Key": each["Key"], "VersionId": each["VersionId"]} for each in listed]

    def contents():
        return [files.cat_file(f"firm/{each['Key']}", version_id=each["VersionId"]) for each in versions()]

    firm.publish({"order": f"The {WORD} fee.", "deleted": "A third fee.", "kept": "The other fee is nil."})
    stray = f"The {WORD} fee, never accepted.".encode()
    path = f"blobs/{elsewhere.settings.namespace}/{key[:2]}/{key}/{2**61}/{hashlib.sha256(stray).hexdigest()}"
    call("put_object", Bucket="firm", Key=path, Body=stray)
    assert files_with(cluster, WORD[:-2])
    locked = next(each for each in versions() if key in each["Key"])
    call("put_object_legal_hold", **locked, LegalHold={"Status": "ON"})
    assert "not erased" in firm.run("purge", "order", "--reason", "Ordered", "--yes", code=1).stderr
    firm.run("delete", "deleted")
    assert firm.found("ana", "fee") == {"kept"}
    (purge, _) = firm.ingest("order")
    assert purge["state"] == "pending" and "blob store" in purge["cause"]
    assert "not yet erased" in elsewhere.run("status", code=1).stderr
    elsewhere.run("rebuild", "--wait")

    # In a bucket that is not the deployment's, a purge would find nothing, and must not pass for that.
    call("delete_object", Bucket="firm", Key=next(e["Key"] for e in versions() if "/marks/" in e["Key"]))
    call("put_object_legal_hold", **locked, LegalHold={"Status": "OFF"})
    until(lambda: "not this deployment's blob store" in firm.ingest("order")[0]["cause"])
    elsewhere.run("doctor", "--repair", code=None)
    until(lambda: firm.ingest("order")[0]["state"] == "purged")
    assert traces(elsewhere, contents) == set() and not files_with(cluster, WORD[:-2])
    assert firm.found("ana", "fee", alpha=1) == {"kept"}
    assert not (elsewhere.settings.home / "blobs").exists() and elsewhere.dead_letters() == []


def test_nothing_starts_on_a_cluster_without_a_blob_store(namespace):
    for command in (["up"], ["serve", "--port", namespace.local.port("refused")], ["worker", "chunker"]):
        assert (
            "PRIVITY_BLOBS is not" in namespace.run(*command, code=1, variables={"PRIVITY_BLOBS": ""}).stderr
        )


def test_a_machine_with_another_blob_store_than_the_rest_does_not_start(stack, tmp_path):
    refused = stack.run("worker", "chunker", code=1, variables={"PRIVITY_BLOBS": str(tmp_path)})
    assert "not this deployment's blob store" in refused.stderr


def test_a_wrong_kafka_password_shows_in_the_status(stack, breakable_servers):
    wrong = stack.run("status", "--json", code=1, variables={"PRIVITY_KAFKA_PASSWORD": "wrong"})
    assert '"pending": null' in wrong.stdout

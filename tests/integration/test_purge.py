"""After a purge, nothing of Privity's holds the document's words: with a folder, and with a real S3 server."""

import os
import subprocess

import fsspec
import httpx
import pytest

from infra.local.downloads import Downloads
from tests.support.deployment import Deployment, until
from topics.declarations import TOPICS
from topics.reader import read_range

WORD = "xylophonic"


@pytest.fixture
def s3(namespace, tmp_path):
    minio = Downloads(namespace.settings.cache, print).ensure(
        "minio", "MinIO", 32, lambda workshop: workshop.from_conda("minio-server")
    )
    (tmp_path / "s3" / "firm").mkdir(parents=True)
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

    indexes = f"{deployment.settings.elasticsearch}/{deployment.settings.namespace}.*"
    httpx.post(f"{indexes}/_refresh").raise_for_status()
    places = {
        "blobs": b"".join(file.fs.cat(file.path) for file in blobs()),
        "indexes": httpx.get(f"{indexes}/_search?size=10000").raise_for_status().content,
        "topics": b"".join(filter(None, deployment.operate(messages))),
    }
    return {name for name, content in places.items() if WORD.encode() in content.lower()}


def check_purge(firm, blobs):
    for version in (1, 2):
        firm.publish(
            {"order": f"{WORD.title()} Agreement\n\nThe {WORD} fee is {version} pounds."}, version=version
        )
    firm.publish({"kept": "The other fee is nil."})
    assert WORD in firm.open("ana", "order").json()["text"]
    assert traces(firm.deployment, blobs) == {"blobs", "indexes"}
    with firm.deployment.paused("chunker"):
        firm.send("order", f"The {WORD} fee is still being parsed.")
        firm.run("purge", "order")
    firm.deployment.settle()
    assert traces(firm.deployment, blobs) == set()
    assert firm.found("ana", "fee", alpha=1) == {"kept"}


def test_a_purge_leaves_nothing_in_a_folder(firm):
    check_purge(firm, lambda: fsspec.open_files(f"{firm.deployment.settings.home}/blobs/**"))


def test_a_purge_leaves_nothing_on_s3_and_a_rebuild_still_succeeds(servers, s3, tmp_path):
    variables = {
        "PRIVITY_BLOBS": "s3://firm/blobs",
        "AWS_ACCESS_KEY_ID": s3["key"],
        "AWS_SECRET_ACCESS_KEY": s3["secret"],
    }
    deployment = Deployment(
        tmp_path / "on-s3", servers | variables | {"AWS_ENDPOINT_URL": s3["endpoint_url"]}
    )
    deployment.run("up")
    try:
        firm = deployment.firm()
        check_purge(firm, lambda: fsspec.open_files("s3://firm/blobs/**", use_listings_cache=False, **s3))
        deployment.run("rebuild", "--wait")
        until(lambda: firm.found("ana", "fee", alpha=1) == {"kept"})
        assert not (deployment.settings.home / "blobs").exists() and deployment.dead_letters() == []
    finally:
        deployment.local.down()

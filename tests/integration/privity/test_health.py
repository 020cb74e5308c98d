"""`status`, `/readyz` and `doctor` tell the truth."""

import os
import subprocess

import httpx
import pytest

from schemas.events.documents import DocumentChange
from schemas.names import document_key
from tests.support.deployment import running, until
from tests.support.kafka import Outsider
from topics.declarations import DOCUMENT_CHANGES, PERMISSION_CHANGES


@pytest.fixture(scope="module")
def stack(servers, tmp_path_factory):
    yield from running(servers | {"PRIVITY_STALL_SECONDS": "30"}, tmp_path_factory)


def problems(stack):
    return " ".join(stack.json("status", code=None)["problems"])


def blobs_of(firm, document):
    key, settings = document_key(firm.tenant, document), firm.deployment.settings
    return settings.home / "blobs" / settings.namespace / key[:2] / key


def test_a_worker_or_a_lane_that_hangs_is_reported_and_asks_to_be_replaced(firm, stack):
    """Reading a pipe that nobody writes to hangs as a dead network share does."""
    pipe = blobs_of(firm, "memo") / "1" / ("a" * 64)
    pipe.parent.mkdir(parents=True)
    os.mkfifo(pipe)
    event = DocumentChange(
        event_id="e", tenant=firm.tenant, document="memo", version=1, op="upsert", blob="a" * 64
    )
    Outsider(stack).send(DOCUMENT_CHANGES, event)
    with stack.paused("access"):
        assert "access: it does not answer" in problems(stack)
        assert "access: it does not answer" in stack.run("doctor", code=1).stdout
    until(lambda: "chunker has had work and made no progress" in problems(stack))
    until(lambda: httpx.get(f"http://127.0.0.1:{stack.local.port('chunker')}/healthz").status_code == 503)
    pipe.unlink()
    pipe.write_text("The rent is due.")
    stack.kill("chunker")
    stack.settle()
    assert firm.ingest("memo")[0]["state"] == "indexed"
    until(lambda: not problems(stack))


def test_a_deleted_blob_is_reported_until_it_is_back(firm, stack, tmp_path):
    firm.publish({"lease": "The rent is due."})
    for pattern in ("*/*.json", "*/" + "?" * 64):
        (blob,) = blobs_of(firm, "lease").glob(pattern)
        blob.rename(tmp_path / "kept")
        assert f"{firm.tenant}/lease" in problems(stack)
        assert firm.request("GET", "/v1/original", "ana", params={"document": "lease"}).status_code == 503
        assert f"{firm.tenant}/lease" in stack.run("doctor", code=1).stdout
        (tmp_path / "kept").rename(blob)
    assert not problems(stack)
    assert firm.call("GET", "/v1/audit/disclosures")["disclosures"] == []


def test_an_altered_passage_is_found_and_mended(firm, stack):
    firm.publish({"lease": "The rent is forty pounds."})
    with stack.elasticsearch() as http:
        hits = http.get(
            f"/{stack.settings.namespace}.*.chunks/_search", params={"q": "text_terms:forti"}
        ).json()
        (hit,) = hits["hits"]["hits"]
        http.post(
            f"/{hit['_index']}/_update/{hit['_id']}", json={"doc": {"text": "The rent is nil."}}
        ).raise_for_status()
    assert "Elasticsearch has drifted for 1" in stack.run("doctor", code=1).stdout
    stack.run("doctor", "--repair")
    assert "forty" in firm.search("ana", "rent")["results"][0]["text"]


def test_a_damaged_view_is_made_again_without_a_restart(firm, stack):
    firm.publish({"lease": "The rent is due."})
    views, api = stack.settings.home / "views" / stack.settings.namespace, stack.local.processes()["api"]
    for path in (views / "api.0.sqlite", views / "api.0.sqlite-wal"):
        path.write_bytes(b"x" * path.stat().st_size)
    until(
        lambda: (
            (views / "api.0.sqlite").exists() and (views / "api.0.sqlite").read_bytes().startswith(b"SQLite")
        )
    )
    until(lambda: firm.open("ana", "lease").is_success)
    assert stack.local.processes()["api"] == api


def test_up_does_not_say_ready_while_reads_are_refused(firm, stack):
    Outsider(stack).write(PERMISSION_CHANGES, None, None)
    refused = stack.run("up", code=1)
    assert "Every read is refused" in refused.stderr and "ready at" not in refused.stdout
    stack.settle()
    stack.run("dlq", "dismiss", "--all")
    assert "ready at" in stack.run("up").stdout


def test_a_full_disk_is_reported(stack, tmp_path):
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "none", tmp_path], capture_output=True
    ).returncode:
        pytest.skip("Only root can mount a small disk.")
    variables = {"PRIVITY_HOME": str(tmp_path)}
    try:
        with stack.process("cramped", "serve", variables=variables) as (url, _):
            with pytest.raises(OSError, match="No space"):
                (tmp_path / "filler").write_bytes(bytes(2**24))
            reply = httpx.get(f"{url}/readyz")
            assert reply.status_code == 503 and "is full" in reply.text
            assert "is full" in stack.run("status", code=1, variables=variables).stderr
            assert "is full" in stack.run("doctor", code=1, variables=variables).stdout
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)

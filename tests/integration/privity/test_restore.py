"""A view is bound to what the log holds, so a restore can never bring a walled reader back."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.deployment import Deployment, suspended, until
from tests.support.kafka import Outsider

TEXT = "The escrow is released on completion."


@pytest.fixture
def restorable(servers, tmp_path):
    """A running deployment, and the one that has a Kafka for it alone."""
    broker = Deployment(tmp_path / "broker", {})
    broker.local.up(["kafka"], [], print)
    deployment = Deployment(tmp_path / "home", servers | broker.variables("kafka"))
    try:
        deployment.run("up")
        yield deployment, broker
    finally:
        deployment.local.down()
        broker.local.down()


def refusal(firm):
    reply = firm.open("bob", "memo")
    assert reply.status_code == 503, reply.text
    return reply.json()["detail"]


def test_a_view_from_before_a_restore_refuses_until_the_log_is_adopted(restorable, tmp_path):
    deployment, broker = restorable
    firm, data = deployment.firm(), broker.settings.home / "servers" / "kafka" / "data"
    firm.publish({"memo": TEXT}, allow=["user:bob", "user:cy", "user:di", "user:ed"])
    with broker.local.stopped(["kafka"]):
        shutil.copytree(data, tmp_path / "backup")
    until(lambda: firm.open("bob", "memo").is_success)
    (late := tmp_path / "late.txt").write_text(TEXT)
    firm.run("publish", late, "--prefix", "", "--wait")
    lost = [
        ("deny", "document:memo", "user:cy"),
        ("revoke", "document:memo", "user:di"),
        ("suspend", "user:ed"),
    ]
    for change in (*lost, ("grant", "document:a", "user:x"), ("grant", "document:b", "user:x")):
        outsider = Outsider(deployment)
        outsider.change(firm.tenant, *change)
    firm.change("grant", "document:a", "user:x", until="2020-01-01")
    firm.change("hold", "document:memo", case="A", reason="Dispute")
    until(lambda: firm.open("cy", "memo").status_code == 404)

    # A replica that sleeps through the restore never sees the log shorter than its view.
    with (
        deployment.process("asleep", "serve") as (url, replica),
        deployment.local.stopped(["api", "access", "indexer"]),
    ):
        with suspended(replica):
            with broker.local.stopped(["kafka"]):
                shutil.rmtree(data)
                shutil.copytree(tmp_path / "backup", data)
            outsider = Outsider(deployment)
            outsider.change(firm.tenant, "deny", "document:memo", "user:bob")
            outsider.change(firm.tenant, "suspend", "user:ed")
            for n in range(9):
                outsider.change(firm.tenant, "grant", f"document:{n}", "user:x")
        until(lambda: "--adopt-permission-log" in refusal(deployment.firm(firm.tenant, url)))
    # One that starts on its old view refuses too, and so do the commands that say how things are.
    until(lambda: "--adopt-permission-log" in refusal(firm))
    for command in ("up", "status"):
        assert "--adopt-permission-log" in deployment.run(command, code=1).stderr
    assert "--adopt-permission-log" in deployment.run("doctor", code=1).stdout

    # The trace outlasts the machine that held it.
    views = deployment.settings.home / "views"
    until(lambda: list((deployment.settings.home / "blobs").rglob("view.*")))
    with deployment.local.stopped(["api", "access", "indexer"]):
        shutil.rmtree(views)
    until(lambda: "--adopt-permission-log" in refusal(firm))

    listed = deployment.json("rebuild", "--adopt-permission-log", "--dry-run")
    assert [(e["op"], e["target"], *e["principals"]) for e in listed["lost"][:3]] == lost
    assert [e["detail"] for e in listed["lost"][3:]] == ["user:x until 2020-01-01T00:00:00Z", "case A"]
    firm.change("hold", "document:memo", case="B", reason="Another dispute")
    firm.change("revoke", "document:memo", "user:di")
    assert "--adopt-permission-log" in refusal(firm)
    adoption = deployment.run("rebuild", "--adopt-permission-log", "--wait", "--json")
    sent_again = [event["sent_again"] for event in json.loads(adoption.stdout)["lost"]]
    assert sent_again == [False, True, True, False, False]
    assert f"lost the upsert of {firm.tenant}/late.txt" in adoption.stderr
    deployment.wait_until_ready()
    assert [firm.open(user, "memo").status_code for user in ("bob", "cy", "di", "ed")] == [404, 200, 404, 404]
    assert firm.ingest("late.txt") == []
    assert "1 searchable" in firm.run("publish", late, "--prefix", "", "--wait").stdout
    with closing(sqlite3.connect(next(views.rglob("api.*.lost-*")))) as kept:
        assert kept.execute("SELECT count(*) FROM events WHERE op = 'revoke'").fetchone() == (1,)
    until(lambda: deployment.run("doctor", code=None).returncode == 0)

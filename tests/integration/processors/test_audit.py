"""The auditor's tools on real logs."""

import json
from dataclasses import replace

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import AdminClient

from processors.audit import checkpoints
from schemas.events.internal import QueryRecord
from tests.support.contracts import NDAS
from tests.support.kafka import Outsider, delete_topic
from topics.declarations import PERMISSION_CHANGES, QUERY_LOG


@pytest.fixture(scope="module")
def firm(stack):
    firm = stack.firm()
    firm.publish({"=memo": "The settlement is four million euros."}, allow=["user:ana", "user:ben"])
    firm.search("ana", "settlement")
    firm.ask("ana", "How much is the settlement?")
    firm.open("ben", "=memo")
    firm.wall = firm.change("deny", "document:=memo", "user:ana", reason="Conflict")["offset"]
    firm.search("ana", "settlement")
    return firm


def audit(firm, tool, roles=("auditor",), **parameters):
    return firm.request("GET", f"/v1/audit/{tool}", "ida", roles, params=parameters)


def test_who_and_why_over_http(firm):
    assert audit(firm, "who", document="=memo").json()["users"] == ["ben"]
    assert audit(firm, "who", document="=memo", at=firm.wall - 1).json()["users"] == ["ana", "ben"]
    why = audit(firm, "explain", document="=memo", user="ana").json()
    assert (why["allowed"], why["because"][0]["reason"], why["because"][0]["actor"]) == (
        False,
        "Conflict",
        "compliance",
    )


def test_every_route_that_showed_a_document_is_in_the_disclosures(firm):
    seen, page = [], {"next": ""}
    while page["next"] is not None:
        page = audit(firm, "disclosures", document="=memo", limit=2, cursor=page["next"]).json()
        seen += [(each["user"], each["route"], each["question"]) for each in page["disclosures"]]
    assert sorted(seen) == [("ana", "ask", None), ("ana", "search", None), ("ben", "document", None)]
    assert audit(firm, "disclosures", to="2020-01-01").json()["disclosures"] == []
    (after_the_wall,) = audit(firm, "disclosures", **{"from": firm.wall}).json()["disclosures"]
    assert after_the_wall["shown"] == []


def test_questions_need_a_role_of_their_own(firm):
    assert audit(firm, "disclosures", questions=True).status_code == 403
    both = audit(firm, "disclosures", ("auditor", "question-auditor"), questions=True)
    assert "How much is the settlement?" in both.text


@pytest.mark.parametrize("tool", ["log", "who", "explain", "access", "disclosures", "checkpoint"])
def test_the_audit_needs_its_role(firm, tool):
    assert audit(firm, tool, ("publisher", "access-admin")).status_code == 403


def test_another_tenants_auditor_sees_nothing(firm, stack):
    other = stack.firm()
    assert audit(other, "who", document="=memo").json()["users"] == []
    assert audit(other, "log", target="document:=memo").json()["events"] == []
    assert audit(other, "disclosures").json()["disclosures"] == []


def test_the_commands_need_only_kafka_and_agree_with_the_api(firm, tmp_path):
    unreachable = f"http://127.0.0.1:{firm.deployment.local.port('nothing')}"
    bare = {
        "PRIVITY_HOME": str(tmp_path),
        "PRIVITY_ELASTICSEARCH": unreachable,
        "PRIVITY_MILVUS": unreachable,
    }
    remote = {"PRIVITY_URL": firm.deployment.url}
    expected = audit(firm, "access", user="ana", **{"from": 0}).json()
    for variables in (bare, remote):
        done = firm.deployment.run(
            "audit", "access", "ana", "--from", 0, "--json", "--tenant", firm.tenant, variables=variables
        )
        assert json.loads(done.stdout) == expected
    assert expected["documents"] == ["=memo"]


def test_csv_is_whole_and_inert(firm):
    headers = firm.headers("ida", ["auditor"]) | {"Accept": "text/csv"}
    over_http = firm.http.get(
        "/v1/audit/disclosures", params={"limit": 1, "document": "=memo"}, headers=headers
    ).text
    assert over_http.count(",'=memo,") == 3
    assert firm.run("audit", "disclosures", "=memo", "--csv").stdout.splitlines() == over_http.splitlines()


@pytest.fixture
def logs(namespace):
    """Ten events in each log, and no process of ours."""
    namespace.operate(lambda connections: connections.admin.create_topics(1, 1))
    outsider = Outsider(namespace)
    for n in range(10):
        outsider.change("default", "grant", f"document:{n}", "user:ana")
        record = QueryRecord(
            request_id=str(n), tenant="default", user="ana", route="ask", permissions_offset=n, shown=()
        )
        outsider.send(QUERY_LOG, record)
    return namespace


def damage(logs, kept):
    found = logs.operate(lambda connections: checkpoints.verify(connections.admin, kept))
    assert found.intact == (not found.damage)
    return [(each.log, each.problem, each.first, each.last) for each in found.damage]


def test_a_log_that_only_grew_verifies_and_one_that_lost_its_head_does_not(logs, tmp_path):
    kept = tmp_path / "checkpoint.json"
    # As Windows PowerShell saves what a command prints.
    kept.write_text(logs.run("audit", "checkpoint").stdout, "utf-16")
    Outsider(logs).change("default", "revoke", "document:1", "user:ana")
    assert "unchanged" in logs.run("audit", "verify", kept).stdout
    admin = AdminClient(logs.kafka_config())
    for done in admin.delete_records([TopicPartition(f"{logs.settings.namespace}.query-log", 0, 4)]).values():
        done.result()
    (found,) = logs.json("audit", "verify", kept, code=1)["damage"]
    assert found == {"log": "query-log", "partition": 0, "problem": "truncated", "first": 0, "last": 3}


def test_a_log_that_was_deleted_cut_short_or_written_again_is_named(logs):
    kept = logs.operate(lambda connections: checkpoints.checkpoint(connections.admin))
    delete_topic(logs, PERMISSION_CHANGES)
    assert damage(logs, kept) == [("permission-changes", "missing", 0, 9)]
    logs.operate(lambda connections: connections.admin.create_topics(1, 1))
    assert damage(logs, kept) == [("permission-changes", "truncated", 0, 9)]
    Outsider(logs).write(PERMISSION_CHANGES, "default/document:0", b"another past")
    assert damage(logs, kept) == [("permission-changes", "rewritten", 0, 0)]


def test_the_first_altered_record_is_named_even_in_the_middle(logs, monkeypatch):
    """Kafka offers no way to alter one record, so the reader does it."""
    kept = logs.operate(lambda connections: checkpoints.checkpoint(connections.admin))

    class Altered(checkpoints.Reader):
        def until(self, end):
            for record in super().until(end):
                yield replace(record, value=b"") if record.offset in (6, 8) else record

    monkeypatch.setattr(checkpoints, "Reader", Altered)
    assert damage(logs, kept) == [("permission-changes", "rewritten", 6, 6), ("query-log", "rewritten", 6, 6)]


def test_a_document_that_is_only_named_is_a_disclosure(stack):
    firm = stack.firm()
    firm.publish(NDAS)
    question = 'Does the Voltaris NDA mention "zebra crossings"?'
    first = firm.ask("ana", question)
    replies = [
        first,
        firm.ask("ana", question),
        firm.ask("ana", 'And "giraffes"?', conversation=first["conversation"]),
    ]
    assert [(reply["named"], reply["citations"]) for reply in replies] == [(["1.txt"], [])] * 3
    assert len(audit(firm, "disclosures", document="1.txt").json()["disclosures"]) == 3


def test_a_command_asks_the_local_api_instead_of_folding_the_log(firm):
    no_kafka = {"PRIVITY_KAFKA": f"127.0.0.1:{firm.deployment.local.port('nothing')}"}
    asked = ("who", "=memo", "--json", "--tenant", firm.tenant)
    quick = firm.deployment.run("audit", *asked, variables=no_kafka)
    assert (
        json.loads(quick.stdout)["spans"]
        == json.loads(firm.deployment.run("audit", "--from-kafka", *asked).stdout)["spans"]
    )

"""Replay, dead letters, the doctor, and doing without a part."""

import json
from dataclasses import replace

import httpx
import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource

from processors.indexing.sweep import sweep
from schemas.events.documents import DocumentChange
from schemas.model.index import Manifest
from schemas.names import document_key
from tests.support.deployment import meanwhile, until
from tests.support.kafka import Outsider
from topics.declarations import DOCUMENT_CHANGES, PERMISSION_CHANGES


@pytest.fixture(scope="module")
def stack(own_stack):
    """These commands reach every tenant."""
    return own_stack


def state(firm):
    replies = [firm.search("ana", "rent", alpha=alpha, rerank=False) for alpha in (0, 1)]
    return [sorted((each["document"], each["text"]) for each in reply["results"]) for reply in replies]


def test_a_full_replay_brings_nothing_back_and_fails_no_query(firm, stack):
    firm.publish({name: f"The old rent of {name}." for name in ("updated", "deleted", "revoked", "purged")})
    firm.publish({"updated": "The new rent."}, allow=())
    firm.send("deleted", op="delete")
    firm.send("purged", op="purge", reason="Ordered")
    firm.change("revoke", "document:revoked", "user:ana")
    stack.settle()
    expected = [[("updated", "The new rent.")]] * 2
    assert stack.json("replay", "chunker", "--from", "beginning", "--dry-run")["events"] >= 7
    assert stack.json("replay", "chunker", "--from", "2999-01-01")["events"] == 0

    def replay():
        for stage in ("chunker", "embedder", "access", "indexer"):
            assert stack.json("replay", stage, "--from", "beginning", "--wait")["events"]

    assert all(seen == expected for seen in meanwhile(replay, lambda: state(firm)))
    assert state(firm) == expected and stack.dead_letters() == []


def test_a_dead_letter_is_shown_retried_and_dismissed(firm, stack):
    body, outsider = b"The rent is late.", Outsider(stack)
    firm.change("grant", "document:late", "user:ana")
    event = DocumentChange(
        event_id="e", tenant=firm.tenant, document="late", version=1, op="upsert", blob="a" * 64
    )
    outsider.send(DOCUMENT_CHANGES, event)
    outsider.write(DOCUMENT_CHANGES, f"{firm.tenant}/junk", b"junk")
    outsider.write(PERMISSION_CHANGES, f"{firm.tenant}/document:late", b"junk")
    stack.settle()
    ids = {letter["key"].partition("/")[2]: letter["id"] for letter in firm.json("dlq", "list")}
    assert firm.json("dlq", "show", ids["late"])["event"]["blob"] == "a" * 64

    stack.operate(lambda c: c.stores.blobs.put(document_key(firm.tenant, "late"), 1, "a" * 64, body))
    outcome = firm.json("dlq", "retry", "--all", code=1)
    assert (outcome["retried"], len(outcome["refused"])) == ([ids["late"]], 2)
    assert "could undo them" in firm.run("dlq", "retry", ids["document:late"], code=1).stderr
    firm.run("dlq", "dismiss", ids["junk"], ids["document:late"])
    stack.run("replay", "chunker", "--from", "beginning", "--wait")
    assert firm.found("ana", "rent") == {"late"}
    assert firm.json("dlq", "list") == []


def test_the_doctor_finds_drift_and_mends_it(firm, stack):
    firm.publish({"a": "The rent of a.", "b": "The rent of b."})
    before = state(firm)
    assert stack.json("doctor")["healthy"]

    async def lose_rows(connections):
        indexes = await connections.stores.live()
        a, b = [
            (await indexes.manifests.get([key]))[key].revision
            for key in (document_key(firm.tenant, n) for n in "ab")
        ]
        await indexes.keywords.remove_below([replace(a, version=a.version + 1)])
        await indexes.vectors.remove_below([replace(b, version=b.version + 1)])

    stack.operate(lose_rows)
    admin = AdminClient(stack.kafka_config())
    week = ConfigEntry("retention.ms", "604800000", incremental_operation=AlterConfigOpType.SET)
    topic = ConfigResource("topic", f"{stack.settings.namespace}.query-log", incremental_configs=[week])
    admin.incremental_alter_configs([topic])[topic].result()
    found = stack.run("doctor", code=1).stdout
    assert all(
        words in found
        for words in ("retention.ms", "Elasticsearch has drifted for 1", "Milvus has drifted for 1")
    )
    stack.run("doctor", "--repair")
    assert stack.json("doctor")["healthy"] and state(firm) == before


def test_the_sweep_removes_rows_that_a_crashed_writer_left(firm, stack):
    firm.publish({"a": "The rent of a."})

    async def crash_then_sweep(connections):
        indexes, key = await connections.stores.live(), document_key(firm.tenant, "a")
        left = (await indexes.manifests.get([key]))[key].revision
        await indexes.manifests.put(key, Manifest(revision=replace(left, version=left.version + 1)))
        counts = [(await store.row_counts([left])).total() for store in (indexes.keywords, indexes.vectors)]
        await sweep(indexes)
        return counts, [
            (await store.row_counts([left])).total() for store in (indexes.keywords, indexes.vectors)
        ]

    assert stack.operate(crash_then_sweep) == ([2, 1], [0, 0])


def test_without_milvus_keywords_answer_and_what_was_published_is_indexed_later(
    firm, stack, breakable_servers
):
    firm.publish({"a": "The rent of a.", "gone": "The rent that is gone."})
    with breakable_servers.paused("vectors"):
        firm.change("grant", "document:b", "user:ana")
        firm.send("b", "The rent of b.")
        firm.send("gone", op="delete")
        until(lambda: firm.found("ana", "rent") == {"a"})
        reply = firm.call("POST", "/v1/search", "ana", json={"query": "the rent", "alpha": 1})
        assert (reply["degraded"], reply["confidence"], len(reply["results"])) == (["vectors"], "reduced", 1)
    stack.settle()
    until(lambda: not firm.search("ana", "rent")["degraded"])
    assert firm.found("ana", "rent", alpha=1) == {"a", "b"} and stack.dead_letters() == []


def test_without_elasticsearch_reads_are_refused_and_revocations_still_land(firm, breakable_servers):
    firm.publish({"a": "The rent of a."})
    with breakable_servers.paused("lexical"):
        assert firm.request("POST", "/v1/search", "ana", json={"query": "rent"}).status_code == 503
        firm.change("revoke", "document:a", "user:ana")
    assert firm.found("ana", "rent") == set()


def test_the_models_as_a_service_give_the_same_results_and_can_be_done_without(firm, stack):
    firm.publish({"a": "The rent is due in March.", "b": "The lease ends in May."})
    key = {"PRIVITY_MODELS_KEY": "shared"}
    with (
        stack.process("models", "models", variables=key) as (models, service),
        stack.process("thin", "serve", variables=key | {"PRIVITY_MODELS_URL": models}) as (url, _),
    ):
        thin = stack.firm(firm.tenant, url)
        assert thin.search("ana", "rent due")["results"] == firm.search("ana", "rent due")["results"]
        assert httpx.post(f"{models}/rerank", json={"query": "a", "texts": ["b"]}).status_code == 401
        service.kill()
        reply = thin.ask("ana", "When is the rent due?")
        assert reply["degraded"] == ["reranker", "vectors"] and "March" in reply["answer"]
        assert reply["status"] == "unsure"


def test_logs_follow_an_event_by_its_trace_and_hold_no_text_or_question(firm, stack):
    firm.change("grant", "document:a", "user:ana")
    trace = firm.send("a", "The rent is in zloty.", source="dms")["trace"]
    stack.settle()
    request = firm.request("POST", "/v1/ask", "ana", json={"question": "Is the rent in guilders?"}).headers[
        "x-request-id"
    ]
    logs = {name: stack.local.log(name).read_text() for name in ("chunker", "embedder", "indexer")}
    logs["api"] = until(lambda: request in (text := stack.local.log("api").read_text()) and text)
    assert all(trace in logs[name] for name in ("chunker", "embedder", "indexer"))
    assert "zloty" not in json.dumps(logs) and "guilders" not in json.dumps(logs)
    metrics = httpx.get(f"http://127.0.0.1:{stack.local.port('indexer')}/metrics").text
    assert 'privity_source_published_seconds{source="dms"}' in metrics and "privity_lag_seconds{" in metrics


def test_a_replay_from_before_what_is_kept_is_refused(firm, stack):
    firm.publish({"a": "The rent of a."})
    admin, topic = (
        AdminClient(stack.kafka_config()),
        f"{stack.settings.namespace}.chunked-documents",
    )
    for done in admin.delete_records(
        [TopicPartition(topic, partition, -1) for partition in range(4)]
    ).values():
        done.result()
    for start in ("beginning", "2020-01-01"):
        assert "privity rebuild" in stack.run("replay", "embedder", "--from", start, code=1).stderr

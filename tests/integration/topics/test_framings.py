"""Our framing, JSON and confluent-kafka's Avro give a running stack the same state, with no window."""

import json
import subprocess
import sys
import uuid
from datetime import UTC, datetime
from pathlib import Path

from infra.settings import load_settings
from privity.wiring.connections import connected
from tests.support.kafka import Outsider, as_json
from tests.support.sources.registry import WALL, our_schema
from topics.declarations import DOCUMENT_CHANGES, PERMISSION_CHANGES
from topics.record import Record, settled

FRAMINGS = ("ours", "json", "avro", "avro with a header")
TEXT = "The escrow is released on completion."
HISTORY = [
    {"op": "add_member", "target": "group:team", "principals": ["user:ana", "user:ben"]},
    {"op": "grant", "target": "matter:m", "principals": ["group:team"]},
    *({"op": "move", "target": f"document:{name}", "matter": "m"} for name in ("text", "file.txt", "gone")),
    {"op": "deny", "target": "document:text", "principals": ["user:ben"]},
    {"op": "grant", "target": "matter:m", "principals": ["user:cy"], "until": "2020-01-01T00:00:00Z"},
    {"op": "upsert", "document": "text", "version": 2, "text": TEXT, "tags": ["契約"]},
    {"op": "upsert", "document": "text", "version": 1, "text": "An older escrow."},
    {"op": "upsert", "document": "file.txt", "version": 1, "content": TEXT.encode()},
    {"op": "upsert", "document": "gone", "version": 1, "text": TEXT},
    {"op": "delete", "document": "gone", "version": 2},
]


class Source:
    """A firm's producer. The shared stack has no registry, so another process has kept the schemas for it."""

    def __init__(self, stack, registry):
        self._outsider, self._serializers = Outsider(stack), {}
        self._settings = load_settings(stack.environment | registry.variables)
        for framing in FRAMINGS[2:]:
            for topic, schema in (
                (PERMISSION_CHANGES, WALL),
                (DOCUMENT_CHANGES, our_schema("document_change")),
            ):
                self._serializers[framing, topic.name] = registry.serializer(schema, "header" in framing)
        stack.operate(lambda _: self._keep())

    async def _keep(self):
        async with connected(self._settings) as connections:
            await connections.keep_schemas()
            for framing in FRAMINGS[2:]:
                for fields in (HISTORY[0], HISTORY[-1]):
                    topic, _, value, headers = self._message(framing, "any", fields)
                    translator = connections.cluster.translators[topic.name]
                    await settled([Record(0, 2**40, 0, None, value, headers, translator)])

    def _message(self, framing, tenant, fields):
        topic = DOCUMENT_CHANGES if "document" in fields else PERMISSION_CHANGES
        fields = {"event_id": uuid.uuid4().hex, "tenant": tenant} | fields
        if framing == "ours":
            event = topic.codec.model(**fields)
            return topic, event.key, topic.codec.encode(event), None
        if framing == "json":
            return topic, None, as_json(fields), None
        if "until" in fields:
            fields["until"] = datetime.fromisoformat(fields["until"]).astimezone(UTC)
        return topic, None, *self._serializers[framing, topic.name](fields)

    def send(self, framing, tenant, **fields):
        topic, key, value, headers = self._message(framing, tenant, fields)
        return self._outsider.write(topic, key, value, headers=headers)


def state(firm):
    log = firm.call("GET", "/v1/audit/log")["events"]
    return (
        {user: firm.found(user, "escrow") for user in ("ana", "ben", "cy")},
        [firm.open("ana", name).json()["text"] for name in ("text", "file.txt")],
        [(each["version"], each["state"]) for name in ("text", "gone") for each in firm.ingest(name)],
        [
            {key: each[key] for key in each.keys() - {"offset", "time"}}
            for each in log
            if each["op"] != "dismiss"
        ],
    )


def test_each_framing_gives_the_same_state_and_a_revocation_holds_on_the_next_request(stack, registry):
    source, firms = Source(stack, registry), {framing: stack.firm() for framing in FRAMINGS}
    for framing, firm in firms.items():
        for number, fields in enumerate(HISTORY):
            source.send(framing, firm.tenant, event_id=str(number), **fields)
    stack.settle()
    ours, *others = map(state, firms.values())
    assert ours[0] == {"ana": {"text", "file.txt"}, "ben": {"file.txt"}, "cy": set()}
    assert others == [ours] * 3

    with stack.paused("access", "indexer"):
        for framing, firm in firms.items():
            for op in ("deny", "undeny") * 4:
                offset = source.send(framing, firm.tenant, op=op, target="matter:m", principals=["user:ana"])
                reply = firm.search("ana", "escrow", rerank=False)
                assert (bool(reply["results"]), reply["permissions_offset"] >= offset) == (
                    op == "undeny",
                    True,
                )
                assert firm.open("ana", "text").is_success == (op == "undeny")


def test_the_api_decides_on_a_new_schema_without_the_stages(firm, stack, registry):
    fields = {"event_id": "e", "tenant": firm.tenant, "op": "suspend", "target": "user:ana"}
    with stack.paused("access", "indexer"):
        key, (value, _) = f"{firm.tenant}/user:ana", registry.serializer(WALL)(fields)
        offset = Outsider(stack).write(PERMISSION_CHANGES, key, value)
        try:
            # The log also shows what other tests left without a tenant.
            (event,) = [e for e in firm.call("GET", "/v1/audit/log")["events"] if e["offset"] == offset]
        finally:
            firm.changes([{"op": "dismiss", "offset": offset}])
    assert "PRIVITY_SCHEMA_REGISTRY was not set" in event["reason"]
    stack.settle()


def test_a_delete_without_a_version_beats_json_that_the_indexer_has_yet_to_see(firm, stack):
    fields = {
        "event_id": "e",
        "tenant": "TENANT",
        "document": "memo",
        "version": 7,
        "op": "upsert",
        "text": TEXT,
    }
    escaped = "".join(f"\\u{ord(each):04x}" for each in firm.tenant)
    with stack.paused("indexer"):
        Outsider(stack).write(DOCUMENT_CHANGES, None, json.dumps(fields).replace("TENANT", escaped))
        assert firm.send("memo", op="delete")["version"] == 7


def test_a_bad_document_without_a_key_is_its_tenants_dead_letter_and_is_never_quoted(firm, stack):
    fields = {"event_id": "e", "tenant": firm.tenant, "document": "memo", "version": 1, "op": "upsert"}
    offset = Outsider(stack).write(DOCUMENT_CHANGES, None, as_json(fields | {"body": TEXT}), partition=0)
    stack.settle()
    shown = firm.run("dlq", "show", f"document-changes:0:{offset}").stdout
    firm.run("dlq", "dismiss", "--all")
    assert "body is not one of its fields" in " ".join(shown.split()) and "escrow" not in shown


def test_the_walls_of_a_table_come_through_kafka_connect(firm, stack, tmp_path):
    for matter in ("heron", "kite", "lark"):
        firm.change("move", f"document:{matter}", matter=matter)
    firm.publish(dict.fromkeys(("heron", "kite", "lark"), TEXT), ["user:ana", "user:ben"])
    settings = tmp_path / "kafka.properties"
    settings.write_text("\n".join(f"{k}={v}" for k, v in stack.kafka_config().items() if isinstance(v, str)))
    rows = """INSERT INTO walls VALUES ('matter:heron', '{user:ana}'), ('matter:kite', '{user:ana}');
              INSERT INTO walls VALUES ('matter:lark', '{ben}');
              UPDATE walls SET principals = '{user:ben}' WHERE target = 'matter:kite';
              DELETE FROM walls;"""
    example = Path(__file__).parents[3] / "examples/connect/run.py"
    command = [sys.executable, example, settings, stack.settings.namespace, firm.tenant]
    done = subprocess.run(command, input=rows, env=stack.environment, capture_output=True, text=True)
    try:
        assert "has the walls of" in done.stdout and "To lift a wall" in done.stderr, done.stderr
        # The row that names no user closes its matter.
        assert (firm.found("ana", "escrow"), firm.found("ben", "escrow")) == ({"kite"}, {"heron"})
    finally:
        stack.settle()
        firm.run("dlq", "dismiss", "--all")

"""What confluent-kafka's serializer writes is read by the writer's schema, which is asked of the registry."""

import json
import uuid
from datetime import UTC, datetime

import pytest
from confluent_kafka.schema_registry import Schema, SchemaReference
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.errors import UnavailableError
from schemas.events.documents import DocumentChange
from schemas.events.permissions import PermissionChange
from schemas.events.writer_schemas import WriterSchema
from tests.support.kafka import as_json
from tests.support.sources.framings import read, record_of
from tests.support.sources.registry import LOGIN, WALL, our_schema
from topics.declarations import DOCUMENT_CHANGES, PERMISSION_CHANGES
from topics.encoding import UnreadableMessageError
from topics.sources import registry as registry_module
from topics.sources.framing import schema_id_of
from topics.sources.registry import Registry

GRANT = {"event_id": "e", "tenant": "north", "op": "grant", "target": "matter:m", "principals": ["user:ana"]}
SEVEN = b"\0\0\0\0\7"


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(registry_module, "_SECOND_LOOK_SECONDS", 0)


def through(registry, value, headers=None, topic=PERMISSION_CHANGES):
    schema = Registry(registry.url, LOGIN).schema(schema_id_of(record_of(value, headers=headers)))
    return read(value, topic, headers=headers, entries=[schema])


def with_fields(*fields):
    return WALL | {"fields": [*WALL["fields"], *fields]}


@pytest.mark.parametrize("in_header", [False, True])
@pytest.mark.parametrize(
    "schema", [our_schema("permission_change"), our_schema("permission_change.0.1.0"), WALL]
)
def test_our_schema_or_the_firms_own_gives_the_same_event(registry, schema, in_header):
    assert through(registry, *registry.serializer(schema, in_header)(GRANT)) == PermissionChange(**GRANT)


def test_a_guid_may_lead_the_value_and_a_timestamp_may_be_until(registry):
    body, ((_, guid),) = registry.serializer(WALL, True)(GRANT | {"until": datetime(2030, 1, 2, tzinfo=UTC)})
    assert through(registry, guid + body) == PermissionChange(**GRANT, until="2030-01-02")


def test_a_document_keeps_its_bytes_and_its_links(registry):
    fields = {"event_id": "e", "document": "d", "version": 1, "op": "upsert", "content": b"\0\xff"}
    fields["relations"] = [{"relation": "amends", "document": "c"}]
    framed = registry.serializer(our_schema("document_change"))(fields)
    assert through(registry, *framed, DOCUMENT_CHANGES) == DocumentChange(**fields)


def test_a_schema_may_refer_to_another(registry):
    op = {"type": "enum", "name": "com.firm.Op", "symbols": ["deny", "grant"]}
    registry.register("firm/op", {"schema": json.dumps(op)})
    fields = [each | {"type": "com.firm.Op"} if each["name"] == "op" else each for each in WALL["fields"]]
    schema = Schema(
        json.dumps(WALL | {"fields": fields}), "AVRO", [SchemaReference("com.firm.Op", "firm/op", 1)]
    )
    assert through(registry, *registry.serializer(schema)(GRANT)) == PermissionChange(**GRANT)


def test_json_in_the_registrys_framing_is_read_and_protobuf_is_named():
    assert read(SEVEN + as_json(GRANT), entries=[WriterSchema(id="7", format="JSON")]).op == "grant"
    with pytest.raises(UnreadableMessageError, match="PROTOBUF"):
        read(SEVEN + b"\0", entries=[WriterSchema(id="7", format="PROTOBUF", texts=["syntax"])])


def test_a_field_that_we_do_not_know_is_never_dropped(registry):
    framed = registry.serializer(with_fields({"name": "expires", "type": "string"}))(
        GRANT | {"expires": "2030"}
    )
    with pytest.raises(UnreadableMessageError, match="expires is not one of its fields"):
        through(registry, *framed)


@pytest.mark.parametrize(
    "kind",
    [["null", "com.firm.Wall"], {"type": "array", "items": "null"}, "com.firm.Missing", 5],
    ids=["a cycle", "nulls without end", "an unknown name", "no type"],
)
def test_a_schema_that_cannot_be_read_safely_is_refused(kind):
    schema = WriterSchema(id="7", texts=[json.dumps(with_fields({"name": "detail", "type": kind}))])
    with pytest.raises(UnreadableMessageError, match="schema 7 is not one of an event"):
        read(SEVEN + b"\0" * 20, entries=[schema])


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 40), st.binary(max_size=10), st.integers(0, 6))
def test_a_damaged_record_is_an_event_or_a_named_error_and_never_a_crash(at, junk, lost):
    whole = b"\x10matter:m\x0agrant\x02\x80\x80\x80\x80\x80\x70\x02\x0cuser:a\0\0\x02t\x02e"
    entries = [WriterSchema(id="7", texts=[json.dumps(WALL)])]
    assert read(SEVEN + whole, entries=entries).until
    try:
        read(SEVEN + whole[:at] + junk + whole[at + lost :], entries=entries)
    except UnreadableMessageError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize("schema_id", ["7", str(uuid.UUID(int=7))])
def test_an_id_is_lacking_when_the_registry_says_so(registry, schema_id):
    assert Registry(registry.url, LOGIN).schema(schema_id) is None


@pytest.mark.parametrize(
    "fault",
    [
        (500, {"error_code": 50001}),
        (401, {}),
        (404, b"no route"),
        (404, {"error_code": 404}),
        (200, b"<html>"),
        (200, {}),
    ],
)
def test_any_other_failure_is_an_outage(registry, fault):
    registry.fault = fault
    with pytest.raises(UnavailableError, match="did not give the schema 7"):
        Registry(registry.url, LOGIN).schema("7")


def test_so_is_a_registry_that_hangs(registry, monkeypatch):
    monkeypatch.setattr(registry_module, "_SECONDS", 0.05)
    registry.answering.clear()
    try:
        with pytest.raises(UnavailableError, match="Timeout"):
            Registry(registry.url, LOGIN).schema("7")
    finally:
        registry.answering.set()


def test_the_first_entry_that_covers_a_record_stands():
    refusal = WriterSchema(id="7", refusal="Lacking.", ends={"permission-changes:0": 5}, time=100)
    entries = [
        refusal,
        WriterSchema(id="7", format="JSON"),
        WriterSchema(id="7", format="PROTOBUF"),
        refusal.model_copy(update={"ends": {"permission-changes:0": 9}}),
    ]
    with pytest.raises(UnreadableMessageError, match="Lacking"):
        read(SEVEN + as_json(GRANT), entries=entries, offset=4, time=100)
    # The second is in a topic that was made again.
    for offset, time in ((5, 100), (4, 101)):
        assert read(SEVEN + as_json(GRANT), entries=entries, offset=offset, time=time).op == "grant"


def test_headers_that_name_two_schemas_are_refused():
    entries = [WriterSchema(id=each, format="JSON") for each in "78"]
    seven, eight = (("__value_schema_id", each) for each in (SEVEN, b"\0\0\0\0\x08"))
    assert read(as_json(GRANT), headers=[seven, seven], entries=entries).op == "grant"
    with pytest.raises(UnreadableMessageError):
        read(as_json(GRANT), headers=[seven, eight], entries=entries)

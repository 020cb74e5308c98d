"""An unreadable record closes what it might have changed, in its own tenant and in no other."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processors.access.record_tenants import by_tenant, can_wait_alone, closed_by, tenant_of
from processors.audit.questions import WhoQuestion
from schemas.errors import UnavailableError
from schemas.events.permissions import PermissionChange
from schemas.events.writer_schemas import WriterSchema
from tests.support.sources.framings import record_of
from tests.support.sources.registry import WALL
from tests.support.views import folding
from topics.declarations import PERMISSION_CHANGES
from topics.reader import Record


def avro(tenant="north", target="document:a", event_id="e"):
    event = PermissionChange(
        event_id=event_id, tenant=tenant, op="deny", target=target, principals=["user:bob"]
    )
    return PERMISSION_CHANGES.codec.encode(event)


@pytest.fixture
def log():
    with folding() as log:
        for tenant in ("north", "south"):
            for document in "ab":
                log.change("grant", f"document:{document}", "user:ana", tenant=tenant)
        yield log


def state(log):
    """What Ana can read in each tenant, or None where she is refused."""

    def readable(tenant):
        try:
            found = log.gate.admitted(log.clearance("ana", tenant), [(tenant, "a"), (tenant, "b")])
        except UnavailableError:
            return None
        return "".join(sorted(document for _, document in found))

    return readable("north"), readable("south")


@pytest.mark.parametrize(
    ("key", "value", "headers", "expected"),
    [
        (b"north/document:a", b"?", None, ("b", "ab")),
        (b"north/document:a", None, None, ("b", "ab")),
        (b"north/group:team", b"?", None, (None, "ab")),
        (b"north/group:team", None, None, (None, "ab")),
        (b"north/user: bob", b"?", None, (None, "ab")),
        (b"north/whatever", None, None, (None, "ab")),
        (b"north", None, None, (None, "ab")),
        (None, avro()[:-3], None, ("b", "ab")),
        (b"north/document:b", avro()[:-3], None, (None, "ab")),
        (None, b'{"tenant": "north", "op": "deny", "target": "document:a"}', None, ("b", "ab")),
        (None, b'{"schema": 0, "payload": {"tenant": "north", "target": "document:a"}}', None, ("b", "ab")),
        (None, b'{"tenant": "north", "target": "document:a", "target": "document:b"}', None, (None, "ab")),
        (None, b'{"tenant": "north", "tenant": "south", "target": "document:a"}', None, (None, None)),
        (b'"north/document:a"', b"?", None, ("b", "ab")),
        (b"\0\0\0\0\1\x20north/document:a", b"?", None, ("b", "ab")),
        (None, b"?", [("Tenant", b"north")], (None, "ab")),
        (b"south/document:a", avro()[:-3], None, (None, None)),
        (b"contracts/nda.pdf", b"?", None, (None, None)),
        (None, None, None, (None, None)),
    ],
)
def test_it_closes_what_its_key_value_and_headers_name(log, key, value, headers, expected):
    log.write(key, value, headers=headers)
    assert state(log) == expected


@pytest.mark.parametrize(("key", "target"), [(b"north/whatever", "tenant:south"), (b"north/group:team", "")])
def test_only_its_own_tenant_can_dismiss_it(log, key, target):
    offset = log.write(key, b"?")
    log.change("dismiss", target, offset=offset, tenant="south")
    assert state(log) == (None, "ab")
    log.change("dismiss", "tenant:north", offset=offset, tenant="north")
    assert state(log) == ("ab", "ab")


@pytest.mark.parametrize("overtakes", [False, True])
def test_an_operators_dismissal_counts_whichever_tenant_is_folded_first(log, overtakes):
    """The last release took such a record for anyone's, and its logs have them dismissed under `default`."""
    at = log.view.position
    dismissal = PermissionChange(event_id="d", op="dismiss", offset=at)
    records = [
        Record(0, at, 0, None, avro()[:-3]),
        Record(0, at + 1, 0, dismissal.key.encode(), PERMISSION_CHANGES.codec.encode(dismissal)),
    ]
    log.fold.apply(records[::-1] if overtakes else records, lambda: at + 2)
    assert state(log) == ("ab", "ab")
    assert [each.tenant for each in log.view.folded(at, at + 1)] == ["north", "north"]


def test_one_that_might_be_anyones_is_dismissed_tenant_by_tenant_or_for_all(log):
    offset = log.write(None, b"?")
    own = log.change("dismiss", "tenant:south", offset=offset, tenant="south")
    assert state(log) == (None, "ab")
    spans = log.inquiry("south").who(WhoQuestion(document="a", **{"from": "0"})).spans["user:ana"]
    assert [(span.since, span.until) for span in spans] == [(2, offset), (own, None)]
    log.change("dismiss", "", offset=offset)
    assert state(log) == ("ab", "ab")


@settings(max_examples=400, derandomize=True, database=None)
@given(
    st.sampled_from([None, b"north/document:a", b"south/group:g", b"south/x", b"\xff/user:a"]),
    st.sampled_from(["north", "nörth", "n" * 300]),
    st.sampled_from(["e", "e" * 200]),
    st.none() | st.integers(0, 60),
    st.sampled_from([None, [("tenant", b"south")], [("tenant", None)]]),
)
def test_a_record_waits_in_one_tenants_queue_only_if_it_bears_on_no_other(
    key, tenant, event_id, cut, headers
):
    whole = avro(tenant, event_id=event_id)
    record = Record(0, 0, 0, key, whole[:cut], headers)
    affected = {tenant} if record.value == whole else closed_by(record, lambda _: True).keys()
    for before in (Record(0, 0, 0, None, avro(each)) for each in ("north", "south")):
        assert record in by_tenant([before, record])[tenant_of(record)]
    assert tenant_of(record) == "" or affected == {tenant_of(record)}


def wall(tenant, op="deny"):
    """The firm's own Avro, with the schema 7."""
    texts = [bytes([2 * len(each)]) + each.encode() for each in ("document:a", op, "user:bob", tenant, "e")]
    return b"\0\0\0\0\7%b%b\0\2%b\0\0%b%b" % tuple(texts)


def test_an_invalid_event_in_registry_framing_closes_what_its_fields_name(log):
    entries = [WriterSchema(id="7", texts=[json.dumps(WALL)])]
    record = record_of(wall("north", "denny"), entries=entries, offset=log.view.position)
    log.fold.apply([record], lambda: record.offset + 1)
    assert state(log) == ("b", "ab")


@pytest.mark.parametrize(
    ("key", "headers", "alone"),
    [
        (b"north/document:a", None, True),
        (None, [("tenant", b"north")], True),
        (None, None, False),
        (b"south/document:a", None, False),
        (b"north/document:a", [("tenant", b"south")], False),
    ],
)
def test_without_its_schema_a_record_holds_up_one_tenant_only_if_it_is_plainly_theirs(key, headers, alone):
    record = record_of(wall("north"), key, headers)
    assert can_wait_alone(record) == alone
    assert not alone or tenant_of(record) == "north"


@pytest.mark.parametrize(
    ("fields", "key", "closed"),
    [
        ({}, None, {"default": "matter:m"}),
        ({"tenant": None}, b"17", {"default": "matter:m"}),
        ({}, b"north/matter:m", {"north": "matter:m"}),
        ({}, b"default/matter:other", {"default": ""}),
        ({"firm": "north"}, None, {"": ""}),
        ({"tenant": 7}, None, {"": ""}),
    ],
)
def test_bad_json_without_a_tenant_closes_its_target_where_good_json_would_have_gone(fields, key, closed):
    bad = {"event_id": "e", "op": "deny", "target": "matter:m", "principals": ["bob"]} | fields
    record = record_of(json.dumps(bad).encode(), key)
    assert (closed_by(record, lambda _: False), {tenant_of(record)}) == (closed, closed.keys())


def test_a_detail_that_is_nested_too_deeply_stops_no_other_tenant(log):
    event = PermissionChange(
        event_id="e", tenant="north", op="provision", target="user:ana", scim_id="1", detail="{}"
    )
    log.write(None, PERMISSION_CHANGES.codec.encode(event.model_copy(update={"detail": "[" * 100_000})))
    assert state(log) == ("", "ab")

"""A JSON value means what the same event in our framing does, or it is refused with its cause."""

import codecs
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.events.documents import DocumentChange
from schemas.events.permissions import PermissionChange
from tests.support.kafka import as_json
from tests.support.sources.framings import read
from topics.declarations import DOCUMENT_CHANGES
from topics.encoding import BlankMessageError, UnreadableMessageError

GRANT = {"event_id": "e", "tenant": "north", "op": "grant", "target": "matter:m", "principals": ["user:Ana"]}
UPSERT = {"event_id": "e", "document": "a/b.txt", "version": 1, "op": "upsert"}


def without(name, **changes):
    return as_json({key: value for key, value in (GRANT | changes).items() if key != name})


@pytest.mark.parametrize(
    "value",
    [
        as_json(GRANT),
        codecs.BOM_UTF8 + b" \r\n" + as_json(GRANT) + b"\r\n",
        as_json({"schema": {"type": "struct", "fields": []}, "payload": GRANT}),
        as_json(dict.fromkeys(PermissionChange.model_fields) | GRANT),
    ],
    ids=["plain", "from Notepad", "in Connect's envelope", "with a database's nulls"],
)
@pytest.mark.parametrize(
    "key",
    [
        None,
        b"north/matter:m",
        b'"north/matter:m"',
        b'{"id": "a/matter:m"}',
        b"\0\0\0\0\1\x1cnorth/matter:m",
        b"17",
    ],
)
def test_it_is_the_same_event_however_it_is_wrapped_and_keyed(value, key):
    assert read(value, key=key) == PermissionChange(**GRANT)


def test_a_document_keeps_its_bytes_its_links_and_its_place_in_the_order():
    fields = UPSERT | {"content": b"\xff\xfe\0", "tags": ["x"]}
    fields["relations"] = [{"relation": "amends", "document": "c"}]
    event = read(as_json(fields), DOCUMENT_CHANGES, key=b"a/b.txt")
    assert (event, event.revision()) == (DocumentChange(**fields), DocumentChange(**fields).revision())


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (as_json(GRANT | {"untill": "2030-01-01"}), "untill is not one of its fields"),
        (without("principals", op="set_deny", principal="user:bob"), "principal is not one"),
        (as_json(GRANT)[:-1] + b', "op": "deny"}', "op is given twice"),
        (as_json(GRANT | {"principals": "user:ana"}), "principals: "),
        (as_json(GRANT | {"until": ""}), "until: "),
        (as_json(GRANT | {"until": False}), "until: "),
        (as_json(GRANT | {"op": "add_member", "target": "group:g", "until": 1_900_000_000}), "milliseconds"),
        (as_json(GRANT | {"op": "dismiss", "offset": True}), "offset: "),
        *((without("principals", op=op), f"{op} needs principals") for op in ("set", "set_deny", "restrict")),
        (as_json(GRANT | {"op": "set_deny", "principals": None}), "set_deny needs principals"),
        (without("principals", op="move", target="document:d"), "move needs matter"),
        (as_json(GRANT | {"actor": "\ud800"}), "(?i)unicode"),
        (as_json(GRANT | {"\ud800": 1}), "a name is not one"),
        (as_json({"schema": None, "payload": None}), "not an object"),
        (as_json({"schema": None, "payload": GRANT, "until": "2030-01-01"}), "schema is not one"),
        (as_json(GRANT) * 2, "damaged at character"),
        (b'{"a":' * 100_000, "damaged"),
        (b'{"actor":' + b"[" * 700 + b"]" * 700 + b"}", "invalid"),
        (as_json([GRANT]), "not a JSON object"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_may_mean_something_else_than_was_meant_is_refused(value, cause):
    with pytest.raises(UnreadableMessageError, match=cause):
        read(value)


@pytest.mark.parametrize("value", [without("tenant"), as_json(GRANT | {"tenant": None})])
@pytest.mark.parametrize(
    "outside", [{"key": b"north/matter:m"}, {"key": b'"north/matter:m"'}, {"headers": [("Tenant", b"north")]}]
)
def test_an_event_without_a_tenant_is_the_default_ones_only_if_nothing_names_another(value, outside):
    assert read(value).tenant == read(value, key=b"default/matter:m").tenant == "default"
    with pytest.raises(UnreadableMessageError, match="no tenant field"):
        read(value, **outside)


def test_nor_does_a_document_go_to_the_default_tenant_when_its_key_names_another():
    with pytest.raises(UnreadableMessageError, match="no tenant field"):
        read(as_json(UPSERT | {"text": "x"}), DOCUMENT_CHANGES, key=b"north/a/b.txt")


def test_an_empty_list_and_no_matter_can_still_be_said():
    assert read(as_json(GRANT | {"op": "set_deny", "principals": []})).principals == ()
    assert read(without("principals", op="move", target="document:d", matter=None)).matter is None


def test_a_blank_line_says_nothing_unless_it_has_a_key():
    for key in (None, b"north/matter:m"):
        with pytest.raises(UnreadableMessageError) as raised:
            read(b" \r", key=key)
        assert isinstance(raised.value, BlankMessageError) == (key is None)


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(
    st.integers(0, 150),
    st.text('"{}[]:,\\ 1', max_size=4),
    st.integers(0, 12),
    st.sampled_from(["text", "content"]),
)
def test_damaged_json_is_an_event_or_a_cause_that_quotes_no_body(at, junk, lost, field):
    whole = json.dumps(UPSERT | {field: "The secret price is high. Secret it stays."})
    try:
        read((whole[:at] + junk + whole[at + lost :]).encode(), DOCUMENT_CHANGES)
    except UnreadableMessageError as error:
        assert "price" not in str(error)

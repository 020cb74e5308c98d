"""Messages on the topics, and what a later release must still read."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from schemas.events.documents import DocumentChange
from schemas.events.permissions import PermissionChange
from topics.declarations import DOCUMENT_CHANGES, PERMISSION_CHANGES, TOPICS
from topics.encoding import UnreadableMessageError

UPSERT = DocumentChange(
    event_id="e", document="契約/a.pdf", version=3, op="upsert", content=b"\0\xff", tags=("x",)
)


def released():
    lines = Path(__file__).with_name("released.tsv").read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.name)
def test_a_message_in_each_released_form_still_means_the_same(topic):
    messages = [(message, meaning) for name, message, meaning in released() if name == topic.name]
    assert messages
    for message, meaning in messages:
        assert topic.codec.decode(bytes.fromhex(message)).model_dump_json(exclude_defaults=True) == meaning


def test_an_events_place_in_the_order_never_changes():
    """Stored chunks and blobs are named by it."""
    assert (UPSERT.revision().key, UPSERT.revision().order) == (
        "1d478107cfa15ff7d6ca90da5cad27b0",
        "00000000000000033d5a93c58b9a814e",
    )


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 60), st.binary(max_size=6), st.integers(0, 6))
def test_a_damaged_message_is_an_event_or_a_named_error_and_never_a_crash(at, junk, lost):
    whole = DOCUMENT_CHANGES.codec.encode(UPSERT)
    try:
        assert isinstance(
            DOCUMENT_CHANGES.codec.decode(whole[:at] + junk + whole[at + lost :]), DocumentChange
        )
    except UnreadableMessageError as error:
        assert str(error).endswith(".")


def test_another_topics_message_is_refused():
    with pytest.raises(UnreadableMessageError, match="fingerprint"):
        PERMISSION_CHANGES.codec.decode(DOCUMENT_CHANGES.codec.encode(UPSERT))


def test_users_ignore_case_and_all_ids_ignore_composition():
    event = PermissionChange(
        event_id="e", op="deny", target="document:Cafe\u0301", principals=["user:Bob@Firm.com"]
    )
    assert (event.target, event.principals) == ("document:Caf\u00e9", ("user:bob@firm.com",))


@pytest.mark.parametrize(
    "fields",
    [
        {"op": "deny", "target": "matter:a", "principals": ["user: bob"]},
        {"op": "deny", "target": "matter:a", "principals": ["bob"]},
        {"op": "deny", "target": "matter:a"},
        {"op": "move", "target": "document:a", "matter": "matter:b"},
        {"op": "suspend", "target": "group:a"},
        {"op": "grant", "target": f"document:{'é' * 257}", "principals": ["everyone"]},
    ],
)
def test_a_change_that_would_only_seem_to_work_is_refused(fields):
    with pytest.raises(ValidationError):
        PermissionChange(event_id="e", **fields)


@pytest.mark.parametrize("relations", [None, [], [{"relation": "amends", "document": "a:b/契約.pdf"}]])
def test_stated_relations_are_kept_and_none_stated_is_not_the_same_as_none_at_all(relations):
    event = DocumentChange(**UPSERT.model_dump() | {"relations": relations})
    assert DOCUMENT_CHANGES.codec.decode(DOCUMENT_CHANGES.codec.encode(event)) == event
    assert (event.revision() == UPSERT.revision()) == (relations is None)

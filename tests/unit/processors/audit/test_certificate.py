"""A certificate claims no more than the logs show to have been checked."""

import hashlib

import pytest

from processors.audit.certifying import certificate_of
from processors.audit.history import Dossier
from processors.records.document_log import Mention, Mentions
from processors.records.purge_log import Recorded
from schemas.events.documents import DocumentChange
from schemas.events.purges import PurgeRecord
from tests.support.sources.framings import record_of
from topics.declarations import DOCUMENT_CHANGES
from topics.reader import Record

BLOB = "a" * 64
PURGE = DocumentChange(event_id="p", document="memo", version=2, op="purge", actor="ria", reason="Ordered")


def upsert(version, **body):
    return DocumentChange(
        event_id="u", document="memo", version=version, op="upsert", **body or {"blob": BLOB}
    )


def recorded(outcome, **fields):
    return PurgeRecord.of(PURGE.revision(), outcome, **fields)


def certified(*steps, unreadable=(), gaps=()):
    """Takes events and records in the order of their times."""
    mentions = [
        Mention.of(Record(3, time, time, None, None), each)
        for time, each in enumerate(steps)
        if isinstance(each, DocumentChange)
    ]
    records = [Recorded(time, time, each) for time, each in enumerate(steps) if isinstance(each, PurgeRecord)]
    mentions += (e for record in unreadable for e in Mention.of_unreadable(record, "default", {"memo"}))
    return certificate_of("memo", Dossier({"memo"}, Mentions(mentions, gaps=gaps), {"memo": records}), [])


@pytest.mark.parametrize(
    ("steps", "state", "versions"),
    [
        ([], "not purged", []),
        ([recorded("rejected")], "refused", []),
        ([PURGE], "pending", []),
        ([PURGE, recorded("refused"), recorded("allowed")], "refused", []),
        ([PURGE, recorded("allowed"), recorded("refused")], "pending", ["unverified"]),
        ([recorded("rejected"), PURGE, recorded("allowed"), recorded("erased")], "erased", ["erased"]),
        # An earlier release carried it out, and this one has checked it again.
        ([PURGE, recorded("erased")], "erased", ["erased"]),
        ([PURGE, recorded("erased"), upsert(3)], "partly erased", ["erased", "kept"]),
        ([PURGE, upsert(2), recorded("erased")], "partly erased", ["erased", "unverified"]),
        ([PURGE, upsert(2), recorded("erased", files=[f"2/{BLOB}"])], "erased", ["erased", "erased"]),
        ([PURGE, recorded("erased", files=[f"1/{BLOB}"]), upsert(1), PURGE], "partly erased", ["unverified"]),
    ],
)
def test_a_version_is_erased_only_if_a_check_that_could_have_found_it_is_on_record(steps, state, versions):
    certificate = certified(upsert(1), *steps)
    assert (certificate.state, [each.state for each in certificate.versions]) == (state, versions or ["kept"])
    assert bool(certificate.checks) == bool(certificate.erasures) == ("erased" in state)


def test_a_body_in_kafka_is_named_by_its_offset_and_its_hash_and_never_quoted():
    certificate = certified(upsert(1), upsert(2, text="The secret.", title="T"), PURGE, recorded("erased"))
    rest = {each.kind: each for each in certificate.not_erased}
    assert (certificate.state, [each.state for each in certificate.versions]) == (
        "partly erased",
        ["erased", "inline"],
    )
    assert certificate.versions[1].content_hash == hashlib.sha256(b"The secret.").hexdigest()
    assert rest["inline bodies"].places == ["document-changes:3:1"] and "title" in rest["metadata"].detail
    assert "secret" not in certificate.model_dump_json() + str(list(certificate.rows()))


def avro(tenant):
    return DOCUMENT_CHANGES.codec.encode(upsert(2, text="Secret.").model_copy(update={"tenant": tenant}))[:-1]


@pytest.mark.parametrize(
    ("key", "value", "is_its"),
    [
        (b"default/memo", b"Secret.", True),
        (b'"default/memo"', b"Secret.", True),
        (b"default/memo", None, False),
        (None, b'{"document": "m\\u0065mo", "op": "upsert", "text": "Secret."}', True),
        (None, b'{"document": "memo", "body": "Secret."}', True),
        (None, b'{"document": "memo", "text": "Secr', True),
        (None, b"\0\0\0\0\7\x08memo\x0eSecret.", True),
        (None, avro("default"), True),
        (None, avro("north"), False),
        (None, b'{"document": "memo", "tenant": "north", "text": "Secret."}', False),
        (b"north/memo", b'{"document": "memo", "text": "Secr', False),
        (None, b'{"document": "other", "title": "memo"}', False),
    ],
)
def test_an_unreadable_record_that_may_hold_its_body_is_named_however_it_is_keyed(key, value, is_its):
    record = record_of(value, key, topic=DOCUMENT_CHANGES, offset=9)
    certificate = certified(upsert(1), PURGE, recorded("erased"), unreadable=[record])
    places = [place for each in certificate.not_erased for place in each.places]
    assert (certificate.state, places) == (
        ("partly erased", ["document-changes:0:9"]) if is_its else ("erased", [])
    )


def test_nothing_is_called_erased_that_was_never_published_or_whose_log_is_not_all_read():
    assert certified(PURGE, recorded("erased")).state == "not purged"
    unread = certified(upsert(1), PURGE, recorded("erased"), gaps=["document-changes:0:0-8"])
    assert unread.state == "partly erased"

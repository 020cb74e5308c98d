"""A purge meets every hold that has covered the document since it was sent, under any of its ids."""

import random
import unicodedata
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from infra.elasticsearch.receipts import accepted
from processors.records.document_log import may_name
from processors.records.holding import HoldFinder
from schemas.errors import UnavailableError
from schemas.events.documents import DocumentChange
from schemas.model.receipts import Receipts
from schemas.names import document_key
from schemas.times import milliseconds, parse_time
from tests.support.views import folding
from topics.declarations import DOCUMENT_CHANGES
from topics.reader import Record

NAMES = "abcdef"


def upsert(document, *former):
    return DocumentChange(
        event_id="e", document=document, version=1, op="upsert", text="x", renamed_from=former
    )


def day(number):
    return f"2026-01-{number:02}"


async def find(log, document, since=None, renames=(), lacks_receipts=False):
    """Each of the `renames` is (new, old), as the receipts have them."""
    receipts = {}
    for new, old in renames:
        receipts[new] = accepted([upsert(new, old)], receipts.get(new))
        before = receipts.get(old, Receipts())
        receipts[old] = before.model_copy(update={"successors": (*before.successors, new)})
    by_key = {document_key("default", name): each for name, each in receipts.items()}
    finder = HoldFinder(
        SimpleNamespace(view=log.view, cross=AsyncMock(return_value=log.now)),
        SimpleNamespace(committed=AsyncMock(return_value={}), ends=AsyncMock(return_value={})),
        SimpleNamespace(get=AsyncMock(side_effect=lambda keys: {k: by_key[k] for k in keys if k in by_key})),
        AsyncMock(return_value=SimpleNamespace(lacks_receipts=lacks_receipts)),
    )
    return (await finder.find("default", [(document, since and milliseconds(parse_time(since)))]))[0]


async def test_no_purge_is_judged_while_the_renames_are_unknown():
    with folding() as log, pytest.raises(UnavailableError, match="privity rebuild"):
        await find(log, "a", lacks_receipts=True)


@pytest.mark.parametrize("seed", range(40))
async def test_a_purge_is_held_just_if_a_linked_id_was_held_at_some_moment_since_it_was_sent(seed):
    chance, renames, groups = random.Random(seed), [], {name: {name} for name in NAMES}
    sent, held, met = chance.randint(1, 14), set(), set()
    with folding() as log:
        for today in range(1, 15):
            op, (name, other) = chance.choice(["hold", "release", "release", "link"]), chance.sample(NAMES, 2)
            # An event of the purge's own moment may have come on either side of it.
            met |= held if today >= sent else set()
            if op == "link":
                joined = groups[name] | groups[other]
                groups |= dict.fromkeys(joined, joined)
                if chance.random() < 0.5:
                    renames.append((name, other))
                else:
                    log.change("rename", f"document:{name}", former=[other], time=day(today))
            else:
                log.change(op, f"document:{name}", time=day(today))
                held = held | {name} if op == "hold" else held - {name}
        for name in NAMES:
            since, now = [await find(log, name, time, renames) for time in (day(sent), None)]
            assert since.ids == groups[name]
            assert {hold.resource[-1] for hold in since.holds} == (met | held) & groups[name]
            assert {hold.resource[-1] for hold in now.holds} == held & groups[name]


@pytest.mark.parametrize("key", [b"default/document:a", b"default/matter:m", b"default/", None])
async def test_an_unreadable_event_that_may_be_a_hold_is_a_doubt_until_it_is_dismissed(key):
    with folding() as log:
        log.change("move", "document:a", matter="m")
        offset = log.write(key, b"junk")
        found = await find(log, "a", day(1))
        assert (found.holds, found.doubt) == ([], offset)
        log.change("dismiss", "", offset=offset)
        assert (await find(log, "a", day(1))).doubt is None


@pytest.mark.parametrize("spelt", ["Cafe\u0301/nda", "\u212aey", "q\u037ej", "契約"])
def test_the_scan_skips_no_record_for_how_its_producer_composed_the_id(spelt):
    values = [
        DOCUMENT_CHANGES.codec.encode(upsert("x").model_copy(update={"document": e})) for e in (spelt, "z")
    ]
    records = [Record(0, offset, 0, None, value) for offset, value in enumerate(values)]
    kept = [each.offset for each in may_name({unicodedata.normalize("NFC", spelt)}, (), records)]
    assert kept == ([0, 1] if spelt == "契約" else [0])

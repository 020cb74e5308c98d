"""A span of an earlier reading leads to the same words, and tells nothing of covered ones."""

import random
from itertools import product
from types import SimpleNamespace

import pytest

from query_api.documents.alignment import Alignment
from query_api.documents.models import SpanRequest
from query_api.documents.revisions import Revisions
from query_api.errors import OutdatedError
from schemas.events.documents import Revision
from schemas.model.index import EarlierReading, text_hash
from schemas.model.text import LeftOut

REVISION = Revision("t", "d", 1, 1)


def reading(text, covered=0):
    parts = {"chunks": (), "outline": (), "definitions": ()}
    return EarlierReading(text=text, analysis=parts, left_out=LeftOut(covered))


async def followed(old, new, start, end, revision=None, covered=0):
    """Returns the span in the new text, or None for a 409."""

    async def earlier_readings(*_):
        return [reading(old)]

    document = SimpleNamespace(
        revision=REVISION, manifest=SimpleNamespace(text_hash=text_hash(REVISION, new))
    )
    request = SpanRequest(document="d", version=1, start=start, end=end, revision=revision, as_of=None)
    index = SimpleNamespace(earlier_readings=earlier_readings)
    try:
        return await Revisions().span(index, document, reading(new, covered), request)
    except OutdatedError:
        return None


def test_a_span_is_placed_at_its_own_copy_of_repeated_words_or_nowhere():
    chance = random.Random(1)
    for _ in range(100):
        old, new, spans = "", "", []
        for number in range(12):
            words = " ".join(chance.choices(["the", "fee", "is", "due"], k=3)) + "."
            old += f"Clause{number} " + (f"struck{number} " if chance.random() < 0.4 else "")
            new += f"Clause{number}\n\n"
            spans.append(((len(old), len(old + words)), (len(new), len(new + words))))
            old, new = f"{old}{words} ", f"{new}{words} "
        alignment = Alignment.of(old, new)
        assert all(alignment.place(old, new, *before) == after for before, after in spans)
        assert alignment.place(old, new, 0, len(old)) is None or "struck" not in old


async def test_a_sentence_is_found_beside_a_struck_one_that_opens_alike():
    struck, kept = "The Tenant may sublet. ", "The Tenant may not sublet."
    revision = text_hash(REVISION, struck + kept)
    assert await followed(struck + kept, kept, len(struck), len(struck + kept), revision) == (0, len(kept))
    assert await followed(struck + kept, kept, 0, len(struck) - 1, revision) is None
    assert await followed(struck + kept, kept, len(struck), len(struck + kept), "another") is None


async def test_a_span_with_no_revision_belongs_to_the_reading_that_it_fits():
    old, new = "Pay in ten six days. The fee is due.", "Pay in six days. The fee is due."
    assert await followed(old, new, 21, 36) == await followed(old, new, 17, 32) == (17, 32)
    assert await followed(old, new, 0, 20) is None
    assert await followed(old, new, 0, 10) == (0, 10)
    assert await followed("Aa bb. Cc dd. Ee ff.", "Cc dd. Ee ff.", 7, 13) is None


@pytest.mark.parametrize("revision", [None, "unrecorded"])
async def test_no_reply_tells_two_covered_passages_of_one_length_apart(revision):
    texts = [f"Ask {each} of us. He is in." for each in ("Al de Roy", "$913,400.", "Lu of Ely", "[redacted]")]
    for start, end in product(range(28), repeat=2):
        replies = {await followed(old, texts[-1], start, end, revision, 3) for old in texts[:-1]}
        assert len(replies) == 1, (start, end)


async def test_a_revision_confirms_no_guess_at_covered_words():
    old, new = "Ask Roy. He is in.", "Ask [redacted]. He is in."
    assert await followed(old, new, 9, 18, text_hash(REVISION, old), covered=1) is None
    assert await followed(old, new, 9, 18, "unrecorded", covered=1) == (16, 25)

import random

import pytest

from infra.elasticsearch.analyzer import analyse
from processors.text.language.amounts import amounts_in
from processors.text.language.note_marks import in_plain_characters
from processors.text.language.options import blank_unticked
from processors.text.language.quantities import quantities
from processors.text.language.sentences import sentences
from processors.text.language.words import words_of
from tests.unit.processors.text.drafting import cited, read
from tests.unit.processors.text.terms.test_terms import values

FRONT = "LICENCE AGREEMENT\n\nThis Agreement is made on 3 March 2020 between Alder Ltd and Birch Inc.\n\n"


def split(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


@pytest.mark.parametrize("mark", ["¹", "²³", " [fn 1]"])
def test_a_footnotes_mark_is_no_part_of_a_number_or_a_word(mark):
    text = f"$250,000{mark} or $2 million{mark} in thirty days{mark}"
    assert [each.value for each in amounts_in(text)] == ["$250000", "$2000000"]
    assert (
        quantities(text) == quantities(in_plain_characters(text)) == {"250000", "2000000", "30", "$", "day"}
    )
    assert {"000", "million", "days"} <= set(words_of(text))
    assert split(f"It is due.{mark} Pay it.") == [f"It is due.{mark}", "Pay it."]


def test_a_power_and_a_fraction_are_kept():
    assert in_plain_characters("90 m², 1½") == "90 m2, 1 1⁄2"


def test_marks_and_blacked_out_words_make_no_party():
    text = (
        "LEASE [fn 1]\n\nThis Lease is between Alder Ltd [fn 2], Birch Inc.³ and Cedar [redacted] Foods LLC."
    )
    card = read(text).card
    assert (card.title, card.parties) == ("LEASE", ("Alder Ltd", "Birch Inc."))


@pytest.mark.parametrize(
    ("form", "left"),
    [
        ("Licence: ☐ Exclusive ☒ Sole", "Licence: ☒ Sole"),
        ("Licence: Exclusive ☐ Sole ☒", "Licence: Sole ☒"),
        ("☐ | Renewal | It renews yearly\n☒ | Audit", "☒ | Audit"),
        ("Renewal | It renews yearly | ☐\nAudit | ☒", "Audit | ☒"),
        ("Does it renew? ☐ Yes ☒ No", "☒ No"),
        ("[ ] Texas\n[x] Ohio", "[x] Ohio"),
        ("Pay within [ ] days.", "Pay within [ ] days."),
        ("The law is that of ☒ Ohio ☐ Texas. It binds.", "The law is that of ☒ Ohio It binds."),
        ("☐ Exclusive. Nobody else may use it.\n\nIt is free.", "It is free."),
    ],
)
def test_only_the_ticked_options_apply(form, left):
    assert " ".join(blank_unticked(form).split()) == left


def test_an_unticked_option_is_no_term():
    law = "This Agreement is governed by the laws of the State of"
    sole = "Alder appoints Birch as its exclusive distributor, and shall not appoint any other distributor."
    assert "exclusivity" in values(f"{FRONT}☒ {sole}")
    found = values(f"{FRONT}☐ {sole}\n\n☐ {law} Texas.\n\n☒ {law} Ohio.")
    assert (found["governing_law"], "exclusivity" in found) == ("Ohio", False)


def test_a_box_before_a_number_belongs_to_that_clause():
    text = "1. Grant. The licence is:\n\n☐ (a) Exclusive.\n\n☒ (b) Sole.\n\n2. Law. Ohio."
    assert (cited(text, "☐"), cited(text, "☒")) == ("1(a)", "1(b)")


@pytest.mark.parametrize("seed", range(12))
def test_a_box_stays_with_its_label(seed):
    rng = random.Random(seed)
    words = ("Use it, or not; it is yours", "Yours. It may be used anywhere", "The goods of the seller")
    labels = [f"{rng.choice('☐☒')} {rng.choice(words)} number{at}x" for at in range(80)]
    text = FRONT + rng.choice(("\n", "\n\n")).join(labels)
    chunks = [text[chunk.start : chunk.end] for chunk in read(text).chunks]
    assert all(any(label in each for each in parts) for parts in (chunks, split(text)) for label in labels)


@pytest.mark.parametrize(
    "sentence", ["השוכר ישלם את דמי השכירות בכל חודש.", "هل يدفع المستأجر الإيجار في كل شهر؟"]
)
def test_hebrew_and_arabic_are_cut_at_their_sentences_and_have_search_words(sentence):
    text = f"1. {sentence}\n\n2. " + f"{sentence} " * 60
    chunks = read(text).chunks
    assert len(chunks) > 2 and {chunk.clause for chunk in chunks} == {"1", "2"}
    assert all(text[: chunk.end].endswith(sentence) for chunk in chunks)
    assert len(analyse(sentence).split()) == len(words_of(sentence)) == 7

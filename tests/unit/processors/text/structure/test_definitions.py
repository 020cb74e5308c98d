import pytest

from tests.unit.processors.text.drafting import read


@pytest.mark.parametrize(
    "entry",
    [
        '"Service Credit" means a rebate.',
        "“Service Credit” shall mean a rebate.",
        "(1) ‘Service Credit’ means a rebate;",
        "**Service Credit** means a rebate.",
        "Service Credit: a rebate.",
        "Service Credit | a rebate.",
        '"Service Credit", for any month, means a rebate.',
        'Alder grants a rebate (the "Service Credit").',
    ],
)
def test_the_usual_ways_of_defining_a_term_are_read(entry):
    text = f"1. Definitions\nIn this Agreement:\n{entry}\n2. Remedies. Service Credits are the only remedy."
    analysis = read(text)
    [definition] = analysis.definitions
    assert definition.term == "Service Credit"
    assert "a rebate" in text[definition.start : definition.end]
    assert analysis.chunks[-1].uses == (0,)


def test_a_label_with_a_colon_defines_nothing_outside_a_definitions_clause():
    assert not read("1. Notices. Send them to Alder.\nAttention: Legal.\nEmail: none.").definitions


def test_each_entry_is_a_chunk_and_the_rarest_term_is_listed_first():
    analysis = read(
        '1. Definitions\n"Company" means Alder.\n"Board" means any board.\n"Company Board" means its directors.\n'
        "2. Sale. The Company sells.\n3. Vote. The Company obeys the Company Board."
    )
    assert [chunk.defines for chunk in analysis.chunks[:3]] == [("Company",), ("Board",), ("Company Board",)]
    assert [analysis.definitions[at].term for at in analysis.chunks[-1].uses] == ["Company Board", "Company"]


def test_the_real_definition_beats_a_pointer_to_it():
    text = '1. Definitions\n"Cap" has the meaning given in Section 2.\n2. Limit. A year of fees (the "Cap") is all.'
    [definition] = read(text).definitions
    assert definition.clause == "2"

import pytest

from processors.text.language.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Acme Inc. (the Seller) holds Patent No. 5 under 35 U.S.C. § 101.", "See Art. 3, e.g. Annex B."],
        ["It is owned by Acme Inc.", "The Buyer is John Q. Public."],
        ["8.1. Liability is capped under Section 9.", "Fraud is not."],
        ["The cap in this clause does not apply to a breach by the\nSupplier of clause\n9.", "It is final."],
        ["He said “stop.”", "Is that so?", "Yes."],
    ],
)
def test_abbreviations_numbers_and_wrapped_lines_end_no_sentence(expected):
    text = " ".join(expected)
    assert [text[start:end] for start, end in sentences(text)] == expected


def test_headings_and_list_items_stand_alone():
    lines = ["Payment Terms", "The Buyer must:", "(a) pay on time; and", "(b) pay in full."]
    text = "\n".join(lines)
    assert [text[start:end] for start, end in sentences(text)] == lines


def test_a_cjk_full_stop_needs_no_space():
    assert sentences("契約は有効とする。ただし、例外がある。") == [(0, 9), (9, 19)]

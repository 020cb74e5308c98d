"""What a written sentence must share with its citation."""

import pytest

from query_api.query.answer.fact_check import find_fault
from query_api.query.answer.statements import split_statements
from schemas.model.citations import Citation
from schemas.model.index import StoredChunk

TEXT = (
    "Marchbank shall pay $1,500.00 or 2.5% within thirty-five (35) days after 3 March 2025, as a “break fee”."
)
SUPPLIED = [
    Citation.model_construct(text=text, title="Share Purchase Agreement", document="spa.txt", clause="6.1")
    for text in (TEXT, "Alderney pays 900 pounds.")
]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Under clause 6.1 of the Share Purchase Agreement, Marchbank pays $1500 within 35 days [1].", None),
        ('It is a "break fee" of 2.5 per cent, due in thirty-five days [1].', None),
        ("Marchbank's debt and Alderney's are both due [1][2].", None),
        ("It is due.", "citation"),
        ("It is due [0].", "citation"),
        ("It is due [1][3].", "citation"),
        ("It is a “penalty fee” [1].", "quote"),
        ("It is a 'penalty' [1].", "quote"),
        ("It is $150 [1].", "number"),
        ("It is €1,500 [1].", "number"),
        ("It is 6.1% [1].", "number"),
        ("It is 900 [1].", "number"),
        ("It is due in thirty days [1].", "number"),
        ("It is due in 35 months [1].", "number"),
        ("It is due on 3 April 2025 [1].", "number"),
        ("It is $1,500 million [1].", "number"),
        ("It is $1,500m [1].", "number"),
        ("It is due by the tenth day [1].", "number"),
        ("It is due under clause 6.1(z) [1].", "number"),
        ("Shell pays it [1].", "name"),
        ("It is paid by Alderney [1].", "name"),
        ("Alderney pays it [1].", "name"),
        ("It is at www.pay.example [1].", "address"),
    ],
)
def test_a_sentence_keeps_to_the_passages_that_it_cites(sentence, expected):
    assert find_fault(sentence, SUPPLIED) == expected


@pytest.mark.parametrize(
    "whole",
    [
        "The Tenant shall not:\n(a) keep a pet; or\n(b) smoke,\nunless the Landlord agrees.",
        "The Tenant may not do these things:\n1. Keep a pet in any part of the flat.\n2. Smoke in the flat or hall.",
        "The Tenant may sublet the whole of the flat. This right does not apply in the first year.",
        "The Tenant may sublet the whole of the flat. However, the Landlord may refuse.",
    ],
)
def test_a_statement_is_never_cut_from_its_lead_in_or_its_exception(whole):
    before, after = (
        "Rent is due on the first of each month.",
        "The Landlord insures the building against fire.",
    )
    text = f"{before}\n\n{whole}\n\n{after}"
    assert [text[a:b] for a, b in split_statements(StoredChunk(text=text, start=0, end=len(text)))] == [
        before,
        whole,
        after,
    ]

"""What a written sentence must share with its citation."""

import pytest

from query_api.query.answer.fact_check import Source, find_fault
from schemas.model.citations import Citation

TEXT = (
    "Marchbank shall pay $1,500.00 or 2.5% within thirty-five (35) days after 3 March 2025, as a “break fee”."
)
SUPPLIED = [
    Source(
        Citation.model_construct(
            text=text, title="Share Purchase Agreement", document="spa.txt", clause="6.1"
        )
    )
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
    ("sentence", "expected"),
    [
        ("Stratiform pays £4.2 million each year [1].", None),
        ("Approval is needed first, from one of its officers [1].", None),
        ("Under the Cloud Agreement 2026 it pays 4,200,000 pounds [1].", None),
        ("Your £100 is less than the £4,200,000 [1].", None),
        ("It pays four million two hundred thousand pounds [1].", None),
        ("It pays £100, not £4,200,000 [1].", "number"),
        ("It pays £100 within a year [1].", "number"),
        ("It is a fee, and one that it pays annually [1].", None),
        ("It has one officer [1].", "number"),
        ("It says “from Amazon” [1].", "quote"),
        ("It is paid by Amazon [1].", "name"),
        ("It pays £100 [1].", "number"),
        ("It pays over £100 [1].", "number"),
        ("It pays £4.3 million [1].", "number"),
        ("It pays £2026 [1].", "number"),
        ("It pays for one month [1].", "number"),
        ("Corvane pays it [1].", "name"),
    ],
)
def test_a_sentence_may_use_the_parties_names_and_compare_with_the_askers_facts(sentence, expected):
    text = "The Provider shall pay £4,200,000 annually, with its officers' consent."
    citation = Citation.model_construct(text=text, title="Cloud Agreement 2026", document="a", clause=None)
    assert (
        find_fault(sentence, [Source(citation, ("Stratiform Ltd",))], "Is £100 from Amazon enough?")
        == expected
    )


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Larkfield refunds it [1].", None),
        ("Corvane refunds it [1].", "name"),
        ("Larkfield keeps it [4].", "name"),
    ],
)
def test_a_policys_we_may_be_called_by_the_firms_name(sentence, expected):
    texts = (
        "We refund it.",
        "Write to Larkfield or Corvane.",
        "Staff of Larkfield may ask Corvane.",
        "The bank keeps it.",
    )
    titles = ("Refunds", "Larkfield Terms", "Refunds", "Refunds")
    sources = [
        Source(Citation.model_construct(text=text, title=title, document="a", clause=None))
        for text, title in zip(texts, titles, strict=True)
    ]
    assert find_fault(sentence, sources) == expected

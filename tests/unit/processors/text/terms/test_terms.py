"""What is read of one contract's terms. A value is null before it is a guess."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processors.text.terms import changed, tagger
from processors.text.terms.linear import LinearModel
from processors.text.terms.reading import is_an_agreement, read_terms
from schemas.events.documents import Metadata
from schemas.model.index import ChunkedDocument
from schemas.model.terms import STORED
from tests.support.agreements import AGREEMENTS, EXCLUSIVE, INSURED, RENEWS, amendment, supply
from tests.unit.processors.text.drafting import read

model = cache(lambda: LinearModel.load(tagger.SHIPPED))


def document(text):
    return ChunkedDocument(metadata=Metadata(), text=text, page_starts=(), analysis=read(text))


def values(text):
    tags = read_terms(document(text), model())
    return {name: best.value for name, (best, *_) in tags.items() if best.probability >= 0.5}


@pytest.mark.parametrize(
    ("term", "expires"),
    [
        ("This Agreement expires on 30 June 2028.", "2028-06-30"),
        ("The term is thirty-six (36) months from 1 May 2024.", "2027-04-30"),
        ("The term is nine years and eleven months from 1 November 2022.", "2032-09-30"),
        ("This Agreement continues for one year from the date hereof.", "2021-03-02"),
        ("This Agreement shall expire on the third anniversary of the date of this Agreement.", "2023-03-03"),
        (
            '"Start Date" means 1 February 2021. This Agreement lasts for two years from the Start Date.',
            "2023-01-31",
        ),
        ("This Agreement continues until either party gives three months' notice.", "perpetual"),
        ("Unless ended sooner as provided herein, this Agreement lasts for seven years.", "2027-03-02"),
        ("This Agreement starts on 1 May 2024 and shall continue thereafter for two years.", "2026-04-30"),
        ("It continues for three years from 1 March 2025 and may be terminated if unpaid.", "2028-02-29"),
        ("If not terminated earlier under clause 4, this Agreement expires on 31 August 2029.", "2029-08-31"),
        ('"Subscription Term" means three years from 1 March 2025.', "2028-02-29"),
        (
            "This Agreement starts on 1 May 2024 and thereafter shall continue until either party gives notice,"
            " which may not be given in the first 6 months.",
            "perpetual",
        ),
        ("This Agreement continues for two years following the Launch Date.", None),
        ("This Agreement continues for as long as the Supplier holds its permit.", None),
        ("This Agreement lasts for five years or until the trials end, whichever is later.", None),
        ("Unless earlier terminated, this Agreement shall continue for a period of [***] years.", None),
        (
            "This Agreement shall remain in effect until completion of the Services, unless earlier terminated.",
            None,
        ),
    ],
)
def test_an_expiry_is_worked_out_or_left_null(term, expires):
    assert values(supply("Ashby Glass", term, "Irish law")).get("expires") == expires


@pytest.mark.parametrize(
    "other",
    [
        '"Pilot Period" means the period commencing on the date of this Agreement and ending on 7 November 2020.',
        "The first Fiscal Year shall commence on the Effective Date and end on 31 March 2021.",
        "This Agreement shall terminate if no order is placed in the period from 1 July 2020 to 30 June 2021.",
    ],
)
@pytest.mark.parametrize(
    ("term", "expires"),
    [
        ("This Agreement continues until terminated by either party.", "perpetual"),
        ("This Agreement shall remain in effect until completion of the Services.", None),
    ],
)
def test_the_end_of_some_other_period_is_no_expiry(term, expires, other):
    assert values(supply("Ashby Glass", term, "Irish law", f"Periods. {other}")).get("expires") == expires


@pytest.mark.parametrize(
    ("law", "place"),
    [
        ("English law", "England and Wales"),
        ("the internal laws of the State of New York, United States of America", "New York"),
        ("the laws of the Province of Ontario and the laws of Canada applicable therein", "Ontario"),
        ("the laws of the People's Republic of China", "China"),
        ("the laws of Cote d'Ivoire", "Côte d'Ivoire"),
        ("the laws of Ruritania", "Ruritania"),
        ("the laws of the state in which the Buyer has its seat", None),
        ("the laws of the Buyer's state, except as governed by the United States Trademark Act", None),
    ],
)
def test_the_governing_law_is_a_place(law, place):
    clause = "Status. The Supplier is a company incorporated under the laws of Delaware."
    assert values(supply("Ashby Glass", "It ends on 1 May 2030.", law, clause)).get("governing_law") == place


@pytest.mark.parametrize(
    ("words", "renewal"),
    [
        (RENEWS, (True, "P1Y", "P90D")),
        (
            "It then continues from month to month unless either party gives one month's notice.",
            (True, "P1M", "P1M"),
        ),
        (
            "The Buyer may renew it for a further term of two years by six months' notice.",
            (None, "P2Y", None),
        ),
        (
            "It is extended by one year at a time unless terminated with three months' notice.",
            (True, "P1Y", "P3M"),
        ),
        ("It shall be extended for an additional year if the Buyer so elects.", (None, "P1Y", None)),
        ("This Agreement does not renew automatically.", (None, None, None)),
    ],
)
def test_only_a_renewal_that_needs_no_act_is_automatic(words, renewal):
    found = values(supply("Ashby Glass", f"This Agreement expires on 30 June 2028. {words}", "Irish law"))
    assert tuple(map(found.get, ("renews_automatically", "renewal_term", "renewal_notice"))) == renewal


def test_a_first_term_that_runs_thereafter_is_no_renewal():
    term = "This Agreement starts on 1 May 2024 and continues thereafter for three years."
    assert "renewal_term" not in values(supply("Ashby Glass", term, "Irish law"))


def test_a_clause_that_denies_a_provision_is_not_that_provision():
    denials = (
        "Orders. The Buyer is not obliged to buy any minimum quantity.",
        "Disputes. The courts have exclusive jurisdiction.",
    )
    found = values(supply("Ashby Glass", "It ends on 1 May 2030.", "Irish law", INSURED, *denials))
    assert found["insurance"] and not {"minimum_commitment", "exclusivity"} & found.keys()


@pytest.mark.parametrize(
    ("point", "words"),
    [
        ("reverse_engineering", "The Recipient is permitted to reverse engineer any product it receives."),
        (
            "sharing_with_third_parties",
            "It shall not disclose it to consultants, advisers or any other third party.",
        ),
        ("oral_information", "Oral disclosures are not Confidential Information."),
        ("survival", "No obligation survives its termination."),
        (
            "compelled_disclosure_notice",
            "The Recipient need not notify the Discloser of a disclosure required by law.",
        ),
    ],
)
def test_an_nda_that_says_the_opposite_of_a_point_has_it_false(point, words):
    opening = AGREEMENTS["nda"].partition("2. The")[0]
    assert values(f"{opening}2. {words}")[point] is False


def test_an_amendment_works_out_no_expiry_from_its_own_date():
    assert (
        values(amendment("Ashby Glass", "The initial term in clause 1 is extended by two years.")).get(
            "expires"
        )
        is None
    )


def test_a_policy_and_an_email_are_no_agreements():
    email = f"From: ana@example.com\nTo: ben@example.com\nSubject: The Supply Agreement\n\n{EXCLUSIVE}"
    texts = [AGREEMENTS["policy"], email, AGREEMENTS["birch"], AGREEMENTS["ashby-1"]]
    found = [is_an_agreement(each, read_terms(each, model())) for each in map(document, texts)]
    assert found == [False, False, True, True]


@pytest.mark.parametrize(
    ("words", "is_aimed", "expires"),
    [
        ("The term of the Agreement is extended to 30 June 2029.", False, "2029-06-30"),
        ("With effect from 1 May 2024, the Lease is extended by a further two years.", False, "2027-03-31"),
        ('In clause 1, "31 March 2025" is replaced by "30 September 2026".', True, "2026-09-30"),
        ('In clause 1, "five years" is replaced by "seven years".', True, "2027-03-31"),
        ('In clause 1, "60 days\' notice" is replaced by "90 days\' notice".', True, None),
        ("The Term is shortened by six months.", False, "2024-09-30"),
        (
            "The Agreement shall continue in force, save that invoices are payable within 45 days.",
            False,
            None,
        ),
        ("The discount is extended until 30 June 2029.", False, None),
    ],
)
def test_a_change_moves_the_expiry_only_if_it_is_about_the_term(words, is_aimed, expires):
    assert changed.changed_expiry(words, "2025-03-31", "2020-04-01", is_aimed) == expires


PIECES = [
    *" ".join(AGREEMENTS.values()).split(),
    "\n",
    "\n\n",
    "|",
    "9999",
    "31/12/99",
    "İ",
    "ſix",
    "🙂",
    "0 years",
    "years and ٣ months",
    "years and ten thousand months",
]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=150))
def test_every_tag_of_any_text_is_its_own_words_within_one_chunk(pieces):
    made = document(f"SUPPLY AGREEMENT\n\n{' '.join(pieces)}")
    for name, tags in read_terms(made, model()).items():
        for tag in tags:
            chunk = made.analysis.chunks[tag.ordinal]
            assert name in STORED and tag.text == made.text[tag.start : tag.end]
            assert chunk.start <= tag.start < tag.end <= chunk.end

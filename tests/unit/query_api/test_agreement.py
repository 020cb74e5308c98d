"""How terms are rolled forward and compared, and that the index's candidates lose no match."""

from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processors.text.language.durations import last_day, next_day
from query_api.candidates import PermittedEntry
from query_api.query.parse.directions import yes_or_no
from query_api.register.agreement import Agreement
from query_api.register.where import Condition, Range
from query_api.review.values import value_in
from schemas.model.citations import Citation
from schemas.model.terms import Entry, Tag

DAYS = st.dates(date(1990, 1, 1), date(2060, 1, 1)).map(date.isoformat)


def agreement(as_of, times=None, **values):
    tags = {name: [Tag(value, 1, 0, 0, 1, None, None, "x", times)] for name, value in values.items() if value}
    return Agreement(PermittedEntry(Entry(*[False] * len(Entry._fields)), None, tags), as_of)


@settings(derandomize=True, deadline=None)
@given(DAYS, DAYS, st.sampled_from(["P1M", "P90D", "P2W", "P1Y", "P18M", "P5Y"]))
def test_the_current_term_is_the_first_that_has_not_ended(expires, as_of, length):
    ends, times = expires, 0
    while ends < as_of:
        times += 1
        ends = last_day(next_day(expires), length, times)
    found = agreement(as_of, expires=expires, renews_automatically=True, renewal_term=length)
    assert found.term("current_term_ends").value == ends


def test_renewals_stop_at_their_number_and_an_option_is_none():
    terms = {"expires": "2020-02-29", "renewal_term": "P1Y"}
    assert (
        agreement("2027-01-01", 2, renews_automatically=True, **terms).term("current_term_ends").value
        == "2022-02-28"
    )
    assert agreement("2027-01-01", **terms).term("current_term_ends").value == "2020-02-29"


@settings(derandomize=True, deadline=None)
@given(
    st.one_of(DAYS, st.just("perpetual"), st.none()),
    st.booleans(),
    st.sampled_from(["expires", "current_term_ends"]),
    st.lists(
        st.one_of(st.just("perpetual"), st.builds(Range, st.none() | DAYS, st.none() | DAYS)), max_size=2
    ),
    st.booleans(),
)
def test_whatever_meets_a_condition_is_among_its_candidates(expires, renews, name, values, is_negated):
    as_of, condition = (
        (date(2027, 1, 1) + timedelta(len(values))).isoformat(),
        Condition(name, tuple(values), is_negated),
    )
    if condition.holds(agreement(as_of, expires=expires, renews_automatically=renews, renewal_term="P1Y")):
        assert all(expires and each.low <= expires <= each.high for each in condition.sought)


@pytest.mark.parametrize(
    ("question", "name", "value", "answer"),
    [
        ("Is there a non-compete?", "non_compete", None, False),
        ("Can we assign it?", "anti_assignment", True, False),
        ("Can we assign it?", "anti_assignment", None, None),
        ("May the recipient make copies?", "copies", False, False),
        ("Is copying prohibited?", "copies", False, True),
        ("Can they reverse engineer it?", "reverse_engineering", True, False),
        ("Can't we assign it without consent?", "anti_assignment", True, None),
    ],
)
def test_a_yes_follows_the_way_that_the_question_runs(question, name, value, answer):
    assert yes_or_no(question, name, value) == answer


@pytest.mark.parametrize(
    ("question", "kind", "words", "value"),
    [
        (
            "What is the deposit?",
            "amount",
            "The rent is £84,000, and the deposit is £1.2 million.",
            "£1200000",
        ),
        ("What is the fee?", "amount", "It is £5 or £6.", None),
        ("What is the rent?", "amount", 'In clause 2, "£84,000" is replaced by "£91,500".', "£91500"),
        ("What is the interest?", "amount", "Late sums bear interest at 4.5 per cent a year.", "4.5%"),
        ("When is delivery?", "date", "Delivery is due on the 3rd of May, 2027.", "2027-05-03"),
        ("How long to cure?", "duration", "A breach must be cured in ten (10) business days.", None),
        ("May we sublet?", "yes_no", "The Tenant must not sublet the Premises.", False),
    ],
)
def test_a_cell_has_a_value_only_where_its_words_leave_no_choice(question, kind, words, value):
    assert value_in(question, kind, [Citation.model_construct(text=words)]) == value

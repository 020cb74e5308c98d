"""The measures of `privity eval` on an estate."""

import pytest

from privity.evaluation.estates import EstateQuestion, Outcome, measures, places_of, shows


def citation(start, end, document="a"):
    return {"document": document, "start": start, "end": end}


@pytest.mark.parametrize(
    ("citations", "shown"),
    [
        ([citation(110, 300)], True),
        ([citation(111, 300)], False),
        ([citation(100, 120, "b")], False),
        ([citation(100, 108), citation(112, 120)], False),
        ([citation(0, 1790, "b"), citation(100, 120)], True),
        ([citation(0, 1791, "b"), citation(100, 120)], False),
    ],
)
def test_one_citation_must_hold_half_of_the_words_within_what_is_read(citations, shown):
    assert shows(citations, "a", [(100, 120)]) is shown


def test_a_quote_is_found_across_any_white_space():
    assert list(places_of("five (5) years", "For five (5)\n  years.")) == [(4, 20)]


def test_an_answer_to_an_unanswerable_question_counts_against_right_when_sure():
    yes, no = (
        EstateQuestion(question="?", document="a", quote="x"),
        EstateQuestion(question="?", document=None),
    )
    outcomes = [
        (yes, "answered", True),
        (yes, "unsure", True),
        (yes, "unsure", True),
        (yes, "not_found", False),
    ]
    outcomes += [(no, "answered", False), (no, "unsure", False)]
    assert measures(
        [Outcome(asked, {"status": status}, shown, False, 0) for asked, status, shown in outcomes]
    ) == {
        "questions": 6,
        "shown": 0.75,
        "refused": 0.25,
        "sure": 0.25,
        "right when sure": 0.5,
        "invented": 0.5,
    }


def test_dead_text_is_counted_among_the_questions_that_have_some():
    plain = EstateQuestion(question="?", document="a", quote="x")
    changed = EstateQuestion(question="?", document="a", quote="x", stale={"document": "b", "quote": "y"})
    outcomes = [(plain, False), (changed, False), (changed, True)]
    found = measures([Outcome(asked, {"status": "answered"}, not dead, dead, 0) for asked, dead in outcomes])
    assert found["dead as current"] == 0.5

"""Which time or version a question asks for."""

import pytest

from query_api.families.asking.versions import AskedVersion, asked_version

TODAY = "2027-01-01"


@pytest.mark.parametrize(
    ("question", "period"),
    [
        ("what was the rent in 2024?", ("2024-01-01", "2024-12-31")),
        ("hotel cap back in February 2024", ("2024-02-01", "2024-02-29")),
        ("what was the fee on 3 June 2022", ("2022-06-03", "2022-06-03")),
        ("how much could we claim last year", ("2026-01-01", "2026-12-31")),
        ("what will the rent be in 2029?", ("2029-01-01", "2029-12-31")),
    ],
)
def test_a_time_is_read_from_the_question(question, period):
    assert asked_version(question, TODAY).period == period


@pytest.mark.parametrize(
    ("question", "kind", "number"),
    [
        ("what did the second amendment change?", "amendment", (2,)),
        ("what does Amendment No. 3 say about fees", "amendment", (3,)),
        ("what fee is in the draft licence", "draft", ()),
        ("what did the old travel policy say about taxis", "earlier", ()),
        ("what was the rent before the variation?", "earlier", ()),
        ("what was the rent originally", "original", ()),
        ("hotel cap under the new travel policy", "later", ()),
        ("hotel cap in version 3", "edition", (3,)),
        ("what changed in the handbook?", "all", ()),
    ],
)
def test_a_version_is_read_from_the_question(question, kind, number):
    asked = asked_version(question, TODAY)
    assert (asked.kind, asked.number) == (kind, number)


@pytest.mark.parametrize(
    "question",
    [
        "I was promoted in 2022, how much leave do I get?",
        "can I carry leave over to next year",
        "what is the minimum volume for 2024?",
        "which law governs the lease that was signed in 2021?",
        "I previously worked here, does that service count?",
        "I used to be part time. What is my notice?",
        "what is the prior approval procedure",
        "can I get an extension on my claim?",
        "does a change need a written amendment?",
        "who can draft a contract?",
        "what is the new starter policy",
        "what's the difference between sick leave and annual leave",
        "my address has changed, who do I tell",
        "what card can be used to pay for a taxi",
    ],
)
def test_an_everyday_question_asks_for_no_other_time_or_version(question):
    assert asked_version(question, TODAY) == AskedVersion()


def test_before_a_day_means_its_eve():
    assert asked_version("what was the rent before 1 March 2023?", "2027-01-01").period == ("2023-02-28",) * 2


def test_a_turkish_i_is_no_english_ordinal():
    assert asked_version("What did the FİRST amendment change?", "2027-01-01").number == ()
    assert asked_version("what was the rent on the fırst of May 2020?", "2027-01-01").kind is None


@pytest.mark.parametrize(
    "question", ["Who must approve a draft contract?", "How long do we keep unsigned contracts and drafts?"]
)
def test_a_question_about_drafts_asks_for_none(question):
    assert asked_version(question, "2027-01-01").kind is None

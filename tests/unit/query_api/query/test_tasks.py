"""What a question wants done, in how many parts, and whether it stands alone."""

import pytest

from query_api.query.parse.tasks import leans_on_the_last, split_parts, task_of
from query_api.query.parse.thesaurus import synonyms


@pytest.mark.parametrize(
    ("topic", "task"),
    [
        ("Summarise", "summary"),
        ("give me a quick overview in 3 bullets", "summary"),
        ("What are the key terms", "summary"),
        ("What is about", "summary"),
        ("summarise the break clause", "fact"),
        ("what does say about pets", "fact"),
        ("What's different between the draft and the signed version?", "comparison"),
        ("Can be changed?", "fact"),
        ("Summarise term", "fact"),
        ("compare the liability caps", "fact"),
    ],
)
def test_a_summary_or_a_comparison_has_no_subject_of_its_own(topic, task):
    found, subject = task_of(topic)
    assert ("fact" if subject else found) == task


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("What is the rent, and when is it due?", ["What is the rent", "when is it due?"]),
        ("Can I work abroad? Who approves it?", ["Can I work abroad?", "Who approves it?"]),
        ("I broke my leg and can't drive. What do I do?", None),
        ("Are gifts and hospitality allowed?", None),
        ("who and when?", None),
    ],
)
def test_only_two_whole_questions_are_two_parts(question, parts):
    assert split_parts(question) == (parts or [question])


@pytest.mark.parametrize(
    ("question", "leans"),
    [
        ("and on weekends?", True),
        ("can they put it up?", True),
        ("Is it OK to accept a gift?", False),
        ("Is it possible to buy fuel, food and tea with it?", False),
        ("Is there a pension scheme?", False),
        ("who do I call in IT for a new laptop", False),
        ("A client sent me whisky for Christmas. Can I keep it?", False),
        ("also can i plug my own usb stick into the work laptop", False),
    ],
)
def test_a_question_leans_on_the_last_only_when_it_lacks_a_subject(question, leans):
    assert leans_on_the_last(question) is leans


def test_each_term_gets_its_best_synonym_before_any_gets_a_second():
    assert set(synonyms("MFA and the non-compete")[:2]) == {synonyms("mfa")[0], synonyms("non-competes")[0]}

"""How a question points at a document, before any index is asked."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from query_api.query.parse.references import find_references
from query_api.query.parse.words import remove_words, split_words
from query_api.query.resolve.documents import ResolvedDocuments
from query_api.query.retrieve.query_terms import query_terms


@pytest.mark.parametrize(
    ("question", "names", "topic"),
    [
        ("How long does our NDA with Bosch last?", [["bosch"]], "How long does last"),
        ("the Zix deal: who pays the fee?", [["zix"]], "who pays the fee?"),
        ("Can we terminate Acme's lease early?", [["acme"]], "Can we terminate early"),
        ("Glu Mobile deal - which law applies", [["glu", "mobile"]], "which law applies"),
        (
            "In the contract between W. R. Grace and Acme Ltd, who pays tax?",
            [["w", "r", "grace"], ["acme"]],
            "who pays tax",
        ),
        ("Which law governs the Bosch and Zix NDAs?", [["bosch"], ["zix"]], "Which law governs"),
    ],
)
def test_a_reference_gives_its_names_and_leaves_the_topic(question, names, topic):
    (reference,) = find_references(question, split_words(question))
    assert [[word.key for word in name] for name in reference.names] == names
    assert remove_words(question, reference.words) == topic


@pytest.mark.parametrize(
    "question", ["What must a Client Agreement contain?", "Is this contract exclusive?", "Who pays?"]
)
def test_a_kind_of_thing_is_no_reference(question):
    assert list(find_references(question, split_words(question))) == []


@pytest.mark.parametrize(
    ("query", "field", "expected"),
    [
        ("Section 8.01 (a)", "clauses", ("8.1(a)",)),
        ("what does Article 33 say", "clauses", ("33",)),
        ("what does § 14-103(b) say?", "clauses", ("14-103(b)",)),
        ("clause 2.2A and Rule 10b-5", "clauses", ("2.2a", "10b-5")),
        ("show §12A:2-201, or Sec. 1798.100", "clauses", ("12a:2-201", "1798.100")),
        ("2A.1", "clauses", ("2a.1",)),
        ("sections 14-16 or §§ 20-22", "clauses", ()),
        ("Schedule 2", "clauses", ("schedule2",)),
        ("how is Net Revenue defined?", "defined_terms", ("Net Revenue",)),
        ('What is the definition of "Knowledge"', "defined_terms", ("Knowledge",)),
        ("status of 1:19-cv-01234 and [2020] EWHC 123", "phrases", ("1:19-cv-01234", "[2020] EWHC 123")),
        ("a 100-page memo of 2025-01-31, 24/7", "phrases", ()),
        ("“best efforts” to close", "phrases", ("best efforts",)),
    ],
)
def test_a_look_up_is_recognised(query, field, expected):
    assert getattr(query_terms(ResolvedDocuments(query, query, True), False), field) == expected


PIECES = [
    "the",
    "NDA",
    "with",
    "and",
    "Acme",
    "'s",
    '"',
    ",",
    ";",
    ".",
    "of",
    "contracts",
    "one",
    "between",
    "3",
    "a",
    "ǅ",
    "License",
]


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join))
def test_references_never_overlap_and_never_lose_a_word_of_their_own(question):
    found = list(find_references(question, split_words(question)))
    taken = [word for reference in found for word in reference.words]
    assert len(taken) == len(set(taken))
    assert all(word in each.words for each in found for name in each.names for word in name)
    assert all(each.noun.key in each.as_typed(question).lower() for each in found)
    assert len(split_words(remove_words(question, taken))) <= len(split_words(question)) - len(taken)

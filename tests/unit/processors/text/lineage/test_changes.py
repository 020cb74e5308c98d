"""What an amendment does to which clause, and from when."""

import pytest

from processors.text.lineage.changes import read_amendment
from processors.text.lineage.instructions import Act


@pytest.mark.parametrize(
    ("words", "act", "clauses"),
    [
        ("Clause 4.2 is deleted.", Act.DELETE, ("4.2",)),
        ('Section 4.2 is deleted and replaced with "Reserved."', Act.DELETE, ("4.2",)),
        ("Clauses 4.1 to 4.3 shall cease to apply and are not replaced.", Act.DELETE, ("4.1", "4.2", "4.3")),
        ("Clauses 3-5 are deleted.", Act.DELETE, ("3", "4", "5")),
        ("Subject to clause 2 below, clause 4.1 is deleted.", Act.DELETE, ("4.1",)),
        ("Except for clause 4.2, clause 4 is deleted.", Act.EDIT, ("4",)),
        ("Clause 4.1 of the Lease entered into by the parties is deleted.", Act.DELETE, ("4.1",)),
        ('Clause 7 is replaced by: "Clause 9 may be amended, and clause 2 is void."', Act.REPLACE, ("7",)),
        ("Clause 7 is replaced by: 'Notice is ten days.'", Act.REPLACE, ("7",)),
        ('In clause 5.2, "72 hours" is replaced by "24 hours".', Act.EDIT, ("5.2",)),
        ('The words "or sublet" are deleted from Article IV, Section 2.', Act.EDIT, ("Article IV, 2",)),
        ("The fee in clause 3.1 creeps up to £900 a month.", Act.EDIT, ("3.1",)),
        ('At the end of clause 6.3 add: "except for solar panels."', Act.ADD, ("6.3",)),
        ('The following is inserted as clause 6.4: "Bicycles are welcome."', Act.INSERT, ("6.4",)),
        ('Every reference to "the Registrar" is replaced by "the Dean".', Act.THROUGHOUT, ()),
        ("Our arrangement will carry on until 30 June 2029, unless we agree otherwise.", Act.EXTEND, ()),
        ("From today we will lift your discount to 4%.", Act.STATE, ()),
    ],
)
def test_a_change_is_read_with_its_clause(words, act, clauses):
    [change] = read_amendment(f"1. {words}").changes
    assert (change.instruction.act, change.instruction.clauses) == (act, clauses)


@pytest.mark.parametrize(
    "words",
    [
        "This Amendment is governed by the law of Ohio.",
        "Except as amended above, the Agreement remains in full force.",
        "This Deed may be signed in counterparts.",
        "The parties wish to amend clause 4 of the Agreement.",
        "Clause 9 of the Agreement remains unchanged.",
    ],
)
def test_formalities_and_recitals_change_nothing(words):
    assert not read_amendment(words).changes


def test_a_new_governing_law_clause_is_a_change_and_no_formality():
    text = "1. Clause 15 is replaced with the following:\n\nThis Agreement is governed by the law of Ohio.\n"
    [change] = read_amendment(text).changes
    assert "Ohio" in text[change.start : change.end]


def test_a_table_of_old_and_new_words_makes_a_change_in_each_row():
    text = "| Clause | Current wording | New wording |\n|   |   |   |\n| 3.2 | by 7 am. Daily | by 6 am |\n"
    [change] = [each for each in read_amendment(text).changes if each.instructs]
    assert (change.instruction.clauses, change.quotes[0]) == (("3.2",), "by 7 am. Daily")


def test_one_change_that_starts_later_does_not_put_off_the_others():
    amendment = read_amendment(
        "1. Clause 4 is deleted.\n\n2. Clause 5 is deleted.\n\n3. Paragraph 2 takes effect on 1 July 2030."
    )
    assert ([each.since for each in amendment.changes], amendment.since) == ([None, "2030-07-01"], None)


def test_a_concession_and_an_amendment_may_each_have_a_last_day():
    amendment = read_amendment(
        "This Amendment shall expire on 31 December 2031.\n\n"
        "From 1 March 2024 to 31 August 2024 we will accept £500 a month."
    )
    [change] = amendment.changes
    assert (change.since, change.until, amendment.until) == ("2024-03-01", "2024-08-31", "2031-12-31")


def test_a_run_of_clauses_may_cross_sections():
    [change] = read_amendment("1. Clauses 3.2 to 5.4 are deleted.").changes
    clauses = set(change.instruction.clauses)
    assert clauses >= {"3.2", "3.9", "4", "5.1", "5.4"} and not clauses & {"3.1", "5", "5.5"}

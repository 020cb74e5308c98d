"""An email's history is cited as its own author's, and answers only what the reply leaves standing."""

import pytest

from tests.support.citations import assert_real
from tests.support.mail import email

THREADS = {
    "mill.eml": email(
        "RE: Harbour Mill",
        "The landlord has come down, and the annual rent is £41,000, so that",
        "unless we object, the annual rent for Harbour Mill is £45,000. The deposit is £9,000.",
    ),
    "audit.eml": email("Fwd: Quillon audit", "See below on the audit.", "The Quillon audit costs $18,400."),
    "depot.eml": email(
        "RE: Ostrander depot", "We can now go to €612,000.", "We offer €575,000 for the Ostrander depot."
    ),
    "bonus.eml": email(
        "Re: Yarrowby bonus", "Make it 8%.", "The Yarrowby bonus is 10%, and is paid in December."
    ),
    "closing.eml": email(
        "Re: Tamsworth closing",
        "Closing has moved to 19 June, because the bank needs longer.",
        "Tamsworth will now close on 5 June.",
        "Tamsworth closes on 22 May. Please bring the company seal.",
    ),
}


@pytest.fixture(scope="module")
def firm(stack):
    firm = stack.firm()
    firm.publish(THREADS)
    return firm


@pytest.mark.parametrize(
    ("question", "words", "day"),
    [
        ("What is the annual rent for Harbour Mill?", "41,000", None),
        ("What was the earlier rent for Harbour Mill?", "45,000", "2026-03-09"),
        ("What annual rent did Ilsabet give for Harbour Mill?", "45,000", "2026-03-09"),
        ("What is the deposit for Harbour Mill?", "9,000", "2026-03-09"),
        ("What does the Quillon audit cost?", "18,400", "2026-03-09"),
        ("What is the current offer for the Ostrander depot?", "612,000", None),
        ("What is the Yarrowby bonus?", "8%", None),
        ("When is the Yarrowby bonus paid?", "December", "2026-03-09"),
        ("When does Tamsworth close?", "19 June", None),
        ("When was Tamsworth originally to close?", "22 May", "2026-03-08"),
    ],
)
def test_the_latest_message_that_speaks_to_the_point_comes_first(firm, question, words, day):
    citations = firm.ask("ana", question)["citations"]
    assert_real(firm, "ana", citations)
    for first in (citations[0], firm.search("ana", question)["results"][0]):
        assert words in first["text"] and (first["quoted"] and first["quoted"]["date"]) == day
        assert day in (None, first["date"])


def test_history_is_named_wherever_it_is_shown_and_no_quotation_runs_into_it(firm):
    question, whose = "What is the annual rent for Harbour Mill?", "quoting Ilsabet Crowmarsh, 9 March 2026"
    reply = firm.ask("ana", question)
    lines = {"45,000" in line: line for line in reply["answer"].split("\n") if "annual rent" in line}
    assert whose in lines[True] and "41,000" not in lines[True] and whose not in lines[False]
    old = next(each for each in reply["citations"] if each["quoted"])
    span = ("--start", old["start"], "--end", old["end"], "--revision", old["revision"])
    shown = firm.run("read", "mill.eml", *span, "--as", "ana").stdout
    assert whose in shown and old["text"] in shown

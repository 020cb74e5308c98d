"""Questions as employees type them, over a firm's policies and its contracts of several kinds."""

from pathlib import Path

import pytest

from tests.support.citations import assert_real
from tests.support.contracts import nda

ROOT = Path(__file__).parents[3]


def supply(party, days):
    return f"""SUPPLY AGREEMENT

This Agreement is made between Larkfield Instruments Ltd (the "Buyer") and {party} Limited (the "Supplier").

1. Payment
1.1 The Buyer shall pay each invoice within {days} days.

2. Liability
2.1 The Supplier's total liability shall not exceed £{days},000.
"""


LEASE = """DEED OF LEASE

This Lease is made between Hexworth Estates Limited (the "Landlord") and Larkfield Instruments Ltd (the "Tenant").

1. Term
1.1 The Landlord lets the Premises to the Tenant for a term of ten years from 1 May 2024.

2. Rent
2.1 The rent is £84,000 a year.
2.2 The Tenant shall pay each instalment on the first day of the quarter.

3. Repairs
3.1 The Landlord shall keep the roof and the structure in repair.

4. Governing law
4.1 This Lease is governed by the law of Scotland.
"""
HANDBOOK = """# Staff Conduct Policy

## 1. Gifts

1.1 You may accept a gift worth up to £60 from a client or a supplier.

1.2 You must never offer a gift of any value to a public official.

## 2. Technology

2.1 Client information must not be entered into any public generative artificial intelligence tool.

## 3. Notice of resignation

| Grade | Notice | Probation |
|---|---|---|
| Technician | four weeks | two months |
| Engineer | eight weeks | five months |
| Director | six months | none |
"""


@pytest.fixture(scope="module")
def firm(stack, tmp_path_factory):
    firm, folder = stack.firm(), tmp_path_factory.mktemp("documents")
    texts = {
        "a.txt": LEASE,
        "b.txt": supply("Dunmarrow", 30),
        "c.txt": supply("Pellivane", 45),
        "d.md": HANDBOOK,
    }
    texts |= {"e.txt": nda("Voltaris", 3), "f.txt": nda("Quenby", 7)}
    for name, text in texts.items():
        (folder / name).write_text(text)
    firm.run("publish", folder, "--prefix", "", "--allow", "everyone", "--wait")
    return firm


def cited(reply):
    return {citation["document"] for citation in reply["citations"]}


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Can I paste a customer's contract into ChatGPT?", "artificial intelligence"),
        ("What is the ChatGPT policy?", "artificial intelligence"),
        ("can i give a gift to a judge", "public official"),
        ("dunmarrow liability cap", "£30,000"),
        ("Which law governs the lease?", "Scotland"),
        ("who fixes a leaking roof", "keep the roof"),
    ],
)
def test_the_deciding_words_come_first_whatever_the_question_capitalises(firm, question, words):
    reply = firm.ask("ana", question)
    assert words in reply["citations"][0]["text"]
    assert_real(firm, "ana", reply["citations"])


def test_a_holiday_is_not_taken_for_a_document(firm):
    reply = firm.ask("ana", "A client sent me a bottle of wine for Christmas. Can I keep it?")
    assert "£60" in reply["answer"] and cited(reply) == {"d.md"} and not reply["notes"]


def test_a_row_is_quoted_with_its_header(firm):
    header, row, *_ = firm.ask("ana", "I'm an engineer and want to quit. How much notice?")["citations"]
    assert (
        "Grade | Notice" in header["text"]
        and "eight weeks" in row["text"]
        and "four weeks" not in row["text"]
    )


def test_a_kind_is_never_answered_from_another_contract(firm):
    assert not cited(firm.ask("ana", "What is the liability cap in the lease?")) & {"b.txt", "c.txt"}
    assert firm.ask("ana", "When must we pay under the tyre supply contract?")["status"] != "answered"
    missing = firm.ask("ana", "Which law governs the franchise agreement?")
    assert missing["status"] != "answered" and cited(missing) <= {"d.md"}
    assert "No document that you can read matches “the franchise agreement”." in missing["notes"]


def test_when_several_fit_each_is_answered_and_the_asker_is_asked_which(firm):
    reply = firm.ask("ana", "When must we pay under the supply agreement?")
    assert (
        "30 days" in reply["answer"]
        and "45 days" in reply["answer"]
        and "Which do you mean?" in reply["notes"][0]
    )
    for party, name, days in (("Dunmarrow", "b.txt", 30), ("Pellivane", "c.txt", 45)):
        (line,) = (line for line in reply["answer"].splitlines() if f"{days} days" in line)
        assert line.lower().startswith(f"supply agreement, {party.lower()} limited ({name}): ")


def test_a_name_that_fits_very_many_is_answered_only_from_them_and_never_surely(stack):
    firm = stack.firm()
    firm.publish(
        {f"{n}": supply("Dunmarrow", 100 + n) for n in range(30)} | {"other": supply("Pellivane", 45)}
    )
    reply = firm.ask("ana", "When must we pay under the Dunmarrow agreement?")
    assert (
        reply["status"] == "unsure"
        and "other" not in cited(reply)
        and "30 documents match" in reply["notes"][0]
    )


def test_a_name_of_ordinary_words_fits_only_a_contract_that_has_them_together(stack):
    firm = stack.firm()
    scattered = (
        "\n3. Delivery\n3.1 The goods are electric motors.\n\n4. Place\n4.1 Delivery is in the city.\n"
    )
    texts = {f"{n}": supply(f"Dunmarrow {n}", 100 + n) + scattered for n in range(26)}
    texts["paper"] = supply("Pellivane", 45) + "\n3. Goods\n3.1 The goods are boxes of paper for printers.\n"
    firm.publish(texts)
    firm.publish({"named": supply("Electric City", 60)}, allow=["user:bob"])
    question = "when must we pay under the electric city supply agreement"
    assert cited(firm.ask("bob", question)) == {"named"}
    assert firm.ask("ana", question)["status"] == "not_found"
    for goods in ("printer paper", "printer", "paper box"):
        assert cited(firm.ask("ana", f"when must we pay under the {goods} supply agreement")) == {"paper"}
    assert cited(firm.ask("ana", "summarise the paper supply agreement")) == {"paper"}


def test_among_many_of_a_kind_only_what_stands_as_a_party_is_refused(stack):
    firm = stack.firm()
    more = """
3. Orders
3.1 Each order for electric motors is written on the Buyer's form, and delivered to its depot in the city.

4. Termination
4.1 Either party may end this Agreement by giving three months' notice.
"""
    firm.publish({f"{n}": supply(f"Dunmarrow {n}", 100 + n) + more for n in range(8)})
    firm.publish({"named": supply("e.l.k. Harvest", 60)})
    under = "when must we pay under our supply agreement with"
    assert cited(firm.ask("ana", f"{under} e.l.k. harvest")) == {"named"}
    assert firm.ask("ana", f"{under} electric city")["status"] == "not_found"
    assert "three months" in firm.ask("ana", "Can we end our supply agreement with written notice?")["answer"]
    reply = firm.ask("ana", "when must we pay under the b&q supply agreement")
    assert reply["status"] != "answered" and "matches “the b&q supply agreement”" in reply["notes"][0]


def test_a_party_is_told_from_its_sister_companies_and_from_the_verb_after_it(stack):
    firm = stack.firm()
    parties = {"Ashgrove Packaging": 45, "Ashgrove Chemicals": 60, "Red Kite Milling": 30}
    firm.publish({party: supply(party, days) for party, days in parties.items()})
    for question, party in (
        ("when must we pay ashgrove packaging", "Ashgrove Packaging"),
        ("what payment does our contract with red kite need", "Red Kite Milling"),
    ):
        assert cited(firm.ask("ana", question)) == {party}
    for question in (
        "when must we pay ashgrove energy",
        "When must we pay Red Lion?",
        "When must we pay under our agreement with Larkfield Chemicals?",
        "when must we pay under the ashgrove logistics agreement",
        "when must we pay under the red lion milling agreement",
    ):
        assert firm.ask("ana", question)["status"] == "not_found", question
    reply = firm.ask("ana", "what is the total liability of golden field")
    assert reply["status"] != "answered" and "“golden” or “field”" in reply["notes"][0]


def test_a_name_that_is_an_ordinary_word_is_found_after_the_verb_that_opens_a_question(stack):
    firm = stack.firm()
    firm.publish({"Maple NDA.txt": nda("Voltaris", 3), "BT_NDA.txt": nda("Quenby", 7)})
    for question, document in (
        ("Review Maple's NDA: which law governs it?", "Maple NDA.txt"),
        ("Take BT's NDA; which law governs it?", "BT_NDA.txt"),
        ("Re Maple NDA - which law governs it?", "Maple NDA.txt"),
    ):
        assert cited(firm.ask("ana", question)) == {document}, question
    assert firm.ask("ana", "Golden Maple NDA - which law governs it?")["status"] == "not_found"


def test_a_contract_that_no_document_describes_so_is_never_answered_surely(firm):
    reply = firm.ask("ana", "what is the supplier's total liability under the yellow roof contract?")
    assert reply["status"] != "answered" and "matches “the yellow roof contract”" in reply["notes"][0]


@pytest.mark.parametrize(
    "question",
    ["Which law governs our NDA with Voltarus?", "Summarise the Voltarus NDA", "what must Voltarus not copy"],
)
def test_a_party_one_letter_away_is_offered_with_both_spellings_and_never_surely(firm, question):
    reply = firm.ask("ana", question)
    assert (reply["status"], cited(reply)) == ("unsure", {"e.txt"})
    assert "Voltarus" in reply["notes"][0] and "Voltaris" in reply["notes"][0]


def test_a_conversation_lets_go_when_the_subject_changes(firm):
    conversation = firm.ask("ana", "Which law governs the Voltaris NDA?")["conversation"]
    for question, document in (
        ("Can I accept a gift from a supplier?", "d.md"),
        ("How much is the annual rent?", "a.txt"),
        ("and when is it due?", "a.txt"),
    ):
        assert firm.ask("ana", question, conversation=conversation)["citations"][0]["document"] == document


@pytest.mark.parametrize(
    ("first", "then", "document"),
    [
        ("dunmarrow liability cap", "When must we pay under the supply agreement?", "b.txt"),
        (
            "Which law governs the Voltaris NDA?",
            "Does this contract say who keeps the roof in repair?",
            "e.txt",
        ),
        ("what is the rent under the hexworth lease", "and the repairs?", "a.txt"),
        ("Which law governs the Voltaris NDA?", "What licences are granted under the agreement?", "e.txt"),
    ],
)
def test_a_follow_up_about_the_contract_gets_no_other(firm, first, then, document):
    reply = firm.ask("ana", then, conversation=firm.ask("ana", first)["conversation"])
    assert reply["named"] == [document] and cited(reply) <= {document, "d.md"}


def test_a_policy_still_answers_a_follow_up_about_the_contract(firm):
    conversation = firm.ask("ana", "Which law governs the Voltaris NDA?")["conversation"]
    reply = firm.ask("ana", "Can I paste this contract into ChatGPT?", conversation=conversation)
    assert "d.md" in cited(reply)


@pytest.mark.parametrize(
    "question",
    [
        "Does the agreement between Larkfield and zorvex count as the lease?",
        "when must we pay under the zorvex instruments supply agreement",
        "Zorvex Estates lease - who keeps the roof in repair",
        "when must we pay under the harbour industries supply agreement",
        "Harbour Instruments supply agreement - when must we pay",
        "our contract with green valley ltd: when must we pay?",
        "when must we pay under our supply agreement with golden field",
        "Quenbo Instruments supply agreement - when must we pay",
    ],
)
def test_a_missing_contract_is_not_answered_from_one_that_shares_its_kind_or_a_word(firm, question):
    assert firm.ask("ana", question)["status"] == "not_found"


@pytest.mark.parametrize(
    "question",
    [
        "ERV rent a year",
        "Tuilagi saw rain come through a hole in the roof last week. Who must repair the roof?",
    ],
)
def test_an_acronym_or_a_person_in_a_story_is_no_missing_party(firm, question):
    assert "a.txt" in cited(firm.ask("ana", question))


@pytest.mark.parametrize(
    ("question", "document"),
    [
        ("What is the liability cap in the Dunmarrow laptop contract?", "b.txt"),
        ("Check Hexworth Estates lease - what is the rent?", "a.txt"),
        ("what is the rent under the existing commercial lease?", "a.txt"),
        ("what is the rent under our lease with the property owner", "a.txt"),
        ("can I paste the draft NDA into ChatGPT?", "d.md"),
    ],
)
def test_a_word_that_only_describes_a_contract_does_not_make_it_missing(firm, question, document):
    assert document in cited(firm.ask("ana", question))


def test_this_contract_is_asked_about_when_nothing_says_which(firm):
    reply = firm.ask("ana", "What is the liability cap of this contract?")
    assert reply["status"] == "unsure" and "Which contract do you mean?" in reply["notes"][-1]


@pytest.mark.parametrize(
    ("first", "then", "documents"),
    [
        ("Summarise the Dunmarrow agreement", "what about the lease?", {"a.txt"}),
        (
            "dunmarrow liability cap",
            "is the cap in this agreement higher than Pellivane's?",
            {"b.txt", "c.txt"},
        ),
        ("dunmarrow liability cap", "which contracts have a liability cap like this contract?", {"c.txt"}),
    ],
)
def test_a_follow_up_may_turn_to_other_contracts(firm, first, then, documents):
    assert cited(firm.ask("ana", then, conversation=firm.ask("ana", first)["conversation"])) >= documents


def test_a_conversation_lets_go_of_a_missing_document_too(firm):
    conversation = firm.ask("ana", "Which law governs our NDA with Bosch?")["conversation"]
    assert not cited(firm.ask("ana", "Can we solicit employees?", conversation=conversation)) & {
        "e.txt",
        "f.txt",
    }
    assert "a.txt" in cited(firm.ask("ana", "Who must keep the roof in repair?", conversation=conversation))


def test_a_clause_look_up_is_sure_only_of_what_the_clause_answers(firm):
    assert firm.ask("ana", "What does clause 3.1 of the lease say?")["status"] == "answered"
    assert (
        firm.ask("ana", "What late payment interest does clause 3.1 of the lease charge?")["status"]
        != "answered"
    )


@pytest.mark.parametrize(
    ("query", "absent"),
    [
        ('"keep the cellar in repair"', "“keep the cellar in repair”"),
        ("case 2019-CV-04412", "“2019-CV-04412”"),
        ("clause 9.9 of the lease", "a clause 9.9"),
    ],
)
def test_what_is_looked_up_and_is_nowhere_is_said_to_be_absent(firm, query, absent):
    reply = firm.ask("ana", query)
    assert reply["status"] == "not_found" and absent in reply["notes"][-1]
    assert absent in firm.search("ana", query)["notes"][-1]


def test_a_summary_has_the_main_terms_of_its_own_document(firm):
    reply = firm.ask("ana", "Summarise the lease in a few bullets")
    assert (reply["status"], cited(reply)) == ("answered", {"a.txt"})
    assert all(words in reply["answer"] for words in ("ten years", "£84,000", "Scotland"))
    assert_real(firm, "ana", reply["citations"])


def test_a_summary_finds_its_document_by_its_title_or_by_a_filter(firm):
    assert cited(firm.ask("ana", "summarise the rules on staff conduct")) == {"d.md"}
    assert "£84,000" in firm.ask("ana", "Summarise it", filters={"documents": ["a.txt"]})["answer"]


def test_each_part_of_a_question_is_answered(firm):
    answer = firm.ask("ana", "What is the rent under the lease, and who repairs the roof?")["answer"]
    assert "£84,000" in answer and "keep the roof" in answer


def test_two_documents_are_compared_on_a_point_or_by_what_differs(firm):
    answer = firm.ask("ana", "Compare the liability caps in the Dunmarrow and Pellivane agreements")["answer"]
    assert "£30,000" in answer and "£45,000" in answer
    answer = firm.ask("ana", "What is the difference between the Voltaris NDA and the Quenby NDA?")["answer"]
    assert "3 years" in answer and "7 years" in answer and "prototype" not in answer


def test_doubt_is_said_first_in_every_interface(firm):
    question = "How much is the service charge under the lease?"
    reply = firm.ask("ana", question)
    assert reply["status"] == "unsure" and reply["answer"].startswith("These are the closest words")
    assert firm.run("ask", question, "--as", "ana").stdout.startswith("Unsure. These are the closest")


def test_the_answers_on_an_estate_that_nothing_was_fitted_to_stay_as_good(stack):
    """The floors are a little below the figures in docs/quality.md. Raise them when those rise."""
    firm, estate = stack.firm(), ROOT / "training/estates/held-out/food-producer"
    firm.run("publish", estate / "docs", "--prefix", "", "--allow", "everyone", "--wait")
    found = firm.json("eval", estate / "questions.jsonl", "--as", "ana")["single-fact"]
    assert found["shown"] >= 0.85 and found["sure"] >= 0.55 and found["right when sure"] >= 0.87, found
    assert found["refused"] <= 0.05 and found["invented"] <= 0.2, found

"""Answers give the words in force, by the documents that the asker may read."""

import json
import random
import re
from pathlib import Path

import pytest

from schemas.names import document_key
from tests.support.citations import assert_real
from tests.support.families import DOCUMENTS, FIRST, LICENCE, LINKS, lease, variation

ROOT = Path(__file__).parents[3]
DEPOSIT, RENT = "How big is the deposit under the lease?", "What is the rent under the lease?"
HOTEL = "How much can I spend on a hotel?"


@pytest.fixture(scope="module")
def firm(stack):
    firm = stack.firm()
    firm.publish(DOCUMENTS, version=1)
    return firm


def quoted(reply):
    return [(each["document"], each["validity"]) for each in reply["citations"]]


def outline(firm, user, document, **fields):
    return firm.call("GET", "/v1/outline", user, params={"document": document} | fields)


def test_the_words_in_force_come_first_and_the_answer_says_what_changed_them_and_when(firm):
    reply = firm.ask("ana", RENT)
    assert (reply["status"], reply["named"]) == ("answered", ["lease"])
    new, old = reply["citations"][:2]
    assert "£91,500" in new["text"] and new["validity"] == "current"
    assert (old["document"], old["validity"]) == ("lease", "amended")
    [change] = old["changed_by"]
    assert FIRST[change["start"] : change["end"]] == new["text"] and change["effective"] == "2023-03-01"
    assert "amended by DEED OF VARIATION from 1 March 2023" in reply["answer"]
    assert "£70,000" not in reply["answer"]
    assert_real(firm, "ana", reply["citations"])


def test_an_amendment_of_an_amendment_comes_before_both(firm):
    reply = firm.ask("ana", DEPOSIT)
    assert quoted(reply)[:2] == [("second", "current"), ("first", "amended")]
    assert "nine months" not in reply["answer"]


def test_a_deleted_clause_is_shown_as_deleted_in_a_search_too(firm):
    question = "Can the tenant put up a sign on the building?"
    assert quoted(firm.ask("ana", question))[:2] == [("first", "current"), ("lease", "deleted")]
    results = firm.search("ana", question)["results"]
    assert [(each["document"], each["validity"]) for each in results[:2]] == [
        ("first", "current"),
        ("lease", "deleted"),
    ]


def test_a_term_is_extended_with_no_clause_number(firm):
    reply = firm.ask("ana", "When does the lease expire?")
    assert "2091" in reply["citations"][0]["text"]
    assert all(each["validity"] == "amended" for each in reply["citations"] if "31 May 2026" in each["text"])


def test_a_new_clause_is_found_by_its_number(firm):
    reply = firm.ask("ana", "clause 5.2 of the lease")
    assert "charging points" in reply["answer"] and not reply["notes"]


def test_an_amendments_own_governing_law_changes_nothing(firm):
    reply = firm.ask("ana", "Which law governs the lease?")
    assert quoted(reply)[0] == ("lease", "current") and "England" not in reply["answer"]


def test_when_it_is_unclear_whether_a_letter_touches_the_clause_both_are_shown(firm):
    reply = firm.ask("ana", "How many cars may the tenant park in the yard?")
    assert reply["status"] == "unsure"
    assert {("letter", "current"), ("lease", "amended")} <= set(quoted(reply))


@pytest.mark.parametrize(
    ("question", "as_of", "first", "figure"),
    [
        (HOTEL, None, ("travel", "current"), "£140"),
        (HOTEL, "2021-06-01", ("travel-old", "current"), "£95"),
        (HOTEL, "2090-04-01", ("travel-next", "current"), "£175"),
        ("How much could I spend on a hotel in 2022?", None, ("travel-old", "superseded"), "£95"),
        ("What did the old travel policy allow for a hotel?", None, ("travel-old", "superseded"), "£95"),
        (RENT, "2023-02-28", ("lease", "current"), "£84,000"),
        ("What was the rent under the lease in 2022?", None, ("lease", "amended"), "£84,000"),
        ("What is the rent in the draft lease?", None, ("draft", "draft"), "£70,000"),
    ],
)
def test_another_time_or_version_answers_only_when_it_is_asked_for(firm, question, as_of, first, figure):
    reply = firm.ask("ana", question, as_of=as_of)
    assert quoted(reply)[0] == first
    assert set(re.findall(r"£[\d,]*\d", reply["answer"])) == {figure}


def test_an_edition_that_is_not_yet_in_force_answers_when_nothing_else_does(firm):
    reply = firm.ask("ana", HOTEL, as_of="2019-01-01")
    assert (reply["status"], quoted(reply)[0][1]) == ("unsure", "future")
    assert "not in force until" in reply["answer"]


def test_what_an_amendment_changed_is_listed(firm):
    reply = firm.ask("ana", "What did the second variation of the lease change?")
    assert reply["status"] == "answered" and [name for name, _ in quoted(reply)] == ["second", "second"]


def test_a_draft_answers_when_nothing_else_does_and_says_what_it_is(firm):
    firm.change("grant", "document:draft", "user:dee")
    firm.deployment.settle()
    reply = firm.ask("dee", RENT)
    assert (reply["status"], quoted(reply)[0]) == ("unsure", ("draft", "draft"))
    assert "a draft, which is not in force" in reply["answer"]


def test_a_filter_does_not_make_dead_words_current(firm):
    results = firm.search("ana", "the rent", filters={"documents": ["lease"]})["results"]
    assert {each["document"] for each in results} == {"lease"}
    assert [each["validity"] for each in results if "£84,000" in each["text"]] == ["amended"]
    assert quoted(firm.ask("ana", "What is the rent?", filters={"documents": ["lease"]}))[0] == (
        "first",
        "current",
    )
    without = firm.ask("ana", RENT, filters={"exclude_documents": ["first"]})
    assert (without["status"], quoted(without)[0]) == ("unsure", ("lease", "amended"))


def test_the_outline_and_the_command_line_show_the_family_and_each_changed_clause(firm):
    found = {
        (name, e["relation"], e["document"])
        for name in DOCUMENTS
        for e in outline(firm, "ana", name)["relations"]
    }
    assert found > LINKS and ("lease", "amended_by", "first") in found and len(found) == 2 * len(LINKS)
    changes = {each["clause"]: each["validity"] for each in outline(firm, "ana", "lease")["changes"]}
    assert changes == {
        "1.1": "amended",
        "2.1": "amended",
        "3.1": "amended",
        "4.1": "deleted",
        "5.1": "amended",
    }
    assert not outline(firm, "ana", "lease", as_of="2023-01-01")["changes"]
    clause = firm.call("GET", "/v1/text", "ana", params={"document": "lease", "clause": "4.1"})
    assert (clause["validity"], clause["changed_by"][0]["document"]) == ("deleted", "first")
    printed = firm.run("outline", "lease", "--as", "ana").stdout
    assert (
        "has draft DEED OF LEASE (draft)" in printed
        and "clause 4.1: deleted by first from 2023-03-01" in printed
    )
    assert "£95" in firm.run("ask", HOTEL, "--as", "ana", "--as-of", "2021-06-01").stdout


def without_revisions(reply):
    """Each tenant has its own revision of the same text."""
    return json.loads(json.dumps(reply), object_hook=lambda each: each | {"revision": None})


def all_that_is_shown(firm, user, documents):
    def spans(citations):
        return sorted(
            json.dumps([each[name] for name in ("document", "start", "validity", "changed_by")])
            for each in without_revisions(citations)
        )

    answers = [firm.ask(user, each) for each in (DEPOSIT, RENT, HOTEL, "When does the lease expire?")]
    outlines = [without_revisions(outline(firm, user, each)) for each in sorted(documents)]
    return (
        [(each["status"], each["notes"], each["named"], spans(each["citations"][:2])) for each in answers],
        spans(firm.search(user, "the rent and the deposit", k=100, rerank=False)["results"]),
        [[each[name] for name in ("validity", "relations", "changes", "outline")] for each in outlines],
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_forbidden_relative_and_the_order_of_publishing_change_nothing(firm, stack, seed):
    chance, user = random.Random(seed), f"user-{seed}"
    forbidden = {("first", "second", "lease", "travel")[seed], chance.choice(sorted(DOCUMENTS))}
    readable = chance.sample(sorted(DOCUMENTS.keys() - forbidden), len(DOCUMENTS) - len(forbidden))
    firm.changes(
        {"op": "grant", "target": f"document:{name}", "principals": [f"user:{user}"]} for name in DOCUMENTS
    )
    never_had = stack.firm()
    for some in (readable[:3], readable[3:]):
        never_had.publish({name: DOCUMENTS[name] for name in some}, [f"user:{user}"], version=1)
    before = all_that_is_shown(firm, user, readable)
    # The indexes still say that the user may read them.
    with firm.deployment.paused("access"):
        firm.changes(
            {"op": "deny", "target": f"document:{name}", "principals": [f"user:{user}"]} for name in forbidden
        )
        after = all_that_is_shown(firm, user, readable)
    assert before != after == all_that_is_shown(never_had, user, readable)


def test_a_deleted_amendment_stops_counting_at_once_and_a_stated_link_wins(stack):
    firm = stack.firm()
    firm.publish({"lease": lease(), "first": FIRST, "licence": LICENCE})
    assert "£91,500" in firm.ask("ana", RENT)["answer"]
    firm.publish({"first": FIRST}, relations=[{"relation": "amends", "document": "licence"}])
    assert [each["document"] for each in outline(firm, "ana", "first")["relations"]] == ["licence"]
    firm.publish({"first": FIRST})
    assert ("lease", "amended") in quoted(firm.ask("ana", RENT))
    firm.send("first", op="delete")
    firm.deployment.settle()
    assert quoted(firm.ask("ana", RENT))[0] == ("lease", "current")


def test_without_an_amendments_text_no_clause_is_taken_for_current(stack):
    firm = stack.firm()
    firm.publish({"lease": lease(), "first": FIRST})
    [stored] = (firm.deployment.settings.home / "blobs").glob(
        f"**/{document_key(firm.tenant, 'first')}/**/*.json"
    )
    stored.rename(aside := stored.with_suffix(".aside"))
    try:
        reply = firm.ask("ana", RENT)
    finally:
        aside.rename(stored)
    assert (reply["status"], reply["degraded"]) == ("unsure", ["amendments"])
    assert ("lease", "current") not in quoted(reply)


def test_a_citations_revision_follows_the_text_and_not_the_version(stack):
    firm, revisions = stack.firm(), []
    for text in (LICENCE, LICENCE, LICENCE.replace("crates", "boxes")):
        firm.publish({"licence": text})
        revisions.append(firm.search("ana", "storage fee")["results"][0]["revision"])
    assert revisions[0] == revisions[1] != revisions[2] == firm.open("ana", "licence").json()["revision"]


def test_a_link_that_a_publisher_states_can_be_given_to_an_unchanged_file_and_taken_back(stack, tmp_path):
    firm, file = stack.firm(), tmp_path / "first.txt"
    firm.publish({"lease": lease(), "licence": LICENCE})
    file.write_text(FIRST)

    def amended(*options):
        firm.run("publish", file, "--prefix", "", "--allow", "user:ana", "--wait", *options)
        return [each["document"] for each in outline(firm, "ana", "first.txt")["relations"]]

    assert amended() == ["lease"]
    assert amended("--relation", "amends:licence") == amended() == ["licence"]
    assert amended("--relation", "none") == amended() == []
    assert amended("--relation", "auto") == ["lease"]
    assert "draft_of" in firm.run("publish", file, "--relation", "alters:lease", code=2).stderr
    put = firm.request("PUT", "/v1/documents/x.txt", params={"relations": "amends"}, content=b"Words.")
    assert put.status_code == 422


def test_a_relative_that_a_reply_only_names_is_on_record(stack):
    firm = stack.firm()
    firm.publish({"lease": lease(), "first": FIRST})
    firm.search("ana", "the rent", filters={"documents": ["lease"]})
    outline(firm, "ana", "lease")
    firm.call("GET", "/v1/text", "ana", params={"document": "lease", "clause": "4.1"})
    records = firm.call("GET", "/v1/audit/disclosures", params={"document": "first"})["disclosures"]
    assert sorted(each["route"] for each in records) == ["outline", "search", "text"]


def test_a_review_gives_the_words_in_force_and_its_export_lets_go_of_a_revoked_amendment(stack):
    firm, questions = stack.firm(), ["What is the rent?"]
    firm.publish({"lease": lease(), "first": FIRST})

    def review(**fields):
        body = {"questions": questions, "filters": {"documents": ["lease"]}} | fields
        frames = firm.request("POST", "/v1/review", "ana", json=body).text.split("\n\n")
        [row] = [json.loads(each.partition("data: ")[2]) for each in frames if each.startswith("event: row")]
        return row

    row = review()
    assert quoted(row["cells"][0])[:2] == [("first", "current"), ("lease", "amended")]
    assert quoted(review(as_of="2022-01-01")["cells"][0])[0] == ("lease", "current")
    firm.change("revoke", "document:first", "user:ana")
    export = firm.request("POST", "/v1/review/workbook", "ana", json={"questions": questions, "rows": [row]})
    assert export.headers["x-rows-left-out"] == "1"
    assert quoted(review()["cells"][0])[0] == ("lease", "current")


def test_families_that_nothing_was_fitted_to_are_read_as_well_as_ever(stack):
    """The floors are a little below this estate's figures. Raise them when those rise."""
    firm, estate = stack.firm(), ROOT / "training/estates/held-out-families/orchards"
    firm.run("publish", estate / "docs", "--prefix", "", "--allow", "everyone", "--wait")
    report = firm.json("eval", estate / "questions.jsonl", "--as", "ana")
    versions, links = report["versions"], report["links"]
    assert versions["shown"] >= 0.85 and versions["dead as current"] <= 0.05, versions
    assert links["found"] == links["right"] >= 0.9 * links["labelled"], links


def test_a_revoked_amendment_applies_only_until_then_and_a_second_copy_of_it_changes_nothing(stack):
    firm = stack.firm()
    firm.publish({"lease": lease(), "first": FIRST, "copy": FIRST})
    reply = firm.ask("ana", RENT)
    assert [validity for _, validity in quoted(reply)[:2]] == ["current", "amended"]
    words = "1. The Deed of Variation dated 9 February 2023 is revoked."
    firm.publish({"later": variation(words, "SECOND DEED OF VARIATION", "4 August 2025")})
    reply = firm.ask("ana", RENT)
    assert quoted(reply)[0] == ("lease", "current") and "£91,500" not in reply["answer"]
    assert "£91,500" in firm.ask("ana", RENT, as_of="2025-08-03")["citations"][0]["text"]


def test_a_range_with_a_lapsed_change_in_it_is_not_current(stack):
    firm = stack.firm()
    words = 'From 1 March 2023 until 31 August 2023, in clause 2.1 "£84,000" is replaced by "£40,000".'
    firm.publish({"lease": lease(), "first": variation(f"1. {words}\n\n2. Clause 4.1 is deleted.")})
    assert firm.call("GET", "/v1/text", "ana", params={"document": "first"})["validity"] == "amended"
    assert quoted(firm.ask("ana", RENT))[0] == ("lease", "current")


def test_a_follow_up_on_a_document_that_was_deleted_meanwhile_is_not_found(stack):
    firm = stack.firm()
    firm.publish({"lease": lease()})
    conversation = firm.ask("ana", RENT)["conversation"]
    firm.send("lease", op="delete")
    firm.deployment.settle()
    for question in ("And what is the deposit in it?", "and clause 3.1?"):
        assert firm.ask("ana", question, conversation=conversation)["status"] == "not_found"


def test_a_question_about_who_a_party_is_gets_its_new_name(stack):
    firm = stack.firm()
    words = (
        "1. The parties note the Tenant's change of name from Larkfield Instruments Ltd to Quorra Optics Ltd."
    )
    firm.publish({"lease": lease(), "first": variation(words)})
    assert "Quorra" in firm.ask("ana", "Who is the tenant under the lease?")["citations"][0]["text"]


def test_an_amendment_that_is_asked_for_by_a_number_that_none_has_is_not_found(firm):
    reply = firm.ask("ana", "What did amendment no. 7 to the lease change?")
    assert (reply["status"], reply["citations"]) == ("not_found", [])


def test_a_clause_that_was_changed_and_then_reinstated_is_current_again(stack):
    firm, words = (
        stack.firm(),
        "1. Paragraph 2 of the First Variation is rescinded, and clause 2.1 is reinstated.",
    )
    firm.publish(
        {"lease": lease(), "first": FIRST, "later": variation(words, "SECOND VARIATION", "4 August 2025")}
    )
    reply = firm.ask("ana", RENT)
    assert ("lease", "current") in quoted(reply)[:2] and "£84,000 a year" in reply["answer"]
    assert all(each["validity"] != "current" for each in reply["citations"] if "£91,500" in each["text"])
    assert quoted(firm.ask("ana", RENT, as_of="2024-01-01"))[:2] == [
        ("first", "current"),
        ("lease", "amended"),
    ]


def test_a_change_to_one_definition_leaves_the_others_of_its_clause_alone(stack):
    terms = (
        '7. Definitions\n7.1 In this Lease:\n\n"Yard" means the north court.\n\n"Hours" means 8 am to 6 pm.\n'
    )
    words = '1. In the definition of "Hours" in clause 7.1, "6 pm" is replaced by "9 pm".'
    firm = stack.firm()
    firm.publish({"lease": lease(signed=terms), "first": variation(words)})
    found = [
        firm.call("GET", "/v1/definition", "ana", params={"document": "lease", "term": term})["validity"]
        for term in ("Yard", "Hours")
    ]
    assert found == ["current", "amended"]


def test_a_term_that_a_restatement_dropped_is_shown_as_superseded(stack):
    firm, restated = stack.firm(), lease(dated="2 October 2022").replace("DEED OF", "AMENDED AND RESTATED")
    levy = "\n7. Gardens\n7.1 The Tenant shall pay a landscaping levy of £600 a year.\n"
    firm.publish({"lease": lease(signed=levy), "restated": restated})
    reply = firm.ask("ana", "Do we still pay the landscaping levy under the lease?")
    assert (reply["status"], quoted(reply)[0]) == ("unsure", ("lease", "superseded"))

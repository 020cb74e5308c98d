"""The right clause of the right contract, or an honest "not found"."""

import json

import pytest

from tests.support.citations import assert_real
from tests.support.contracts import NDAS, nda


@pytest.fixture(scope="module")
def library(stack):
    firm = stack.firm()
    firm.publish(NDAS, ["everyone"])
    firm.change("deny", "document:2.txt", "user:ben")
    return firm


def cited(reply):
    return {citation["document"] for citation in reply["citations"]}


@pytest.mark.parametrize(
    "question",
    [
        "Which law governs our NDA with Quenby?",
        "governing law of the quenby nda",
        "Take the agreement between Larkfield and Quenby GmbH. Which law governs it?",
        "Which law governs Quenby's confidentiality agreement?",
        "Which law governs the Quemby deal?",
        "Which law applies to Quenby?",
        "which law govrens the Quenby contract",
    ],
)
def test_any_way_of_naming_a_document_finds_it_and_never_a_look_alike(library, question):
    reply = library.ask("ana", question)
    assert (reply["named"], cited(reply)) == (["2.txt"], {"2.txt"})
    assert "Bavaria" in reply["answer"]
    assert_real(library, "ana", reply["citations"])
    if "quenby" in question.lower():
        assert library.ask("ben", question)["status"] == "not_found"


@pytest.mark.parametrize(
    "question",
    [
        "How do I bake sourdough bread?",
        "Which law governs our NDA with Zanzibar Holdings?",
        "Which law governs the Quenby lease?",
        "what law governs the shell nda",
        "Google NDA - how long does it last?",
        "what law governs our contract with apple",
    ],
)
def test_what_the_documents_do_not_answer_is_not_found(library, question):
    reply = library.ask("ana", question)
    assert (reply["status"], reply["citations"]) == ("not_found", [])


@pytest.mark.parametrize(
    "question",
    [
        "What is the governing law for IBM?",
        "zenorith governing law",
        "What insurance must be carried under the Quenby NDA?",
    ],
)
def test_a_strangers_contract_or_an_absent_clause_is_never_answered(library, question):
    assert library.ask("ana", question)["status"] != "answered"


def test_several_names_each_get_an_answer_and_one_that_cannot_is_said_so(library):
    question = "Which law governs the Voltaris NDA and the Quenby NDA?"
    assert cited(library.ask("ana", question)) == {"1.txt", "2.txt"}
    partial = library.ask("ben", question)
    assert cited(partial) == {"1.txt"}
    assert partial["notes"] == ["No document that you can read matches “the Quenby NDA”."]


def test_a_question_across_all_contracts_says_how_many_it_covers(library):
    reply = library.ask("ana", "Across our contracts, how long does the duty of confidence last?")
    assert cited(reply) == set(NDAS)
    assert "3 closest documents" in reply["notes"][0]


def test_a_question_for_the_law_of_each_contract_gets_that_of_every_one(library):
    reply = library.ask("ana", "Which law governs each of our contracts? List all contracts.")
    assert cited(reply) == set(NDAS) and all(
        each in reply["answer"] for each in ("England", "Bavaria", "Ohio")
    )


def test_a_quotation_keeps_its_lead_in_and_its_exceptions(library):
    answer = library.ask("ana", "May we copy a prototype under the Voltaris NDA?")["answer"]
    assert all(words in answer for words in ("shall not", "copy any prototype", "unless the Discloser"))
    assert (
        "However, trade secrets"
        in library.ask("ana", "How long does confidence last in the Voltaris NDA?")["answer"]
    )


def test_a_long_list_is_quoted_with_the_lead_in_and_the_proviso_of_other_chunks(firm):
    goods = ["timber", "copper", "grain", "diesel", "wool", "cement", "glass", "saffron", "rubber", "salt"]
    items = "".join(
        f"({letter}) carry {good} on the deck of any vessel that is chartered under this Agreement, whether for its "
        f"own account or for that of an affiliate, an agent or any other person who asks it to do so;\n"
        for letter, good in zip("abcdefghij", goods, strict=True)
    )
    firm.publish(
        {
            "charter": f"1. Cargo\n1.1 The Carrier shall not:\n{items}unless the Owner consents.\n\n2. Fees\n2.1 None."
        }
    )
    reply = firm.ask("ana", "May the carrier carry cement on deck?")
    assert all(words in reply["answer"] for words in ("shall not", "cement", "unless the Owner consents"))
    assert_real(firm, "ana", reply["citations"])


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("section 4.1 of the Quenby NDA", "solicit"),
        ('"any prototype" Quenby NDA', "any prototype"),
        ("What does Confidential Information mean in the Quenby NDA?", "means all technical"),
        ("Who are the parties to the Quenby NDA?", "between Larkfield"),
        ("no-poach in the Quenby NDA", "solicit"),
    ],
)
def test_look_ups_and_terms_of_art_come_first(library, query, words):
    best = library.search("ana", query)["results"][0]
    assert best["document"] == "2.txt" and words in best["text"]


def test_only_identical_text_is_folded_and_its_copies_are_listed(firm):
    signed = "The fee is 4,000 pounds."
    firm.publish({"signed": signed, "copy": signed, "draft": signed.replace("4", "5")})
    firm.publish({"private": signed}, ["user:ben"])
    results = firm.search("ana", "fee")["results"]
    folded = sorted(sorted(each["document"] for each in (result, *result["copies"])) for result in results)
    assert folded == [["copy", "signed"], ["draft"]]


def test_follow_ups_keep_the_document_or_the_question(library):
    first = library.ask("ana", "Can we solicit employees under the Voltaris NDA?")

    def then(question):
        return library.ask("ana", question, conversation=first["conversation"])

    assert "13 months" in then("and how long does that last?")["answer"]
    assert "England" in then("Which law governs?")["answer"]
    assert "Ohio" in then("what about the Ostrander one?")["answer"]
    assert "Bavaria" in then("and for Quenby?")["answer"]
    stolen = library.request(
        "POST", "/v1/ask", "ben", json={"question": "and?", "conversation": first["conversation"]}
    )
    assert stolen.status_code == 404


def test_a_follow_up_on_a_revoked_turn_is_not_found(firm):
    firm.publish({"a": nda("Voltaris", 3), "b": nda("Quenby", 7)})
    conversation = firm.ask("ana", "Can we solicit employees under the Voltaris NDA?")["conversation"]
    with firm.deployment.paused("indexer"):
        firm.change("revoke", "document:a", "user:ana")
        for question in ("and how long does that last?", "Which law governs?"):
            reply = firm.ask("ana", question, conversation=conversation)
            assert (reply["status"], reply["named"]) == ("not_found", [])
        assert firm.ask("ana", "How long must Voltaris keep confidence?")["status"] == "not_found"


def test_eval_scores_a_firms_own_questions_and_samples_real_ones(library, tmp_path):
    start = NDAS["3.txt"].index("5.1")
    labels = [
        {
            "question": "Which law governs the Ostrander NDA?",
            "about": "3.txt",
            "spans": [[start, start + 40]],
        },
        {"question": "Which law governs the Quenby NDA?", "relevant": ["1.txt"]},
        {"question": "How do I bake sourdough bread?", "relevant": []},
    ]
    (tmp_path / "q.jsonl").write_text("\r\n".join(map(json.dumps, labels)), "utf-8-sig")
    mean = library.json("eval", tmp_path / "q.jsonl", "--as", "cy")["mean"]
    assert (mean["recall@4000ch"], mean["right document"], mean["abstained"], mean["real citations"]) == (
        1,
        0.5,
        1,
        1,
    )
    library.request("POST", "/v1/feedback", "cy", json={"question": labels[1]["question"], "right": False})
    sample = library.json("eval", "--as", "cy")
    assert {"not found", "one document", "marked wrong"} <= {row["stratum"] for row in sample}
    assert any("Bavaria" in row["quoted"] for row in sample if row["stratum"] == "marked wrong")


def test_a_document_can_be_left_out_by_name(library):
    assert cited(library.ask("ana", "Which law governs our NDAs other than the Quenby NDA?")) == {
        "1.txt",
        "3.txt",
    }


def test_a_conversation_may_turn_to_a_policy_but_never_to_a_look_alike(firm):
    firm.publish(
        {
            "a": nda("Voltaris", 3),
            "gifts": "Gifts Policy\n\n1. Staff may accept a gift from a client below £50.",
        }
    )
    conversation = firm.ask("ana", "Which law governs the Shell NDA?")["conversation"]
    assert (
        firm.ask("ana", "Which law governs it, and where?", conversation=conversation)["status"]
        == "not_found"
    )
    assert "a" not in cited(firm.ask("ana", "Can we solicit employees?", conversation=conversation))
    assert cited(firm.ask("ana", "Can I accept a gift from a client?", conversation=conversation)) == {
        "gifts"
    }


def test_a_condition_in_the_next_sentence_or_clause_is_quoted_too(firm):
    lease = """1. Rent\n1.1 The rent is due monthly.\n\n2. Subletting
2.1 The Tenant may sublet the Premises. The Landlord must first consent in writing.
2.2 Clause 2.1 does not apply during the first three years.\n\n3. Repairs\n3.1 The Landlord repairs the roof."""
    firm.publish({"lease": lease})
    for question in ("Can the tenant sublet?", "clause 2"):
        answer = firm.ask("ana", question)["answer"]
        assert "first consent" in answer and "three years" in answer and "roof" not in answer

"""The register and lists give every agreement's terms as amended, and nothing of one that is forbidden."""

import csv
import io
import json

import pytest
from openpyxl import load_workbook

from tests.support.agreements import AGREEMENTS, supply
from tests.support.citations import assert_real

TODAY = "2027-01-01"


@pytest.fixture(scope="module")
def firm(stack):
    """Ben reads neither the amendment nor Corvid's agreement, and Cy nothing but the amendment."""
    firm = stack.firm()
    firm.publish(AGREEMENTS, ["user:ana", "user:ben"])
    firm.changes(
        {"op": "deny", "target": f"document:{e}", "principals": ["user:ben"]} for e in ("ashby-1", "corvid")
    )
    firm.change("grant", "document:ashby-1", "user:cy")
    stack.settle()
    return firm


def register(firm, user="ana", **fields):
    return firm.call("POST", "/v1/register", user, json={"as_of": TODAY} | fields)


def values(firm, user="ana", **fields):
    rows = register(firm, user, **fields)["rows"]
    return {row["document"]: {name: e["value"] for name, e in row["terms"].items() if e} for row in rows}


def listed(firm, question, user="ana", **fields):
    documents = firm.ask(user, question, as_of=TODAY, **fields)["documents"]
    return documents and [each["document"] for each in documents]


def test_each_agreement_has_one_row_with_its_terms_as_amended_and_real_citations(firm):
    rows = register(firm)["rows"]
    assert [(row["document"], row["family"]) for row in rows] == [
        ("ashby", ["ashby-1"]),
        ("birch", []),
        ("corvid", []),
        ("nda", []),
    ]
    assert_real(firm, "ana", [each["citation"] for row in rows for each in row["terms"].values() if each])
    found = values(firm)
    assert found["ashby"] == {
        "agreement_date": "2020-03-03",
        "effective_date": "2020-04-01",
        "expires": "2028-03-31",
        "current_term_ends": "2028-03-31",
        "governing_law": "Scotland",
        "anti_assignment": True,
        "insurance": True,
    }
    assert rows[0]["terms"]["expires"]["citation"]["document"] == "ashby-1"
    renewal = [
        found["birch"][name] for name in ("expires", "current_term_ends", "renewal_term", "renewal_notice")
    ]
    assert renewal == ["2022-12-31", "2027-12-31", "P1Y", "P90D"]
    assert found["corvid"]["expires"] == "perpetual"
    assert (found["nda"]["sharing_with_third_parties"], found["nda"]["copies"]) == (True, False)


def test_an_earlier_day_has_the_terms_and_the_agreements_of_that_day(firm):
    then = values(firm, as_of="2023-01-01")
    assert list(then) == ["ashby", "birch", "nda"]
    assert then["ashby"]["expires"] == "2025-03-31" and then["birch"]["current_term_ends"] == "2023-12-31"
    assert "exclusivity" in then["ashby"] and "insurance" not in then["ashby"]


@pytest.mark.parametrize(
    ("where", "wanted"),
    [
        ({"expires": {"from": "2028-01-01", "to": "2028-12-31"}}, ["ashby"]),
        ({"expires": "2025"}, []),
        ({"expires": "perpetual"}, ["corvid"]),
        ({"expires": None}, ["nda"]),
        ({"current_term_ends": {"to": "2027-12-31"}}, ["birch"]),
        ({"exclusivity": True}, ["birch"]),
        ({"exclusivity": False, "anti_assignment": True}, ["ashby", "corvid"]),
        ({"insurance": True, "governing_law": "scots law"}, ["ashby"]),
        ({"governing_law": ["NSW", "NY"]}, ["birch", "corvid", "nda"]),
        ({"governing_law": {"not": "United States"}}, ["ashby", "birch"]),
        ({"governing_law": "Ireland"}, []),
        ({"renewal_notice": {"from": "P3M"}}, ["birch"]),
        ({"party": "birchall", "kind": "supply"}, ["birch"]),
        ({"copies": False}, ["nda"]),
    ],
)
def test_a_filter_applies_to_the_terms_as_amended(firm, where, wanted):
    assert list(values(firm, where=where)) == wanted


def test_pages_follow_the_sort_with_unknown_values_last(firm):
    pages = [register(firm, sort="-expires", limit=1)]
    while pages[-1]["next"]:
        pages.append(register(firm, sort="-expires", limit=1, cursor=pages[-1]["next"]))
    assert [(e["rows"][0]["document"], e["total"]) for e in pages] == [
        (e, 4) for e in ("corvid", "ashby", "birch", "nda")
    ]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"where": {"expiry": "2028"}}, "no term 'expiry'"),
        ({"where": {"expires": "2028-02-30"}}, "takes a date"),
        ({"where": {"insurance": "yes"}}, "true or false"),
        ({"where": {"renewal_term": {"over": "P1Y"}}}, "`from`, `to`"),
        ({"where": {"expires": {"from": "2029", "to": "2028"}}}, "after its `to`"),
        ({"where": {"governing_law": {"not": "Englnd"}}}, "Did you mean England"),
        ({"sort": "colour"}, "no term 'colour'"),
        ({"cursor": "e30="}, "cursor"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(firm, body, cause):
    reply = firm.request("POST", "/v1/register", "ana", json=body)
    assert reply.status_code == 422 and cause in reply.json()["detail"]


def test_a_forbidden_document_looks_just_like_a_missing_one_while_the_indexes_lag(firm, stack):
    lacking = stack.firm()
    lacking.publish(
        {name: text for name, text in AGREEMENTS.items() if name not in ("ashby-1", "corvid")}, ["user:ben"]
    )
    for name in ("ashby-1", "corvid"):
        firm.change("grant", f"document:{name}", "user:di")
    firm.changes(
        {"op": "grant", "target": f"document:{name}", "principals": ["user:di"]} for name in AGREEMENTS
    )
    stack.settle()
    with stack.paused("access"):
        firm.changes(
            {"op": "revoke", "target": f"document:{e}", "principals": ["user:di"]}
            for e in ("ashby-1", "corvid")
        )
        for where in (
            {},
            {"insurance": True},
            {"exclusivity": True},
            {"expires": "2028"},
            {"party": "Corvid"},
        ):
            assert values(firm, "di", where=where) == values(lacking, "ben", where=where)
            assert register(firm, "di", where=where)["total"] == len(values(lacking, "ben", where=where))
        for question in ("How many contracts do we have?", "Which contracts do we have with Corvid?"):
            assert firm.ask("di", question)["answer"] == lacking.ask("ben", question)["answer"]
    assert values(firm, "ben")["ashby"]["expires"] == "2025-03-31"


def test_an_amendment_whose_base_cannot_be_found_has_a_row_and_lacks_nothing(firm):
    assert list(values(firm, "cy")) == ["ashby-1"]
    assert values(firm, "cy", where={"anti_assignment": False}) == {}


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Which contracts expire next year?", ["ashby"]),
        ("which agreements reach the end of their current term in 2027", ["birch"]),
        ("How many contracts are under New York law?", ["corvid", "nda"]),
        ("contracts not governed by NY law", ["ashby", "birch"]),
        ("Do any of our contracts roll over automatically?", ["birch"]),
        ("I'm planning a sale. Pull the agreements that can't be assigned.", ["ashby", "corvid"]),
        ("Which supply agreements have no exclusivity clause?", ["ashby", "corvid"]),
        ("Which contracts require insurance and were signed before 2021?", ["ashby"]),
        ("what contracts do we have with birchall?", ["birch"]),
        ("Scots law contracts", ["ashby"]),
        ("Which contracts have been amended?", ["ashby"]),
        (
            "which contracts reach the end of their current term between October and March?",
            ["ashby", "birch"],
        ),
        ("Which NDAs forbid copying?", ["nda"]),
        ("Which contracts have a change of control clause?", []),
        ("Do any of these require a party to be insured?", ["ashby"]),
        ("How many are exclusive?", ["birch"]),
        ("anti-assignment clauses", ["ashby", "corvid"]),
        ("governing law: Scotland", ["ashby"]),
        ("anti-assignment + insurance", ["ashby"]),
        ("Which contracts have a no assignment clause?", ["ashby", "corvid"]),
        ("Which contracts are not missing an insurance clause?", ["ashby"]),
        ("contracts with insurance, audit rights or exclusivity", ["ashby", "birch"]),
        ("contracts without audit rights, insurance or exclusivity", ["corvid", "nda"]),
        ("contracts with no exclusivity that require insurance", ["ashby"]),
        ("Which contracts have no governing law clause?", []),
        ("When does each contract without insurance expire?", ["birch", "corvid", "nda"]),
        ("birchall exclusivity", None),
        ("Any exclusivity in the Birchall supply agreement?", None),
        ("Is it risky to sign agreements without an insurance clause?", None),
        ("Which contracts need the approval of the board?", None),
        ("I am off to Lisbon next month. Is there anything I have to do so that I am insured?", None),
        ("What do we pay Birchall for a pallet?", None),
    ],
)
def test_a_question_for_a_list_gets_every_match(firm, question, wanted):
    assert listed(firm, question) == wanted


@pytest.mark.parametrize(
    "question",
    [
        "contracts where there's no exclusivity",
        "agreements containing no exclusivity clause",
        "contracts that dont have exclusivity",
        "Which deals do not address exclusivity?",
        "no exclusivity contracts",
        "exclusivity clause missing",
        "Filter out anything with an exclusivity clause and show me the rest.",
    ],
)
def test_a_list_of_those_that_lack_a_clause_is_never_turned_round(firm, question):
    assert listed(firm, question) == ["ashby", "corvid", "nda"]


def test_leaving_out_either_of_two_clauses_lists_those_with_neither(firm):
    neither = set(listed(firm, "contracts without exclusivity")) & set(
        listed(firm, "contracts without insurance")
    )
    left = listed(firm, "Filter out anything with exclusivity or insurance and show me the rest.")
    assert neither and set(left) == neither


def test_a_term_that_is_asked_of_each_contract_comes_with_each(firm):
    reply = firm.ask("ana", "When does each of our supply agreements expire?", as_of=TODAY)
    found = {each["document"]: each["values"]["expires"] for each in reply["documents"]}
    assert found == {name: each["expires"] for name, each in values(firm).items() if name != "nda"}
    assert reply["documents"][0]["citation"]["document"] == "ashby-1"


@pytest.mark.parametrize(
    ("then", "wanted"),
    [
        ("only New York law", ["corvid"]),
        ("the ones with insurance", ["ashby"]),
        ("when does each of them expire?", ["ashby", "corvid"]),
    ],
)
def test_a_follow_up_keeps_to_the_last_list(firm, then, wanted):
    first = firm.ask("ana", "Which contracts restrict assignment?")
    reply = firm.ask("ana", then, conversation=first["conversation"])
    assert [each["document"] for each in reply["documents"]] == wanted


def test_a_few_words_that_follow_a_question_about_one_contract_are_no_list(firm):
    first = firm.ask("ana", "Which law governs the Birchall supply agreement?")
    reply = firm.ask("ana", "exclusivity?", conversation=first["conversation"])
    assert reply["documents"] is None and reply["citations"][0]["document"] == "birch"


def test_a_list_says_how_it_was_read_cites_each_match_and_is_on_record(firm):
    reply = firm.ask("ana", "Which contracts have an exclusivity clause or must be insured?", as_of=TODAY)
    assert reply["status"] == "answered" and reply["answer"].startswith(
        "The question was read as: agreements with an"
    )
    citations = [each["citation"] for each in reply["documents"]]
    assert [each["document"] for each in citations] == ["ashby-1", "birch"]
    assert_real(firm, "ana", citations)
    records = firm.call("GET", "/v1/audit/disclosures", params={"document": "ashby"})["disclosures"]
    assert any(each["route"] == "ask" and each["shown"][0]["end"] == 0 for each in records)
    narrowed = listed(firm, "and which of those renew automatically?", conversation=reply["conversation"])
    assert narrowed == ["birch"]


def test_a_subject_that_is_no_term_is_searched_for_and_may_be_incomplete(firm):
    reply = firm.ask("ana", "Which contracts have a force majeure clause?")
    assert [each["document"] for each in reply["documents"]] == ["birch"]
    assert reply["status"] == "unsure" and "may be incomplete" in reply["notes"][0]


def test_an_answer_says_which_way_an_nda_goes_and_when_it_lacks_the_clause(firm):
    def ask(question):
        return firm.ask("ana", f"Under the Dunmore NDA, {question}")

    copying, lacking = ask("may we make copies?"), ask("is reverse engineering prohibited?")
    assert copying["status"] == "answered" and copying["answer"].startswith("The agreement forbids copying")
    assert "shall not copy" in copying["citations"][0]["text"]
    assert ask("can we share it with our advisers?")["answer"].startswith("The agreement allows sharing")
    assert lacking["status"] == "not_found" and "does not seem to have" in lacking["notes"][0]


def test_an_export_has_every_row_as_text_and_a_deleted_agreement_leaves_it(stack, tmp_path):
    firm, term = stack.firm(), "This Agreement expires on 30 June 2031."
    firm.publish({f"={n}": supply(f"Maker{n} Tools", term, "Irish law") for n in range(205)})
    assert len(firm.ask("ana", "Which contracts expire in 2031?")["documents"]) == 205
    firm.run("delete", "=0")
    firm.run("register", "--as", "ana", "--where", "expires=2031", "-o", tmp_path / "register.xlsx")
    header, *rows = load_workbook(tmp_path / "register.xlsx").active.iter_rows()
    assert len(rows) == 204 and {(row[0].data_type, row[0].value[0]) for row in rows} == {("s", "=")}
    text = firm.request("POST", "/v1/register/export?format=csv", "ana", json={}).content.decode("utf-8-sig")
    first = next(csv.DictReader(io.StringIO(text)))
    assert list(first) == [each.value for each in header]
    assert (first["document"], first["expires"], first["expires source"]) == ("'=1", "2031-06-30", "clause 1")


def test_the_public_estate_s_lists_are_right(stack, public_data):
    estate, firm = public_data("estates", "shipper") / "shipper", stack.firm()
    firm.run("publish", estate / "docs", "--prefix", "", "--allow", "everyone", "--wait")
    lines = [json.loads(each) for each in (estate / "lists.jsonl").read_text().splitlines()]
    assert sum(set(listed(firm, e["question"])) == set(e["documents"]) for e in lines) >= 7

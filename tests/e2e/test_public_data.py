"""Real contracts and real files, from the folder to the spreadsheet."""

import json

import pytest
from openpyxl import load_workbook

from tests.support.citations import assert_real
from tests.support.deployment import until

MERGER = "Contango_Oil_&_Gas_KKR_&_Co.txt"
NDAS = 40


@pytest.fixture(scope="module")
def contracts(public_data):
    folder = public_data("contracts", "contractnli", "questions", MERGER)
    for nda in sorted((folder / "docs" / "contractnli").iterdir())[NDAS:]:
        nda.unlink()
    return folder


@pytest.fixture(scope="module")
def firm(contracts, own_stack):
    firm = own_stack.firm()
    firm.run("publish", contracts / "docs", "--prefix", "", "--allow", "user:ana", "--wait")
    return firm


def test_questions_about_the_ndas_cite_their_own_document_exactly(firm, contracts):
    labelled = map(json.loads, (contracts / "questions.jsonl").read_text().splitlines())
    kept = {f"contractnli/{path.name}" for path in (contracts / "docs" / "contractnli").iterdir()}
    questions = [each for each in labelled if each["about"] in kept and each["spans"]][::10]
    answered = [
        (each, reply["citations"])
        for each in questions
        if (reply := firm.ask("ana", each["question"]))["citations"]
    ]
    assert len(answered) > len(questions) * 0.6
    for question, citations in answered:
        text = (contracts / "docs" / question["about"]).read_text("utf-8-sig")
        assert all(
            (each["document"], each["text"]) == (question["about"], text[each["start"] : each["end"]])
            for each in citations
        )


def test_a_review_has_no_row_for_a_forbidden_document_and_its_cells_stay_text(firm, contracts, tmp_path):
    names = [
        f"contractnli/{path.name}" for path in sorted((contracts / "docs" / "contractnli").iterdir())[:8]
    ]
    firm.changes({"op": "move", "target": f"document:{name}", "matter": "ndas"} for name in names)
    firm.change("grant", "matter:ndas", "user:ben")
    firm.change("deny", f"document:{names[0]}", "user:ben")
    firm.deployment.settle()
    questions = ["=Which law governs?", "How do I bake sourdough bread?"]
    firm.run("review", *questions, "--matter", "ndas", "--as", "ben", "-o", tmp_path / "review.xlsx")
    header, *rows = load_workbook(tmp_path / "review.xlsx").active.iter_rows()
    assert [row[0].value for row in rows] == names[1:]
    assert (header[2].value, header[2].data_type) == (questions[0], "s")
    assert any("law" in row[2].value.lower() and "[1]" in row[3].value for row in rows if row[3].value)
    assert {row[4].value for row in rows} == {"not found"}


def test_everything_is_still_there_after_a_restart_and_after_a_rebuild(firm):
    def everything():
        until(lambda: not firm.search("ana", "warm")["degraded"])
        status = firm.deployment.json("status")
        reply = firm.ask("ana", "What is the termination fee in the Contango deal?")
        assert_real(firm, "ana", reply["citations"])
        return (
            status["documents"],
            status["chunks"],
            status["dead_letters"],
            reply["citations"][0]["document"],
        )

    before = everything()
    assert (before[0], *before[2:]) == (NDAS + 1, 0, f"maud/{MERGER}")
    firm.deployment.run("down")
    firm.deployment.run("up")
    assert everything() == before
    firm.deployment.run("rebuild", "--wait")
    assert everything() == before

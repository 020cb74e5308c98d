"""An export holds only what the server made, for what the asker may read now, and is on record."""

import io
import json

import pytest
from openpyxl import load_workbook

QUESTIONS = ["How much is the rent?"]


@pytest.fixture
def rows(firm):
    firm.publish(
        {name: f"The rent is {n}00 pounds." for n, name in enumerate("abc", 1)},
        allow=["user:ana", "user:ben"],
    )
    frames = firm.request("POST", "/v1/review", "ana", json={"questions": QUESTIONS}).text.split("\n\n")
    return [json.loads(frame.partition("data: ")[2]) for frame in frames if frame.startswith("event: row")]


def export(firm, rows, user="ana", questions=QUESTIONS):
    return firm.request("POST", "/v1/review/workbook", user, json={"questions": questions, "rows": rows})


def test_rows_that_were_walled_or_deleted_since_are_left_out_and_the_rest_are_recorded(firm, rows):
    firm.change("deny", "document:a", "user:ana")
    firm.run("delete", "b")
    reply = export(firm, rows * 2)
    _, *cells = load_workbook(io.BytesIO(reply.content)).active.values
    assert [(row[0], "300 pounds" in row[2]) for row in cells] == [("c", True)]
    assert reply.headers["x-rows-left-out"] == "2"
    (record,) = (
        e for e in firm.call("GET", "/v1/audit/disclosures")["disclosures"] if e["route"] == "export"
    )
    assert {(each["document"], each["end"]) for each in record["shown"]} == {("c", 0), ("c", 23)}


def test_a_row_that_the_server_did_not_make_for_this_asker_is_refused(firm, rows):
    row, cell = rows[0], rows[0]["cells"][0]
    replies = [
        export(firm, [row | {"cells": [cell | {"answer": "The rent is nil."}]}]),
        export(firm, [row | {"title": "Forged"}]),
        export(firm, [row | {"seal": "ü"}]),
        export(firm, [row | {"cells": [cell] * 5000}]),
        export(firm, [row], user="ben"),
        export(firm, [row], questions=["Is there a bribe?"]),
    ]
    assert [reply.status_code for reply in replies] == [422] * 6

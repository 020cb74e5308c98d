"""The shared files that each have a known fault, published and read through the API."""

import json
import re

from tests.support.citations import assert_real


def unmet(firm, case):
    text = re.sub(" +", " ", firm.open("ana", case["file"]).json()["text"])
    yield from (f"lacks {each}" for each in case["has"] if not re.search(each, text, re.IGNORECASE))
    yield from (f"has {each}" for each in case["lacks"] if re.search(each, text, re.IGNORECASE))
    for clause in case.get("clauses", ()):
        wanted = {"document": case["file"], "clause": clause}
        if not firm.request("GET", "/v1/text", "ana", params=wanted).is_success:
            yield f"has no clause {clause}"
    if ask := case.get("ask"):
        citations = firm.ask("ana", ask["question"])["citations"]
        assert_real(firm, "ana", citations)
        if ask["wants"] not in citations[0]["text"] or ask["never_first"] in citations[0]["text"]:
            yield f"does not cite {ask['wants']} first"


def test_every_file_is_read_as_a_person_sees_it(firm, public_data):
    folder = public_data("faults")
    cases = list(map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines()))
    firm.run(
        "publish", *(folder / each["file"] for each in cases), "--prefix", "", "--allow", "user:ana", "--wait"
    )
    assert cases and [(case["file"], each) for case in cases for each in unmet(firm, case)] == []

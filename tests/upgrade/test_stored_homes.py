"""A home that an earlier release wrote opens whole. `record_home.py` makes the archives."""

import json
import tarfile
from pathlib import Path
from unittest.mock import ANY

import pytest
from pypdfium2 import PdfDocument

from tests.support.deployment import Deployment, files_with


@pytest.fixture(
    scope="module", params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name
)
def upgraded(request, tmp_path_factory):
    """The running deployment, and what the earlier release said of it."""
    folder = tmp_path_factory.mktemp("upgrade")
    with tarfile.open(request.param) as archive:
        archive.extractall(folder, filter="data")
    deployment = Deployment(folder / "home", {"PRIVITY_NAMESPACE": "privity"})
    try:
        deployment.run("up")
        yield deployment, json.loads((folder / "said.json").read_text())
    finally:
        deployment.local.down()


def as_far_as(before, now):
    """Drops from a reply the fields that the earlier release did not have."""
    if isinstance(before, dict):
        return {key: as_far_as(before[key], now[key]) for key in before}
    if isinstance(before, list):
        return [as_far_as(*pair) for pair in zip(before, now, strict=True)]
    return now


def test_the_logs_are_whole_and_an_old_checkpoint_verifies(upgraded):
    deployment, said = upgraded
    firm = deployment.firm("default")
    log = firm.call("GET", "/v1/audit/log")["events"]
    disclosures = firm.call("GET", "/v1/audit/disclosures", params={"questions": True})["disclosures"]
    # Why a record is unreadable is worded anew, since more framings are read.
    before = [each | {"reason": ANY} if each["status"] == "unreadable" else each for each in said["log"]]
    assert as_far_as(before, log[: len(before)]) == before
    assert as_far_as(said["disclosures"], disclosures[: len(said["disclosures"])]) == said["disclosures"]
    assert firm.call("POST", "/v1/audit/verify", json=said["checkpoint"])["intact"]


def test_each_user_reads_and_finds_just_what_they_did(upgraded):
    deployment, said = upgraded
    names = {each["document"] for each in said["ingest"]} | {"memo"}
    for asker, documents in said["readable"].items():
        tenant, user = asker.split("/")
        firm = deployment.firm(tenant)
        opened = {name: reply.json() for name in names if (reply := firm.open(user, name)).is_success}
        assert opened.keys() == documents.keys()
        for name, before in documents.items():
            assert as_far_as(before, opened[name]) == before
            assert (opened[name]["validity"], opened[name]["relations"]) == ("current", [])
        for alpha in (0, 1):
            assert firm.found(user, "rent recipe", alpha=alpha, interpret=False) == documents.keys()


def test_each_event_has_the_state_that_it_had_and_nothing_is_amiss(upgraded):
    deployment, said = upgraded
    names = list(dict.fromkeys(each["document"] for each in said["ingest"]))
    events = deployment.firm("default").call("GET", "/v1/ingest", params={"document": names})["events"]
    assert events == [each | {"renamed_to": [], "relations": None, "notices": []} for each in said["ingest"]]
    assert [each.key for each in deployment.dead_letters()] == ["south/void.docx"]
    assert deployment.json("doctor")["healthy"]


def read(firm, span, **more):
    wanted = {name: span[name] for name in ("document", "version", "start", "end")}
    return firm.request("GET", "/v1/text", "eve", params=wanted | more)


def test_an_old_citation_or_disclosure_leads_to_the_same_words_or_says_that_it_cannot(upgraded):
    firm, said = upgraded[0].firm("south"), upgraded[1]["marked"]
    records = firm.call("GET", "/v1/audit/disclosures")["disclosures"][: len(said["disclosures"])]
    disclosed = [each for record in records for each in record["shown"] if each["end"]]
    spans = [(each, {}) for each in said["citations"]] + [(e, {"revision": e["revision"]}) for e in disclosed]
    moved = set()
    for span, more in spans:
        words, reply = said["texts"][span["document"]][span["start"] : span["end"]], read(firm, span, **more)
        if any(each in words for each in ("Marrable", "thirty", "public wharf")):
            assert reply.status_code == 409 and "read again" in reply.text and "Marrable" not in reply.text
        else:
            assert reply.json()["text"] == words
            moved |= {span["document"]} if reply.json()["start"] != span["start"] else set()
    assert disclosed and moved == {"deed.pdf", "hire.docx"}


def test_a_fresh_citation_of_a_file_that_was_read_again_needs_no_revision(upgraded):
    firm = upgraded[0].firm("south")
    for question in (
        "Who gave the warning?",
        "Who pays for the mediation?",
        "Where may the barge be moored?",
    ):
        citations = firm.ask("eve", question)["citations"]
        assert citations and all(read(firm, each).json()["text"] == each["text"] for each in citations)


def test_words_that_the_old_parser_gave_away_are_covered_now(upgraded):
    firm = upgraded[0].firm("south")
    file = firm.request("GET", "/v1/original", "eve", params={"document": "deed.pdf"}).content
    assert [page.get_textpage().get_text_range() for page in PdfDocument(file)] == [""]
    assert "Marrable" not in firm.open("eve", "deed.pdf").text + str(
        firm.search("eve", "warning by Marrable")
    )
    assert firm.open("eve", "deed.pdf", revision="unrecorded").status_code == 409
    assert "on page 1" in firm.ingest("deed.pdf")[0]["notices"][0]


def test_a_file_that_is_now_refused_does_not_bring_its_older_version_back(upgraded):
    firm = upgraded[0].firm("south")
    assert [each["state"] for each in firm.ingest("void.docx")] == ["dead", "superseded"]
    assert firm.open("eve", "void.docx").status_code == 404
    assert "void.docx" not in firm.found("eve", "offer for the quarry", interpret=False)
    firm.send("void.docx", "The third offer for the quarry stands.", version=3)
    firm.deployment.settle()
    assert firm.open("eve", "void.docx").json()["version"] == 3


def test_the_old_keyword_store_is_erased_with_what_no_purge_reached(upgraded):
    home = upgraded[0].settings.home
    assert not (home / "servers" / "lexical").exists() and not files_with(home, "xylophon")


def test_ids_that_can_no_longer_be_made_still_work(upgraded):
    firm = upgraded[0].firm("default")
    for matter, document in (("Heron", "twin"), (" heron", "highest")):
        firm.change("grant", f"matter:{matter}", "user:fay")
        assert firm.open("fay", document).is_success
        assert firm.change("deny", f"matter:{matter}", "user:fay")["unknown"] == []
        assert firm.open("fay", document).status_code == 404
    firm.run("delete", "highest")
    assert firm.open("ana", "highest").status_code == 404

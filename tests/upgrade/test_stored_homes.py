"""A home that an earlier release wrote opens whole. `record_home.py` makes the archives."""

import json
import tarfile
from pathlib import Path

import pytest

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
    assert log[: len(said["log"])] == said["log"]
    assert disclosures[: len(said["disclosures"])] == said["disclosures"]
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
    assert events == [each | {"renamed_to": [], "relations": None} for each in said["ingest"]]
    assert deployment.dead_letters() == [] and deployment.json("doctor")["healthy"]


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

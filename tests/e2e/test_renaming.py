"""`privity publish` after files were renamed, moved, copied and edited."""

import json
import shutil

import pytest

from tests.support.contracts import NDAS

USERS = ("ana", "bob", "cy", "di")


@pytest.fixture
def share(firm, tmp_path):
    """Of the NDA's readers, Bob is denied, Cy is behind its matter's wall, and Di was revoked."""
    share = tmp_path / "acme"
    (share / "2024").mkdir(parents=True)
    (share / "2024" / "nda.txt").write_text(NDAS["1.txt"])
    firm.changes(
        [
            {"op": "grant", "target": "document:acme/2024/nda.txt", "principals": ["user:di"]},
            {"op": "revoke", "target": "document:acme/2024/nda.txt", "principals": ["user:di"]},
            {"op": "deny", "target": "document:acme/2024/nda.txt", "principals": ["user:bob"]},
            {"op": "move", "target": "document:acme/2024/nda.txt", "matter": "heron"},
            {"op": "deny", "target": "matter:heron", "principals": ["user:cy"]},
        ]
    )
    publish(firm, share)
    assert readers(firm, "2024/nda.txt") == {"ana"}
    return share


def publish(firm, share, code=0):
    return firm.json("publish", share, *(f"--allow=user:{user}" for user in USERS), "--wait", code=code)


def readers(firm, name):
    return {user for user in USERS if firm.open(user, f"acme/{name}").is_success}


def test_a_moved_file_keeps_every_guard_and_its_old_id_is_retired(firm, share):
    (share / "2024" / "nda.txt").rename(share / "NDA (signed).txt")
    (outcome,) = publish(firm, share)["files"]
    assert outcome["renamed_from"] == ["acme/2024/nda.txt"]
    publish(firm, share)
    assert (readers(firm, "NDA (signed).txt"), readers(firm, "2024/nda.txt")) == ({"ana"}, set())
    assert firm.found("ana", "confidential") == {"acme/NDA (signed).txt"}

    firm.change("revoke", "document:acme/NDA (signed).txt", "user:ana")
    (share / "NDA (signed).txt").rename(share / "2024" / "nda.txt")
    publish(firm, share)
    assert readers(firm, "2024/nda.txt") == set()


def test_a_file_moved_into_a_folder_that_is_published_alone_keeps_its_guards(firm, share):
    (share / "signed").mkdir()
    (share / "2024" / "nda.txt").rename(share / "signed" / "nda.txt")
    firm.run(
        "publish",
        share / "signed",
        "--prefix",
        "acme/signed",
        *(f"--allow=user:{user}" for user in USERS),
        "--wait",
    )
    assert (readers(firm, "signed/nda.txt"), readers(firm, "2024/nda.txt")) == ({"ana"}, set())


def test_a_file_whose_old_name_another_has_taken_is_published_closed(firm, share):
    (share / "2024" / "nda.txt").rename(share / "archived.txt")
    (share / "2024" / "nda.txt").write_text("A new draft is to follow.")
    assert any("had until now" in note for note in publish(firm, share)["notes"])
    assert (readers(firm, "archived.txt"), readers(firm, "2024/nda.txt")) == (set(), {"ana"})
    firm.change("unrestrict", "document:acme/archived.txt")
    assert readers(firm, "archived.txt") == {"ana"}


def test_a_wall_or_a_removal_on_a_former_id_names_the_present_one(firm, share):
    for old, new in (("2024/nda.txt", "second.txt"), ("second.txt", "third.txt")):
        (share / old).rename(share / new)
        publish(firm, share)
    wall = firm.run("deny", "document:acme/2024/nda.txt", "user:ana", code=1)
    assert "was renamed. Did you mean document:acme/third.txt?" in wall.stderr
    assert "goes on as acme/third.txt" in firm.run("delete", "acme/second.txt").stderr
    (purge,) = firm.call(
        "POST",
        "/v1/documents",
        json={"events": [{"document": "acme/2024/nda.txt", "op": "purge", "reason": "Order"}]},
    )["events"]
    assert purge["renamed_to"] == ["acme/third.txt"]


def test_a_copy_is_no_rename_and_nor_is_the_same_file_under_another_root(firm, share, tmp_path):
    shutil.copy(share / "2024" / "nda.txt", share / "copy.txt")
    publish(firm, share)
    (tmp_path / "other" / "acme").mkdir(parents=True)
    shutil.copy(share / "copy.txt", tmp_path / "other" / "acme" / "theirs.txt")
    publish(firm, tmp_path / "other" / "acme")
    assert [readers(firm, name) for name in ("2024/nda.txt", "copy.txt", "theirs.txt")] == [
        {"ana"},
        *[set(USERS)] * 2,
    ]


def test_a_new_file_that_may_be_the_vanished_one_is_published_closed(firm, share):
    (share / "2024" / "nda.txt").unlink()
    (share / "final.txt").write_text(NDAS["1.txt"].replace("shall", "must") + "\n\nSigned in counterparts.")
    (share / "menu.txt").write_text("Soup of the day is served in the canteen from noon, with bread.")
    report = publish(firm, share)
    assert any("`privity unrestrict document:acme/final.txt` opens it" in note for note in report["notes"])
    publish(firm, share)
    assert (readers(firm, "final.txt"), readers(firm, "menu.txt")) == (set(), set(USERS))
    firm.change("unrestrict", "document:acme/final.txt")
    assert readers(firm, "final.txt") == {"ana"}


def test_a_new_copy_of_a_template_does_not_pass_for_the_copy_that_vanished(firm, share):
    (share / "templates").mkdir()
    shutil.copy(share / "2024" / "nda.txt", share / "templates" / "nda.txt")
    publish(firm, share)
    (share / "2024" / "nda.txt").unlink()
    (share / "2024" / "signed.txt").write_text(NDAS["1.txt"] + "\n\nThe price is four million.")
    shutil.copytree(share / "templates", share / "another client")
    outcomes = publish(firm, share)["files"]
    assert [(each["closed"], each["renamed_from"]) for each in outcomes] == [
        (True, []),
        (True, []),
        (False, []),
    ]


def test_without_the_right_to_carry_permissions_the_file_is_refused(firm, share):
    (share / "2024" / "nda.txt").rename(share / "renamed.txt")
    (share / "menu.txt").write_text("Soup of the day is served in the canteen from noon, with bread.")
    token = {"PRIVITY_TOKEN": firm.headers("dms", ["publisher"])["Authorization"].removeprefix("Bearer ")}
    done = firm.deployment.run("publish", share, "--wait", "--json", code=1, variables=token)
    assert [each["state"] for each in json.loads(done.stdout)["files"]] == ["indexed", "failed"]
    assert "access-admin" in done.stderr
    guards = firm.call(
        "GET", "/v1/guards", "dms", roles=["publisher"], params={"document": "acme/2024/nda.txt"}
    )
    assert guards["documents"][0]["sketch"] is None
    assert (firm.ingest("acme/renamed.txt"), readers(firm, "2024/nda.txt")) == ([], {"ana"})


def test_deleting_the_old_id_first_lifts_no_guard_and_a_rename_undoes_no_purge(firm, share):
    firm.run("delete", "acme/2024/nda.txt")
    (share / "2024" / "nda.txt").rename(share / "second.txt")
    publish(firm, share)
    assert readers(firm, "second.txt") == {"ana"}
    purges = firm.call(
        "POST",
        "/v1/documents",
        json={"events": [{"document": "acme/second.txt", "op": "purge", "reason": "Order"}]},
    )
    assert [each["document"] for each in purges["events"]] == ["acme/second.txt", "acme/2024/nda.txt"]
    (share / "second.txt").rename(share / "third.txt")
    assert "was purged" in publish(firm, share, code=1)["files"][0]["cause"]

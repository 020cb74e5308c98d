"""A wall on a mistyped name is applied, and never passes for done."""

import pytest


@pytest.fixture
def firm(firm):
    firm.change("grant", "matter:heron", "user:bob")
    return firm


def test_the_command_fails_every_time_and_offers_the_nearest_name(firm):
    for typo in ("matter: heron", "matter:heorn", "matter:heorn"):
        assert "Did you mean matter:heron?" in firm.run("deny", typo, "user:bob", code=1).stderr
    assert "Did you mean user:bob?" in firm.run("suspend", "bobb", code=1).stderr
    assert len(firm.call("GET", "/v1/audit/log", params={"op": "deny"})["events"]) == 3
    assert firm.run("deny", "matter:osprey", "user:bob", "--new").stderr == ""


def test_every_reply_lists_the_names_however_large_the_batch(firm):
    firm.send("published", "A memo.")
    walls = [{"op": "deny", "target": "matter:heron", "principals": [f"user:x{n}"]} for n in range(150)]
    walls += [
        {"op": "deny", "target": name, "principals": ["user:bob"]}
        for name in ("matter:Heron", "document:published")
    ]
    for _ in range(2):
        assert firm.changes(walls)["unknown"] == [
            {"name": "matter:Heron", "nearest": "matter:heron", "renamed": False}
        ]


def test_a_wall_that_comes_before_its_document_holds(firm):
    firm.run("deny", "document:later", "user:bob", code=1)
    firm.publish({"later": "A memo."}, allow=["everyone"])
    assert [firm.open(user, "later").status_code for user in ("ana", "bob")] == [200, 404]


def test_no_grant_or_move_creates_a_matters_twin(firm, tmp_path):
    (tmp_path / "memo.txt").write_text("A memo.")
    firm.change("deny", "matter:Heron", "user:bob")
    for command in (
        ("grant", "matter:Heron", "user:ana"),
        ("move", "memo", "heron "),
        ("publish", tmp_path, "--matter", "HERON"),
    ):
        assert "'matter:heron'" in firm.run(*command, code=1).stderr
    written = [event["op"] for event in firm.call("GET", "/v1/audit/log")["events"]]
    assert [op for op in written if op in ("grant", "move")] == ["grant"]
    assert firm.ingest(f"{tmp_path.name}/memo.txt") == []

"""`privity publish` and the permission commands, on folders as firms keep them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.deployment import until

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def share(tmp_path):
    files = {
        "2024/NDA.TXT": b"The Recipient keeps the recipe secret.",
        "Ü #1 (final)?.md": b"# Lease\n\nThe rent is forty pounds.",
        "~$draft.docx": b"lock",
        ".hidden/notes.txt": b"private",
        "photo.jpg": b"\xff\xd8\xff",
    }
    for name, content in files.items():
        (tmp_path / "acme" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "acme" / name).write_bytes(content)
    return tmp_path / "acme"


def states(report):
    return {Path(each["path"]).name: each["state"] for each in report["files"]}


def test_a_share_is_published_and_a_second_run_undoes_no_revocation(firm, share):
    first = firm.json("publish", share, "--allow", "user:ana", "--wait")
    assert states(first) == {"NDA.TXT": "indexed", "Ü #1 (final)?.md": "indexed", "photo.jpg": "skipped"}
    assert "recipe" in firm.run("ask", "What is kept secret?", "--as", "ana").stdout
    firm.run("revoke", "document:acme/2024/NDA.TXT", "user:Ana")
    second = firm.json("publish", share, "--allow", "user:ana", "--wait")
    assert states(second)["NDA.TXT"] == "unchanged" and "stays so" in second["notes"][0]
    assert firm.json("search", "recipe", "--as", "ana", "--alpha", 0)["results"] == []


def test_a_bad_file_fails_by_name_and_the_rest_go_on(firm, share):
    (share / "cut.pdf").write_bytes(b"%PDF-1.7\n1 0 obj\n<< /Type /Cat")
    (share / "empty.txt").touch()
    (share / "huge.txt").touch()
    os.truncate(share / "huge.txt", 300 * 2**20)
    done = firm.run("publish", share, "--wait", code=1)
    for words in ("cut.pdf is truncated", "empty.txt holds no text", "over the limit", "Nobody can read"):
        assert words in done.stderr
    assert "2 searchable" in done.stdout


def test_two_clients_files_do_not_overwrite_each_other(firm, share, tmp_path):
    other = tmp_path / "other" / "acme" / "2024"
    other.mkdir(parents=True)
    (other / "NDA.TXT").write_text("Another client's secret.")
    firm.run("publish", share, "--allow", "user:ana", "--wait")
    assert "somewhere else" in firm.run("publish", other.parent, code=1).stderr
    assert "recipe" in firm.open("ana", "acme/2024/NDA.TXT").json()["text"]


def test_a_revocation_that_leaves_another_route_says_so(firm, share):
    firm.run("publish", share, "--matter", "acme", "--allow", "user:ana", "--wait")
    firm.run("grant", "matter:acme", "group:tax")
    firm.run("member", "add", "tax", "user:ana")
    assert "can still read" in firm.run("revoke", "document:acme/2024/NDA.TXT", "user:ana").stderr
    assert "never been seen" in firm.run("deny", "matter:acmee", "user:ana", code=1).stderr
    firm.run("grant", "acme", "user:ana", code=2)


def test_a_plain_producer_publishes_a_document_and_its_permission(firm, breakable_servers):
    settings = firm.deployment.settings
    command = [
        sys.executable,
        EXAMPLES / "plain_producer.py",
        breakable_servers.local.credentials.kafka_settings,
        settings.namespace,
        firm.tenant,
    ]
    subprocess.run(command, check=True)
    assert (
        "ninety days"
        in until(lambda: firm.ask("ana", "How long are visitor logs kept?")["citations"])[0]["text"]
    )


def test_a_failed_files_readers_never_get_another_clients_file(firm, tmp_path):
    for client, text in (("a", ""), ("b", "B's secret.")):
        (tmp_path / client / "contracts").mkdir(parents=True)
        (tmp_path / client / "contracts" / "nda.txt").write_text(text)
    for _ in range(2):
        firm.run("publish", tmp_path / "a" / "contracts", "--allow", "user:ana", "--wait", code=1)
    assert len(firm.ingest("contracts/nda.txt")) == 1
    assert "somewhere else" in firm.run("publish", tmp_path / "b" / "contracts", code=1).stderr


def test_publishing_lifts_no_wall_and_undoes_no_one_elses_revocation(firm, share):
    nda = "document:acme/2024/NDA.TXT"
    firm.change("grant", nda, "user:ana", "user:ben")
    firm.change("revoke", nda, "user:ben")
    firm.change("move", nda, matter="walled")
    firm.change("deny", "matter:walled", "user:ana")
    notes = firm.json("publish", share, "--allow", "user:ben", "--matter", "open", "--wait")["notes"]
    assert len(notes) == 2
    assert [firm.open(user, "acme/2024/NDA.TXT").status_code for user in ("ana", "ben")] == [404, 404]

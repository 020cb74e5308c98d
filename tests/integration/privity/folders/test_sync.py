"""What `publish --sync` sends and deletes, and what it leaves alone."""

import errno
import fcntl
import os
import shutil
from dataclasses import replace

import pytest

from privity.publishing.storage.disk import Disk
from privity.terminal.publishing import publish_paths
from tests.support.folders.share import USERS, text


def states(report):
    return {each.document.removeprefix("share/"): each.state for each in report.files if each.document}


def test_a_deny_that_comes_while_a_renamed_file_is_being_sent_follows_it(share, monkeypatch):
    share.write("draft.txt", "other.txt")
    share.sync()
    share.move("draft.txt", "final.txt")
    share.move("other.txt", "another.txt")
    publish = share.client.publish

    def denying_first(events):
        share.change("deny", "draft.txt", "user:ana")
        return publish(events)

    monkeypatch.setattr(share.client, "publish", denying_first)
    share.sync()
    assert (share.readers("final.txt"), share.readers("another.txt")) == (USERS - {"ana"}, USERS)
    events = share.client.audit_log(target="document:share/another.txt")["events"]
    assert [each["op"] for each in events].count("rename") == 1


def test_only_what_came_from_this_folder_is_deleted_and_it_can_come_back(share, tmp_path):
    mixed = "café/résumé.txt".replace("résumé", "re\u0301sume\u0301")
    latin = os.fsdecode(b"M\xfcller/caf\xe9.txt")
    share.write("stays.txt", "goes.txt", mixed)
    (share / latin).write_text(text("latin"))
    (share / "link.txt").symlink_to("stays.txt")
    (tmp_path / "other/share").mkdir(parents=True)
    (tmp_path / "other/share/theirs.txt").write_text(text("theirs"))
    publish_paths(share.client, [tmp_path / "other/share"], None, share.options, False)
    share.client.put_document("share/dms.txt", b"It came from the document system.")
    share.sync()
    for name in ("goes.txt", mixed, latin, "link.txt"):
        (share / name).unlink()
    deleted = {name.removeprefix("share/") for name in share.sync().deleted}
    assert deleted == {"café/résumé.txt", r"M\xfcller/caf\xe9.txt", "goes.txt", "link.txt"}
    assert set(share.published()) == {"stays.txt", "theirs.txt", "dms.txt"}
    share.write("goes.txt")
    assert states(share.sync())["goes.txt"] == "pending"


def test_an_unchanged_pass_reads_no_file_writes_no_event_and_undoes_nothing(share, monkeypatch):
    share.options = replace(share.options, matter="heron")
    share.write("a.txt")
    share.sync()
    share.change("revoke", "a.txt", "user:bob")
    share.change("grant", "a.txt", "user:cy", until="2020-01-01")
    share.change("move", "a.txt", matter="wren")

    def events():
        return share.client.audit_who("share/a.txt")["offset"], len(
            share.client.ingest(["share/a.txt"])["events"]
        )

    before = events()
    with monkeypatch.context() as patch:
        patch.delattr(Disk, "read")
        assert share.sync().notes == [] and events() == before
    share.move("a.txt", "b.txt")
    share.sync()
    assert (share.readers("b.txt"), share.details("b.txt")["matter"]) == ({"ana"}, "wren")


def test_a_new_reader_or_tag_reaches_unchanged_files(share):
    share.write("a.txt")
    everyone, share.options = share.options, replace(share.options, allow=["user:ana"])
    share.sync()
    share.options = everyone
    assert not share.sync().files[0].is_sent and share.readers("a.txt") == USERS
    share.options = replace(everyone, metadata=everyone.metadata.model_copy(update={"tags": ("signed",)}))
    assert share.sync().files[0].is_sent


def test_an_edit_that_keeps_the_size_and_the_mtime_is_sent(share):
    share.write("a.txt")
    share.sync()
    before = (share / "a.txt").stat()
    (share / "a.txt").write_text(text("a.txt").upper())
    os.utime(share / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    share.sync()
    assert share.published() == share.on_disk()


def test_a_file_that_is_half_there_or_locked_or_being_saved_waits(share):
    share.write("saved.txt", "locked.txt")
    share.sync()
    before = share.published()
    (share / "cut.pdf").write_bytes(b"%PDF-1.7\n1 0 obj\n<< /Type /Cat")
    (share / "empty.docx").touch()
    (share / "saved.txt").rename(share / "~WRL0001.tmp")
    with (share / "locked.txt").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        print("Half of an edit", file=file, flush=True)
        report = share.sync()
    assert states(report) == dict.fromkeys(("cut.pdf", "empty.docx", "saved.txt", "locked.txt"), "waiting")
    assert share.published() == before


def test_a_folder_that_cannot_be_read_loses_nothing(share, monkeypatch):
    share.write("closed/deep/a.txt", "b.txt", "c.txt")
    share.sync()
    (share / "b.txt").unlink()
    entries = Disk.entries

    # Root may read any folder, whatever its mode.
    def refusing(self, folder):
        if folder.endswith("/closed"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return entries(self, folder)

    monkeypatch.setattr(Disk, "entries", refusing)
    report = share.sync()
    assert report.deleted == ["share/b.txt"] and "Permission denied" in report.having("failed")[0].cause


@pytest.mark.parametrize(("folder", "count"), [("", 1), ("sub", 3)])
def test_a_share_that_is_away_loses_nothing(share, tmp_path, folder, count):
    share.write(*(os.path.join(folder, f"{n}.txt") for n in range(count)), "stays.txt")  # noqa: PTH118
    share.sync()
    before = share.published()
    (share.root / folder).rename(tmp_path / "away")
    assert folder or "No such file" in share.sync().having("failed")[0].cause
    (share.root / folder).mkdir()
    for _ in range(2):
        assert "may be unmounted" in share.sync().not_deleted[0] and share.published() == before


def test_a_mass_removal_needs_confirming_and_a_small_one_does_not(share):
    share.write(*(f"{n}.txt" for n in range(7)))
    share.sync()
    for n in range(6):
        (share / f"{n}.txt").unlink()
    for confirmed in (0, 5):
        assert "--confirm-deletes 6" in share.sync(confirmed=confirmed).not_deleted[0]
    assert len(share.published()) == 7 and len(share.sync(confirmed=6).deleted) == 6
    (share / "6.txt").unlink()
    assert share.sync().deleted == ["share/6.txt"]


def test_a_copy_keeps_out_whoever_its_original_does_unless_it_is_of_a_template(share):
    share.write("secret.txt", "template.txt")
    shutil.copy(share / "template.txt", share / "filled.txt")
    share.sync()
    for name in ("secret.txt", "filled.txt"):
        share.change("deny", name, "user:bob")
        shutil.copy(share / name, share / f"copies/{name}")
    assert share.sync().deleted == []
    assert (share.readers("copies/secret.txt"), share.readers("copies/filled.txt")) == ({"ana", "cy"}, USERS)


def test_a_copy_undoes_no_purge(share):
    share.write("a.txt")
    share.sync()
    share.client.publish([{"document": "share/a.txt", "op": "purge", "reason": "An order"}])
    shutil.copy(share / "a.txt", share / "a - Copy.txt")
    assert states(share.sync()) == {"a.txt": "failed", "a - Copy.txt": "failed"}

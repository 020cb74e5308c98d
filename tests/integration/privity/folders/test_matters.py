"""With `--subfolder-matters`, dragging a file moves its document, and lifts no guard."""

import shutil

import pytest

from privity.client import ConflictError
from privity.publishing import reading
from privity.publishing.storage.disk import Disk
from tests.support.folders.share import USERS, text


def standing(share, name):
    return share.details(name)["matter"], share.readers(name)


def test_a_move_between_open_matters_moves_the_document_there_and_back(matters):
    matters.change("deny", "open/memo.txt", "user:bob")
    path = "open/memo.txt"
    for folder, matter in (("other/", "other"), ("open/", "open"), ("", None), ("walled/", "walled")):
        matters.move(path, path := f"{folder}memo.txt")
        matters.sync()
        assert standing(matters, path) == (matter, {"ana"} if matter == "walled" else {"ana", "cy"})
    assert matters.published() == matters.on_disk()


@pytest.mark.parametrize("guard", [("deny", "user:bob"), ("restrict", "user:ana", "user:cy"), ("hold",)])
def test_no_move_leaves_a_matter_with_a_wall_a_restriction_or_a_hold(matters, guard):
    matters.change(guard[0], "matter:open", *guard[1:])
    before = matters.readers("open/memo.txt")
    for old, new in (("open/memo.txt", "other/memo.txt"), ("other/memo.txt", "MEMO.txt")):
        matters.move(old, new)
        matters.sync()
        assert standing(matters, new) == ("open", before)


def test_a_document_that_stays_in_its_matter_gets_the_wall_of_its_new_folder_too(matters):
    matters.change("deny", "matter:open", "user:bob")
    matters.move("walled/nda.txt", "open/nda.txt")
    assert any("stays out of open" in note for note in matters.sync().notes)
    assert standing(matters, "open/nda.txt") == ("walled", {"ana"})


def test_a_file_that_is_moved_and_edited_at_once_is_closed_only_if_it_was_guarded(matters):
    matters.sync(wait=True)
    matters.move("walled/nda.txt", "open/final.txt", " Signed.")
    matters.move("open/memo.txt", "other/memo.txt", " Signed.")
    matters.sync()
    assert (standing(matters, "open/final.txt"), standing(matters, "other/memo.txt")) == (
        ("walled", set()),
        ("other", USERS),
    )
    assert matters.published() == matters.on_disk()


def test_a_copy_and_a_later_delete_are_a_move(matters):
    shutil.copy(matters / "walled/nda.txt", matters / "open/nda.txt")
    matters.sync()
    assert standing(matters, "open/nda.txt") == ("open", {"ana", "bob"})
    (matters / "walled/nda.txt").unlink()
    matters.sync()
    assert standing(matters, "open/nda.txt") == ("walled", {"ana", "bob"})
    assert matters.published() == matters.on_disk()


@pytest.mark.parametrize(("added", "readers"), [("", {"ana", "bob"}), (" Signed.", set())])
def test_a_file_that_was_deleted_and_turns_up_elsewhere_is_still_behind_its_wall(matters, added, readers):
    matters.sync(wait=bool(added))
    matters.move("walled/nda.txt", ".bin")
    assert matters.sync(wait=bool(added)).deleted == ["share/walled/nda.txt"]
    matters.move(".bin", "open/found.txt", added)
    matters.sync()
    assert standing(matters, "open/found.txt") == ("walled", readers)


def test_a_file_whose_place_another_took_and_that_turns_up_edited_is_still_behind_its_wall(matters):
    matters.sync(wait=True)
    matters.move("walled/nda.txt", ".away")
    (matters / "walled/nda.txt").write_text(text("another"))
    matters.sync(wait=True)
    matters.move(".away", "open/found.txt", " Signed.")
    matters.sync()
    assert standing(matters, "open/found.txt") == ("walled", set())


def test_a_swap_lifts_no_wall_even_if_its_halves_are_sent_apart(matters):
    matters.move("walled/nda.txt", ".swap", "")
    matters.move("open/memo.txt", "walled/nda.txt", "")
    matters.sync()
    matters.move(".swap", "open/memo.txt", "")
    matters.sync()
    assert "cy" not in matters.readers("open/memo.txt") | matters.readers("walled/nda.txt")
    assert matters.details("open/memo.txt")["matter"] == "walled"


@pytest.mark.parametrize("name", ["WALLED", "walled (closed)"])
def test_a_renamed_folder_keeps_its_wall_for_new_files_too(matters, name):
    (matters / "walled").rename(matters / name)
    for added in ("first.txt", "second.txt"):
        matters.write(f"{name}/{added}")
        matters.sync()
        for each in ("nda.txt", added):
            assert standing(matters, f"{name}/{each}") == ("walled", {"ana", "bob"})


def test_a_folder_that_got_all_of_a_walled_matters_files_is_a_matter_of_its_own(matters):
    for name in ("nda.txt", "stays.txt"):
        matters.move(f"walled/{name}", f"other/{name}")
    matters.write("other/theirs.txt")
    matters.sync()
    assert [matters.details(f"other/{name}.txt")["matter"] for name in ("nda", "theirs")] == [
        "walled",
        "other",
    ]


@pytest.mark.parametrize("into", ["archive", "open"])
def test_a_folder_that_is_dragged_into_another_keeps_its_wall_and_takes_no_other_file_in(matters, into):
    (matters / "walled").rename(matters / f"{into}/walled")
    for added in ("first.txt", "second.txt"):
        matters.write(f"{into}/walled/{added}", f"{into}/theirs/{added}")
        matters.sync()
        assert standing(matters, f"{into}/walled/{added}") == ("walled", {"ana", "bob"})
        assert standing(matters, f"{into}/theirs/{added}") == (into, USERS)


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_file_whose_id_another_has_left_in_a_walled_matter_is_closed(matters, is_moved):
    for old, new in (("walled/nda.txt", "open/nda.txt"), ("open/nda.txt", "walled/nda.txt")):
        matters.move(old, new)
        matters.sync()
    (matters / ("other/theirs.txt" if is_moved else ".theirs")).write_text(text("theirs"))
    matters.sync()
    matters.move("other/theirs.txt" if is_moved else ".theirs", "open/nda.txt")
    assert any("published closed" in note for note in matters.sync().notes)
    assert (matters.readers("open/nda.txt"), matters.readers("walled/nda.txt")) == (set(), {"ana", "bob"})


def test_a_file_that_is_saved_and_then_dragged_while_the_share_is_listed_keeps_its_wall(matters, monkeypatch):
    matters.write("zebra/a.txt")
    (matters / "walled/nda.txt").write_text(text("walled/nda.txt") + " Signed.")
    entries = Disk.entries

    def dragging(self, folder):
        if folder.endswith("/zebra") and (matters / "walled/nda.txt").exists():
            matters.move("walled/nda.txt", "zebra/nda.txt")
        return entries(self, folder)

    monkeypatch.setattr(Disk, "entries", dragging)
    matters.sync()
    assert matters.details("zebra/nda.txt")["matter"] == "walled"
    assert matters.published() == matters.on_disk()


def test_an_empty_file_is_no_copy_of_another(matters, monkeypatch):
    monkeypatch.setattr(reading, "_STALL_SECONDS", -1)
    (matters / "walled/New document.txt").touch()
    matters.sync()
    (matters / "walled/New document.txt").unlink()
    matters.sync()
    (matters / "open/New letter.txt").touch()
    matters.sync()
    assert standing(matters, "open/New letter.txt") == ("open", USERS)


def test_a_hold_follows_a_file_that_may_be_the_held_one(matters):
    matters.change("hold", "open/memo.txt")
    matters.move("open/memo.txt", "other/memo.txt", " Signed.")
    matters.sync()
    with pytest.raises(ConflictError):
        matters.client.publish([{"document": "share/other/memo.txt", "op": "purge", "reason": "An order"}])


def test_half_a_copy_is_already_behind_the_wall(matters):
    (matters / "open/nda.txt").write_text((matters / "walled/nda.txt").read_text()[:100])
    matters.sync()
    assert matters.readers("open/nda.txt") == {"ana", "bob"}

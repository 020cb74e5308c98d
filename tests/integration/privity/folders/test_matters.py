"""With `--subfolder-matters`, dragging a file moves its document, and lifts no guard."""

import shutil

import pytest

from privity.client import ConflictError
from tests.support.folders.share import USERS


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

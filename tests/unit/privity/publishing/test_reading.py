"""Which files a sync reads, and which it takes to be half there."""

import io
import time
import zipfile

import pytest

from privity.publishing.files import find_files
from privity.publishing.memory import Memory
from privity.publishing.options import SyncOptions
from privity.publishing.reading import FileReader, UnsettledError

DAY = 86_400


@pytest.fixture
def look(tmp_path):
    """Finds the one file of a folder, and gives it with a reader and the memory."""
    (tmp_path / "share").mkdir()

    def look():
        found, sync = (
            find_files([tmp_path / "share"], None),
            SyncOptions(tmp_path / "memory", settle_seconds=0),
        )
        memory = Memory(sync.memory, found)
        return found.files[0], FileReader(memory, sync, found.seen), memory

    return look


def later(monkeypatch, seconds):
    then = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: then)


def test_a_file_that_grows_after_it_was_found_is_not_read(look, tmp_path):
    (tmp_path / "share/a.txt").write_text("The first half")
    file, reader, _ = look()
    (tmp_path / "share/a.txt").write_text("The first half, and the second")
    with pytest.raises(UnsettledError, match="still being written"):
        reader.read(file)


@pytest.mark.parametrize("padding", [b"", b"\0"])
def test_a_file_that_is_cut_short_waits_until_it_has_stayed_so_for_long(look, tmp_path, monkeypatch, padding):
    with zipfile.ZipFile(whole := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "The words. " * 20)
    (path := tmp_path / "share/a.docx").write_bytes(whole.getvalue())
    file, reader, _ = look()
    assert reader.hash_of(file)
    path.write_bytes(whole.getvalue()[:-40] + padding * 40)
    file, reader, _ = look()
    assert reader.hash_of(file) is None
    later(monkeypatch, 3600)
    assert reader.hash_of(file)


def test_a_hash_is_kept_for_days_and_not_for_good(look, tmp_path, monkeypatch):
    (tmp_path / "share/a.txt").write_text("Words.")
    file, reader, memory = look()
    content_hash = reader.hash_of(file)
    memory.save()
    later(monkeypatch, 3 * DAY)
    assert look()[2].hash_of(file) == content_hash
    later(monkeypatch, 4 * DAY)
    assert look()[2].hash_of(file) is None


def test_a_damaged_memory_is_made_again(look, tmp_path):
    (tmp_path / "share/a.txt").write_text("Words.")
    for _ in range(2):
        file, reader, memory = look()
        assert memory.hash_of(file) is None and reader.hash_of(file)
        memory.save()
        (saved,) = (tmp_path / "memory").iterdir()
        assert "a.txt" not in saved.read_text()
        saved.write_bytes(saved.read_bytes()[:20])


def test_what_was_read_of_a_file_that_was_not_sent_is_not_kept(look, tmp_path):
    (tmp_path / "share/a.txt").write_text("Words.")
    file, reader, memory = look()
    assert reader.hash_of(file)
    (tmp_path / "share/a.txt").write_text("Other words.")
    with pytest.raises(UnsettledError):
        reader.read(file)
    assert memory.hash_of(file) is None and memory.identity_of(file) is None

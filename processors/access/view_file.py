"""Looks after the SQLite file under a view: who holds it, how far it got, and whether it is whole."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from infra import background
from processors.access.log_continuity import Bookmark
from schemas.errors import NeedsOperatorError, UnavailableError
from topics.reader import Record

FORMAT = 4
RECORD_COLUMNS = "0, offset, time, key, value"

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_STEPS_BETWEEN_LOOKS = 10_000


class ViewFile:
    """Holds the file for one process, any of whose threads may read it."""

    def __init__(self, folder: Path, name: str) -> None:
        """Opens the first file called `name` that no process holds."""
        self._threads = threading.local()
        # Every offset below this is folded.
        self.position = 0
        # No read succeeds until the view is back here, since a request may hold an offset from before.
        self.needed = 0
        # Set by a read that failed, to have the file checked.
        self.suspect = False
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path, self._lock = _claim(folder, name)
            self._load()
        except (OSError, sqlite3.Error) as error:
            raise NeedsOperatorError(
                f"A view of the permission log cannot be kept in {folder}: {error}."
            ) from None

    def rows(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> Iterator[Any]:
        threads = self._threads
        try:
            if not hasattr(threads, "connection"):
                threads.connection = connect(self.path)
            if self.position < self.needed:
                raise UnavailableError("Current permissions are unknown: a damaged view is being made again.")
            yield from threads.connection.execute(query, parameters)
        except sqlite3.DatabaseError as error:
            self.suspect |= not background.is_abandoned()
            raise UnavailableError(
                f"Current permissions are unknown: the view cannot be read ({error})."
            ) from None

    def exists(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> bool:
        return next(self.rows(query, parameters), None) is not None

    def replace(self, snapshot: Path | None = None) -> None:
        """Puts a snapshot in the file's place, or else an empty view."""
        self.position = 0
        _unlink(self.path)
        if snapshot:
            snapshot.replace(self.path)
        self._threads = threading.local()
        self._load()

    def set_aside(self) -> None:
        """Starts an empty view, and keeps the old one's file for whoever looks into what a restore lost."""
        self.copy_to(_lost(self.path))
        self.replace()

    def copy_to(self, path: Path) -> int:
        """Returns the copy's position."""
        return _copy(self.path, path)

    def close(self) -> None:
        self._threads = threading.local()
        self._lock.release()

    def _load(self) -> None:
        if not self.path.exists():
            _unlink(self.path)
            with closing(sqlite3.connect(self.path)) as connection:
                schema = files(__package__).joinpath("view.sql").read_text()
                connection.executescript(
                    f"""PRAGMA journal_mode = WAL; BEGIN; {schema} PRAGMA user_version = {FORMAT};
                        INSERT INTO progress VALUES (0, x'{Bookmark().seal().hex()}', 0); COMMIT;"""
                )
        try:
            with closing(connect(self.path)) as connection:
                self.outdated: bool = connection.execute("PRAGMA user_version").fetchone()[0] != FORMAT
                self.bookmark = bookmark_of(connection)
                progress = "SELECT 0, 0" if self.outdated else "SELECT position, adopted FROM progress"
                self.position, self.adopted = connection.execute(progress).fetchone()
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            self.replace()


def set_aside_unless_held(path: Path) -> None:
    """Does what `ViewFile.set_aside` does to a view that no process holds, such as a command's."""
    with suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout=0):
        _copy(path, _lost(path))
        _unlink(path)


def _lost(path: Path) -> Path:
    return path.with_suffix(f".lost-{time.time_ns()}")


def _copy(path: Path, target: Path) -> int:
    with closing(connect(path)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)
        return bookmark_of(copy).position


def _unlink(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def connect(path: Path) -> sqlite3.Connection:
    # Never created here, or a file that was deleted would pass for an empty one.
    connection = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)
    connection.set_progress_handler(background.give_way, _STEPS_BETWEEN_LOOKS)
    return connection


def bookmark_of(connection: sqlite3.Connection) -> Bookmark:
    """Returns how far a view of any format has read. One statement reads it, so a writer cannot get between."""
    is_current = connection.execute("PRAGMA user_version").fetchone()[0] == FORMAT
    row = connection.execute(
        f"""SELECT position, {"seal" if is_current else "NULL"}, {RECORD_COLUMNS}
            FROM progress LEFT JOIN events ON offset = (SELECT max(offset) FROM events)"""
    ).fetchone()
    if row is None or not isinstance(row[0], int):
        raise sqlite3.DatabaseError("its progress is missing")
    last = None if row[3] is None else Record(*row[2:])
    if is_current and row[1] != Bookmark(row[0], last).seal():
        raise sqlite3.DatabaseError("its last event is altered")
    return Bookmark(max(row[0], last.offset + 1 if last else 0), last)


def damage_of(path: Path) -> str | None:
    """Reads the whole file, and returns what is wrong with it, if anything."""
    if not path.exists():
        return "its file is gone"
    try:
        with closing(connect(path)) as connection:
            bookmark_of(connection)
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        return str(error)
    return None if verdict == "ok" else " ".join(verdict.split())


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    # A full disk or a lock is no damage, and no reason to give up the file.
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE


def _claim(folder: Path, name: str) -> tuple[Path, FileLock]:
    slot = 0
    while True:
        lock = FileLock(folder / f"{name}.{slot}.lock", timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            slot += 1
        else:
            return folder / f"{name}.{slot}.sqlite", lock

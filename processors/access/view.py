"""The permission log folded into SQLite, readable as of any offset."""

import itertools
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from processors.access.rule import Lists, Standing
from schemas.names import EVERYONE

FORMAT = 2
FOREVER = 2**63 - 1
# What an unreadable event closes when its key names no document, matter or user.
EVERYTHING = ("", "")

_MOST_PARAMETERS = 5000


@dataclass(frozen=True, slots=True)
class Folded:
    """What became of one record of the log."""

    offset: int
    tenant: str
    target: str
    status: Literal["applied", "ignored", "unreadable"]
    cause: str | None


class View:
    """One process writes a view, through `Fold`. Any of its threads may read it."""

    def __init__(self, folder: Path, name: str, log: str) -> None:
        """Opens the first view called `name` that no process holds, emptied unless it folded `log`."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path, self._lock = _claim(folder, name)
        self._threads = threading.local()
        self.identity = f"{FORMAT} {log}"
        # The next offset to fold. Everything below it is committed.
        self.position = self._progress()

    def replace(self, snapshot: Path) -> None:
        self._unlink()
        snapshot.replace(self.path)
        self.position = self._progress()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._threads, "connection"):
            self._threads.connection = sqlite3.connect(self.path)
        connection: sqlite3.Connection = self._threads.connection
        return connection

    def close(self) -> None:
        self._threads = threading.local()
        self._lock.release()

    def principals(self, tenant: str, user: str, at: int) -> frozenset[str]:
        """The user, their groups at any depth, and everyone. Nothing, while they are suspended or closed."""
        if self.values(tenant, user, "suspended", at) or self.values(tenant, user, "closed", at):
            return frozenset()
        rows = self.connection.execute(
            """WITH RECURSIVE mine(name) AS (
                   SELECT :user UNION
                   SELECT target FROM mine JOIN facts INDEXED BY groups_of ON value = name
                   WHERE tenant = :tenant AND list = 'member' AND since <= :at AND until > :at)
               SELECT name FROM mine""",
            {"tenant": tenant, "user": user, "at": at},
        )
        return frozenset([EVERYONE, *(name for (name,) in rows)])

    def standings(
        self, tenant: str, documents: Collection[str], at: int, only: Collection[str] | None = None
    ) -> dict[str, Standing]:
        """With `only`, other principals may be left off the lists, which spares reading long ones."""
        own, matter_of = self._lists(tenant, [f"document:{document}" for document in documents], at, only)
        matters, _ = self._lists(tenant, {f"matter:{matter}" for matter in matter_of.values()}, at, only)
        standings, nothing = {}, Lists()
        for document in documents:
            target = f"document:{document}"
            matter = matter_of.get(target)
            standings[document] = Standing(
                own[target], nothing if matter is None else matters[f"matter:{matter}"], matter
            )
        return standings

    def values(self, tenant: str, target: str, kind: str, at: int) -> list[str]:
        """One list of one target."""
        rows = self.connection.execute(
            "SELECT value FROM facts WHERE tenant = ? AND target = ? AND list = ? AND since <= ? AND until > ?",
            (tenant, target, kind, at, at),
        )
        return [value for (value,) in rows]

    def former(self, tenant: str, target: str, kind: str, at: int) -> set[str]:
        """Those that were once on the list, and are not at `at`."""
        rows = self.connection.execute(
            "SELECT value FROM facts WHERE tenant = ? AND target = ? AND list = ? AND until <= ?",
            (tenant, target, kind, at),
        )
        return {value for (value,) in rows}.difference(self.values(tenant, target, kind, at))

    def documents_in(self, tenant: str, matter: str, at: int) -> list[str]:
        rows = self.connection.execute(
            """SELECT target FROM facts INDEXED BY documents_of
               WHERE tenant = ? AND list = 'matter' AND value = ? AND since <= ? AND until > ?""",
            (tenant, matter, at, at),
        )
        return [target.removeprefix("document:") for (target,) in rows]

    def marks(self, tenant: str, principals: Collection[str]) -> Iterator[tuple[str, str, int]]:
        """(principal, list, number) for each list that stands in the indexes as a single number."""
        return self._among(
            "SELECT principal, list, number FROM marks WHERE tenant = ? AND principal IN",
            [tenant],
            principals,
        )

    def folded(self, first: int, last: int) -> list[Folded]:
        rows = self.connection.execute(
            "SELECT offset, tenant, target, status, cause FROM events WHERE offset BETWEEN ? AND ?",
            (first, last),
        )
        return list(itertools.starmap(Folded, rows))

    def reopens(self, dismissal: int, unreadable: int) -> bool:
        """Whether the event at the first offset reopened what the one at the second had closed."""
        found = self.connection.execute(
            """SELECT 1 FROM events JOIN facts USING (tenant, target)
               WHERE offset = ?2 AND list = 'closed' AND since = ?2 AND until = ?1""",
            (dismissal, unreadable),
        )
        return found.fetchone() is not None

    def first_seen(self, identity: bytes) -> int | None:
        row = self.connection.execute("SELECT offset FROM seen WHERE identity = ?", (identity,)).fetchone()
        return int(row[0]) if row else None

    def knows(self, tenant: str, name: str, at: int) -> bool:
        """Whether an event up to `at` named this user, group, document or matter."""
        kind, _, bare = name.partition(":")
        found = self.connection.execute(
            """SELECT 1 FROM names WHERE tenant = :tenant AND name = :name AND since <= :at
               UNION ALL SELECT 1 FROM facts WHERE tenant = :tenant AND target = :name AND since <= :at
               UNION ALL SELECT 1 FROM facts INDEXED BY documents_of
                   WHERE tenant = :tenant AND list = 'matter' AND value = :matter AND since <= :at""",
            {"tenant": tenant, "name": name, "matter": bare if kind == "matter" else None, "at": at},
        )
        return name == EVERYONE or found.fetchone() is not None

    def _lists(
        self, tenant: str, targets: Collection[str], at: int, only: Collection[str] | None
    ) -> tuple[dict[str, Lists], dict[str, str]]:
        query = "SELECT target, list, value FROM facts WHERE tenant = ? AND since <= ? AND until > ?"
        parameters: list[Any] = [tenant, at, at]
        if only is not None and len(only) <= _MOST_PARAMETERS:
            query += f" AND (value IN ({_slots(only)}) OR list IN ('matter', 'restricted', 'closed'))"
            parameters += only
        lists = {target: Lists() for target in targets}
        matter_of = {}
        for target, kind, value in self._among(f"{query} AND target IN", parameters, targets):
            if kind == "matter":
                matter_of[target] = value
            else:
                lists[target].put(kind, value)
        return lists, matter_of

    def _among(self, query: str, parameters: list[Any], names: Iterable[str]) -> Iterator[Any]:
        # Bound one by one, since json_each() cuts a name at its first NUL.
        remaining = iter(names)
        while some := list(itertools.islice(remaining, _MOST_PARAMETERS)):
            yield from self.connection.execute(f"{query} ({_slots(some)})", [*parameters, *some])

    def _progress(self) -> int:
        try:
            progress = self.connection.execute("SELECT identity, position FROM progress").fetchone()
        except sqlite3.DatabaseError:
            progress = None
        return progress[1] if progress and progress[0] == self.identity else self._empty()

    def _unlink(self) -> None:
        self._threads = threading.local()
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _empty(self) -> int:
        self._unlink()
        with self.connection as connection:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(files(__package__).joinpath("view.sql").read_text())
            connection.execute("INSERT INTO progress VALUES (?, 0)", (self.identity,))
        return 0


def _slots(values: Collection[str]) -> str:
    return ",".join("?" * len(values))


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

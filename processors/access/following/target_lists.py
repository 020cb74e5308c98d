"""Changes one target's lists for one event, and keeps the pre-filter's marks in step."""

import sqlite3
from collections.abc import Collection, Iterable

from processors.access.prefilter import grant_hash, list_hash, wall_hash
from processors.access.rule import FOREVER
from schemas.model.access import MAX_LISTED

CURRENT = f"tenant = ? AND target = ? AND list = ? AND until = {FOREVER}"
_THIS_ONE = f"tenant = ?1 AND target = ?2 AND list = ?3 AND value = ?4 AND until = {FOREVER}"


class TargetLists:
    def __init__(self, db: sqlite3.Connection, tenant: str, target: str, offset: int) -> None:
        self._db, self._tenant, self._target, self._offset = db, tenant, target, offset

    def add(self, kind: str, values: Collection[str], ends: int = FOREVER) -> None:
        """Puts the values on the list until the time `ends`, in place of any other end that they had."""
        before = self.current(kind, MAX_LISTED + 1) if kind in ("allow", "deny") else {}
        was_long = len(before) > MAX_LISTED
        rows = [(self._tenant, self._target, kind, value, self._offset, ends) for value in values]
        if kind == "member" or was_long or any(before.get(value, ends) != ends for value in values):
            self._db.executemany(f"UPDATE facts SET until = ?5 WHERE {_THIS_ONE} AND ends != ?6", rows)
        self._db.executemany(
            f"""REPLACE INTO facts SELECT ?1, ?2, ?3, ?4, ?5, {FOREVER}, ?6
                WHERE NOT EXISTS (SELECT 1 FROM facts WHERE {_THIS_ONE})""",
            rows,
        )
        if kind == "allow" and ends != FOREVER:
            self._mark(kind, ((name, grant_hash(self._tenant, name, ends), ends) for name in values))
        if was_long or kind == "restriction":
            whole = list_hash(self._tenant, self._target, kind)
            self._mark(kind, ((name, whole, ends) for name in values))
        elif kind in ("allow", "deny"):
            self._mark_whole(kind, before | dict.fromkeys(values, ends))

    def remove(self, kind: str, values: Collection[str]) -> None:
        self._db.executemany(
            f"UPDATE facts SET until = ?5 WHERE {_THIS_ONE}",
            [(self._tenant, self._target, kind, value, self._offset) for value in values],
        )
        if kind == "member":
            self.remove("listed", values)
        if kind in ("allow", "deny", "restriction"):
            mark = list_hash(self._tenant, self._target, kind)
            self._db.executemany(
                "DELETE FROM marks WHERE tenant = ? AND principal = ? AND list = ? AND number = ?",
                [(self._tenant, value, kind, mark) for value in values],
            )
        if kind == "deny" and len(left := self.current(kind, MAX_LISTED + 1)) <= MAX_LISTED:
            self._mark_whole(kind, left)

    def replace(self, kind: str, values: Collection[str]) -> None:
        if gone := set(self.current(kind)).difference(values):
            self.remove(kind, gone)
        self.add(kind, values)

    def current(self, kind: str, most: int = -1) -> dict[str, int]:
        """Returns the values on the list, each with the time at which it ends."""
        query = f"SELECT value, ends FROM facts WHERE {CURRENT} LIMIT ?"
        return dict(self._db.execute(query, (self._tenant, self._target, kind, most)))

    def lasting(self, kind: str, values: Collection[str]) -> list[str]:
        """Returns those of the values that are on the list with no end."""
        query, own = (
            f"SELECT 1 FROM facts WHERE {_THIS_ONE} AND ends = {FOREVER}",
            (self._tenant, self._target, kind),
        )
        return [value for value in values if self._db.execute(query, (*own, value)).fetchone()]

    def _mark_whole(self, kind: str, principals: dict[str, int]) -> None:
        if kind == "deny":
            whole = wall_hash(self._tenant, self._target, principals)
        elif len(principals) > MAX_LISTED:
            whole = list_hash(self._tenant, self._target, kind)
        else:
            return
        self._mark(kind, ((name, whole, ends) for name, ends in principals.items()))

    def _mark(self, kind: str, marks: Iterable[tuple[str, int, int]]) -> None:
        self._db.executemany(
            "REPLACE INTO marks VALUES (?, ?, ?, ?, ?)",
            [(self._tenant, principal, kind, number, ends) for principal, number, ends in marks],
        )

"""Applies the permission log's records to a view."""

import sqlite3
from collections.abc import Callable, Collection, Iterable

from processors.access.log_continuity import Bookmark
from processors.access.prefilter import list_hash, wall_hash
from processors.access.record_tenants import ALL_TENANTS, WHOLE_TENANT, closed_by, keyed_tenant
from processors.access.view import FOREVER, View
from processors.access.view_file import bookmark_of, connect
from schemas.events.permissions import PermissionChange
from schemas.model.access import MAX_LISTED
from schemas.names import EVERYONE, loose_spelling
from topics.declarations import PERMISSION_CHANGES
from topics.encoding import UnreadableMessageError
from topics.reader import Record

_CURRENT = f"tenant = ? AND target = ? AND list = ? AND until = {FOREVER}"
_NAMES_REMEMBERED = 100_000

# The tenant, target, status, cause, op and actor of an event's row.
_Outcome = tuple[str, str, str, str | None, str | None, str | None]


class ViewWriter:
    """Folds records into a view, as its only writer. It belongs to the thread that made it."""

    def __init__(self, view: View, adopted: float = 0) -> None:
        """Opens a view that the caller has checked against the log as it was `adopted`."""
        self._view, self._db = view, connect(view.path)
        # A power cut may lose the latest transactions, which are then folded again.
        self._db.execute("PRAGMA synchronous = NORMAL")
        self._db.execute("PRAGMA cache_size = -131072")
        self._db.execute("PRAGMA wal_autocheckpoint = 16384")
        with self._db:
            self._db.execute("UPDATE progress SET adopted = ?1 WHERE adopted < ?1", (adopted,))
        self._last = bookmark_of(self._db).last
        self._folded_before = self._last.offset if self._last else -1
        self._named: set[tuple[str, str, bool]] = set()

    def apply(self, records: Iterable[Record], position: Callable[[], int]) -> None:
        """Folds the records, and moves the view to where `position` then says, in one transaction.

        Each tenant's records come in order. After a failure, make a new `ViewWriter`.
        """
        with self._db:
            for record in records:
                if record.offset <= self._folded_before and self._exists("offset = ?", record.offset):
                    continue
                self._db.execute(
                    "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (record.offset, record.time, *self._outcome(record), record.key, record.value),
                )
                if self._last is None or record.offset > self._last.offset:
                    self._last = record
            reached = position()
            self._db.execute(
                "UPDATE progress SET position = ?, seal = ?", (reached, Bookmark(reached, self._last).seal())
            )
        self._view.position = reached

    def close(self) -> None:
        self._db.close()

    def _outcome(self, record: Record) -> _Outcome:
        try:
            event = PERMISSION_CHANGES.codec.decode(record.value)
        except UnreadableMessageError as error:
            return *self._close(record), "unreadable", str(error), None, None
        is_new = self._db.execute(
            "INSERT OR IGNORE INTO seen VALUES (?, ?)", (event.identity(), record.offset)
        )
        tenant, target, status = event.tenant, event.target, "applied"
        # A retried grant must not undo a later revocation.
        if not is_new.rowcount and not event.always_applies:
            status = "ignored"
        elif event.op == "dismiss":
            tenant, target = self._dismiss(event, record.offset)
        else:
            self._change(event, record.offset)
            self._name(event, record.offset)
        self._mention(tenant, {target, *event.principals}, record.offset)
        return tenant, target, status, None, event.op, (event.actor or "").removeprefix("user:").lower()

    def _change(self, event: PermissionChange, offset: int) -> None:
        target, principals = _Target(self._db, event.tenant, event.target, offset), event.principals
        match event.op:
            case "grant":
                target.add("allow", principals)
            case "revoke":
                target.remove("allow", principals)
            case "deny":
                target.add("deny", principals)
            case "undeny":
                target.remove("deny", principals)
            case "set":
                target.replace("member" if event.target.startswith("group:") else "allow", principals)
            case "set_deny":
                target.replace("deny", principals)
            case "restrict":
                target.add("restricted", [""])
                target.replace("restriction", principals)
            case "unrestrict":
                target.remove("restricted", [""])
                target.replace("restriction", [])
            case "move":
                target.replace("matter", [] if event.matter is None else [event.matter])
            case "add_member":
                target.add("member", principals)
            case "remove_member":
                target.remove("member", principals)
            case "suspend":
                target.add("suspended", [""])
            case "reinstate":
                target.remove("suspended", [""])

    def _name(self, event: PermissionChange, offset: int) -> None:
        if len(self._named) > _NAMES_REMEMBERED:
            self._named.clear()
        tenant, establishes = event.tenant, event.establishes
        for name in event.names():
            if (
                (tenant, name, establishes) not in self._named
                and name != EVERYONE
                and not name.startswith("document:")
            ):
                self._named.add((tenant, name, establishes))
                self._db.execute(
                    """INSERT INTO names VALUES (?, ?, ?, ?, ?)
                       ON CONFLICT DO UPDATE SET established = ifnull(established, excluded.established)""",
                    (tenant, name, offset, offset if establishes else None, loose_spelling(name)),
                )

    def _mention(self, tenant: str, names: Iterable[str], offset: int) -> None:
        self._db.executemany(
            "INSERT INTO mentions VALUES (?, ?, ?)", [(tenant, name, offset) for name in names]
        )

    def _close(self, record: Record) -> tuple[str, str]:
        """Closes what an unreadable record might have taken access to, and returns its tenant and target."""
        closed = closed_by(
            record, lambda name: self._exists("tenant = ? AND offset < ?", name, record.offset)
        )
        for tenant, target in closed.items():
            _Target(self._db, tenant, target, record.offset).add("closed", [str(record.offset)])
            self._mention(tenant, [target], record.offset)
        place = closed.popitem() if len(closed) == 1 else (ALL_TENANTS, WHOLE_TENANT)
        # Tenants are folded side by side, so its dismissal under another tenant's name may have overtaken it.
        early = self._db.execute(
            f"SELECT since FROM facts WHERE {_CURRENT} AND value = ?",
            (ALL_TENANTS, WHOLE_TENANT, "dismissed early", str(record.offset)),
        ).fetchone()
        if early and keyed_tenant(record.key) is None:
            _Target(self._db, *place, early[0]).remove("closed", [str(record.offset)])
            self._db.execute(
                """DELETE FROM mentions
                   WHERE (tenant, name, offset) = (SELECT tenant, target, offset FROM events WHERE offset = ?)""",
                early,
            )
            self._db.execute("UPDATE events SET tenant = ?, target = ? WHERE offset = ?", (*place, *early))
            self._mention(place[0], [place[1]], early[0])
        return place

    def _dismiss(self, event: PermissionChange, offset: int) -> tuple[str, str]:
        """Returns the tenant and target that it reopened.

        With a target it speaks for its own tenant. Without one it is an operator's, and speaks for any, unless the
        record's key names another.
        """
        unreadable, own = [str(event.offset)], (event.tenant, WHOLE_TENANT)
        if (event.offset or 0) >= offset:
            return own
        record = self._db.execute("SELECT key FROM events WHERE offset = ?", (event.offset,)).fetchone()
        if record is None and not event.target:
            _Target(self._db, ALL_TENANTS, WHOLE_TENANT, offset).add("dismissed early", unreadable)
        closed = self._db.execute(
            f"""SELECT tenant, target FROM facts INDEXED BY closures
                WHERE list = 'closed' AND until = {FOREVER} AND since = ?""",
            (event.offset,),
        ).fetchall()
        if event.target and (ALL_TENANTS, WHOLE_TENANT) in closed:
            _Target(self._db, *own, offset).add("dismissed", unreadable)
        if closed and (event.target or keyed_tenant(record[0]) not in (None, event.tenant)):
            closed = [each for each in closed if each[0] == event.tenant]
        for tenant, target in closed:
            _Target(self._db, tenant, target, offset).remove("closed", unreadable)
        return closed[0] if len(closed) == 1 else (ALL_TENANTS, WHOLE_TENANT) if closed else own

    def _exists(self, where: str, *parameters: object) -> bool:
        return self._db.execute(f"SELECT 1 FROM events WHERE {where}", parameters).fetchone() is not None


class _Target:
    """Changes one target's lists for one event, and keeps the pre-filter's marks in step."""

    def __init__(self, db: sqlite3.Connection, tenant: str, target: str, offset: int) -> None:
        self._db, self._tenant, self._target, self._offset = db, tenant, target, offset

    def add(self, kind: str, values: Collection[str]) -> None:
        was_long = kind in ("allow", "deny") and len(self._current(kind, MAX_LISTED + 1)) > MAX_LISTED
        self._db.executemany(
            f"""INSERT INTO facts SELECT ?1, ?2, ?3, ?4, ?5, {FOREVER} WHERE NOT EXISTS (SELECT 1 FROM facts
                WHERE tenant = ?1 AND target = ?2 AND list = ?3 AND value = ?4 AND until = {FOREVER})""",
            [(self._tenant, self._target, kind, value, self._offset) for value in values],
        )
        if was_long or kind == "restriction":
            self._mark(kind, values, list_hash(self._tenant, self._target, kind))
        elif kind in ("allow", "deny"):
            self._mark_whole(kind, self._current(kind))

    def remove(self, kind: str, values: Collection[str]) -> None:
        self._db.executemany(
            f"UPDATE facts SET until = ? WHERE {_CURRENT} AND value = ?",
            [(self._offset, self._tenant, self._target, kind, value) for value in values],
        )
        if kind in ("allow", "deny", "restriction"):
            mark = list_hash(self._tenant, self._target, kind)
            self._db.executemany(
                "DELETE FROM marks WHERE tenant = ? AND principal = ? AND list = ? AND number = ?",
                [(self._tenant, value, kind, mark) for value in values],
            )
        if kind == "deny" and len(left := self._current(kind, MAX_LISTED + 1)) <= MAX_LISTED:
            self._mark_whole(kind, left)

    def replace(self, kind: str, values: Collection[str]) -> None:
        if gone := set(self._current(kind)).difference(values):
            self.remove(kind, gone)
        self.add(kind, values)

    def _current(self, kind: str, most: int = -1) -> list[str]:
        rows = self._db.execute(
            f"SELECT value FROM facts WHERE {_CURRENT} LIMIT ?", (self._tenant, self._target, kind, most)
        )
        return [value for (value,) in rows]

    def _mark_whole(self, kind: str, principals: list[str]) -> None:
        if kind == "deny":
            self._mark(kind, principals, wall_hash(self._tenant, self._target, principals))
        elif len(principals) > MAX_LISTED:
            self._mark(kind, principals, list_hash(self._tenant, self._target, kind))

    def _mark(self, kind: str, principals: Iterable[str], number: int) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)",
            [(self._tenant, principal, kind, number) for principal in principals],
        )

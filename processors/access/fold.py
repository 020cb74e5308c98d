"""Applies the permission log's records to a view."""

import sqlite3
from collections.abc import Collection, Iterable

from processors.access.prefilter import list_number, wall_number
from processors.access.view import EVERYTHING, FOREVER, View
from schemas.access import MAX_LISTED
from schemas.names import canonical_name, canonical_tenant
from schemas.permissions import PermissionChange
from topics.declarations import PERMISSION_CHANGES
from topics.encoding import UnreadableMessageError
from topics.reader import Record

_CLOSABLE = ("document", "matter", "user")
_CURRENT = f"tenant = ? AND target = ? AND list = ? AND until = {FOREVER}"


class Fold:
    """The one writer of a view. It belongs to the thread that made it."""

    def __init__(self, view: View) -> None:
        self._view, self._db = view, view.connection
        # A power cut may lose the latest transactions, which are then folded again.
        self._db.execute("PRAGMA synchronous = NORMAL")
        self._db.execute("PRAGMA cache_size = -131072")
        self._db.execute("PRAGMA wal_autocheckpoint = 16384")

    def apply(self, records: Iterable[Record], position: int) -> None:
        """Folds the records and moves the view to `position`, in one transaction."""
        with self._db:
            for record in records:
                self._db.execute(
                    "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (record.offset, record.time, *self._outcome(record), record.key, record.value),
                )
            self._db.execute("UPDATE progress SET position = ?", (position,))
        self._view.position = position

    def _outcome(self, record: Record) -> tuple[str, str, str, str | None]:
        try:
            event = PERMISSION_CHANGES.codec.decode(record.value)
        except UnreadableMessageError as error:
            tenant, target = closed_by(record.key)
            _Target(self._db, tenant, target, record.offset).add("closed", [str(record.offset)])
            return tenant, target, "unreadable", str(error)
        is_new = self._db.execute(
            "INSERT OR IGNORE INTO seen VALUES (?, ?)", (event.identity(), record.offset)
        )
        # A retried grant must not undo a later revocation.
        if not is_new.rowcount and not event.always_applies:
            return event.tenant, event.target, "ignored", None
        if event.op == "dismiss":
            return *self._dismiss(event, record.offset), "applied", None
        self._change(event, record.offset)
        return event.tenant, event.target, "applied", None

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
        named = (*principals, event.target) if event.target.startswith(("user:", "group:")) else principals
        self._db.executemany(
            "INSERT OR IGNORE INTO names VALUES (?, ?, ?)", [(event.tenant, name, offset) for name in named]
        )

    def _dismiss(self, event: PermissionChange, offset: int) -> tuple[str, str]:
        """What it reopened. Only the tenant in the key can know what was meant, if the key has one."""
        found = self._db.execute(
            "SELECT key FROM events WHERE offset = ? AND status = 'unreadable'", (event.offset,)
        ).fetchone()
        if found is None or _named_by(found[0], (*_CLOSABLE, "group"))[0] not in ("", event.tenant):
            return event.tenant, ""
        closed = closed_by(found[0])
        _Target(self._db, *closed, offset).remove("closed", [str(event.offset)])
        return closed


class _Target:
    """One target's lists, as one event changes them. Keeps the pre-filter's marks in step."""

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
            self._mark(kind, values, list_number(self._tenant, self._target, kind))
        elif kind in ("allow", "deny"):
            self._mark_whole(kind, self._current(kind))

    def remove(self, kind: str, values: Collection[str]) -> None:
        self._db.executemany(
            f"UPDATE facts SET until = ? WHERE {_CURRENT} AND value = ?",
            [(self._offset, self._tenant, self._target, kind, value) for value in values],
        )
        if kind in ("allow", "deny", "restriction"):
            mark = list_number(self._tenant, self._target, kind)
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
            self._mark(kind, principals, wall_number(self._tenant, self._target, principals))
        elif len(principals) > MAX_LISTED:
            self._mark(kind, principals, list_number(self._tenant, self._target, kind))

    def _mark(self, kind: str, principals: Iterable[str], number: int) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)",
            [(self._tenant, principal, kind, number) for principal in principals],
        )


def closed_by(key: bytes | None) -> tuple[str, str]:
    """The tenant and the target that an unreadable event with this key closes."""
    return _named_by(key, _CLOSABLE)


def _named_by(key: bytes | None, kinds: tuple[str, ...]) -> tuple[str, str]:
    try:
        tenant, target = (key or b"").decode().split("/", 1)
        return canonical_tenant(tenant), canonical_name(target, kinds)
    except ValueError:
        return EVERYTHING

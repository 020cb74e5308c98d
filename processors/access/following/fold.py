"""Applies the permission log's records to a view."""

from collections.abc import Callable, Iterable

from processors.access.following.directory import BY_SCIM, ConflictError, Directory
from processors.access.following.target_lists import CURRENT, TargetLists
from processors.access.log_continuity import Bookmark
from processors.access.record_tenants import ALL_TENANTS, WHOLE_TENANT, closed_by, keyed_tenant, tenant_of
from processors.access.rule import FOREVER
from processors.access.view import View
from processors.access.view_file import bookmark_of, connect
from schemas.events.permissions import PermissionChange
from schemas.names import EVERYONE, loose_spelling
from topics.declarations import PERMISSION_CHANGES
from topics.encoding import BlankMessageError, UnreadableMessageError
from topics.reader import Record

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
        self._directory = Directory(self._db)

    def apply(self, records: Iterable[Record], position: Callable[[], int]) -> None:
        """Folds the records, and moves the view to where `position` then says, in one transaction.

        Each tenant's records come in order. After a failure, make a new `ViewWriter`.
        """
        with self._db:
            for record in records:
                if record.offset <= self._folded_before and self._exists("offset = ?", record.offset):
                    continue
                outcome = self._outcome(record)
                self._db.execute(
                    "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (record.offset, record.time, *outcome, record.key, record.value, record.translation),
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
            event = PERMISSION_CHANGES.codec.decode(record.translated())
        except BlankMessageError as blank:
            return tenant_of(record), WHOLE_TENANT, "ignored", str(blank), None, None
        except UnreadableMessageError as error:
            return *self._close(record), "unreadable", str(error), None, None
        is_new = self._db.execute(
            "INSERT OR IGNORE INTO seen VALUES (?, ?)", (event.identity(), record.offset)
        )
        tenant, target, status, cause = event.tenant, event.target, "applied", None
        names = {*event.principals, *(f"document:{name}" for name in event.former)}
        # A retried grant must not undo a later revocation.
        if not is_new.rowcount and not event.always_applies:
            status = "ignored"
        elif event.op == "dismiss":
            tenant, target = self._dismiss(event, record.offset)
        else:
            try:
                present = self._directory.in_present_names(event)
                names.update(present.principals, [target], self._directory.name_of(event))
                self._change(present, record.offset)
                self._name(present, record.offset)
                target = present.target
            except ConflictError as conflict:
                status, cause = "ignored", str(conflict)
        self._mention(tenant, {target, *names}, record.offset)
        return tenant, target, status, cause, event.op, (event.actor or "").removeprefix("user:").lower()

    def _change(self, event: PermissionChange, offset: int) -> None:
        target, principals = TargetLists(self._db, event.tenant, event.target, offset), event.principals
        ends = FOREVER if event.ends is None else event.ends
        match event.op:
            case "grant":
                target.add("allow", principals, ends)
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
                if ends != FOREVER:
                    target.add(
                        "listed", principals if event.scim_id else target.lasting("member", principals)
                    )
                target.add("member", principals, ends)
            case "remove_member":
                target.remove("member", principals)
            case "suspend":
                target.add("suspended", [BY_SCIM if event.scim_id else ""])
            case "reinstate":
                target.remove("suspended", [BY_SCIM] if event.scim_id else [BY_SCIM, ""])
            case "hold":
                target.add("hold", [event.case or ""])
            case "release":
                target.remove("hold", [event.case or ""])
            case "rename":
                target.add("former", event.former)
            case "provision":
                self._directory.provision(event, offset)
            case "deprovision":
                self._directory.deprovision(event, offset)
            case "issue_token":
                target.replace("token", [])
                target.add("token", [str(event.detail)], ends)
            case "revoke_token":
                target.replace("token", [])

    def _name(self, event: PermissionChange, offset: int) -> None:
        if len(self._named) > _NAMES_REMEMBERED:
            self._named.clear()
        tenant, establishes = event.tenant, event.establishes
        for name in event.names():
            if (
                (tenant, name, establishes) not in self._named
                and name != EVERYONE
                and not name.startswith(("document:", "token:"))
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
        closed = {tenant: self._directory.present_name(tenant, name) for tenant, name in closed.items()}
        for tenant, target in closed.items():
            TargetLists(self._db, tenant, target, record.offset).add("closed", [str(record.offset)])
            self._mention(tenant, [target], record.offset)
        place = closed.popitem() if len(closed) == 1 else (ALL_TENANTS, WHOLE_TENANT)
        # Tenants are folded side by side, so its dismissal under another tenant's name may have overtaken it.
        early = self._db.execute(
            f"SELECT since FROM facts WHERE {CURRENT} AND value = ?",
            (ALL_TENANTS, WHOLE_TENANT, "dismissed early", str(record.offset)),
        ).fetchone()
        if early and keyed_tenant(record.key) is None:
            TargetLists(self._db, *place, early[0]).remove("closed", [str(record.offset)])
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
            TargetLists(self._db, ALL_TENANTS, WHOLE_TENANT, offset).add("dismissed early", unreadable)
        closed = self._db.execute(
            f"""SELECT tenant, target FROM facts INDEXED BY closures
                WHERE list = 'closed' AND until = {FOREVER} AND since = ?""",
            (event.offset,),
        ).fetchall()
        if event.target and (ALL_TENANTS, WHOLE_TENANT) in closed:
            TargetLists(self._db, *own, offset).add("dismissed", unreadable)
        if closed and (event.target or keyed_tenant(record[0]) not in (None, event.tenant)):
            closed = [each for each in closed if each[0] == event.tenant]
        for tenant, target in closed:
            TargetLists(self._db, tenant, target, offset).remove("closed", unreadable)
        return closed[0] if len(closed) == 1 else (ALL_TENANTS, WHOLE_TENANT) if closed else own

    def _exists(self, where: str, *parameters: object) -> bool:
        return self._db.execute(f"SELECT 1 FROM events WHERE {where}", parameters).fetchone() is not None

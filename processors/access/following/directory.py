"""Folds SCIM's events: which id has which name, and what a rename, a leaver and a newcomer do to the lists.

All of it is decided here, in the log's order, so that no replica and no other source can get between two steps.
"""

import json
import sqlite3
from collections.abc import Collection

from processors.access.following.target_lists import TargetLists
from processors.access.rule import FOREVER
from schemas.events.permissions import PermissionChange

# The value of a suspension that SCIM made, and may lift.
BY_SCIM = "scim"
TAKEN, STALE, GONE, CLOSED = (
    "Another SCIM id has this name.",
    "The user or group was changed meanwhile.",
    "No such user or group has this SCIM id.",
    "An unreadable event has closed this user, who keeps their name until it is dismissed.",
)


class ConflictError(Exception):
    """Means that an event of SCIM's does not fit the state that it meets, and has changed nothing."""


class Directory:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        # By tenant, each former name with the present one.
        self._renamed: dict[str, dict[str, str]] = {}

    def present_name(self, tenant: str, name: str) -> str:
        return self._renamed_in(tenant).get(name, name)

    def in_present_names(self, event: PermissionChange) -> PermissionChange:
        """Lets a former name stand for whoever had it, or a source that still uses it would miss a wall."""
        renamed = self._renamed_in(event.tenant)
        if event.op == "provision" or not (renamed or event.scim_id):
            return event
        target = renamed.get(event.target, event.target)
        if event.scim_id:
            target = next(iter(self.name_of(event)), "")
            if _kind(target) != _kind(event.target):
                raise ConflictError(GONE)
        principals = tuple(renamed.get(name, name) for name in event.principals)
        return event.model_copy(update={"target": target, "principals": principals})

    def name_of(self, event: PermissionChange) -> list[str]:
        """Returns the name that the event's SCIM id has, if any."""
        query = "SELECT name FROM provisioned WHERE tenant = ? AND scim_id = ?"
        rows = self._db.execute(query, (event.tenant, event.scim_id)) if event.scim_id else ()
        return [name for (name,) in rows]

    def provision(self, event: PermissionChange, offset: int) -> None:
        tenant, name, names = event.tenant, event.target, _Names(self._db, event.tenant, offset)
        query = "SELECT name, created, changed FROM provisioned WHERE tenant = ? AND scim_id = ?"
        old, created, changed = self._db.execute(query, (tenant, event.scim_id)).fetchone() or (
            None,
            offset,
            None,
        )
        if _kind(old or name) != _kind(name) or (old is None and event.offset is not None):
            raise ConflictError(GONE)
        if event.offset != changed:
            raise ConflictError(STALE)
        if old != name:
            if names.of(name).current("scim"):
                raise ConflictError(TAKEN)
            if old and names.of(old).current("closed"):
                raise ConflictError(CLOSED)
            names.claim(name, str(event.scim_id), old)
            if old:
                names.rename(old, name)
            self._renamed.pop(tenant, None)
        external = json.loads(str(event.detail)).get("externalId")
        self._db.execute(
            "REPLACE INTO provisioned VALUES (?, ?, ?, ?, ?, ?, ?)",
            (tenant, event.scim_id, name, event.detail, json.dumps(external), created, offset),
        )

    def deprovision(self, event: PermissionChange, offset: int) -> None:
        _Names(self._db, event.tenant, offset).give_up(event.target)
        self._renamed.pop(event.tenant, None)
        self._db.execute(
            "DELETE FROM provisioned WHERE tenant = ? AND scim_id = ?", (event.tenant, event.scim_id)
        )

    def _renamed_in(self, tenant: str) -> dict[str, str]:
        if tenant not in self._renamed:
            query = f"""SELECT target, value FROM facts INDEXED BY facts_by_value
                        WHERE tenant = ? AND list = 'renamed' AND until = {FOREVER}"""
            self._renamed[tenant] = dict(self._db.execute(query, (tenant,)))
        return self._renamed[tenant]


class _Names:
    """Changes every list that a user or a group is on, for one event."""

    def __init__(self, db: sqlite3.Connection, tenant: str, offset: int) -> None:
        self._db, self._tenant, self._offset = db, tenant, offset

    def of(self, target: str) -> TargetLists:
        return TargetLists(self._db, self._tenant, target, self._offset)

    def claim(self, name: str, scim_id: str, old: str | None) -> None:
        """Gives the name to an id that is called `old`. Nothing that was given to another holder comes with it."""
        query = "SELECT 1 FROM facts WHERE tenant = ? AND target = ? AND list = 'scim'"
        if old in self.of(name).current("renamed"):
            self.of(name).replace("renamed", [])
        elif self._db.execute(query, (self._tenant, name)).fetchone():
            self._retire(name)
            # A provider makes a group empty, and the walls of the deleted one must go on holding its members.
            self._keep_walls(name, self.of(name).current("member"))
            self.of(name).replace("member", [])
        self.of(name).add("scim", [scim_id])

    def rename(self, old: str, new: str) -> None:
        former, present = self.of(old), self.of(new)
        self._carry_revocations(old, new)
        # To take out a member also takes them off `listed`, so that list goes first.
        for kind in ("allow", "deny", "restriction", "listed", "member"):
            for target, ends in self._listing(kind, old).items():
                self._touch(target).remove(kind, [old])
                self.of(target).add(kind, [new], ends)
        present.remove("suspended", [BY_SCIM])
        for kind in ("listed", "member", "suspended"):
            for value, ends in former.current(kind).items():
                present.add(kind, [value], ends)
            former.replace(kind, [])
        former.replace("scim", [])
        for name in (old, *self._listing("renamed", old)):
            self.of(name).replace("renamed", [new])

    def give_up(self, name: str) -> None:
        former = self._listing("renamed", name)
        for each in (*former, name):
            self._retire(each)
        if _kind(name) == "group":
            # A source may send a wall again under a former name, and it must go on holding the last members.
            for each in former:
                self.of(each).add("member", [name])
        self.of(name).replace("scim", [])

    def _retire(self, name: str) -> None:
        """Takes all that the name was given, and keeps its suspension and each wall, also one by way of a group."""
        # Entra renames a user to delete them, so whoever comes back under a former name may be the same person.
        for holder in (name, *self.of(name).current("renamed")):
            self._keep_walls(holder, [name])
            self.of(name).add("suspended", self.of(holder).current("suspended"))
        self.of(name).replace("renamed", [])
        for kind in ("allow", "restriction", "member"):
            for target in self._listing(kind, name):
                self._touch(target).remove(kind, [name])
        if _kind(name) == "user":
            self.of(name).add("suspended", [BY_SCIM])
        elif not self._listing("deny", name):
            self.of(name).replace("member", [])

    def _keep_walls(self, holder: str, names: Collection[str]) -> None:
        """Puts the names on each deny list that has the holder, or a group of theirs."""
        reached = [holder] if names else []
        for member in reached:
            reached += self._listing("member", member).keys() - set(reached)
            for target in self._listing("deny", member):
                self._touch(target).add("deny", names)

    def _carry_revocations(self, old: str, new: str) -> None:
        query = f"""SELECT target FROM facts INDEXED BY facts_by_value WHERE tenant = ? AND list = 'allow' AND value = ?
                    GROUP BY target HAVING max(until) < {FOREVER}"""
        for (target,) in self._db.execute(query, (self._tenant, old)).fetchall():
            # Given and taken in one event, it is known as revoked, and `publish` does not give it back.
            if new not in self._touch(target).current("allow"):
                self.of(target).add("allow", [new])
            self.of(target).remove("allow", [new])

    def _listing(self, kind: str, value: str) -> dict[str, int]:
        """Returns the targets that have the value on this list, each with the time at which that ends."""
        query = f"""SELECT target, ends FROM facts INDEXED BY facts_by_value
                    WHERE tenant = ? AND list = ? AND value = ? AND until = {FOREVER}"""
        return dict(self._db.execute(query, (self._tenant, kind, value)))

    def _touch(self, target: str) -> TargetLists:
        self._db.execute(
            "INSERT OR IGNORE INTO touched VALUES (?, ?, ?)", (self._offset, self._tenant, target)
        )
        return self.of(target)


def _kind(name: str) -> str:
    return name.partition(":")[0]

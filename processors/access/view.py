"""Reads the view, which is the permission log folded into SQLite, as of any offset."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from more_itertools import chunked

from processors.access.record_tenants import ALL_TENANTS, WHOLE_TENANT
from processors.access.rule import FOREVER, AccessLists, DocumentPermissions
from processors.access.view_file import ViewFile
from schemas.names import EVERYONE, Address

# The lists by which a user reads nothing.
BARS = "('suspended', 'closed', 'renamed')"

_MOST_PARAMETERS = 5000


@dataclass(frozen=True, slots=True)
class FoldedEvent:
    """Says what became of one record of the log."""

    offset: int
    tenant: str
    target: str
    status: Literal["applied", "ignored", "unreadable"]
    cause: str | None
    op: str | None


@dataclass(frozen=True, slots=True)
class Closure:
    """Says what the unreadable event at `offset` keeps closed."""

    offset: int
    tenant: str
    target: str


class View(ViewFile):
    """Reads what `ViewWriter` wrote."""

    def principals(self, tenant: str, user: str, at: int, time: int) -> frozenset[str]:
        """Returns the user, their groups at any depth, and everyone. A suspended user or a former name has none."""
        barred = f"tenant = ?1 AND target = ?2 AND list IN {BARS} AND since <= ?3 AND until > ?3"
        if self.exists(f"SELECT 1 FROM facts WHERE {barred}", (tenant, user, at)):
            return frozenset()
        rows = self.rows(
            """WITH RECURSIVE mine(name) AS (
                   SELECT :user UNION
                   SELECT target FROM mine CROSS JOIN facts INDEXED BY facts_by_value ON value = name
                   WHERE tenant = :tenant AND list = 'member' AND since <= :at AND until > :at AND ends > :time)
               SELECT name FROM mine""",
            {"tenant": tenant, "user": user, "at": at, "time": time},
        )
        return frozenset([EVERYONE, *(name for (name,) in rows)])

    def permissions_of(
        self, tenant: str, documents: Collection[str], at: int, only: Collection[str] | None = None
    ) -> dict[str, DocumentPermissions]:
        """Returns each document's lists. With `only`, it may leave other principals off, to spare reading long ones."""
        own, matter_of = self.lists(tenant, [f"document:{document}" for document in documents], at, only)
        matters, _ = self.lists(tenant, {f"matter:{matter}" for matter in matter_of.values()}, at, only)
        by_document, nothing = {}, AccessLists()
        for document in documents:
            target = f"document:{document}"
            matter = matter_of.get(target)
            by_document[document] = DocumentPermissions(
                own[target], nothing if matter is None else matters[f"matter:{matter}"], matter
            )
        return by_document

    def values(self, tenant: str, target: str, kind: str, at: int) -> list[str]:
        """Returns one list of one target."""
        rows = self.rows(
            "SELECT value FROM facts WHERE tenant = ? AND target = ? AND list = ? AND since <= ? AND until > ?",
            (tenant, target, kind, at, at),
        )
        return [value for (value,) in rows]

    def former(self, tenant: str, target: str, kind: str, at: int) -> set[str]:
        """Returns the values that were once on the list, and are not at `at`, unless under a new name."""
        rows = self.rows(
            """SELECT value FROM facts AS gone WHERE tenant = ?1 AND target = ?2 AND list = ?3 AND until <= ?4
               AND NOT EXISTS (SELECT 1 FROM facts WHERE tenant = ?1 AND target = gone.value AND list = 'renamed'
                   AND since <= ?4 AND until > ?4)""",
            (tenant, target, kind, at),
        )
        return {value for (value,) in rows}.difference(self.values(tenant, target, kind, at))

    def present_name(self, tenant: str, name: str, at: int) -> str:
        """Returns what a user or a group is called now, if SCIM has renamed it."""
        return next(iter(self.values(tenant, name, "renamed", at)), name)

    def is_suspended(self, tenant: str, user: str) -> bool:
        """Returns whether the user is suspended by the latest event, also when this is their former name."""
        latest = FOREVER - 1
        return bool(self.values(tenant, self.present_name(tenant, user, latest), "suspended", latest))

    def person(self, tenant: str, user: str, at: int) -> str:
        """Returns what a user's saved work is kept under. It outlasts a rename, and no later holder of a name has it.

        It is their first name, so that what they saved before SCIM knew them stays theirs.
        """

        def holders(name: str) -> list[str]:
            query = "SELECT value FROM facts WHERE tenant = ? AND target = ? AND list = 'scim' AND since <= ?"
            return [scim_id for (scim_id,) in self.rows(f"{query} ORDER BY since", (tenant, name, at))]

        if not (ids := holders(f"user:{user}")):
            return user
        # No user's name starts with a space.
        if not self.values(tenant, f"user:{user}", "scim", at):
            # A newcomer can sign in under a leaver's name before their provider has pushed them.
            return f" after {ids[-1]} {user}"
        query = """SELECT target, since, (SELECT created FROM provisioned WHERE tenant = ?1 AND scim_id = ?2)
                   FROM facts INDEXED BY facts_by_value WHERE tenant = ?1 AND list = 'scim' AND value = ?2"""
        first, since, created = next(self.rows(f"{query} ORDER BY since LIMIT 1", (tenant, ids[-1])))
        if created not in (since, None):
            # A newcomer has taken over the leaver's record, with its id.
            return f" {ids[-1]} {created}"
        return str(first).removeprefix("user:") if holders(first)[0] == ids[-1] else f" {ids[-1]}"

    def documents_in(self, tenant: str, matter: str, at: int) -> list[str]:
        rows = self.rows(
            """SELECT target FROM facts INDEXED BY facts_by_value
               WHERE tenant = ? AND list = 'matter' AND value = ? AND since <= ? AND until > ?""",
            (tenant, matter, at, at),
        )
        return [target.removeprefix("document:") for (target,) in rows]

    def marks(self, tenant: str, principals: Collection[str], time: int) -> Iterator[tuple[str, str, int]]:
        """Yields (principal, list, number) for each list that stands in the indexes as a single number."""
        return self.among(
            "SELECT principal, list, number FROM marks WHERE tenant = ? AND ends > ? AND principal IN",
            [tenant, time],
            principals,
        )

    def folded(self, first: int, last: int) -> list[FoldedEvent]:
        rows = self.rows(
            "SELECT offset, tenant, target, status, cause, op FROM events WHERE offset BETWEEN ? AND ?",
            (first, last),
        )
        return list(itertools.starmap(FoldedEvent, rows))

    def changed_documents(self, first: int, last: int) -> set[Address]:
        """Returns the documents whose own lists, or whose matter's, these events may have changed."""
        rows = self.rows(
            """SELECT tenant, target FROM touched WHERE offset BETWEEN ?1 AND ?2
               UNION SELECT tenant, target FROM events WHERE offset BETWEEN ?1 AND ?2 AND status != 'ignored'
               AND ifnull(op, '') NOT IN ('hold', 'release', 'rename')""",
            (first, last),
        )
        # Users and groups are expanded at query time, so a change of membership changes no document.
        targets = [(tenant, *target.partition(":")[::2]) for tenant, target in rows]
        documents = {(tenant, name) for tenant, kind, name in targets if kind == "document"}
        for tenant, kind, name in targets:
            if kind == "matter":
                documents.update((tenant, document) for document in self.documents_in(tenant, name, last))
        return documents

    def closures(self, at: int, offset: int | None = None) -> list[Closure]:
        """Returns all that unreadable events keep closed in every tenant, or the one at `offset` does."""
        rows = self.rows(
            """SELECT since, tenant, target FROM facts INDEXED BY closures
               WHERE list = 'closed' AND until > ?1 AND since <= ?1 AND since = ifnull(?2, since) ORDER BY since""",
            (at, offset),
        )
        return list(itertools.starmap(Closure, rows))

    def closing(self, tenant: str, at: int) -> int | None:
        """Returns the offset of an unreadable event that keeps the whole tenant closed."""
        everyones = set(self.values(ALL_TENANTS, WHOLE_TENANT, "closed", at))
        dismissed = self.values(tenant, WHOLE_TENANT, "dismissed", at) if everyones else []
        own = self.values(tenant, WHOLE_TENANT, "closed", at)
        return min(map(int, everyones.difference(dismissed).union(own)), default=None)

    def reopens(self, dismissal: int, tenant: str, unreadable: int) -> bool:
        """Returns whether the tenant's event at the first offset reopened what the one at the second had closed."""
        return self.exists(
            """SELECT 1 FROM facts INDEXED BY closures WHERE list = 'closed' AND until = ?1 AND since = ?3
               UNION ALL SELECT 1 FROM facts WHERE tenant = ?2 AND target = '' AND list = 'dismissed' AND since = ?1""",
            (dismissal, tenant, unreadable),
        )

    def last_change(self, tenants: Iterable[str], at: int) -> int:
        """Returns the offset of the last event that bore on any of these tenants."""
        query = "SELECT ifnull(max(offset), -1) FROM events WHERE tenant = ? AND offset <= ?"
        return max(int(next(self.rows(query, (tenant, at)))[0]) for tenant in (ALL_TENANTS, *tenants))

    def last_ending(self, tenants: Iterable[str], time: int) -> int:
        """Returns the last time, up to this one, at which anything ended in these tenants. Nothing has since."""
        query = f"""SELECT ifnull(max(ends), 0) FROM facts INDEXED BY endings
                    WHERE tenant = ? AND ends < {FOREVER} AND ends <= ?"""
        return max(int(next(self.rows(query, (tenant, time)))[0]) for tenant in tenants)

    def has_others_than(self, tenant: str) -> bool:
        return self.exists(
            """SELECT 1 FROM events WHERE tenant > ?1
               UNION ALL SELECT 1 FROM events WHERE tenant > '' AND tenant < ?1""",
            (tenant,),
        )

    def first_seen(self, identity: bytes) -> int | None:
        return next(
            (int(at) for (at,) in self.rows("SELECT offset FROM seen WHERE identity = ?", (identity,))), None
        )

    def lists(
        self, tenant: str, targets: Collection[str], at: int, only: Collection[str] | None
    ) -> tuple[dict[str, AccessLists], dict[str, str]]:
        """Returns each target's own lists, and the matter of each that is in one."""
        lists = {target: AccessLists() for target in targets}
        matter_of = {}
        for target, kind, value, _, _, ends in self.facts(tenant, targets, at, only):
            if kind == "matter":
                matter_of[target] = value
            else:
                lists[target].put(kind, value, ends)
        return lists, matter_of

    def facts(
        self,
        tenant: str,
        targets: Collection[str],
        at: int,
        only: Collection[str] | None,
        ended: bool = False,
    ) -> Iterator[tuple[str, str, str, int, int, int]]:
        """Yields (target, list, value, since, until, ends) of the facts that hold, and with `ended` the former too."""
        query = """SELECT target, list, value, since, until, ends FROM facts
                   WHERE tenant = ? AND since <= ? AND until > ?"""
        parameters: list[Any] = [tenant, at, -1 if ended else at]
        if only is not None and len(only) <= _MOST_PARAMETERS:
            query += f" AND (value IN ({_slots(only)}) OR +list IN ('matter', 'restricted', 'closed'))"
            parameters += only
        return self.among(f"{query} AND target IN", parameters, targets)

    def among(self, query: str, parameters: list[Any], names: Iterable[str]) -> Iterator[Any]:
        """Yields the rows of a query that ends with IN, for any number of names."""
        return itertools.chain.from_iterable(self.runs(query + " ({})", parameters, names))

    def runs(self, query: str, parameters: list[Any], names: Iterable[str]) -> Iterator[Iterator[Any]]:
        """Yields the rows of the query for some of the names at a time, which take the place of `{}`."""
        # Bound one by one, since json_each() cuts a name at its first NUL.
        for some in chunked(names, _MOST_PARAMETERS):
            yield self.rows(query.format(_slots(some)), [*parameters, *some])


def _slots(values: Collection[str]) -> str:
    return ",".join("?" * len(values))

"""Works out when each user could read each document, by applying `access/rule.py` to periods instead of one moment."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from more_itertools import map_reduce

from infra.background import paced
from processors.access.record_tenants import ALL_TENANTS, WHOLE_TENANT
from processors.access.rule import FOREVER
from processors.access.view import BARS, View
from processors.audit.periods import (
    ALWAYS,
    NEVER,
    Periods,
    difference,
    intersection,
    moment,
    offset_of,
    reachable_periods,
    union,
)
from schemas.names import EVERYONE

# When a user was, or belonged to, each of their principals.
Principals = Mapping[str, Periods]

# The new name and the old one, if the event at this offset renamed a user or a group.
_RENAMED_AT = """SELECT new.target, old.target FROM facts AS new
    CROSS JOIN facts AS old INDEXED BY facts_by_value USING (tenant, list, value)
    WHERE tenant = ?1 AND list = 'scim' AND new.since = ?2 AND old.until = ?2
    AND new.target = (SELECT target FROM events WHERE offset = ?2)"""


class Fact(NamedTuple):
    """Says from which moment to which a value counted on a list."""

    target: str
    kind: str
    value: str
    since: int
    until: int

    @property
    def offset(self) -> int:
        """Returns that of the event which put it there."""
        return offset_of(self.since)

    def holds(self, at: int) -> bool:
        return self.since <= at < self.until


@dataclass(frozen=True)
class ResourceHistory:
    """Holds the history of one document's or matter's own lists."""

    facts: list[Fact]
    # By list, and then by value.
    lists: dict[str, dict[str, Periods]]

    @classmethod
    def of(cls, facts: list[Fact]) -> "ResourceHistory":
        lists = defaultdict[str, dict[str, list[tuple[int, int]]]](lambda: defaultdict(list))
        for fact in facts:
            lists[fact.kind][fact.value].append((fact.since, fact.until))
        return cls(facts, {kind: {v: union(p) for v, p in values.items()} for kind, values in lists.items()})

    @property
    def matters(self) -> dict[str, Periods]:
        return {f"matter:{name}": periods for name, periods in self.lists.get("matter", {}).items()}

    def verdicts(self, principals: Principals) -> tuple[Periods, Periods]:
        """Returns when it allowed these principals, and when it barred them."""
        barred = [*self._listing("deny", principals), *chain(*self.lists.get("closed", {}).values())]
        if restricted := self.lists.get("restricted"):
            barred += difference(restricted[""], self._listing("restriction", principals))
        return self._listing("allow", principals), union(barred)

    def _listing(self, kind: str, principals: Principals) -> Periods:
        if not (listed := self.lists.get(kind)):
            return ()
        return union(
            chain(*(intersection(listed[n], principals[n]) for n in listed.keys() & principals.keys()))
        )


def readable_periods(
    document: ResourceHistory,
    principals: Principals,
    of_matters: Mapping[str, tuple[Periods, Periods]],
    bars: Periods,
) -> Periods:
    """Returns when a user could read it, given their verdicts on its matters and when they could read nothing."""
    allowed, barred = document.verdicts(principals)
    for matter, inside in document.matters.items():
        allowed += intersection(of_matters[matter][0], inside)
        barred += intersection(of_matters[matter][1], inside)
    return difference(union(allowed), union(barred + bars))


class AccessHistory:
    """Reads one tenant's facts, as they were known at the offset `now`."""

    def __init__(self, view: View, tenant: str, now: int, last_by: Callable[[int], int]) -> None:
        """`last_by` gives the offset of the last event that was written by a time."""
        self._view, self._tenant, self._now, self._last_by = view, tenant, now, last_by
        self.groups_of, self.members_of = cache(self._groups_of), cache(self._members_of)
        self.outages = self._outages()

    def resources(
        self, targets: Collection[str], only: Collection[str] | None = None
    ) -> dict[str, ResourceHistory]:
        """Returns each target's history. With `only`, the lists leave out other principals."""
        found: dict[str, list[Fact]] = {target: [] for target in targets}
        for row in paced(self._view.facts(self._tenant, targets, self._now, only, ended=True)):
            found[row[0]].append(self._fact(*row))
        return {target: ResourceHistory.of(facts) for target, facts in paced(found.items())}

    def principals(self, user: str) -> dict[str, Periods]:
        return {EVERYONE: ALWAYS} | reachable_periods(user, lambda name: _by("target", self.groups_of(name)))

    def holders(self, principals: Iterable[str]) -> dict[str, dict[str, Periods]]:
        """Returns, for each user who ever had one of these principals, when they had each."""
        users = defaultdict[str, dict[str, Periods]](dict)
        for principal in principals:
            for name, periods in paced(reachable_periods(principal, self.members_of).items()):
                if name.startswith("user:"):
                    users[name][principal] = periods
        return users

    def users(self, through: int) -> list[str]:
        """Returns every user whom an event up to that moment named."""
        query = "SELECT name FROM names WHERE tenant = ? AND name > 'user:' AND name < 'user;' AND since <= ?"
        return [name for (name,) in self._view.rows(query, (self._tenant, offset_of(through)))]

    def bars(self, user: str | None = None) -> dict[str, list[Fact]]:
        """Returns the suspensions, closures and renames of one user, or of all."""
        if user:
            facts = self._facts(f"target = ? AND list IN {BARS}", user)
        else:
            facts = self._facts(f"list IN {BARS} AND target > ?", "user:", by_value=True)
        return map_reduce(facts, lambda fact: fact.target)

    def listing(
        self, kind: str, values: Collection[str], first: int, last: int, start: str
    ) -> list[Iterator[str]]:
        """Returns runs of the targets from `start` on that had one of the values in the period, each in order."""
        runs = self._view.runs(
            """SELECT target FROM facts INDEXED BY facts_by_value WHERE tenant = ? AND list = ? AND until > ?
               AND since <= ? AND target >= ? AND value IN ({}) ORDER BY target""",
            [self._tenant, kind, offset_of(first), offset_of(last), start],
            values,
        )
        return [(target for (target,) in run) for run in runs]

    def origins(self, fact: Fact) -> Iterator[int]:
        """Yields the offset of the fact's event. If a rename carried it, those that it had before come too."""
        names, offset = [fact.target, fact.value], fact.offset
        query = (
            "SELECT since FROM facts WHERE tenant = ? AND target = ? AND value = ? AND list = ? AND until = ?"
        )
        yield offset
        while former := dict(self._view.rows(_RENAMED_AT, (self._tenant, offset))):
            names = [former.get(name, name) for name in names]
            before = next(self._view.rows(query, (self._tenant, *names, fact.kind, offset)), None)
            if before is None or before[0] == offset:
                return
            yield (offset := before[0])

    def _groups_of(self, member: str) -> list[Fact]:
        return self._facts("list = 'member' AND value = ?", member, by_value=True)

    def _members_of(self, group: str) -> dict[str, Periods]:
        members = self._facts("target = ? AND list = 'member'", group) if group.startswith("group:") else ()
        return _by("value", members)

    def _outages(self) -> list[Fact]:
        """Returns the unreadable events that closed the whole tenant, each until it was dismissed there."""
        own = self._facts("target = ?", WHOLE_TENANT)
        dismissed = {fact.value: fact.since for fact in own if fact.kind == "dismissed"}
        facts = [*own, *self._facts("target = ?", WHOLE_TENANT, tenant=ALL_TENANTS)]
        return [
            f._replace(until=min(f.until, dismissed.get(f.value, NEVER))) for f in facts if f.kind == "closed"
        ]

    def _facts(self, where: str, value: str, by_value: bool = False, tenant: str | None = None) -> list[Fact]:
        rows = self._view.rows(
            f"""SELECT target, list, value, since, until, ends FROM facts {"INDEXED BY facts_by_value" * by_value}
                WHERE tenant = ? AND since <= ? AND {where}""",
            (self._tenant if tenant is None else tenant, self._now, value),
        )
        return [self._fact(*row) for row in paced(rows)]

    def _fact(self, target: str, kind: str, value: str, since: int, until: int, ends: int) -> Fact:
        end = moment(until) if until <= self._now else NEVER
        if ends != FOREVER:
            end = min(end, moment(self._last_by(ends - 1), ends))
        return Fact(target, kind, value, moment(since), end)


def periods_of(facts: Iterable[Fact]) -> Periods:
    return union((fact.since, fact.until) for fact in facts)


def _by(column: str, facts: Iterable[Fact]) -> dict[str, Periods]:
    return map_reduce(paced(facts), attrgetter(column), reducefunc=periods_of)

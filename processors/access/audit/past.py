"""All that ever held of one user or one document, so that the rule can be applied at any offset."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cache, lru_cache
from itertools import starmap
from typing import NamedTuple

from processors.access.rule import Lists, Standing
from processors.access.view import EVERYTHING, View
from schemas.names import EVERYONE

_OF_PRINCIPALS = ("allow", "deny", "restriction")
_COLUMNS = "target, list, value, since, until"


class Fact(NamedTuple):
    target: str
    kind: str
    value: str
    since: int
    until: int

    def holds(self, at: int) -> bool:
        return self.since <= at < self.until


class Person:
    """A user's memberships at any depth, and what ever barred them from everything."""

    def __init__(self, name: str, memberships: list[Fact], bars: list[Fact]) -> None:
        self.name, self.facts, self.bars = name, memberships + bars, bars
        self.ever = {name, EVERYONE, *(fact.target for fact in memberships)}
        self._groups_of = defaultdict(list)
        for fact in memberships:
            self._groups_of[fact.value].append(fact)
        self.routes = lru_cache(64)(self._routes)

    def _routes(self, at: int) -> dict[str, tuple[Fact, ...]]:
        """Their principals, each with the fewest memberships that lead to it."""
        if any(bar.holds(at) for bar in self.bars):
            return {}
        routes: dict[str, tuple[Fact, ...]] = {self.name: (), EVERYONE: ()}
        reached = [self.name]
        for member in reached:
            for fact in self._groups_of[member]:
                if fact.holds(at) and fact.target not in routes:
                    routes[fact.target] = (*routes[member], fact)
                    reached.append(fact.target)
        return routes


class Past:
    def __init__(self, view: View, tenant: str) -> None:
        self._db, self._tenant = view.connection, tenant
        self._outages = self._facts("target = ?", EVERYTHING[1], tenant=EVERYTHING[0])
        self._lists = lru_cache(1024)(self._lists_of)
        self._memberships = cache(self._memberships_of)

    def person(self, name: str) -> Person:
        memberships, reached = list[Fact](), {name}
        waiting = [name]
        for member in waiting:
            memberships += self._memberships(member)
            groups = {fact.target for fact in self._memberships(member)} - reached
            reached |= groups
            waiting += groups
        return Person(name, memberships, self._facts("target = ?", name) + self._outages)

    def bearing_on(self, document: str, principals: Set[str]) -> list[Fact]:
        """The facts of the document and of each matter that it was in, but for those about other people."""
        facts = []
        for target in self._targets(document):
            general, personal = self._lists(target)
            facts += general
            facts += (fact for name in personal.keys() & principals for fact in personal[name])
        return facts

    def possible_readers(self, document: str, through: int) -> list[str]:
        """Every user who was ever allowed on it or on a matter of its, by any route."""
        reached = {name for target in self._targets(document) for name in self._lists(target)[1]}
        if EVERYONE in reached:
            known = "SELECT name FROM names WHERE tenant = ? AND since <= ?"
            reached = {name for (name,) in self._db.execute(known, (self._tenant, through))}
        waiting = [name for name in reached if name.startswith("group:")]
        for group in waiting:
            members = {
                fact.value for fact in self._facts("target = ?", group) if fact.since <= through
            } - reached
            reached |= members
            waiting += (name for name in members if name.startswith("group:"))
        known_by_then = "SELECT 1 FROM names WHERE tenant = ? AND name = ? AND since <= ?"
        return sorted(
            name
            for name in reached
            if name.startswith("user:")
            and self._db.execute(known_by_then, (self._tenant, name, through)).fetchone()
        )

    def possible_documents(self, principals: Set[str]) -> list[str]:
        """Every document that one of them was ever allowed on, itself or through a matter."""
        allows = self._db.execute(
            "SELECT target, value FROM facts WHERE tenant = ? AND list = 'allow'", (self._tenant,)
        )
        targets = {target for target, value in allows if value in principals}
        for matter in [name.removeprefix("matter:") for name in targets if name.startswith("matter:")]:
            moves = self._facts("list = 'matter' AND value = ?", matter, index="INDEXED BY documents_of")
            targets.update(fact.target for fact in moves)
        return sorted(name.removeprefix("document:") for name in targets if name.startswith("document:"))

    def _targets(self, document: str) -> set[str]:
        own = f"document:{document}"
        return {own, *(f"matter:{fact.value}" for fact in self._lists(own)[0] if fact.kind == "matter")}

    def _lists_of(self, target: str) -> tuple[list[Fact], dict[str, list[Fact]]]:
        general, personal = list[Fact](), dict[str, list[Fact]]()
        for fact in self._facts("target = ?", target):
            (personal.setdefault(fact.value, []) if fact.kind in _OF_PRINCIPALS else general).append(fact)
        return general, personal

    def _memberships_of(self, member: str) -> list[Fact]:
        return self._facts("list = 'member' AND value = ?", member, index="INDEXED BY groups_of")

    def _facts(self, where: str, value: str, tenant: str | None = None, index: str = "") -> list[Fact]:
        query = f"SELECT {_COLUMNS} FROM facts {index} WHERE tenant = ? AND {where}"
        return list(
            starmap(Fact, self._db.execute(query, (self._tenant if tenant is None else tenant, value)))
        )


def in_force(facts: Iterable[Fact], at: int) -> list[Fact]:
    """Of a document's facts, those that hold, without those of matters that it is not in."""
    holding = [fact for fact in facts if fact.holds(at)]
    matters = {f"matter:{fact.value}" for fact in holding if fact.kind == "matter"}
    return [fact for fact in holding if fact.target in matters or fact.target.startswith("document:")]


def standing(facts: Iterable[Fact]) -> Standing:
    own, matter, matter_id = Lists(), Lists(), None
    for fact in facts:
        if fact.kind == "matter":
            matter_id = fact.value
        else:
            (matter if fact.target.startswith("matter:") else own).put(fact.kind, fact.value)
    return Standing(own, matter, matter_id)


def spans(person: Person, facts: list[Fact], through: int) -> Iterator[tuple[int, int | None]]:
    """(since, until) of each stretch in which the person could read the document with these facts."""
    since = None
    changes = {
        edge for fact in (*person.facts, *facts) for edge in (fact.since, fact.until) if edge <= through
    }
    for at in sorted(changes):
        admitted = standing(in_force(facts, at)).admits(person.routes(at).keys())
        if admitted and since is None:
            since = at
        elif not admitted and since is not None:
            yield since, at
            since = None
    if since is not None:
        yield since, None

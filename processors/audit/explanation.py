"""Gives the rule's verdict on one user and one document at one moment, with the facts that bring it about."""

from collections.abc import Callable, Iterator

from processors.access.rule import AccessLists, DocumentPermissions
from processors.audit.access_history import Fact
from schemas.names import EVERYONE

# The lists that bring about each verdict.
_DECIDING = {
    "allowed": ("allow", "restricted", "restriction"),
    "closed": ("closed",),
    "denied": ("deny",),
    "restricted": ("restricted",),
    "not allowed": (),
}

# A user's principals, each with the fewest memberships that lead to it.
_Routes = dict[str, tuple[Fact, ...]]


def verdict_at(
    at: int, user: str, facts: list[Fact], bars: list[Fact], groups_of: Callable[[str], list[Fact]]
) -> tuple[str, list[Fact]]:
    """Judges by the `facts` of the document and its matters, and the `bars` that keep the user from everything."""
    if barring := [bar for bar in bars if bar.holds(at)]:
        return barring[0].kind, barring
    holding = [fact for fact in facts if fact.holds(at)]
    matter = next((fact.value for fact in holding if fact.kind == "matter"), None)
    inside = [] if matter is None else [f"matter:{matter}"]
    in_force = [fact for fact in holding if fact.target.startswith("document:") or fact.target in inside]
    permissions = DocumentPermissions(AccessLists(), AccessLists(), matter)
    routes = _routes(at, user, groups_of)
    for fact in (fact for fact in in_force if fact.kind != "matter"):
        (permissions.matter if fact.target.startswith("matter:") else permissions.document).put(
            fact.kind, fact.value
        )
    # What had ended by then is not among the facts, so the time no longer matters.
    verdict = permissions.refusal(routes.keys(), time=0) or "allowed"
    return verdict, list(_grounds(routes, in_force, verdict))


def _routes(at: int, user: str, groups_of: Callable[[str], list[Fact]]) -> _Routes:
    routes: _Routes = {user: (), EVERYONE: ()}
    reached = [user]
    for member in reached:
        for fact in groups_of(member):
            if fact.holds(at) and fact.target not in routes:
                routes[fact.target] = (*routes[member], fact)
                reached.append(fact.target)
    return routes


def _grounds(routes: _Routes, facts: list[Fact], verdict: str) -> Iterator[Fact]:
    listed_on = {fact.target for fact in facts if fact.kind == "restriction" and fact.value in routes}
    for fact in facts:
        about_them = fact.kind in ("closed", "restricted") or fact.value in routes
        if (
            fact.kind in _DECIDING[verdict]
            and about_them
            and not (verdict == "restricted" and fact.target in listed_on)
        ):
            yield fact
            yield from routes.get(fact.value, ())
            if fact.target.startswith("matter:"):
                yield from (move for move in facts if move.kind == "matter")

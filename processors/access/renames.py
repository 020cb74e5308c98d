"""Makes the events that carry a renamed document's permissions over to its new id."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from more_itertools import map_reduce

from processors.access.holds import holds_on
from processors.access.rule import FOREVER, AccessLists
from processors.access.view import View
from schemas.times import as_time


@dataclass(frozen=True)
class Matter:
    """Holds what guards a matter. The one without a name stands for none."""

    name: str | None
    wall: frozenset[str] = frozenset()
    restriction: frozenset[str] | None = None
    is_held: bool = False

    @classmethod
    def of(cls, view: View, tenant: str, name: str | None, at: int) -> "Matter":
        if name is None:
            return cls(None)
        target = f"matter:{name}"
        lists = view.lists(tenant, [target], at, None)[0][target]
        return cls(
            name, frozenset(lists.deny), _restriction(lists), bool(view.values(tenant, target, "hold", at))
        )

    @property
    def is_guarded(self) -> bool:
        return bool(self.wall) or self.restriction is not None or self.is_held


@dataclass(frozen=True)
class OwnPermissions:
    """Holds one document's own lists, with what it has lost, which publishing must not give back."""

    allow: frozenset[str]
    # Those on `allow` whose grants end, each with the time.
    ends: frozenset[tuple[str, int]]
    deny: frozenset[str]
    restriction: frozenset[str] | None
    matter: Matter
    revoked: frozenset[str]
    former_matters: frozenset[str]
    # A hold covers it, other than that of the matter which it is in.
    is_held: bool = field(compare=False)

    @classmethod
    def of(cls, view: View, tenant: str, document: str, at: int) -> "OwnPermissions":
        target = f"document:{document}"
        lists, matters = view.lists(tenant, [target], at, None)
        own, matter = lists[target], Matter.of(view, tenant, matters.get(target), at)
        holds = {each.resource for each in holds_on(view, tenant, [document], at)}
        return cls(
            allow=frozenset(own.allow),
            ends=frozenset(own.ends.items()),
            deny=frozenset(own.deny),
            restriction=_restriction(own),
            matter=matter,
            revoked=frozenset(view.former(tenant, target, "allow", at)),
            former_matters=frozenset(view.former(tenant, target, "matter", at)),
            is_held=bool(holds - {f"matter:{matter.name}"} if matter.name else holds),
        )

    @property
    def is_guarded(self) -> bool:
        """Returns whether it has a guard of its own, apart from its matter's."""
        return bool(self.deny or self.revoked or self.ends) or self.restriction is not None or self.is_held

    def guards_beyond(self, matter: str | None) -> bool:
        """Returns whether a fresh id in `matter` would lack a guard that these give."""
        return self.is_guarded or matter in self.former_matters or self.matter.name not in (None, matter)

    @property
    def are_empty(self) -> bool:
        return not (self.allow or self.former_matters or self.guards_beyond(None))


@dataclass(frozen=True)
class CarriedPermissions:
    # The fields of the events for the new id, in order.
    events: list[dict[str, Any]]
    # It is restricted to nobody, until someone has looked.
    closed: bool
    # Whom it may then be opened to, if it or a former id was restricted.
    restriction: frozenset[str] | None


def carry_permissions(
    olds: Sequence[OwnPermissions],
    new: OwnPermissions,
    sure: bool,
    bound_for: Matter | None = None,
    is_copy: bool = False,
) -> CarriedPermissions:
    """Keeps each guard of either id. It gives access only when it is `sure` that this is the same document.

    `bound_for` is the matter that the file's new folder stands for. A copy gets the guards and nothing else.
    """
    if is_copy:
        is_fresh = new.matter.name is None and not new.former_matters
        matter, closed = bound_for if bound_for and is_fresh else new.matter, False
    else:
        matter, conflict = _moved(olds, new, sure, bound_for) if bound_for else _renamed(olds, new)
        closed = not sure or conflict or len(set(olds)) > 1
    # Another file may have left the new id in a guarded matter, whose readers have no claim to this one.
    if bound_for and matter.is_guarded and matter not in (bound_for, *(each.matter for each in olds)):
        closed = True
    outside = {*(each.matter for each in (*olds, new)), bound_for or matter} - {matter}
    restrictions = [each.restriction for each in (*olds, new)] + [each.restriction for each in outside]
    in_force = [each for each in restrictions if each is not None]
    restriction = frozenset.intersection(*in_force) if in_force else None
    denied = frozenset[str]().union(*(each.deny for each in olds), *(each.wall for each in outside))
    left = frozenset[str]().union(*(each.former_matters for each in olds if not is_copy))
    plan = _Plan(denied, frozenset() if closed else restriction, matter.name, left, not (closed or is_copy))
    is_shut = restriction == frozenset() and (is_copy or olds[0].restriction != frozenset())
    return CarriedPermissions(list(_events(olds, new, plan)), closed or is_shut, restriction)


def _renamed(olds: Sequence[OwnPermissions], new: OwnPermissions) -> tuple[Matter, bool]:
    """Returns the matter of a document that is to stay in its own, and whether the ids disagree on it."""
    matters = {each.matter for each in olds}
    matter = new.matter if len(matters) > 1 or new.matter.is_guarded else olds[0].matter
    # When a file gets its first name back, that id is still in a matter that the document has since left.
    return matter, matters != {matter} or new.matter.name not in (None, matter.name, *olds[0].former_matters)


def _moved(
    olds: Sequence[OwnPermissions], new: OwnPermissions, sure: bool, to: Matter
) -> tuple[Matter, bool]:
    """Returns the matter of a document that is bound for another, and whether it has to leave a guarded one."""
    guarded = {each.matter for each in olds if each.matter.is_guarded}
    if new.matter.is_guarded and (new.matter != to or not sure):
        return new.matter, bool(guarded - {new.matter})
    return min(guarded, key=lambda each: str(each.name), default=to), len(guarded) > 1


def _restriction(lists: AccessLists) -> frozenset[str] | None:
    # What an unreadable event has closed stays closed under the new id.
    if lists.closed:
        return frozenset()
    return None if lists.restriction is None else frozenset(lists.restriction)


@dataclass(frozen=True)
class _Plan:
    denied: frozenset[str]
    restriction: frozenset[str] | None
    matter: str | None
    former_matters: frozenset[str]
    gives_access: bool


def _events(olds: Sequence[OwnPermissions], new: OwnPermissions, plan: _Plan) -> Iterator[dict[str, Any]]:
    revoked = frozenset[str]().union(*(each.revoked for each in olds))
    if not plan.gives_access:
        # Or `publish --allow` would give for good what was given for a time.
        revoked |= {name for each in olds for name, _ in each.ends}
    left = plan.former_matters - new.former_matters - {new.matter.name}
    # What was lost is given and taken again, so that `publish` knows of it. Nobody can read the id meanwhile.
    replayed = revoked - new.allow - new.revoked
    leaves_guards = plan.matter != new.matter.name and new.matter.is_guarded
    if sealed := bool(replayed or left or leaves_guards or plan.restriction is not None):
        yield {"op": "restrict"}
    if plan.denied - new.deny:
        yield {"op": "deny", "principals": sorted(plan.denied - new.deny)}
    yield from ({"op": "move", "matter": each} for each in sorted(left))
    if left or plan.matter != new.matter.name:
        yield {"op": "move", "matter": plan.matter}
    granted = dict.fromkeys(replayed, FOREVER) | (_grants(olds[0], new) if plan.gives_access else {})
    for ends, names in map_reduce(sorted(granted), granted.__getitem__).items():
        yield {"op": "grant", "principals": names} | ({} if ends == FOREVER else {"until": _as_text(ends)})
    if taken := revoked - (new.revoked - granted.keys()):
        yield {"op": "revoke", "principals": sorted(taken)}
    if plan.restriction:
        yield {"op": "restrict", "principals": sorted(plan.restriction)}
    elif sealed and plan.restriction is None:
        yield {"op": "unrestrict"}


def _grants(old: OwnPermissions, new: OwnPermissions) -> dict[str, int]:
    """Returns the grants that the new id lacks, or has for longer, each with its end."""
    given, own = (dict.fromkeys(each.allow, FOREVER) | dict(each.ends) for each in (old, new))
    return {
        name: ends
        for name, ends in given.items()
        if name not in new.revoked and (name not in own or ends < own[name])
    }


def _as_text(ends: int) -> str:
    # In whole numbers, since a float would put a far date a little before its millisecond.
    return (as_time(0) + timedelta(milliseconds=ends)).isoformat()

"""The events that carry a renamed document's permissions over to its new id."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from processors.access.view import View


@dataclass(frozen=True)
class OwnPermissions:
    """One document's own lists, with what it has lost, which publishing must not give back."""

    allow: frozenset[str]
    deny: frozenset[str]
    restriction: frozenset[str] | None
    matter: str | None
    revoked: frozenset[str]
    former_matters: frozenset[str]

    @classmethod
    def of(cls, view: View, tenant: str, document: str, at: int) -> "OwnPermissions":
        target = f"document:{document}"
        lists, matters = view.lists(tenant, [target], at, None)
        own = lists[target]
        # What an unreadable event has closed stays closed under the new id.
        restriction = (
            frozenset[str]()
            if own.closed
            else None
            if own.restriction is None
            else frozenset(own.restriction)
        )
        lost = (frozenset(view.former(tenant, target, kind, at)) for kind in ("allow", "matter"))
        return cls(frozenset(own.allow), frozenset(own.deny), restriction, matters.get(target), *lost)

    def guards_beyond(self, matter: str | None) -> bool:
        """Returns whether a fresh id in `matter` could be read by someone whom these keep out."""
        lost = self.revoked or matter in self.former_matters
        return bool(self.deny or lost) or self.restriction is not None or self.matter not in (None, matter)

    @property
    def are_empty(self) -> bool:
        return not (self.allow or self.former_matters or self.guards_beyond(None))


def carried(
    olds: Sequence[OwnPermissions], new: OwnPermissions, sure: bool
) -> tuple[bool, list[dict[str, Any]]]:
    """Returns whether the new id is left closed, and the fields of the events for it, in order.

    Each guard of either id holds afterwards. Access is given only when it is `sure` which document this is.
    """
    restrictions = [each.restriction for each in (*olds, new) if each.restriction is not None]
    matters = {each.matter for each in olds}
    # When a file gets its first name back, that id is still in a matter that the document has since left.
    conflict = len(matters) > 1 or new.matter not in (None, *matters, *olds[0].former_matters)
    closed = not sure or conflict or len(set(olds)) > 1
    restriction = frozenset() if closed else frozenset.intersection(*restrictions) if restrictions else None
    matter = new.matter if len(matters) > 1 else matters.pop()
    events = list(_events(olds, new, closed, restriction, matter))
    return closed or (restriction == frozenset() and olds[0].restriction != restriction), events


def _events(
    olds: Sequence[OwnPermissions],
    new: OwnPermissions,
    closed: bool,
    restriction: frozenset[str] | None,
    matter: str | None,
) -> Iterator[dict[str, Any]]:
    revoked = frozenset().union(*(each.revoked for each in olds))
    left = frozenset().union(*(each.former_matters for each in olds)) - new.former_matters - {new.matter}
    # What was lost is given and taken again, so that `publish` knows of it. Nobody can read the id meanwhile.
    replayed = revoked - new.allow - new.revoked
    if sealed := bool(replayed or left or restriction is not None):
        yield {"op": "restrict"}
    if denied := frozenset().union(*(each.deny for each in olds)) - new.deny:
        yield {"op": "deny", "principals": sorted(denied)}
    yield from ({"op": "move", "matter": each} for each in sorted(left))
    if left or matter != new.matter:
        yield {"op": "move", "matter": matter}
    if granted := replayed | (frozenset() if closed else olds[0].allow - new.allow):
        yield {"op": "grant", "principals": sorted(granted)}
    if taken := revoked - (new.revoked - granted):
        yield {"op": "revoke", "principals": sorted(taken)}
    if restriction:
        yield {"op": "restrict", "principals": sorted(restriction)}
    elif sealed and restriction is None:
        yield {"op": "unrestrict"}

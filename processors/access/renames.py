"""Makes the events that carry a renamed document's permissions over to its new id."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from processors.access.rule import AccessLists
from processors.access.view import View


@dataclass(frozen=True)
class OwnPermissions:
    """Holds one document's own lists, with what it has lost, which publishing must not give back."""

    allow: frozenset[str]
    deny: frozenset[str]
    restriction: frozenset[str] | None
    matter: str | None
    revoked: frozenset[str]
    former_matters: frozenset[str]
    # Those of its matter.
    wall: frozenset[str]
    matter_restriction: frozenset[str] | None

    @classmethod
    def of(cls, view: View, tenant: str, document: str, at: int) -> "OwnPermissions":
        permissions = view.permissions_of(tenant, [document], at)[document]
        own, matter = permissions.document, permissions.matter
        return cls(
            allow=frozenset(own.allow),
            deny=frozenset(own.deny),
            restriction=_restriction(own),
            matter=permissions.matter_id,
            revoked=frozenset(view.former(tenant, f"document:{document}", "allow", at)),
            former_matters=frozenset(view.former(tenant, f"document:{document}", "matter", at)),
            wall=frozenset(matter.deny),
            matter_restriction=_restriction(matter),
        )

    def guards_beyond(self, matter: str | None) -> bool:
        """Returns whether a fresh id in `matter` could be read by someone whom these keep out."""
        lost = self.revoked or matter in self.former_matters
        return bool(self.deny or lost) or self.restriction is not None or self.matter not in (None, matter)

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


def carry_permissions(olds: Sequence[OwnPermissions], new: OwnPermissions, sure: bool) -> CarriedPermissions:
    """Keeps each guard of either id. It gives access only when it is `sure` which document this is."""
    matters = {each.matter for each in olds}
    stays = len(matters) > 1 or bool(new.wall) or new.matter_restriction is not None
    matter = new.matter if stays else olds[0].matter
    left_behind = [each for each in olds if each.matter != matter]
    # When a file gets its first name back, that id is still in a matter that the document has since left.
    conflict = bool(left_behind) or new.matter not in (None, matter, *olds[0].former_matters)
    closed = not sure or conflict or len(set(olds)) > 1
    restrictions = [each.restriction for each in (*olds, new)] + [
        each.matter_restriction for each in left_behind
    ]
    in_force = [each for each in restrictions if each is not None]
    restriction = frozenset.intersection(*in_force) if in_force else None
    denied = frozenset().union(*(each.deny for each in olds), *(each.wall for each in left_behind))
    events = list(_events(olds, new, closed, denied, frozenset() if closed else restriction, matter))
    return CarriedPermissions(
        events, closed or (restriction == frozenset() != olds[0].restriction), restriction
    )


def _restriction(lists: AccessLists) -> frozenset[str] | None:
    # What an unreadable event has closed stays closed under the new id.
    if lists.closed:
        return frozenset()
    return None if lists.restriction is None else frozenset(lists.restriction)


def _events(
    olds: Sequence[OwnPermissions],
    new: OwnPermissions,
    closed: bool,
    denied: frozenset[str],
    restriction: frozenset[str] | None,
    matter: str | None,
) -> Iterator[dict[str, Any]]:
    revoked = frozenset().union(*(each.revoked for each in olds))
    left = frozenset().union(*(each.former_matters for each in olds)) - new.former_matters - {new.matter}
    # What was lost is given and taken again, so that `publish` knows of it. Nobody can read the id meanwhile.
    replayed = revoked - new.allow - new.revoked
    if sealed := bool(replayed or left or restriction is not None):
        yield {"op": "restrict"}
    if denied - new.deny:
        yield {"op": "deny", "principals": sorted(denied - new.deny)}
    yield from ({"op": "move", "matter": each} for each in sorted(left))
    if left or matter != new.matter:
        yield {"op": "move", "matter": matter}
    if granted := replayed | (frozenset() if closed else olds[0].allow - new.allow - new.revoked):
        yield {"op": "grant", "principals": sorted(granted)}
    if taken := revoked - (new.revoked - granted):
        yield {"op": "revoke", "principals": sorted(taken)}
    if restriction:
        yield {"op": "restrict", "principals": sorted(restriction)}
    elif sealed and restriction is None:
        yield {"op": "unrestrict"}

"""What someone who has just changed permissions would want to be told."""

from collections.abc import Iterator, Sequence, Set

from processors.access.rule import Lists, Standing
from processors.access.view import View
from schemas.names import EVERYONE
from schemas.permissions import PermissionChange

_MOST_NOTES = 20
_MOST_NAMES = 100
_GUARDS = ("deny", "restricted", "closed")


def undoes(view: View, event: PermissionChange, at: int) -> bool:
    """Whether a grant or a move would give back what an earlier event took, or take a document from behind a wall."""
    tenant, target = event.tenant, event.target
    if event.op == "grant":
        return not view.former(tenant, target, "allow", at).isdisjoint(event.principals)
    matters = view.values(tenant, target, "matter", at)
    if event.op != "move" or event.matter in matters:
        return False
    guarded = (view.values(tenant, f"matter:{matter}", kind, at) for matter in matters for kind in _GUARDS)
    return event.matter in view.former(tenant, target, "matter", at) or any(guarded)


def notes(
    view: View, events: Sequence[PermissionChange], before: int, at: int, published: Set[str]
) -> list[str]:
    found: list[str] = []
    for event in events:
        if event.op == "dismiss":
            if not any(view.reopens(each, event.offset or 0) for each in range(before + 1, at + 1)):
                found.append(
                    f"Offset {event.offset} holds no unreadable event of yours that still closed anything."
                )
            continue
        matter = [f"matter:{event.matter}"] if event.op == "move" and event.matter else []
        for name in (event.target, *matter, *event.principals[:_MOST_NAMES]):
            if name not in published and not view.knows(event.tenant, name, before):
                found.append(f"{name} has never been seen before. Check its spelling.")
        if event.op == "revoke":
            for principal in event.principals[:_MOST_NAMES]:
                found += _other_routes(view, event, principal, at)
    return list(dict.fromkeys(found))[:_MOST_NOTES]


def _other_routes(view: View, event: PermissionChange, revoked: str, at: int) -> Iterator[str]:
    principals = {EVERYONE} if revoked == EVERYONE else view.principals(event.tenant, revoked, at)
    kind, _, name = event.target.partition(":")
    documents = [name] if kind == "document" else view.documents_in(event.tenant, name, at)
    standings = view.standings(event.tenant, documents, at, only=principals)
    if kind == "matter" and not standings:
        allowed = Lists(allow=set(view.values(event.tenant, event.target, "allow", at)))
        allowed.deny = set(view.values(event.tenant, event.target, "deny", at))
        standings = {"": Standing(Lists(), allowed, name)}
    for document, standing in standings.items():
        if standing.admits(principals):
            through_matter = principals & standing.matter.allow
            place = f"matter:{standing.matter_id}" if through_matter else f"document:{document}"
            route = min(through_matter or principals & standing.document.allow)
            what = event.target if through_matter else place
            yield f"{revoked} can still read {what}, as {route} is allowed on {place}. `deny` closes every route."

"""Works out what someone who has just changed permissions would want to be told."""

from collections.abc import Iterator, Sequence, Set

from more_itertools import chunked

from infra.background import paced
from processors.access.rule import FOREVER, AccessLists, DocumentPermissions
from processors.access.unknown_names import KnownNames, UnknownName
from processors.access.view import View
from schemas.events.permissions import PermissionChange
from schemas.names import EVERYONE
from schemas.times import now

_MOST_NAMES = 100
_DOCUMENTS_A_READ = 200
_GUARDS = ("deny", "restricted", "closed", "hold")


def undoes_revocation(view: View, event: PermissionChange, at: int) -> bool:
    """Returns whether a grant or a move would undo an earlier event, or take a document from a guarded matter."""
    tenant, target = event.tenant, event.target
    if event.op == "grant":
        names = {view.present_name(tenant, name, at) for name in event.principals}
        ends = view.lists(tenant, [target], at, names)[0][target].ends
        is_prolonged = any(ends[name] < (event.ends or FOREVER) for name in names & ends.keys())
        return is_prolonged or not view.former(tenant, target, "allow", at).isdisjoint(names)
    matters = view.values(tenant, target, "matter", at)
    if event.op != "move" or event.matter in matters:
        return False
    guarded = (view.values(tenant, f"matter:{matter}", kind, at) for matter in matters for kind in _GUARDS)
    return event.matter in view.former(tenant, target, "matter", at) or any(guarded)


def advisory_notes(
    view: View, events: dict[int, PermissionChange], at: int, spared: Set[str]
) -> Iterator[str]:
    """Yields notes on one tenant's events, given by offset. It says nothing of the `spared` names' spelling."""
    first = min(events)
    known = KnownNames(view, events[first].tenant, first)
    for offset, event in events.items():
        if event.op == "dismiss":
            yield from _of_dismissal(view, event, offset)
        for name in paced(event.names()[:_MOST_NAMES]):
            if name not in spared and not known.has(name):
                yield UnknownName(name=name, nearest=None).note()
        if event.ends is not None and event.ends <= now():
            yield f"{event.until} has passed, so the {event.op} gives nothing. A time without a zone is UTC."
    for event in (event for event in events.values() if event.op == "revoke"):
        for principal in paced(event.principals[:_MOST_NAMES]):
            yield from _other_routes(view, event, principal, at)


def _of_dismissal(view: View, event: PermissionChange, offset: int) -> Iterator[str]:
    if not view.reopens(offset, event.tenant, event.offset or 0):
        yield f"Offset {event.offset} holds no unreadable event of yours that still closed anything."
    elif view.closures(offset, event.offset):
        yield "It is dismissed for your tenant alone. An operator's `privity dlq dismiss` does so for all."


def _other_routes(view: View, event: PermissionChange, revoked: str, at: int) -> Iterator[str]:
    tenant, (kind, _, name) = event.tenant, event.target.partition(":")
    present, time = view.present_name(tenant, revoked, at), now()
    principals = {EVERYONE} if revoked == EVERYONE else view.principals(tenant, present, at, time)
    documents: Iterator[str] = iter([name])
    if kind == "matter":
        matter = DocumentPermissions(
            AccessLists(), view.lists(tenant, [event.target], at, principals)[0][event.target], name
        )
        if matter.admits(principals, time):
            yield _route(revoked, event.target, min(matter.matter.allowed(principals, time)), event.target)
        if matter.admits(principals, time) or not principals.isdisjoint(matter.matter.deny):
            return
        documents = _allowed_in(view, tenant, name, list(principals), at)
    for some in chunked(documents, _DOCUMENTS_A_READ):
        for document, permissions in paced(view.permissions_of(tenant, some, at, only=principals).items()):
            if permissions.admits(principals, time):
                through_matter, own = permissions.matter.allowed(principals, time), f"document:{document}"
                place = f"matter:{permissions.matter_id}" if through_matter else own
                yield _route(
                    revoked, own, min(through_matter or permissions.document.allowed(principals, time)), place
                )


def _allowed_in(view: View, tenant: str, matter: str, principals: Sequence[str], at: int) -> Iterator[str]:
    """Yields the matter's documents that allow one of the principals on their own lists."""
    rows = view.among(
        """SELECT own.target FROM facts AS inside INDEXED BY facts_by_value CROSS JOIN facts AS own
           ON own.tenant = ?1 AND own.target = inside.target AND own.list = 'allow'
           WHERE inside.tenant = ?1 AND inside.list = 'matter' AND inside.value = ?2 AND inside.until > ?3
           AND inside.since <= ?3 AND own.since <= ?3 AND own.until > ?3 AND +own.value IN""",
        [tenant, matter, at],
        principals,
    )
    return (target.removeprefix("document:") for (target,) in rows)


def _route(revoked: str, resource: str, principal: str, place: str) -> str:
    return f"{revoked} can still read {resource}, as {principal} is allowed on {place}. `deny` closes every route."

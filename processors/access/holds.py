"""Finds the legal holds that cover a document, through every id and every matter that it has had."""

from collections.abc import Collection
from dataclasses import dataclass

from processors.access.view import View


@dataclass(frozen=True, order=True)
class Hold:
    # The offset of the event that placed it.
    since: int
    resource: str
    case: str | None
    # An unreadable event named the resource, and might have been a hold.
    is_doubt: bool = False


def ids_of(view: View, tenant: str, documents: Collection[str], at: int) -> set[str]:
    """Returns the documents' ids, with all that a `rename` links to them, earlier or later."""
    found, new = set[str](), set(documents)
    while new:
        found |= new
        earlier = view.among(
            "SELECT value FROM facts WHERE tenant = ? AND list = 'former' AND since <= ? AND target IN",
            [tenant, at],
            (f"document:{name}" for name in new),
        )
        new = ({name for (name,) in earlier} | later_ids(view, tenant, new, at)) - found
    return found


def later_ids(view: View, tenant: str, documents: Collection[str], at: int) -> set[str]:
    """Returns the ids whose `rename` names one of these as a former id."""
    later = view.among(
        """SELECT target FROM facts INDEXED BY facts_by_value
           WHERE tenant = ? AND list = 'former' AND since <= ? AND value IN""",
        [tenant, at],
        documents,
    )
    return {name.removeprefix("document:") for (name,) in later}


def holds_on(
    view: View, tenant: str, documents: Collection[str], at: int, first: int | None = None
) -> list[Hold]:
    """Returns the holds on any of these ids at the offset `at`, or at any from `first` to it, oldest first.

    A matter's hold covers each document that has been in the matter since it was placed.
    """
    first = at if first is None else first
    own = [f"document:{name}" for name in ids_of(view, tenant, documents, at)]
    stays = [
        (f"matter:{matter}", since, until)
        for _, kind, matter, since, until, _ in view.facts(tenant, own, at, (), ended=True)
        if kind == "matter"
    ]
    rows = view.among(
        """SELECT target, list, value, since, until FROM facts
           WHERE tenant = ? AND list IN ('hold', 'closed') AND since <= ? AND until > ? AND target IN""",
        [tenant, at, first],
        {*own, *(matter for matter, _, _ in stays)},
    )
    return sorted(
        Hold(since, target, value or None) if kind == "hold" else Hold(since, target, None, is_doubt=True)
        for target, kind, value, since, until in rows
        if (kind == "hold" or until > at)
        and (
            target in own
            or any(name == target and came < until and since < left for name, came, left in stays)
        )
    )

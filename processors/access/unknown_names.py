"""Finds names that a tenant does not know, and the known ones that they were probably meant to be."""

from collections.abc import Iterator, Sequence, Set
from functools import cache

from pydantic import BaseModel, Field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from infra.background import paced
from processors.access.rule import FOREVER
from processors.access.view import View
from schemas.events.permissions import NEVER_SEEN, PermissionChange
from schemas.names import EVERYONE, loose_spelling

# A document's nearest is sought among this many on each side of it in the alphabet, and for this many documents.
_DOCUMENTS_AROUND, _DOCUMENTS_SUGGESTED = 25_000, 20
# A shorter user or group is close to another at one edit, and a longer one at two.
_LONG_NAME = 7


class UnknownName(BaseModel):
    name: str
    nearest: str | None = Field(description="The known name that is most like it.")
    renamed: bool = Field(False, description="It is a former id of the document that `nearest` names.")

    def note(self) -> str:
        if self.renamed:
            return f"{self.name} was renamed. Did you mean {self.nearest}?"
        advice = f"Did you mean {self.nearest}?" if self.nearest else "Check its spelling."
        return f"{self.name} {NEVER_SEEN}. {advice}"


class KnownNames:
    """Knows a name once an event has given it something. A typo in a wall therefore stays unknown."""

    def __init__(self, view: View, tenant: str, before: int = FOREVER) -> None:
        self._view, self._tenant, self._before = view, tenant, before
        self.has, self._of_kind = cache(self._has), cache(self._all_of_kind)

    def doubtful(self, events: Sequence[PermissionChange], published: Set[str]) -> list[UnknownName]:
        """Returns the names for which taking access away may have missed: an unknown resource, or a near miss."""
        given = {name for event in paced(events) if event.establishes for name in event.names()} | published
        is_resource: dict[str, bool] = {}
        for event in (event for event in paced(events) if event.takes_access):
            is_resource.update({name: is_resource.get(name, False) for name in event.principals})
            is_resource[event.target] = event.op != "suspend"
        found: list[UnknownName] = []
        for name in (name for name in paced(is_resource) if name not in given and not self.has(name)):
            if name.startswith("document:"):
                nearest = self._nearest_document(name) if len(found) < _DOCUMENTS_SUGGESTED else None
            elif is_resource[name]:
                nearest = _nearest(name, self._of_kind(name.partition(":")[0]))
            elif (nearest := self._close_principal(name)) is None:
                continue
            found.append(UnknownName(name=name, nearest=nearest))
        return found

    def twins(self, events: Sequence[PermissionChange]) -> Iterator[tuple[str, str]]:
        """Yields (new matter, known matter) where the two differ only in case or spaces."""
        new: dict[str, str] = {}
        for event in paced(events):
            for name in self.new_matters(event):
                twin = next(self._spelt_like(name), None) or new.setdefault(loose_spelling(name), name)
                if twin != name:
                    yield name, twin

    def new_matters(self, event: PermissionChange) -> list[str]:
        names = event.names()[:2] if event.establishes else []
        return [name for name in names if name.startswith("matter:") and not self.has(name)]

    def _spelt_like(self, name: str) -> Iterator[str]:
        """Yields the known matters, and those that so far have only a wall, which the new one would miss."""
        rows = self._view.rows(
            "SELECT name, established FROM names WHERE tenant = ? AND spelling = ? ORDER BY since",
            (self._tenant, loose_spelling(name)),
        )
        alike = dict(rows)
        yield from (other for other, established in alike.items() if established is not None)
        walled = [
            other
            for other in alike
            if any(
                self._view.values(self._tenant, other, kind, FOREVER - 1) for kind in ("deny", "restricted")
            )
        ]
        yield from () if name in walled else walled

    def _has(self, name: str) -> bool:
        if name.startswith("document:"):
            query = "SELECT 1 FROM facts WHERE tenant = ? AND target = ? AND list IN ('allow', 'matter') AND since < ?"
        else:
            query = "SELECT 1 FROM names WHERE tenant = ? AND name = ? AND established < ?"
        return name == EVERYONE or self._view.exists(query, (self._tenant, name, self._before))

    def _all_of_kind(self, kind: str) -> dict[str, str]:
        """Returns each known name with its spelling."""
        query = (
            "SELECT name, spelling FROM names WHERE tenant = ? AND name > ? AND name < ? AND established < ?"
        )
        return dict(paced(self._view.rows(query, (self._tenant, f"{kind}:", f"{kind};", self._before))))

    def _nearest_document(self, name: str) -> str | None:
        query = """SELECT DISTINCT target FROM facts WHERE tenant = ? AND target > ? AND target < ?
                   AND +list IN ('allow', 'matter') ORDER BY target {} LIMIT ?"""
        around = {
            target: target.lower()
            for low, high, order in (("document:", name, "DESC"), (name, "document;", "ASC"))
            for (target,) in paced(
                self._view.rows(query.format(order), (self._tenant, low, high, _DOCUMENTS_AROUND))
            )
        }
        return _nearest(name, around)

    def _close_principal(self, name: str) -> str | None:
        kind, _, bare = name.partition(":")
        local = bare.partition("@")[0]
        # The same id as a user for a group, or the other way round, and an address with or without its domain.
        alike = [f"user:{bare}", f"group:{bare}", f"{kind}:{local}"]
        # Several names that were typed as one.
        listed = [each.strip() for each in name.replace(";", ",").split(",")]
        for other in (*alike, *listed, *(f"{kind}:{each}" for each in listed)):
            if self.has(other):
                return other
        addresses = "SELECT name FROM names WHERE tenant = ? AND name > ? AND name < ? AND established < ?"
        for (other,) in self._view.rows(
            addresses, (self._tenant, f"{kind}:{local}@", f"{kind}:{local}A", self._before)
        ):
            return str(other)
        edits = 1 if len(local) < _LONG_NAME else 2
        return (
            EVERYONE if OSA.distance(bare, EVERYONE) <= edits else _nearest(name, self._of_kind(kind), edits)
        )


def _nearest(name: str, spellings: dict[str, str], most_edits: int | None = None) -> str | None:
    found = process.extractOne(loose_spelling(name), spellings, scorer=OSA.distance, score_cutoff=most_edits)
    return found[2] if found else None

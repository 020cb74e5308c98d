"""States the one rule that the gate, the pre-filter and the audit all follow."""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import Literal

FOREVER = 2**63 - 1

Refusal = Literal["closed", "denied", "not allowed", "restricted"]


@dataclass(slots=True)
class AccessLists:
    """Holds the permissions of one document or one matter."""

    allow: set[str] = field(default_factory=set)
    deny: set[str] = field(default_factory=set)
    restriction: set[str] | None = None
    # An unreadable event named it, and might have been a revocation.
    closed: bool = False
    # For those on `allow` whose grant has an `until`, that time in milliseconds since 1970.
    ends: dict[str, int] = field(default_factory=dict)

    def allowed(self, principals: Set[str], time: int) -> set[str]:
        """Returns those of the principals whose grants count at that time."""
        return {name for name in self.allow.intersection(principals) if time < self.ends.get(name, FOREVER)}

    def put(self, kind: str, value: str, ends: int = FOREVER) -> None:
        """Takes one of the view's facts."""
        if kind == "allow":
            self.allow.add(value)
            if ends != FOREVER:
                self.ends[value] = ends
        elif kind == "deny":
            self.deny.add(value)
        elif kind == "closed":
            self.closed = True
        elif kind in ("restricted", "restriction"):
            self.restriction = self.restriction or set()
            if kind == "restriction":
                self.restriction.add(value)


@dataclass(frozen=True, slots=True)
class DocumentPermissions:
    """Holds everything that decides who reads one document."""

    document: AccessLists
    matter: AccessLists
    matter_id: str | None

    def refusal(self, principals: Set[str], time: int) -> Refusal | None:
        """Returns why these principals may not read the document at that time, or None when they may.

        A user's principals are themselves, their groups and `everyone`. A suspended user has none.
        """
        document, matter = self.document, self.matter
        if document.closed or matter.closed:
            return "closed"
        if not (principals.isdisjoint(document.deny) and principals.isdisjoint(matter.deny)):
            return "denied"
        if not (document.allowed(principals, time) or matter.allowed(principals, time)):
            return "not allowed"
        for restriction in (document.restriction, matter.restriction):
            if restriction is not None and principals.isdisjoint(restriction):
                return "restricted"
        return None

    def admits(self, principals: Set[str], time: int) -> bool:
        return self.refusal(principals, time) is None

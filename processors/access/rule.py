"""States the one rule that the gate, the pre-filter and the audit all follow."""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import Literal

Refusal = Literal["closed", "denied", "not allowed", "restricted"]


@dataclass(slots=True)
class AccessLists:
    """Holds the permissions of one document or one matter."""

    allow: set[str] = field(default_factory=set)
    deny: set[str] = field(default_factory=set)
    restriction: set[str] | None = None
    # An unreadable event named it, and might have been a revocation.
    closed: bool = False

    def put(self, kind: str, value: str) -> None:
        """Takes one of the view's facts."""
        if kind == "allow":
            self.allow.add(value)
        elif kind == "deny":
            self.deny.add(value)
        elif kind == "closed":
            self.closed = True
        else:
            self.restriction = self.restriction or set()
            if kind == "restriction":
                self.restriction.add(value)


@dataclass(frozen=True, slots=True)
class DocumentPermissions:
    """Holds everything that decides who reads one document."""

    document: AccessLists
    matter: AccessLists
    matter_id: str | None

    def refusal(self, principals: Set[str]) -> Refusal | None:
        """Returns why these principals may not read the document, or None when they may.

        A user's principals are themselves, their groups and `everyone`. A suspended user has none.
        """
        document, matter = self.document, self.matter
        if document.closed or matter.closed:
            return "closed"
        if not (principals.isdisjoint(document.deny) and principals.isdisjoint(matter.deny)):
            return "denied"
        if principals.isdisjoint(document.allow) and principals.isdisjoint(matter.allow):
            return "not allowed"
        for restriction in (document.restriction, matter.restriction):
            if restriction is not None and principals.isdisjoint(restriction):
                return "restricted"
        return None

    def admits(self, principals: Set[str]) -> bool:
        return self.refusal(principals) is None

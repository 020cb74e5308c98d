"""Says who is asking, and what they were cleared for."""

from dataclasses import asdict, dataclass
from typing import Literal

from schemas.model.conditions import Condition
from schemas.names import PUBLIC_TENANT, hash63

Role = Literal["publisher", "access-admin", "records-admin", "auditor", "question-auditor"]
# Held only by whoever runs a command on the local stack, and never taken from an identity provider.
OPERATOR = "operator"
Scope = Literal["mine", "direct", "groups", "everyone", "public"]
DEFAULT_SCOPES: frozenset[Scope] = frozenset({"mine", "direct", "groups", "everyone"})
WITH_PUBLIC: frozenset[Scope] = frozenset({*DEFAULT_SCOPES, "public"})

# The most principals that a chunk lists for its document, and again for its matter.
MAX_LISTED = 64


@dataclass(frozen=True, slots=True)
class Asker:
    tenant: str
    user: str
    roles: frozenset[str] = frozenset()

    @property
    def principal(self) -> str:
        return f"user:{self.user}"


@dataclass(frozen=True, slots=True)
class Clearance:
    """Holds what an asker may do once the view has passed the barrier. Only the gate makes one."""

    asker: Asker
    # Whose saved work is theirs. It is the user's name, unless SCIM has renamed them or another had that name.
    person: str
    # The last permission event that is enforced, or -1 for an empty log.
    offset: int
    # The last of those that bore on what the asker may read. Another tenant's events leave it as it is.
    last_change: int
    # Milliseconds since 1970: when the last `until` passed before the request. It stands for the request's time.
    time: int
    # Empty for a suspended user.
    principals: frozenset[str]
    scopes: frozenset[Scope]
    prefilter: Condition

    @property
    def tenants(self) -> set[str]:
        return {self.asker.tenant} | ({PUBLIC_TENANT} if "public" in self.scopes else set())


@dataclass(frozen=True, slots=True)
class AccessFields:
    """Holds what each chunk carries of its document's permissions. A 0 means none."""

    allow: tuple[int, ...] = ()
    matter: int = 0
    document_wall: int = 0
    matter_wall: int = 0
    document_restriction: int = 0
    matter_restriction: int = 0

    @property
    def label(self) -> int:
        """Returns a hash of these fields, by which rows that carry others are told."""
        return hash63(repr(self))

    def columns(self) -> dict[str, int | list[int]]:
        return asdict(self) | {"allow": list(self.allow), "label": self.label}

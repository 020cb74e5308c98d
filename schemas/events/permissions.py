"""Defines permission changes, checks them, and spells them canonically."""

import json
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from schemas.names import DEFAULT_TENANT, EVERYONE, Id, Principal, Tenant, canonical_name, digest
from schemas.times import as_time, milliseconds, parse_time

AccessOp = Literal[
    "grant",
    "revoke",
    "deny",
    "undeny",
    "set",
    "set_deny",
    "restrict",
    "unrestrict",
    "move",
    "add_member",
    "remove_member",
    "suspend",
    "reinstate",
    "dismiss",
]
HoldOp = Literal["hold", "release"]
# Privity writes these itself, when a file is renamed and for SCIM.
OwnOp = Literal["rename", "provision", "deprovision", "issue_token", "revoke_token"]
PermissionOp = Literal[AccessOp, HoldOp, OwnOp]

NEVER_SEEN = "has never been seen before"

_RESOURCES = ("document", "matter")
_TARGETS: dict[str, tuple[str, ...]] = {
    "set": (*_RESOURCES, "group"),
    "move": ("document",),
    "add_member": ("group",),
    "remove_member": ("group",),
    "suspend": ("user",),
    "reinstate": ("user",),
    "rename": ("document",),
    "provision": ("user", "group"),
    "deprovision": ("user", "group"),
    "issue_token": ("token",),
    "revoke_token": ("token",),
}
_NEED_PRINCIPALS = frozenset({"grant", "revoke", "deny", "undeny", "add_member", "remove_member"})
# Taking access away twice is harmless, and ignoring it by mistake is not.
_ALWAYS_APPLY = frozenset({"revoke", "deny", "suspend", "hold", "revoke_token"})
_TAKING = frozenset({"revoke", "deny", "suspend", "hold", "set_deny", "restrict", "remove_member"})
_GIVING = frozenset({"grant", "set", "move", "add_member", "provision"})
_ENDING = ("grant", "add_member", "issue_token")


def _in_utc(given: object) -> object:
    """Also takes what a database's time becomes on its way through Kafka: milliseconds since 1970, or a time."""
    try:
        when = (
            parse_time(given) if isinstance(given, str) else as_time(given) if type(given) is int else given
        )
        if isinstance(when, datetime):
            return parse_time(when.isoformat()).astimezone(UTC).isoformat().replace("+00:00", "Z")
    except (OverflowError, OSError):
        raise ValueError("is outside the years 1 to 9999") from None
    return given


Until = Annotated[str, BeforeValidator(_in_utc)]


class PermissionChange(BaseModel, frozen=True, extra="forbid"):
    event_id: Id
    tenant: Tenant = DEFAULT_TENANT
    op: PermissionOp
    target: Annotated[str, Field(validate_default=True)] = ""
    principals: tuple[Principal, ...] = ()
    matter: Id | None = None
    offset: Annotated[int, Field(ge=0, lt=2**63)] | None = None
    actor: str | None = None
    reason: str | None = None
    until: Until | None = None
    case: Id | None = None
    former: tuple[Id, ...] = ()
    scim_id: Id | None = None
    detail: str | None = None

    @field_validator("target", mode="before")
    @classmethod
    def _fits_the_op(cls, target: object, info: ValidationInfo) -> str:
        op = info.data.get("op")
        if op in (None, "dismiss"):
            own = f"tenant:{info.data.get('tenant')}"
            return own if str(target).startswith("tenant:") else ""
        return canonical_name(str(target), _TARGETS.get(str(op), _RESOURCES))

    @model_validator(mode="after")
    def _has_what_the_op_needs(self) -> Self:
        if self.op in _NEED_PRINCIPALS and not self.principals:
            raise ValueError(f"{self.op} needs at least one principal")
        if self.op == "dismiss" and self.offset is None:
            raise ValueError("dismiss needs the offset of the unreadable event")
        if self.target.startswith("group:") and EVERYONE in self.principals:
            raise ValueError("a group's members are users or groups, not everyone")
        if self.matter is not None and self.matter.startswith("matter:"):
            # The document would land in a new matter, outside the walls of the one that was meant.
            raise ValueError("matter is a bare id, without the prefix matter:")
        if self.until is not None and self.op not in _ENDING:
            # Its sender would take it that the wall or the list ends by itself.
            raise ValueError(f"only a grant and an add_member may have until, and this is a {self.op}")
        if self.op in ("provision", "deprovision") and self.scim_id is None:
            raise ValueError(f"{self.op} needs a scim_id")
        if self.op == "provision" and not isinstance(json.loads(self.detail or "0"), dict):
            raise ValueError("provision needs a JSON object as its detail")
        if self.op == "issue_token" and not self.detail:
            raise ValueError("issue_token needs the token's hash as its detail")
        return self

    @property
    def ends(self) -> int | None:
        """Returns `until` in milliseconds since 1970."""
        return None if self.until is None else milliseconds(parse_time(self.until))

    @property
    def key(self) -> str:
        return f"{self.tenant}/{self.target}"

    @property
    def always_applies(self) -> bool:
        return self.op in _ALWAYS_APPLY

    @property
    def takes_access(self) -> bool:
        """Returns whether the event is meant to take access away, and names nothing that is meant to be new."""
        return self.op in _TAKING or (self.op == "set" and not self.principals)

    def names(self) -> list[str]:
        """Returns the target, the matter of a move, and the principals."""
        matter = [f"matter:{self.matter}"] if self.op == "move" and self.matter else []
        return [] if self.op == "dismiss" else [self.target, *matter, *self.principals]

    @property
    def establishes(self) -> bool:
        """Returns whether the event gives something to its names, which shows that they exist."""
        return self.op in _GIVING and not self.takes_access

    def identity(self) -> bytes:
        """Returns a hash that is equal for an event and its retries, whoever sends them."""
        content = (self.op, self.target, self.matter or "", str(self.offset), *sorted(self.principals))
        rest = (self.until, self.case, self.former or None, self.scim_id, self.detail)
        return digest(self.tenant, self.event_id, *content, *([repr(rest)] if any(rest) else ()))

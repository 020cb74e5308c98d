"""Defines permission changes, checks them, and spells them canonically."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, ValidationInfo, field_validator, model_validator

from schemas.names import DEFAULT_TENANT, EVERYONE, Id, Principal, Tenant, canonical_name, digest

PermissionOp = Literal[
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

NEVER_SEEN = "has never been seen before"

_RESOURCES = ("document", "matter")
_TARGETS: dict[str, tuple[str, ...]] = {
    "set": (*_RESOURCES, "group"),
    "move": ("document",),
    "add_member": ("group",),
    "remove_member": ("group",),
    "suspend": ("user",),
    "reinstate": ("user",),
}
_NEED_PRINCIPALS = frozenset({"grant", "revoke", "deny", "undeny", "add_member", "remove_member"})
# Taking access away twice is harmless, and ignoring it by mistake is not.
_ALWAYS_APPLY = frozenset({"revoke", "deny", "suspend"})
_TAKING = _ALWAYS_APPLY | {"set_deny", "restrict", "remove_member"}
_GIVING = frozenset({"grant", "set", "move", "add_member"})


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
        return self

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
        return digest(self.tenant, self.event_id, *content)

"""Turns SCIM's requests into permission events, in an order in which no moment opens more than before or after."""

import json
import uuid
from dataclasses import dataclass
from functools import partial

from scim2_models import ConflictException, InvalidValueException, NotFoundException, UniquenessException

from infra import background
from processors.access.following.directory import GONE, STALE, TAKEN
from processors.access.provisioned import Entry, Provisioned
from query_api.scim import bodies
from query_api.scim.bodies import Wanted
from query_api.scim.log import ScimLog, event
from query_api.scim.members import Membership
from query_api.scim.reading import entry_of, resource_of
from query_api.scim.schema import ENTERPRISE, GROUP, USER, Json, Kind
from schemas.errors import UnavailableError
from schemas.events.permissions import PermissionChange
from schemas.model.access import Asker
from schemas.names import canonical_name

_MOST_DETAIL_BYTES = 4096
# Of those who change one resource at once, one gets through each time.
_ATTEMPTS = 20
_REASONS = {
    "suspend": "Deactivated over SCIM",
    "reinstate": "Activated over SCIM",
    "add_member": "Added over SCIM",
    "remove_member": "Removed over SCIM",
    "deprovision": "Deleted over SCIM",
}

Events = list[PermissionChange]


@dataclass(frozen=True)
class Provisioning:
    log: ScimLog

    async def create(self, asker: Asker, kind: Kind, body: Json) -> str:
        """Returns the new id."""
        plan = _Plan(asker, await self.log.read(asker), kind, str(uuid.uuid4()))
        events = await background.run(lambda: plan.creation(bodies.replaced(kind, body)))
        _refuse(await self.log.write(asker, events))
        return plan.scim_id

    async def change(self, asker: Asker, kind: Kind, scim_id: str, body: Json, is_patch: bool) -> None:
        plan = _Plan(asker, await self.log.read(asker), kind, scim_id)
        # A leaver is shut out first, since the rest of the request may be refused.
        _refuse(await self.log.write(asker, await background.run(lambda: plan.deactivation(body, is_patch))))
        for _ in range(_ATTEMPTS):
            first, then = await background.run(lambda: plan.change(body, is_patch))
            # The fold would apply these even after a `provision` that it had ignored.
            cause = await self.log.write(asker, first) or await self.log.write(asker, then)
            if cause != STALE:
                return _refuse(cause)
        raise UnavailableError(f"The {kind.prefix} is being changed by too many requests at once.")

    async def delete(self, asker: Asker, kind: Kind, scim_id: str) -> None:
        plan = _Plan(asker, await self.log.read(asker), kind, scim_id)
        _refuse(await self.log.write(asker, plan.deletion()))


@dataclass(frozen=True)
class _Plan:
    """Makes the events for one resource, from the view as it is at each call."""

    asker: Asker
    directory: Provisioned
    kind: Kind
    scim_id: str

    def creation(self, wanted: Wanted) -> Events:
        name = self._free_name(wanted)
        events, is_reused = [self._provision(name, wanted, "Created")], self.directory.was_claimed(name)
        if self.kind is USER:
            if wanted.active is False:
                return [*events, self._event("suspend", name)]
            return [*events, self._event("reinstate", name)] if is_reused else events
        # Providers create a group empty and fill it later, which must not lift the walls of one that was made by hand.
        wanted.membership.keep_others()
        joining, _ = wanted.membership.changes(self.directory, None if is_reused else name)
        events += self._members("add_member", name, joining)
        return events if is_reused else events + self._confirmations(name, wanted)

    def deactivation(self, body: Json, is_patch: bool) -> Events:
        entry = self._entry()
        is_leaver = self.kind is USER and entry.active and bodies.deactivates(self.kind, body, is_patch)
        return [self._event("suspend", entry.name)] if is_leaver else []

    def change(self, body: Json, is_patch: bool) -> tuple[Events, Events]:
        """Returns the events up to the `provision`, and those that must wait until it has been applied."""
        entry = self._entry()
        if is_patch:
            membership = Membership(partial(self.directory.members, entry.name))
            wanted = bodies.patched(self.kind, body, resource_of(entry), membership)
        else:
            wanted = bodies.replaced(self.kind, body)
        name, first, then = self._free_name(wanted, entry.name), Events(), Events()
        if self.kind is GROUP:
            # The last members of a deleted group do not come with its name.
            if (
                name != entry.name
                and not self.directory.was_claimed(name)
                and self.directory.has_members(name)
            ):
                raise UniquenessException(detail=f"{name} has members, who would join this group.")
            joining, leaving = wanted.membership.changes(self.directory, entry.name)
            then += self._members("add_member", name, joining) + self._confirmations(entry.name, wanted)
            # Those who leave must not get what the new name was given. But someone who only moves between this group
            # and one inside it must never be outside its walls.
            is_early = name != entry.name and all(each.startswith("user:") for each in joining + leaving)
            (first if is_early else then).extend(self._members("remove_member", entry.name, leaving))
        elif wanted.active is False and entry.active:
            first.append(self._event("suspend", entry.name))
        elif wanted.active and not entry.active:
            then.append(self._event("reinstate", name))
        if name == entry.name and _is_newcomer(entry, wanted):
            first.append(self._event("deprovision", name, "Taken over by another person over SCIM"))
            first.append(self._provision(name, wanted, "Created"))
        elif name != entry.name:
            first.append(self._provision(name, wanted, f"Renamed from {entry.name}", entry.changed))
        elif wanted.attributes != json.loads(entry.detail):
            first.append(self._provision(name, wanted, "Changed", entry.changed))
        return first, then

    def deletion(self) -> Events:
        name = self._entry().name
        suspension = [self._event("suspend", name, _REASONS["deprovision"])] if self.kind is USER else []
        return [*suspension, self._event("deprovision", name)]

    def _entry(self) -> Entry:
        return entry_of(self.directory, self.kind, self.scim_id)

    def _free_name(self, wanted: Wanted, own: str | None = None) -> str:
        kind = self.kind
        try:
            name = canonical_name(f"{kind.prefix}:{wanted.attributes.get(kind.named_by, '')}", (kind.prefix,))
        except ValueError as error:
            raise InvalidValueException(detail=f"{kind.named_by}: {error}.") from None
        if name != own and any(each.scim_id != self.scim_id for each in self.directory.find(("name", name))):
            raise UniquenessException(detail=f"Another SCIM id has the name {name}.")
        return name

    def _provision(self, name: str, wanted: Wanted, what: str, read: int | None = None) -> PermissionChange:
        detail = json.dumps(wanted.attributes, ensure_ascii=False, separators=(",", ":"))
        if len(detail.encode()) > _MOST_DETAIL_BYTES:
            raise InvalidValueException(
                detail=f"The attributes that Privity keeps may have {_MOST_DETAIL_BYTES:,} bytes together."
            )
        return self._event("provision", name, f"{what} over SCIM", detail=detail, offset=read)

    def _members(self, op: str, group: str, names: list[str]) -> Events:
        return [self._event(op, group, principals=names)] if names else []

    def _confirmations(self, group: str, wanted: Wanted) -> Events:
        """Records that the provider lists a member who has an end, or its first list after that would renew them."""
        return [
            self._event("add_member", group, principals=[name], until=ends)
            for name, ends in wanted.membership.confirmed(self.directory, group).items()
        ]

    def _event(self, op: str, target: str, reason: str | None = None, **fields: object) -> PermissionChange:
        return event(self.asker, op, target, reason or _REASONS[op], scim_id=self.scim_id, **fields)


def _is_newcomer(entry: Entry, wanted: Wanted) -> bool:
    """Returns whether a leaver's record is given to someone else, as by a provider that matches users by name."""
    before, after = (
        (each.get("externalId"), each.get(ENTERPRISE, {}).get("employeeNumber"))
        for each in (json.loads(entry.detail), wanted.attributes)
    )
    return not entry.active and any(
        old and new and old != new for old, new in zip(before, after, strict=True)
    )


def _refuse(cause: str | None) -> None:
    if cause:
        raise {TAKEN: UniquenessException, GONE: NotFoundException}.get(cause, ConflictException)(
            detail=cause
        )

"""Clears askers, and checks every candidate against the view, since the indexes may lag."""

import shlex
from collections.abc import Collection, Iterable
from functools import lru_cache
from operator import itemgetter
from typing import Protocol

from more_itertools import map_reduce

from processors.access.prefilter import prefilter
from processors.access.view import View
from schemas.errors import NeedsOperatorError
from schemas.model.access import DEFAULT_SCOPES, Asker, Clearance, Scope
from schemas.names import EVERYONE, PUBLIC_TENANT, Address
from schemas.times import now


class BarrierLike(Protocol):
    view: View

    async def cross(self, tenants: Collection[str] | None) -> int: ...


class Gate:
    def __init__(self, barrier: BarrierLike) -> None:
        self._barrier, self._view = barrier, barrier.view
        # The offset and the time are part of the key, so an entry outlives no permission change and no `until`.
        self._cleared = lru_cache(maxsize=256)(self.clearance_at)

    async def clearance(self, asker: Asker, scopes: frozenset[Scope] = DEFAULT_SCOPES) -> Clearance:
        offset = await self._barrier.cross(tenants := _tenants(asker, scopes))
        return self._cleared(asker, scopes, offset, self._view.last_ending(tenants, now()))

    def in_every_scope(self, clearance: Clearance) -> Clearance:
        """Returns the same clearance for all that the asker may read, whatever scopes they chose to search."""
        return self._cleared(
            clearance.asker, clearance.scopes | DEFAULT_SCOPES, clearance.offset, clearance.time
        )

    def clearance_at(self, asker: Asker, scopes: frozenset[Scope], offset: int, time: int) -> Clearance:
        view = self._view
        if (unreadable := view.closing(asker.tenant, offset)) is not None:
            command = shlex.join(["privity", "dismiss", str(unreadable), "--tenant", asker.tenant])
            raise NeedsOperatorError(
                f"Current permissions are unknown: the event at offset {unreadable} of the permission log "
                f"is unreadable. Its sender must send it again, then run `{command}`."
            )
        principals = view.principals(asker.tenant, asker.principal, offset, time)
        last_change = view.last_change(_tenants(asker, scopes), offset)
        return Clearance(
            asker,
            view.person(asker.tenant, asker.user, offset),
            offset,
            last_change,
            time,
            principals,
            scopes,
            prefilter(view, asker, principals, scopes, time),
        )

    def admitted(self, clearance: Clearance, candidates: Iterable[Address]) -> dict[Address, str | None]:
        """Returns the candidates that the asker may read, each with the matter that it is in."""
        admitted = {}
        for tenant, documents in map_reduce(candidates, itemgetter(0), itemgetter(1), set).items():
            principals = _principals_in(tenant, clearance)
            if tenant != clearance.asker.tenant and self._view.closing(tenant, clearance.offset) is not None:
                continue
            by_document = self._view.permissions_of(tenant, documents, clearance.offset, only=principals)
            for document, permissions in by_document.items():
                if permissions.admits(principals, clearance.time):
                    admitted[tenant, document] = permissions.matter_id
        return admitted


def _tenants(asker: Asker, scopes: frozenset[Scope]) -> list[str]:
    return [asker.tenant, PUBLIC_TENANT] if "public" in scopes else [asker.tenant]


def _principals_in(tenant: str, clearance: Clearance) -> frozenset[str]:
    if tenant == clearance.asker.tenant:
        return clearance.principals
    if tenant == PUBLIC_TENANT and "public" in clearance.scopes:
        return clearance.principals & {EVERYONE}
    return frozenset()

"""Gives SCIM the permission log: its latest state to read, and writes that report what the fold made of them."""

import uuid
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from processors.access.gate import BarrierLike
from processors.access.provisioned import Provisioned
from query_api.auth.suspension import refuse_suspended
from schemas.events.permissions import PermissionChange
from schemas.model.access import Asker


def event(asker: Asker, op: str, target: str, reason: str, **fields: Any) -> PermissionChange:
    own = {"event_id": uuid.uuid4().hex, "tenant": asker.tenant, "actor": asker.user}
    return PermissionChange.model_validate(own | {"op": op, "target": target, "reason": reason} | fields)


@dataclass(frozen=True)
class ScimLog:
    barrier: BarrierLike
    send: Callable[[Asker, Sequence[PermissionChange]], Awaitable[dict[int, PermissionChange]]]

    async def read(self, asker: Asker) -> Provisioned:
        await self.barrier.cross([asker.tenant])
        refuse_suspended(self.barrier.view, asker)
        return Provisioned(self.barrier.view, asker.tenant)

    async def write(self, asker: Asker, events: Sequence[PermissionChange]) -> str | None:
        """Returns once the view has the events, with the cause for which the first was ignored, if any was."""
        if not events:
            return None
        offsets = await self.send(asker, events)
        await self.barrier.cross([asker.tenant])
        folded = (each for offset in offsets for each in self.barrier.view.folded(offset, offset))
        return next((each.cause for each in folded if each.status == "ignored"), None)

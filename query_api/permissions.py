"""Takes permission changes from access administrators, and tells them what each did not achieve."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from infra.stores.receipts import ReceiptStore
from processors.access.advice import notes, undoes
from processors.access.barrier import Barrier
from processors.access.follower import Follower
from query_api.refusals import TooLargeError
from query_api.submissions import PermissionSubmission, as_event
from schemas.access import Asker
from schemas.errors import UnavailableError
from schemas.names import document_key
from schemas.permissions import PermissionChange
from topics.declarations import MAX_MESSAGE_BYTES, PERMISSION_CHANGES
from topics.producer import Producer

_FOLD_SECONDS = 2
# Advice is for a person at a terminal, and would only slow a feed of thousands.
_MOST_ADVISED = 100


class PermissionsReply(BaseModel):
    offset: int = Field(description="The last event's offset in the permission log.")
    ignored: list[str] = Field(description="The ids of the events that repeat earlier ones.")
    withheld: list[str] = Field(
        description="With `keep_revocations`, the ids of those that were not written."
    )
    notes: list[str]


@dataclass(frozen=True)
class Permissions:
    follower: Follower
    barrier: Barrier
    producer: Producer
    receipts: ReceiptStore

    async def change(
        self, asker: Asker, submissions: Sequence[PermissionSubmission], keep_revocations: bool
    ) -> PermissionsReply:
        events = [as_event(PermissionChange, asker, at, dict(each)) for at, each in enumerate(submissions)]
        for event in events:
            if len(PERMISSION_CHANGES.codec.encode(event)) > MAX_MESSAGE_BYTES - 4096:
                raise TooLargeError(
                    f"The event {event.event_id} is too large for Kafka. Name a group instead."
                )
        view = self.follower.view
        withheld = []
        if keep_revocations:
            current = await self.barrier.cross()
            withheld = [event for event in events if undoes(view, event, current)]
            events = [
                e
                for e in events
                if e not in withheld and (e.always_applies or view.first_seen(e.identity()) is None)
            ]
        offsets = dict(enumerate(await self.producer.send(PERMISSION_CHANGES, events)))
        last = max(offsets.values(), default=view.position - 1)
        # The change holds whether or not this replica's view catches up. Only the advice needs that.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.follower.reach(last + 1), _FOLD_SECONDS)

        ignored, first_offsets = [], dict[bytes, int | None]()
        for position, event in enumerate(events):
            identity, offset = event.identity(), offsets.get(position)
            seen = view.first_seen(identity)
            if (
                first_offsets.setdefault(identity, offset if seen is None else seen) != offset
                and not event.always_applies
            ):
                ignored.append(event)
        now, advice = view.position - 1, []
        if offsets and now >= last and len(events) <= _MOST_ADVISED:
            advice = notes(view, events, min(offsets.values()) - 1, now, await self._published(events))
        return PermissionsReply(
            offset=last,
            ignored=[event.event_id for event in ignored],
            withheld=[event.event_id for event in withheld],
            notes=advice,
        )

    async def _published(self, events: list[PermissionChange]) -> set[str]:
        """The targets that are known documents. A revocation must not wait for Elasticsearch to say."""
        targets = {
            document_key(event.tenant, event.target.removeprefix("document:")): event.target
            for event in events
            if event.target.startswith("document:")
        }
        try:
            return {targets[key] for key in await asyncio.wait_for(self.receipts.get(targets), 0.5)}
        except (TimeoutError, UnavailableError):
            return set(targets.values())

"""Turns permission-changes into access-rechecks, for the documents whose chunks need new access fields."""

import asyncio
from dataclasses import dataclass

from more_itertools import chunked

from infra.stores import Stores
from processors.access.following.follower import LogFollower
from schemas.errors import UnavailableError
from schemas.events.internal import AccessRecheck
from schemas.events.permissions import PermissionChange
from schemas.names import document_key
from streams.runtime.dead_letters import DeadLetters
from topics.declarations import ACCESS, ACCESS_RECHECKS, PERMISSION_CHANGES
from topics.producer import Producer
from topics.reader import Record

_RECHECKS_A_SEND = 5000
_FOLD_SECONDS = 20


@dataclass(frozen=True)
class AccessStage:
    follower: LogFollower
    stores: Stores
    producer: Producer
    dead_letters: DeadLetters

    async def handle(self, records: list[Record]) -> None:
        by_offset, view = {record.offset: record for record in records}, self.follower.view
        last = max(by_offset)
        try:
            await asyncio.wait_for(self.follower.reach(last + 1), _FOLD_SECONDS)
        except TimeoutError:
            raise UnavailableError(f"Its view is at offset {self.follower.position()} of {last}.") from None
        for event in view.folded(min(by_offset), last):
            if event.status == "unreadable" and event.offset in by_offset:
                await self.dead_letters.add(ACCESS, by_offset[event.offset], str(event.cause))
            elif event.status == "applied" and event.op == "dismiss" and event.offset in by_offset:
                change = PERMISSION_CHANGES.codec.decode(by_offset[event.offset].translated())
                if self._ends_closure(change, event.offset):
                    await self.dead_letters.close(ACCESS, 0, change.offset or 0)
        for addresses in chunked(view.changed_documents(min(by_offset), last), _RECHECKS_A_SEND):
            some = {document_key(*each): each for each in addresses}
            # One that has no manifest yet needs none, since the indexer reads the permissions after it writes one.
            indexed = {
                key for indexes in await self.stores.kept() for key in await indexes.manifests.existing(some)
            }
            rechecks = [
                AccessRecheck(tenant=some[key][0], document=some[key][1], offset=last) for key in indexed
            ]
            await self.producer.send(ACCESS_RECHECKS, rechecks)

    def _ends_closure(self, dismissal: PermissionChange, offset: int) -> bool:
        view, unreadable = self.follower.view, dismissal.offset or 0
        return view.reopens(offset, dismissal.tenant, unreadable) and not view.closures(offset, unreadable)

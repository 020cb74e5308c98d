"""Waits for the writers' schemas that records of the permission log need, holding up as few tenants as it can."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from functools import partial

import structlog
from more_itertools import map_reduce

from infra import background
from processors.access.following.queues import TenantQueues
from processors.access.record_tenants import can_wait_alone
from schemas.errors import UnavailableError
from topics.record import Record, Translator, settled
from topics.sources.framing import schema_id_of

_RETRY_SECONDS = 0.5

log = structlog.get_logger()


class SchemaWaits:
    def __init__(self, translator: Translator | None, wake: Callable[[], None]) -> None:
        """Calls `wake` whenever a wait has ended, or has met an outage."""
        self._translator, self._wake = translator, wake
        # Set when more has been queued.
        self.added = asyncio.Event()
        # By schema id, why it could not be had the last time.
        self._outages: dict[str, str] = {}
        self._holding_all: list[Record] = []

    async def unsettled(self, records: list[Record]) -> list[Record]:
        """Returns the records that can wait in their tenant's queue. For any other it waits here, as all must."""
        if self._translator is None:
            return []
        try:
            while True:
                waiting = await background.run(partial(self._translator.unsettled, records))
                self._holding_all = [each for each in waiting if not can_wait_alone(each)]
                if not self._holding_all:
                    return waiting
                await self._try(self._holding_all)
        finally:
            self._holding_all = []

    async def serve(self, queues: TenantQueues) -> None:
        """Gets what the queues' held records need."""
        while True:
            self.added.clear()
            if held := queues.held():
                await self._try(held, queues.let_go)
            else:
                await self.added.wait()

    def check(self, queues: TenantQueues | None, tenants: Collection[str] | None) -> None:
        """Raises while an outage holds up one of these tenants, or any."""
        self._refuse(queues.held(tenants) if queues and self._outages else ())

    def check_reading(self) -> None:
        """Raises while an outage holds up a record that might be anyone's."""
        self._refuse(self._holding_all)

    def _refuse(self, records: Sequence[Record]) -> None:
        for record in records:
            if cause := self._outages.get(schema_id_of(record)):
                raise UnavailableError(
                    f"Current permissions are unknown: the event at offset {record.offset} waits. {cause}"
                )

    async def _try(self, records: list[Record], then: Callable[[], None] = lambda: None) -> None:
        """Tries each schema in turn, so that one which cannot be had keeps no other back."""
        failed = False
        for schema_id, some in map_reduce(records, schema_id_of).items():
            try:
                await settled(some)
                self._outages.pop(schema_id, None)
            except UnavailableError as error:
                if self._outages.get(schema_id) != str(error):
                    log.warning("waiting for a writer's schema", cause=str(error))
                self._outages[schema_id], failed = str(error), True
            then()
            self._wake()
        await asyncio.sleep(_RETRY_SECONDS * failed)

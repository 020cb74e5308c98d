"""Tells caches when the indexes may have gained something: a document, a version or a reader."""

import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic import BaseModel

from infra.elasticsearch.records import RecordStore

# A writer that has been at it this long has died. Its events are delivered again, which starts another epoch.
_LONGEST_WRITE = 900
_ID = "epoch"


class Epoch(BaseModel, frozen=True):
    token: str = ""
    began: float = 0
    # When each write that is still going on began.
    writers: dict[str, float] = {}

    @property
    def settled(self) -> bool:
        return not _alive(self.writers)


class Epochs:
    def __init__(self, records: RecordStore[Epoch]) -> None:
        self.records = records

    async def current(self) -> Epoch:
        return await self.records.one(_ID) or Epoch()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Keeps every cache out of use from before the write starts until after it ends."""
        writer = uuid.uuid4().hex
        await self._turn(writer, {writer: time.time()})
        try:
            yield
        finally:
            await self._turn(writer, {})

    async def _turn(self, writer: str, mine: dict[str, float]) -> None:
        def next_epoch(epoch: Epoch | None) -> Epoch:
            others = {
                name: at for name, at in _alive(epoch.writers if epoch else {}).items() if name != writer
            }
            return Epoch(token=uuid.uuid4().hex, began=time.time(), writers=others | mine)

        await self.records.update({_ID: next_epoch})


def _alive(writers: dict[str, float]) -> dict[str, float]:
    return {name: began for name, began in writers.items() if time.time() - began < _LONGEST_WRITE}

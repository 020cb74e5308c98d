"""Carries purges out, beside the lanes, and marks each done only once nothing of it can be found."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

import structlog
from prometheus_client import Gauge

from infra.patience import patiently
from infra.stores.blobs import Stored
from infra.stores.stores import Stores
from schemas.errors import UnavailableError
from schemas.receipts import Erasure, Receipts

_STUCK = Gauge("privity_stuck_purges", "Purges that could not be finished, and are being tried again.")
_LOOK_SECONDS, _RETRY_SECONDS = 0.5, 5
_ORIGINAL = re.compile(r"[0-9a-f]{64}|.*\.partial")

log = structlog.get_logger()


@dataclass(frozen=True)
class Eraser:
    stores: Stores
    # Raises unless `stores` has the deployment's blob store. In another, a purge would find nothing, and pass.
    check_blobs: Callable[[], Awaitable[None]]

    async def run(self) -> None:
        """Stuck purges are tried in a task of their own, so that they hold up no other."""

        async def new() -> None:
            await self.erase(await self.stores.erasures.under_way())

        async def stuck() -> None:
            _STUCK.set(len(found := await self.stores.erasures.stuck()))
            await self.erase(found)

        async def repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
            while True:
                await patiently(work)
                await asyncio.sleep(seconds)

        await asyncio.gather(repeat(new, _LOOK_SECONDS), repeat(stuck, _RETRY_SECONDS))

    async def erase(self, erasures: Sequence[Erasure]) -> None:
        """Takes each as far as it will go, and records why any is stuck."""
        records = self.stores.erasures
        # At once, since the indexes take up to a minute, and again at the end for what a stage wrote meanwhile.
        in_indexes = [each for each in erasures if not each.scrubbed]
        await self._erase_blobs(in_indexes)
        try:
            await self._scrub(in_indexes)
        except UnavailableError as error:
            await self._note_stuck(in_indexes, error)
            erasures = [each for each in erasures if each.scrubbed]
        erased = await self._erase_blobs(erasures)
        try:
            await self._remove_vectors(erased)
        except UnavailableError as error:
            await self._note_stuck(erased, error)
        else:
            await records.advance(erased, {"done": True, "cause": None})

    async def _erase_blobs(self, erasures: Sequence[Erasure]) -> list[Erasure]:
        """Returns those of which no blob is left."""
        try:
            if erasures:
                await self.check_blobs()
        except UnavailableError as error:
            await self._note_stuck(erasures, error)
            return []
        erased = []
        for erasure in erasures:
            try:
                receipts = (await self.stores.receipts.get([erasure.key])).get(erasure.key, Receipts())
                await self.stores.blobs.erase(
                    erasure.key, erasure.through, partial(_is_stray, erasure, receipts)
                )
            except UnavailableError as error:
                await self._note_stuck([erasure], error)
            else:
                erased.append(erasure)
        return erased

    async def _scrub(self, erasures: Sequence[Erasure]) -> None:
        for indexes in await self.stores.kept() if erasures else ():
            manifests = await indexes.manifests.get(each.key for each in erasures)
            await indexes.lexical.remove_below([manifest.revision for manifest in manifests.values()])
        if erasures:
            await self.stores.scrub()
            await self.stores.erasures.advance(erasures, {"scrubbed": True})

    async def _remove_vectors(self, erasures: Sequence[Erasure]) -> None:
        for indexes in await self.stores.kept() if erasures else ():
            manifests = await indexes.manifests.get(each.key for each in erasures)
            await indexes.vectors.remove_below([manifest.revision for manifest in manifests.values()])

    async def _note_stuck(self, erasures: Sequence[Erasure], error: UnavailableError) -> None:
        if any(each.cause != str(error) for each in erasures):
            log.warning("purge stuck", cause=str(error), documents=len(erasures))
        await self.stores.erasures.advance(erasures, {"cause": str(error)})


def _is_stray(erasure: Erasure, receipts: Receipts, blob: Stored) -> bool:
    """A body is stored before its event is sent, so a failed request leaves one above the last known version."""
    is_old_original = blob.time * 1000 < erasure.strays_before and bool(_ORIGINAL.fullmatch(blob.name))
    return is_old_original and not receipts.has_use_for(blob.version, blob.name)

"""Carries purges out, beside the lanes, and marks each done only once nothing of it can be found."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

import structlog
from prometheus_client import Gauge

from infra.blobs.saved import erase_what_rests_on
from infra.blobs.store import StoredBlob
from infra.retries import retry_outages
from infra.stores import Stores
from schemas.errors import UnavailableError
from schemas.model.receipts import PurgeProgress, Receipts

_STUCK = Gauge("privity_stuck_purges", "Purges that could not be finished, and are being tried again.")
_LOOK_SECONDS, _RETRY_SECONDS = 0.5, 5
_ORIGINAL = re.compile(r"[0-9a-f]{64}|.*\.partial")

log = structlog.get_logger()


@dataclass(frozen=True)
class Purger:
    stores: Stores
    # Raises unless `stores` has the deployment's blob store. In another, a purge would find nothing, and pass.
    check_blobs: Callable[[], Awaitable[None]]

    async def run(self) -> None:
        """Carries purges out for good. Stuck ones are tried in a task of their own, so that they hold up no other."""

        async def new() -> None:
            await self.erase(await self.stores.purges.under_way())

        async def stuck() -> None:
            _STUCK.set(len(found := await self.stores.purges.stuck()))
            await self.erase(found)

        async def repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
            while True:
                await retry_outages(work)
                await asyncio.sleep(seconds)

        await asyncio.gather(repeat(new, _LOOK_SECONDS), repeat(stuck, _RETRY_SECONDS))

    async def erase(self, purges: Sequence[PurgeProgress]) -> None:
        """Takes each as far as it will go, and records why any is stuck."""
        records = self.stores.purges
        # At once, since the indexes take up to a minute, and again at the end for what a stage wrote meanwhile.
        in_indexes = [each for each in purges if not each.scrubbed]
        await self._erase_blobs(in_indexes)
        try:
            await self._scrub(in_indexes)
        except UnavailableError as error:
            await self._note_stuck(in_indexes, error)
            purges = [each for each in purges if each.scrubbed]
        erased = await self._erase_blobs(purges)
        try:
            await self._remove_vectors(erased)
        except UnavailableError as error:
            await self._note_stuck(erased, error)
        else:
            await records.advance(erased, {"done": True, "cause": None})

    async def _erase_blobs(self, purges: Sequence[PurgeProgress]) -> list[PurgeProgress]:
        """Returns those of which no blob is left."""
        try:
            if purges:
                await self.check_blobs()
        except UnavailableError as error:
            await self._note_stuck(purges, error)
            return []
        erased = []
        for progress in purges:
            try:
                receipts = await self.stores.receipts.one(progress.key) or Receipts()
                await erase_what_rests_on(self.stores.blobs, progress.key, progress.through)
                await self.stores.blobs.erase(
                    progress.key, progress.through, partial(_is_stray, progress, receipts)
                )
            except UnavailableError as error:
                await self._note_stuck([progress], error)
            else:
                erased.append(progress)
        return erased

    async def _scrub(self, purges: Sequence[PurgeProgress]) -> None:
        for indexes in await self.stores.kept() if purges else ():
            manifests = await indexes.manifests.get(each.key for each in purges)
            await indexes.keywords.remove_below([manifest.revision for manifest in manifests.values()])
        if purges:
            await self.stores.scrub()
            await self.stores.purges.advance(purges, {"scrubbed": True})

    async def _remove_vectors(self, purges: Sequence[PurgeProgress]) -> None:
        for indexes in await self.stores.kept() if purges else ():
            manifests = await indexes.manifests.get(each.key for each in purges)
            await indexes.vectors.remove_below([manifest.revision for manifest in manifests.values()])

    async def _note_stuck(self, purges: Sequence[PurgeProgress], error: UnavailableError) -> None:
        if any(each.cause != str(error) for each in purges):
            log.warning("purge stuck", cause=str(error), documents=len(purges))
        await self.stores.purges.advance(purges, {"cause": str(error)})


def _is_stray(progress: PurgeProgress, receipts: Receipts, blob: StoredBlob) -> bool:
    # A body is stored before its event is sent, so a failed request leaves one above the last known version.
    is_old_original = blob.time * 1000 < progress.strays_before and bool(_ORIGINAL.fullmatch(blob.name))
    return is_old_original and not receipts.has_use_for(blob.version, blob.name)

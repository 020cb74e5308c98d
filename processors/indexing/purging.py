"""Carries purges out, beside the lanes, and marks each done only once nothing of it can be found.

Nothing else erases a document's blobs, so this is the one place where a legal hold must stop it.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

import structlog
from more_itertools import chunked
from prometheus_client import Gauge

from infra.blobs.saved import erase_what_rests_on
from infra.blobs.store import StoredBlob
from infra.retries import retry_outages
from infra.stores import Stores
from processors.indexing.deleting import mark_purged
from processors.indexing.judging import PurgeJudge
from processors.records.holding import Holding
from schemas.errors import UnavailableError
from schemas.model.receipts import PurgeProgress, Receipts
from topics.declarations import PURGE_RECORDS

_STUCK = Gauge("privity_stuck_purges", "Purges that could not be finished, and are being tried again.")
_LOOK_SECONDS, _RETRY_SECONDS = 0.5, 5
_FILES_A_RECORD = 5000
_ORIGINAL = re.compile(r"[0-9a-f]{64}|.*\.partial")

log = structlog.get_logger()


@dataclass(frozen=True)
class Purger:
    stores: Stores
    judge: PurgeJudge
    # Raises unless `stores` has the deployment's blob store. In another, a purge would find nothing, and pass.
    check_blobs: Callable[[], Awaitable[None]]

    async def run(self) -> None:
        """Carries purges out for good. Those that wait are tried in a task of their own, and hold up no other."""
        purges = self.stores.purges

        async def asked() -> None:
            await self.judge.judge(await purges.at("asked"))

        async def under_way() -> None:
            await self.erase(await purges.at("under way"))

        async def waiting() -> None:
            _STUCK.set(len(await purges.at("stuck")))
            async for paused in purges.all_at("paused"):
                await self.judge.resume_released(paused)
            async for stuck in purges.all_at("stuck"):
                await self.judge.judge([each for each in stuck if each.asked])
                await self.erase([each for each in stuck if not each.asked])
            await self.erase(await purges.at("unrecorded"))

        await asyncio.gather(
            _repeat(asked, _LOOK_SECONDS), _repeat(under_way, _LOOK_SECONDS), _repeat(waiting, _RETRY_SECONDS)
        )

    async def catch_up(self) -> None:
        """Judges and carries out what has been asked for so far, without an indexer."""
        while asked := await self.stores.purges.at("asked"):
            await self.judge.judge(asked)
        await self.erase(await self.stores.purges.at("under way"))

    async def erase(self, purges: Sequence[PurgeProgress]) -> None:
        """Takes each as far as it will go, and records why any is stuck."""
        if not purges:
            return
        await mark_purged(await self.stores.kept(), purges)
        # At once, since the indexes take up to a minute, and again at the end for what a stage wrote meanwhile.
        await self._erase_blobs([each for each in purges if not each.scrubbed])
        latest = await self.stores.purges.get(each.key for each in purges)
        purges = [each for each in purges if not latest.get(each.key, each).paused]
        in_indexes = [each for each in purges if not each.scrubbed]
        try:
            await self._scrub(in_indexes)
        except UnavailableError as error:
            await self._note_stuck(in_indexes, error)
            purges = [each for each in purges if each.scrubbed]
        erased = await self._erase_blobs(purges)
        try:
            await self._remove_vectors(erased)
            await self._record(erased)
        except UnavailableError as error:
            await self._note_stuck(erased, error)

    async def _erase_blobs(self, purges: Sequence[PurgeProgress]) -> list[PurgeProgress]:
        """Returns those of which no blob is left."""
        try:
            if purges:
                await self.check_blobs()
        except UnavailableError as error:
            await self._note_stuck(purges, error)
            return []
        erased, failures = [], dict[str, UnavailableError]()
        for progress in purges:
            try:
                if await self._erase_unless_held(progress, failures):
                    erased.append(progress)
            except UnavailableError as error:
                await self._note_stuck([progress], error)
        return erased

    async def _erase_unless_held(
        self, progress: PurgeProgress, failures: dict[str, UnavailableError]
    ) -> bool:
        blobs, key = self.stores.blobs, progress.key
        if (receipts := await self.stores.receipts.one(key)) is None:
            # They tell which files are strays, and which renames bring a hold.
            raise UnavailableError("Its receipts are missing. Run `privity rebuild`.")
        is_stray = partial(_is_stray, progress, receipts)
        # One that was carried out before a hold came has nothing left to pause.
        if not (left := await blobs.left(key, progress.through, is_stray)):
            return True
        # Noted first, so that no crash leaves a destroyed file off the certificate.
        await self.stores.purges.note_files(progress, [each.path for each in left if each.name])
        holding = await self._holding(progress, failures)
        if holding.holds:
            cause = f"Its erasure is paused by {holding.named()}, and goes on after the release."
            await self.stores.purges.advance([progress], {"cause": cause, "paused": True})
            return False
        if holding.doubt is not None:
            raise UnavailableError(holding.why_in_doubt())
        await erase_what_rests_on(blobs, key, progress.through)
        await blobs.erase(key, progress.through, is_stray)
        return True

    async def _holding(self, progress: PurgeProgress, failures: dict[str, UnavailableError]) -> Holding:
        """Looks afresh for each document, but waits only once for a tenant whose view lags."""
        if progress.tenant not in failures:
            try:
                return (await self.judge.holds.find(progress.tenant, [(progress.document, None)]))[0]
            except UnavailableError as error:
                failures[progress.tenant] = error
        raise failures[progress.tenant]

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

    async def _record(self, purges: Sequence[PurgeProgress]) -> None:
        """Writes down what was erased before anyone is told that it was. A check that found nothing adds nothing."""
        if not purges:
            return
        verdicts, latest = self.judge.verdicts, await self.stores.purges.get(each.key for each in purges)
        await verdicts.catch_up()
        finished = [now for each in purges if (now := latest.get(each.key)) and now.orders == each.orders]
        records = []
        for each in finished:
            erasure = each.erasure()
            known = (
                e.record.model_copy(update={"files": ()}) for e in verdicts.of(each.tenant, each.document)
            )
            if each.files or erasure not in known:
                parts = list(chunked(each.files, _FILES_A_RECORD)) or [[]]
                records += [erasure.model_copy(update={"files": tuple(some)}) for some in parts]
        await self.judge.producer.send(PURGE_RECORDS, records)
        done = {"done": True, "recorded": True, "cause": None, "paused": False, "files": ()}
        await self.stores.purges.advance(finished, done)

    async def _note_stuck(self, purges: Sequence[PurgeProgress], error: UnavailableError) -> None:
        if any(each.cause != str(error) for each in purges):
            log.warning("purge stuck", cause=str(error), documents=len(purges))
        await self.stores.purges.advance(purges, {"cause": str(error), "paused": False})


async def _repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        await retry_outages(work)
        await asyncio.sleep(seconds)


def _is_stray(progress: PurgeProgress, receipts: Receipts, blob: StoredBlob) -> bool:
    # A body is stored before its event is sent, so a failed request leaves one above the last known version.
    is_old_original = blob.time * 1000 < progress.strays_before and bool(_ORIGINAL.fullmatch(blob.name))
    return is_old_original and not receipts.has_use_for(blob.version, blob.name)

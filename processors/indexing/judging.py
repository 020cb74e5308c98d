"""Judges each purge once. Holds and purges have no common order, so the verdict is kept and never made again."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

import structlog
from more_itertools import map_reduce

from infra.stores import Stores
from processors.records.holding import HoldFinder, Holding
from processors.records.purge_log import PurgeLog, Recorded, verdict_on
from schemas.errors import UnavailableError
from schemas.events.documents import Revision
from schemas.events.purges import PurgeRecord
from schemas.model.receipts import AskedPurge, PurgeProgress
from topics.declarations import PURGE_RECORDS
from topics.producer import Producer

log = structlog.get_logger()


@dataclass(frozen=True)
class PurgeJudge:
    stores: Stores
    holds: HoldFinder
    verdicts: PurgeLog
    producer: Producer

    async def judge(self, documents: Sequence[PurgeProgress]) -> None:
        """Orders or refuses the purges that were asked for, and records why any must wait."""
        by_tenant = map_reduce(documents, lambda each: each.tenant)
        await asyncio.gather(*(self._judge(tenant, some) for tenant, some in by_tenant.items()))

    async def resume_released(self, paused: Sequence[PurgeProgress]) -> None:
        """Puts under way again the allowed purges that no hold covers any more."""
        for tenant, some in map_reduce(paused, lambda each: each.tenant).items():
            with contextlib.suppress(UnavailableError):
                found = await self.holds.find(tenant, [(each.document, None) for each in some])
                released = (each for each, holding in zip(some, found, strict=True) if not holding.holds)
                await self.stores.purges.advance(released, {"cause": None, "paused": False})

    async def _judge(self, tenant: str, documents: list[PurgeProgress]) -> None:
        asked = [purge for each in documents for purge in each.asked]
        try:
            await self.verdicts.catch_up()
            waiting = await self._decide(tenant, [each for each in asked if not self._verdict(each)])
            # Another judge may have written first.
            await self.verdicts.catch_up()
        except UnavailableError as error:
            waiting = dict.fromkeys((each.revision for each in asked), str(error))
        verdicts = {each.revision: found.record for each in asked if (found := self._verdict(each))}
        refusals = {purge: str(each.cause) for purge, each in verdicts.items() if each.outcome == "refused"}
        await self.stores.receipts.refuse(refusals)
        await self.stores.purges.settle({purge: purge not in refusals for purge in verdicts}, waiting)
        for purge, verdict in verdicts.items():
            log.info("purge judged", outcome=verdict.outcome, trace=purge.trace)

    async def _decide(self, tenant: str, asked: list[AskedPurge]) -> dict[Revision, str]:
        """Writes verdicts, and returns why the others must wait."""
        if not asked:
            return {}
        # From the purge's own time, or a judge that comes after the release would let it through.
        found = await self.holds.find(tenant, [(each.revision.document, each.time) for each in asked])
        verdicts, waiting = [], {}
        for purge, holding in zip(asked, found, strict=True):
            if holding.holds or holding.doubt is None:
                verdicts.append(_verdict(purge, holding))
            else:
                waiting[purge.revision] = holding.why_in_doubt()
        await self.producer.send(PURGE_RECORDS, verdicts)
        return waiting

    def _verdict(self, purge: AskedPurge) -> Recorded | None:
        return verdict_on(purge.revision, self.verdicts.of(*purge.revision.address))


def _verdict(purge: AskedPurge, holding: Holding) -> PurgeRecord:
    about = {"event_id": purge.event_id, "actor": purge.actor, "permissions_offset": holding.offset}
    if not holding.holds:
        return PurgeRecord.of(purge.revision, "allowed", **about)
    cause = f"It was covered by {holding.named()}, so it is deleted and not erased. Purge it anew after the release."
    return PurgeRecord.of(purge.revision, "refused", cause=cause, **about)

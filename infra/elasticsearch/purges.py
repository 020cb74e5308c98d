"""Stores the purges that were asked for, and how far each has been carried out."""

from collections.abc import AsyncIterator, Iterable, Mapping
from functools import partial
from typing import get_args

from more_itertools import map_reduce

from infra.elasticsearch.client import ElasticClient
from infra.elasticsearch.records import RecordStore
from schemas.events.documents import Revision
from schemas.model.receipts import AskedPurge, PurgeProgress, PurgeStage

_MOST_AT_ONCE = 1000
_STAGES: tuple[PurgeStage, ...] = get_args(PurgeStage)


class PurgeStore(RecordStore[PurgeProgress]):
    def __init__(self, elastic: ElasticClient, index: str) -> None:
        super().__init__(elastic, index, PurgeProgress, size=lambda each: _STAGES.index(each.stage))

    async def ask(self, purges: Iterable[AskedPurge]) -> list[PurgeProgress]:
        """Leaves the purges for a judge. One that is already ordered changes nothing."""
        by_document = map_reduce(purges, lambda purge: purge.revision.key)
        return list(
            (await self.update({k: partial(_asked, some) for k, some in by_document.items()})).values()
        )

    async def settle(self, allowed: Mapping[Revision, bool], waiting: Mapping[Revision, str]) -> None:
        """Orders the purges that are allowed, forgets those that are not, and records why the others wait."""
        by_document = {each.key: each for each in (*allowed, *waiting)}
        await self.update({key: partial(_settled, allowed, waiting, e) for key, e in by_document.items()})

    async def reopen(self, revisions: Iterable[Revision], in_indexes: bool = True) -> None:
        """Has these purged revisions erased once more, since something of them was written late."""
        await self.update({each.key: partial(_reopened, each, in_indexes) for each in sorted(revisions)})

    async def at(self, stage: PurgeStage) -> list[PurgeProgress]:
        return await self.of_size(_STAGES.index(stage), _MOST_AT_ONCE)

    async def all_at(self, stage: PurgeStage) -> AsyncIterator[list[PurgeProgress]]:
        """Yields them page by page, so that many which wait for long keep no other from its turn."""
        body = {"query": {"term": {"size": _STAGES.index(stage)}}, "sort": ["id"], "size": _MOST_AT_ONCE}
        page = await self._found(body)
        while page:
            yield page
            page = await self._found(body | {"search_after": [page[-1].key]})

    async def advance(self, purges: Iterable[PurgeProgress], fields: Mapping[str, object]) -> None:
        """Records progress, except for a purge that was ordered anew since it was read."""

        def advanced(read: PurgeProgress, now: PurgeProgress | None) -> PurgeProgress:
            return now if now and now.orders != read.orders else (now or read).model_copy(update=fields)

        await self.update({each.key: partial(advanced, each) for each in purges})

    async def note_files(self, progress: PurgeProgress, files: Iterable[str]) -> None:
        def noted(now: PurgeProgress | None) -> PurgeProgress:
            now = now or progress
            return now.model_copy(update={"files": tuple(sorted({*now.files, *files}))})

        await self.update({progress.key: noted})


def _blank(revision: Revision) -> PurgeProgress:
    return PurgeProgress(tenant=revision.tenant, document=revision.document, done=True, recorded=True)


def _asked(purges: list[AskedPurge], before: PurgeProgress | None) -> PurgeProgress:
    before = before or _blank(purges[0].revision)
    # Of a purge that was sent twice, the first counts: it may have come under a hold that the second did not.
    latest_first = sorted([*before.asked, *purges], key=lambda each: each.time, reverse=True)
    asked = {each.revision: each for each in latest_first if not before.covers(each.revision)}
    if set(asked.values()) == set(before.asked):
        return before
    return before.model_copy(update={"asked": tuple(asked.values()), "cause": None, "paused": False})


def _settled(
    allowed: Mapping[Revision, bool],
    waiting: Mapping[Revision, str],
    one: Revision,
    now: PurgeProgress | None,
) -> PurgeProgress:
    progress = now or _blank(one)
    if not (asked := progress.asked):
        return progress
    for purge in (each for each in asked if allowed.get(each.revision)):
        progress = _reopened(purge.revision, True, progress).model_copy(
            update={
                "purges": (*progress.purges, purge.revision.rank),
                "strays_before": max(progress.strays_before, purge.erase_before or 0),
            }
        )
    left = tuple(each for each in asked if each.revision not in allowed)
    cause = next((waiting[each.revision] for each in left if each.revision in waiting), None)
    return progress.model_copy(update={"asked": left, "cause": cause})


def _reopened(revision: Revision, in_indexes: bool, before: PurgeProgress | None) -> PurgeProgress:
    before = before or _blank(revision)
    afresh = {"scrubbed": before.scrubbed and not in_indexes, "done": False, "cause": None, "paused": False}
    return before.model_copy(
        update=afresh | {"through": max(before.through, revision.version), "orders": before.orders + 1}
    )

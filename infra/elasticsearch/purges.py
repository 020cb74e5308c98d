"""Stores the purges that were ordered, and how far each has been carried out."""

from collections.abc import Iterable, Mapping
from functools import partial

from more_itertools import map_reduce

from infra.elasticsearch.client import ElasticClient
from infra.elasticsearch.records import RecordStore
from schemas.events.documents import DocumentChange, Revision
from schemas.model.receipts import PurgeProgress

_MOST_AT_ONCE = 1000
_DONE, _UNDER_WAY, _STUCK = 0, 1, 2


class PurgeStore(RecordStore[PurgeProgress]):
    def __init__(self, elastic: ElasticClient, index: str) -> None:
        super().__init__(elastic, index, PurgeProgress, size=_state)

    async def order(self, purges: Iterable[DocumentChange]) -> None:
        """Orders the purges. One that is already ordered changes nothing."""
        by_document = map_reduce(purges, lambda purge: purge.revision().key)
        await self.update({key: partial(_ordered, some) for key, some in by_document.items()})

    async def reopen(self, revisions: Iterable[Revision]) -> None:
        """Has these purged revisions erased once more, since a stage wrote something of them late."""
        await self.update({each.key: partial(_reopened, each) for each in sorted(revisions)})

    async def under_way(self) -> list[PurgeProgress]:
        return await self.of_size(_UNDER_WAY, _MOST_AT_ONCE)

    async def stuck(self) -> list[PurgeProgress]:
        return await self.of_size(_STUCK, _MOST_AT_ONCE)

    async def advance(self, purges: Iterable[PurgeProgress], fields: Mapping[str, object]) -> None:
        """Records progress, except for an progress that was ordered anew since it was read."""

        def advanced(read: PurgeProgress, now: PurgeProgress | None) -> PurgeProgress:
            return now if now and now.orders != read.orders else (now or read).model_copy(update=fields)

        await self.update({each.key: partial(advanced, each) for each in purges})


def _state(progress: PurgeProgress) -> int:
    return _DONE if progress.done else _STUCK if progress.cause else _UNDER_WAY


def _ordered(purges: list[DocumentChange], progress: PurgeProgress | None) -> PurgeProgress:
    for purge in purges:
        if progress is None or not progress.covers(purge.revision()):
            progress = _reopened(purge.revision(), progress)
            progress = progress.model_copy(
                update={
                    "purges": (*progress.purges, purge.revision().rank),
                    "strays_before": max(progress.strays_before, purge.erase_before or 0),
                }
            )
    assert progress
    return progress


def _reopened(revision: Revision, before: PurgeProgress | None) -> PurgeProgress:
    before = before or PurgeProgress(
        tenant=revision.tenant, document=revision.document, through=revision.version
    )
    progress = {"scrubbed": False, "done": False, "cause": None}
    return before.model_copy(
        update=progress | {"through": max(before.through, revision.version), "orders": before.orders + 1}
    )

"""The purges that were ordered, and how far each has been carried out."""

from collections.abc import Iterable, Mapping
from functools import partial

from infra.stores.elastic import Elastic
from infra.stores.records import Records
from schemas.documents import Revision
from schemas.receipts import Erasure

_MOST_AT_ONCE = 1000
_DONE, _UNDER_WAY, _STUCK = 0, 1, 2


class ErasureStore(Records[Erasure]):
    def __init__(self, elastic: Elastic, index: str) -> None:
        super().__init__(elastic, index, Erasure, size=_state)

    async def order(self, purges: Iterable[Revision]) -> None:
        """Ordering again what is already ordered changes nothing."""
        await self.update({purge.key: partial(_ordered, purge, False) for purge in sorted(purges)})

    async def reopen(self, revisions: Iterable[Revision]) -> None:
        """Has these purged revisions erased once more, since a stage wrote something of them late."""
        await self.update({each.key: partial(_ordered, each, True) for each in sorted(revisions)})

    async def under_way(self) -> list[Erasure]:
        return await self.of_size(_UNDER_WAY, _MOST_AT_ONCE)

    async def stuck(self) -> list[Erasure]:
        return await self.of_size(_STUCK, _MOST_AT_ONCE)

    async def advance(self, erasures: Iterable[Erasure], fields: Mapping[str, object]) -> None:
        """Records progress, except for an erasure that was ordered anew since it was read."""

        def advanced(read: Erasure, now: Erasure | None) -> Erasure:
            return now if now and now.orders != read.orders else (now or read).model_copy(update=fields)

        await self.update({each.key: partial(advanced, each) for each in erasures})


def _state(erasure: Erasure) -> int:
    return _DONE if erasure.done else _STUCK if erasure.cause else _UNDER_WAY


def _ordered(purge: Revision, again: bool, before: Erasure | None) -> Erasure:
    if before and before.through >= purge.version and not again:
        return before
    through, orders = (
        (max(before.through, purge.version), before.orders + 1) if before else (purge.version, 1)
    )
    return Erasure(tenant=purge.tenant, document=purge.document, through=through, orders=orders)

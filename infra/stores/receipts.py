"""Each document's latest events, so that a publisher can learn what became of them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from infra.stores.elastic import Elastic
from infra.stores.records import Records
from schemas.documents import DocumentChange, Revision
from schemas.receipts import Receipt, Receipts

_KEPT = 10


class ReceiptStore(Records[Receipts]):
    def __init__(self, elastic: Elastic, index: str) -> None:
        super().__init__(elastic, index, Receipts)

    async def accept(self, events: Iterable[DocumentChange]) -> None:
        await self._merge(map(Receipt.of, events))

    async def fail(self, revision: Revision, cause: str | None) -> None:
        """With no cause, the event is being tried again."""
        await self._merge([Receipt(revision=revision, cause=cause)])

    async def _merge(self, receipts: Iterable[Receipt]) -> None:
        by_document = defaultdict(list)
        for receipt in receipts:
            by_document[receipt.revision.key].append(receipt)
        await self.update({key: partial(_merged, news) for key, news in by_document.items()})


def _merged(news: list[Receipt], before: Receipts | None) -> Receipts:
    # Acceptance and failure are recorded by different lanes, in either order.
    known = {receipt.revision: receipt for receipt in (before.events if before else ())}
    for receipt in news:
        told = {name: getattr(receipt, name) for name in receipt.model_fields_set}
        known[receipt.revision] = known.get(receipt.revision, receipt).model_copy(update=told)
    latest = [known[revision] for revision in sorted(known, reverse=True)]
    # However long ago the last purge was, a publisher must still learn of it.
    purge = next((each for each in latest if each.op == "purge"), None)
    older = [each for each in latest[_KEPT:] if each is not purge]
    earlier = {each.identity: each.revision.version for each in older} | (before.earlier if before else {})
    return Receipts(events=tuple(each for each in latest if each not in older), earlier=earlier)

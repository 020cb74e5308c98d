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
        super().__init__(elastic, index, Receipts, name=_name)

    async def accept(self, events: Iterable[DocumentChange]) -> None:
        await self._merge(map(Receipt.of, events))

    async def fail(self, revision: Revision, cause: str | None) -> None:
        """With no cause, the event is being tried again."""
        await self._merge([Receipt(revision=revision, cause=cause)])

    async def under(self, tenant: str, prefix: str, after: str | None, limit: int) -> list[Receipts]:
        """Returns those of the documents whose ids start with `prefix`, in the ids' order."""
        return await self.named(f"{tenant}/{prefix}", after and f"{tenant}/{after}", limit)

    async def _merge(self, receipts: Iterable[Receipt]) -> None:
        by_document = defaultdict(list)
        for receipt in receipts:
            by_document[receipt.revision.key].append(receipt)
        await self.update({key: partial(merged, news) for key, news in by_document.items()})


def _name(receipts: Receipts) -> str:
    return "{0.tenant}/{0.document}".format(receipts.events[0].revision)


def merged(news: list[Receipt], before: Receipts | None) -> Receipts:
    # Acceptance and failure are recorded by different lanes, in either order.
    known = {receipt.revision: receipt for receipt in (before.events if before else ())}
    for receipt in news:
        told = {name: getattr(receipt, name) for name in receipt.model_fields_set}
        known[receipt.revision] = known.get(receipt.revision, receipt).model_copy(update=told)
    latest = sorted(known.values(), key=lambda each: each.order, reverse=True)
    # However long ago the last purge and the last upsert were, a publisher must still learn of them.
    last = [next((each for each in latest if each.op == op), None) for op in ("purge", "upsert")]
    older = [each for each in latest[_KEPT:] if each not in last]
    earlier = {each.identity: each.revision.version for each in older} | (before.earlier if before else {})
    return Receipts(events=tuple(each for each in latest if each not in older), earlier=earlier)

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
        by_document = defaultdict(list)
        for event in events:
            by_document[event.revision().key].append(event)
        await self.update({key: partial(accepted, some) for key, some in by_document.items()})

    async def fail(self, revision: Revision, cause: str | None) -> None:
        """With no cause, the event is being tried again."""
        await self.update({revision.key: partial(_merged, [Receipt(revision=revision, cause=cause)])})

    async def under(self, tenant: str, prefix: str, after: str | None, limit: int) -> list[Receipts]:
        """Returns those of the documents whose ids start with `prefix`, in the ids' order."""
        return await self.named(f"{tenant}/{prefix}", after and f"{tenant}/{after}", limit)


def _name(receipts: Receipts) -> str:
    return "{0.tenant}/{0.document}".format(receipts.events[0].revision)


def accepted(events: list[DocumentChange], before: Receipts | None) -> Receipts:
    receipts = _merged([Receipt.of(event) for event in events], before)
    former = dict(receipts.former)
    for event in events:
        for name in event.renamed_from if event.op == "upsert" else ():
            former[name] = tuple(sorted({*former.get(name, ()), event.version}))
    return receipts.model_copy(update={"former": former})


def _merged(news: list[Receipt], before: Receipts | None) -> Receipts:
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
    events = tuple(each for each in latest if each not in older)
    return Receipts(events=events, earlier=earlier, former=before.former if before else {})

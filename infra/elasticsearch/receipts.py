"""Stores each document's latest events, so that a publisher can learn what became of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import partial

from more_itertools import map_reduce

from infra.elasticsearch.client import ElasticClient
from infra.elasticsearch.records import RecordStore
from schemas.events.documents import DocumentChange, Revision
from schemas.model.receipts import Receipt, Receipts
from schemas.names import document_key

_KEPT = 10


class ReceiptStore(RecordStore[Receipts]):
    def __init__(self, elastic: ElasticClient, index: str) -> None:
        super().__init__(elastic, index, Receipts, name=_name)

    async def accept(self, events: Iterable[DocumentChange]) -> dict[str, Receipts]:
        """Records the events, and returns by key the receipts of their documents and of those ones' former ids."""
        by_document, by_former_id = defaultdict(list), defaultdict(set)
        for event in events:
            by_document[event.revision().key].append(event)
            for name in event.renamed_from if event.op == "upsert" else ():
                by_former_id[document_key(event.tenant, name)].add(event.document)
        own = await self.update({key: partial(accepted, some) for key, some in by_document.items()})
        former = await self.update({key: partial(_succeeded, names) for key, names in by_former_id.items()})
        return own | former

    async def forget(self, revisions: Iterable[Revision]) -> None:
        by_document = map_reduce(revisions, lambda revision: revision.key, reducefunc=set)
        await self.update({key: partial(_without, some) for key, some in by_document.items()})

    async def renamed(self, tenant: str, receipts: Mapping[str, Receipts]) -> dict[str, list[str]]:
        """Returns, by key, the ids under which the renamed ones go on unpurged, through any number of renames."""
        return {key: ids for key, each in receipts.items() if (ids := await self._present_ids(tenant, each))}

    async def _present_ids(self, tenant: str, receipts: Receipts) -> list[str]:
        found, seen, names = list[str](), set[str](), set(receipts.renamed_to)
        while names:
            seen |= names
            known = await self.get(document_key(tenant, name) for name in names)
            later = {name: known.get(document_key(tenant, name), Receipts()) for name in names}
            found += (
                name
                for name, each in later.items()
                if each.events and each.standing != "purge" and not each.renamed_to
            )
            names = {name for each in later.values() for name in each.renamed_to} - seen
        return sorted(found)

    async def fail(self, revision: Revision, cause: str | None) -> None:
        """Records why the event is dead or, with no cause, that it is being tried again."""
        await self.update({revision.key: partial(_merged, [Receipt(revision=revision, cause=cause)])})

    async def refuse(self, refusals: Mapping[Revision, str]) -> None:
        """Records why each of these purges was refused."""
        await self.update({purge.key: partial(_refused, refusals) for purge in refusals})

    async def under(self, tenant: str, prefix: str, after: str | None, limit: int) -> list[Receipts]:
        """Returns those of the documents whose ids start with `prefix`, in the ids' order."""
        return await self.named(f"{tenant}/{prefix}", after and f"{tenant}/{after}", limit)


def _name(receipts: Receipts) -> str:
    return "{0.tenant}/{0.document}".format(receipts.events[0].revision) if receipts.events else ""


def _succeeded(names: Set[str], before: Receipts | None) -> Receipts:
    before = before or Receipts()
    return before.model_copy(update={"successors": tuple(sorted({*before.successors, *names}))})


def _refused(refusals: Mapping[Revision, str], before: Receipts | None) -> Receipts:
    before = before or Receipts()
    events = (e.model_copy(update={"refusal": refusals.get(e.revision, e.refusal)}) for e in before.events)
    return before.model_copy(update={"events": tuple(events)})


def _without(revisions: Set[Revision], before: Receipts | None) -> Receipts:
    before, versions = before or Receipts(), {each.version for each in revisions}
    events = tuple(each for each in before.events if each.revision not in revisions)
    former = {name: tuple(sorted(set(some) - versions)) for name, some in before.former.items()}
    return before.model_copy(update={"events": events, "former": former})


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
    last = [next((each for each in latest if each.effect == op), None) for op in ("purge", "upsert")]
    older = [each for each in latest[_KEPT:] if each not in last]
    earlier = {each.identity: each.revision.version for each in older} | (before.earlier if before else {})
    events = tuple(each for each in latest if each not in older)
    return (before or Receipts()).model_copy(update={"events": events, "earlier": earlier})

"""Says what each row of a review rests on: its document, and every relative that the asker may read now."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from query_api.candidates import PermittedEntry
from query_api.errors import RefusalError
from query_api.permitted_index import IndexGate, PermittedIndex
from query_api.register.agreement import Agreement
from query_api.register.gathering import Gathered
from query_api.review.models import MAX_DOCUMENTS
from schemas.events.documents import DocumentVersion
from schemas.model.access import Asker, Scope
from schemas.names import Address, digest


@dataclass(frozen=True)
class Footing:
    index: PermittedIndex
    # Those of the documents that exist and are readable, in the order in which they were given.
    addresses: list[Address]
    _gathered: Gathered

    @classmethod
    async def now(
        cls,
        gate: IndexGate,
        asker: Asker,
        scopes: frozenset[Scope],
        addresses: Collection[Address],
        as_of: str,
        names: Collection[str] = (),
    ) -> Self:
        """Crosses the barrier, since a review outlasts its first clearance."""
        index = await gate.permitted_index(asker, scopes)
        gathered = Gathered(index, as_of, names)
        await gathered.add(await index.entries.of(addresses, gathered.stored))
        return cls(index, [each for each in addresses if each in gathered.entries], gathered)

    def seal(self, address: Address) -> str | None:
        """Returns a name that changes with any edit, delete or change of access in the document's family."""
        if address not in self._gathered.entries:
            return None
        parts = (
            f"{each.entry.key} {each.entry.order} {each.entry.text_hash} {each.matter}"
            for each in self._group(address)
        )
        # A new parser may leave the text as it was, and still cut or attribute it otherwise.
        return digest(self.key(address), str(self.index.text_format), *parts).hex()

    def has_covered_words(self, address: Address) -> bool:
        return self._gathered.entries[address].entry.has_covered_words

    def key(self, address: Address) -> str:
        return self._gathered.entries[address].entry.key

    def has(self, address: Address) -> bool:
        return address in self._gathered.entries

    async def agreements(self) -> list[Agreement]:
        await self._gathered.link(self.addresses)
        return [self._gathered.agreement(each) for each in self.addresses]

    def _group(self, address: Address) -> list[PermittedEntry]:
        return [
            self._gathered.entries[each] for each in sorted(self._gathered.groups.get(address, [address]))
        ]


def relatives_of(agreement: Agreement) -> list[DocumentVersion]:
    """Returns its whole family, any of which a cell's notes may name."""
    family = agreement.original.standing.family.values() if agreement.original.standing else ()
    return [
        DocumentVersion(tenant=e.revision.tenant, document=e.revision.document, version=e.revision.version)
        for e in family
    ]


async def documents_for_review(index: PermittedIndex) -> list[Address]:
    documents, more = await index.list_documents(MAX_DOCUMENTS)
    if more:
        raise RefusalError(
            f"A review covers at most {MAX_DOCUMENTS:,} documents. Narrow it by matter or tag."
        )
    return sorted((each.revision.address for each in documents), key=lambda each: each[::-1])

"""Finds the families of the documents that one request meets, and gives each document its standing.

Everything comes through the permitted index, so a relative that the asker may not read changes nothing.
"""

from collections.abc import Iterable
from dataclasses import replace

from more_itertools import unique_everseen

from processors.text.lineage.keys import known_as, refers_to
from query_api.candidates import PermittedDocument
from query_api.families.amending.consolidation import Consolidation
from query_api.families.amending.consolidation_cache import consolidation_of
from query_api.families.asking.versions import AskedVersion
from query_api.families.family import Family
from query_api.families.linking.links import joined, links_among, sharing_keys
from query_api.metrics import STEPS
from query_api.permitted_index import PermittedIndex
from schemas.model.index import ChunkKey
from schemas.names import Address

# A round goes from an agreement to its amendments, or from those to the other agreements that they might be to.
_ROUNDS, _MOST_A_ROUND = 10, 500


class Families:
    def __init__(self, index: PermittedIndex, as_of: str, asked: AskedVersion | None = None) -> None:
        self._index, self.as_of, self.asked = index, as_of, asked or AskedVersion()
        self._documents, self._judged = dict[Address, PermittedDocument](), dict[Address, PermittedDocument]()
        self._families = dict[Address, Family]()
        # The cards on which the links rest. Deleting any of them may change a link.
        self.cards = list[ChunkKey]()

    async def meet(self, documents: Iterable[PermittedDocument]) -> None:
        """Finds the documents' relatives. The other methods take only documents that have been met."""
        if new := [each for each in documents if each.revision.address not in self._documents]:
            with STEPS.labels("families").time():
                await self._gather(new)
                self._link()

    def know(self, documents: Iterable[PermittedDocument]) -> None:
        """Takes documents among which are all their relatives, and so need not be met."""
        self._documents |= {each.revision.address: each for each in documents}
        self._link()

    def of(self, address: Address) -> Family:
        """A document that has gone since it was named has an empty family."""
        if address not in self._documents:
            return Family((), (), self.as_of, self.asked)
        if address not in self._families:
            self._families[address] = Family([self._documents[address].manifest], (), self.as_of, self.asked)
        return self._families[address]

    async def judged(self, address: Address) -> PermittedDocument:
        if address not in self._judged:
            parts = await self._consolidations(address)
            standing = replace(
                self.of(address).standing(address),
                marks=list(unique_everseen(mark for each in parts for mark in each.marks.get(address, ()))),
                provisions=next((each.provisions.get(address, ()) for each in parts), ()),
                formalities=next((each.formalities.get(address, ()) for each in parts), ()),
            )
            self._judged[address] = replace(self._documents[address], standing=standing)
        return self._judged[address]

    async def _gather(self, new: list[PermittedDocument]) -> None:
        known, cited = set[str](), set[str]()
        for _ in range(_ROUNDS):
            self._documents |= {each.revision.address: each for each in new}
            known.update(*(known_as(each.manifest) for each in new))
            cited.update(*(refers_to(each.manifest) for each in new))
            if not (new := await self._index.relatives(known, cited, self._documents.keys(), _MOST_A_ROUND)):
                return
        self._index.degraded.add("amendments")

    def _link(self) -> None:
        groups = sharing_keys(each.manifest for each in self._documents.values())
        self.cards = [
            ChunkKey(each.revision.key, each.revision.order, 0) for group in groups for each in group
        ]
        for links in map(links_among, groups):
            for address, members in joined((each.source, each.target) for each in links).items():
                if address == min(members):
                    manifests = (self._documents[each].manifest for each in members)
                    family = Family(
                        manifests, (each for each in links if each.source in members), self.as_of, self.asked
                    )
                    self._families |= dict.fromkeys(members, family)

    async def _consolidations(self, address: Address) -> list[Consolidation]:
        """Returns what came of each agreement that it is or amends. Without one, its amendments are read alone."""
        family = self.of(address)
        if not family.is_amendment(address):
            return [await self._consolidation(family, address)] if family.amendments_of(address) else []
        return [await self._consolidation(family, each) for each in family.bases_of(address)] or [
            await self._consolidation(family, None)
        ]

    async def _consolidation(self, family: Family, base: Address | None) -> Consolidation:
        amendments = [
            self._documents[each]
            for each in filter(family.is_amendment, family.members)
            if (base in family.bases_of(each) if base else not family.bases_of(each))
        ]
        last_days = {each.revision: family.last_day(each.revision.address) for each in amendments}
        return await consolidation_of(
            self._documents[base] if base else None, amendments, last_days, self._index
        )

"""Reads documents' entries and tags for the permitted index, and returns only those that the asker may see.

It applies the same pre-filter, gate and manifests as a search does, without reading whole manifests.
"""

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass

from more_itertools import chunked

from infra.elasticsearch.client import Json
from infra.elasticsearch.entries import EntryHit, agreements_with, relatives_of
from infra.stores import Indexes
from processors.access.gate import Gate
from query_api.candidates import PermittedEntry
from query_api.errors import RefusalError
from query_api.filters import Filters, search_condition
from query_api.metrics import STEPS
from schemas.model.access import DEFAULT_SCOPES, Clearance
from schemas.model.conditions import AllOf, Among, Condition, NotAmong
from schemas.model.terms import Sought
from schemas.names import Address, document_key, hash63

MOST_ENTRIES = 100_000
_ROUNDS, _KEYS_A_QUERY = 3, 60_000


@dataclass(frozen=True)
class PermittedEntries:
    _gate: Gate
    _clearance: Clearance
    _filters: Filters
    _indexes: Indexes

    @property
    def is_narrowed(self) -> bool:
        return self._filters != Filters() or not self._clearance.scopes >= DEFAULT_SCOPES

    async def candidates(self, sought: Sequence[Sought], names: Collection[str]) -> list[PermittedEntry]:
        """Returns at least one member of each chosen family that may have what is sought."""
        # The amendment that gives an agreement a term may lie outside the filters.
        query, matters = agreements_with(() if self.is_narrowed else sought), self._filters.matters
        found = await self._passed(
            self._clearance, query, search_condition(self._clearance, self._filters), names, False
        )
        return [each for each in found if matters is None or each.matter in matters]

    async def relatives(
        self, known_as: Set[str], refers_to: Set[str], known: Iterable[str]
    ) -> list[PermittedEntry]:
        """Returns other documents that share a key, without tags, whatever the request's filters and scopes."""
        others, found = NotAmong("document", set(map(hash63, known))), dict[str, PermittedEntry]()
        for some in chunked(known_as, _KEYS_A_QUERY):
            more = await self._anywhere(relatives_of(set(some), set() if found else refers_to), others, ())
            found |= {each.entry.key: each for each in more}
        return list(found.values())

    async def of(self, addresses: Iterable[Address], names: Collection[str] = ()) -> list[PermittedEntry]:
        """Returns those that exist and are readable, whatever the request's filters, with all their tags."""
        wanted = {hash63(document_key(*each)) for each in addresses}
        return await self._anywhere(None, Among("document", wanted), names, whole=True) if wanted else []

    async def _anywhere(
        self, query: Json | None, only: Condition, names: Collection[str], whole: bool = False
    ) -> list[PermittedEntry]:
        clearance = self._gate.in_every_scope(self._clearance)
        return await self._passed(clearance, query, AllOf((clearance.prefilter, only)), names, whole)

    async def _passed(
        self, clearance: Clearance, query: Json | None, where: Condition, names: Collection[str], whole: bool
    ) -> list[PermittedEntry]:
        """A document whose manifest has moved on since the search is looked for again."""
        passed, narrowed = dict[str, PermittedEntry](), where
        for _ in range(_ROUNDS):
            outdated, after = set[str](), None
            while True:
                hits, after = await self._indexes.keywords.entries.page(query, narrowed, names, whole, after)
                outdated |= await self._check(clearance, hits, passed)
                if len(passed) > MOST_ENTRIES:
                    raise RefusalError(
                        f"This covers more than {MOST_ENTRIES:,} documents. Narrow it by matter, tag or term."
                    )
                if after is None:
                    break
            if not (outdated := outdated - passed.keys()):
                break
            narrowed = AllOf((where, Among("document", set(map(hash63, outdated)))))
        return list(passed.values())

    async def _check(
        self, clearance: Clearance, hits: list[EntryHit], passed: dict[str, PermittedEntry]
    ) -> set[str]:
        """Adds to `passed`, and returns the keys of the readable documents that were met in another revision."""
        with STEPS.labels("gate").time():
            matter_of = self._gate.admitted(clearance, (entry.address for entry, _ in hits))
        admitted = {
            (entry.key, entry.key + entry.order): PermittedEntry(entry, matter_of[address], tags)
            for entry, tags in hits
            if (address := entry.address) in matter_of
        }
        outdated = await self._indexes.manifests.misnamed(admitted.keys())
        passed |= {key: each for (key, name), each in admitted.items() if (key, name) not in outdated}
        return {key for key, _ in outdated}

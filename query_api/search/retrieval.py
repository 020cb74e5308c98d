"""Searches both stores at once, and again for as long as the screen turns hits away."""

import asyncio
from dataclasses import dataclass, field

from infra.stores.vectors import Vectors
from processors.access.gate import Gate
from query_api.live import Corpus
from query_api.queries import Filters, Part
from query_api.search.candidates import Candidate
from query_api.search.degrading import Optional
from query_api.search.fusion import fuse
from query_api.search.screening import Screen
from query_api.search.selection import selection
from schemas.access import Clearance
from schemas.filters import Condition
from schemas.index import Hit

_HITS_A_STORE = 50
# Each round digs deeper, to get past a large matter whose wall the indexes do not have yet.
_DEPTHS = (1, 1, 2, 4, 8, 16, 32, 32, 32, 32)


@dataclass(frozen=True)
class Search:
    """One search, and the parts that it has had to do without."""

    corpus: Corpus
    clearance: Clearance
    filters: Filters
    words: str
    alpha: float
    degraded: set[Part] = field(default_factory=set)


class Retriever:
    def __init__(self, gate: Gate, vectors_timeout: float) -> None:
        self._gate, self._vectors = gate, Optional("vectors", vectors_timeout)

    async def retrieve(self, search: Search, count: int) -> list[Candidate]:
        indexes, where = search.corpus.indexes, selection(search.clearance, search.filters)
        screen = Screen(self._gate, indexes, search.clearance, search.filters.matters)
        vector = asyncio.create_task(self._embed(search))
        wanted = max(count, _HITS_A_STORE)
        for number, depth in enumerate(_DEPTHS, 1):
            rankings = await self._rankings(
                search, vector, screen.narrowed(where), wanted * depth, screen.met_outdated
            )
            settled = await screen.check(hit.key for hits in rankings for hit in hits)
            if not settled and number < len(_DEPTHS):
                continue
            by_keywords, by_vectors = (
                [hit for hit in hits if screen.passes(hit.key)][:wanted] for hits in rankings
            )
            best = fuse(by_keywords, by_vectors, 0 if "vectors" in search.degraded else search.alpha)[:count]
            chunks = await indexes.lexical.read(hit.key for hit in best)
            # A chunk is gone when its document was updated since the check.
            if len(chunks) == len(best):
                break
        return [
            Candidate(hit.key, *screen.admitted[hit.key.document_key], chunks[hit.key], hit.score)
            for hit in best
            if hit.key in chunks
        ]

    async def _embed(self, search: Search) -> Vectors | None:
        if search.alpha == 0:
            return None
        embed = search.corpus.embedder.embed_query
        return await self._vectors.attempt(lambda: asyncio.to_thread(embed, search.words), search.degraded)

    async def _rankings(
        self,
        search: Search,
        embedding: asyncio.Task[Vectors | None],
        where: Condition,
        limit: int,
        strong: bool,
    ) -> tuple[list[Hit], list[Hit]]:
        indexes = search.corpus.indexes

        async def by_vectors() -> list[Hit]:
            if (vector := await embedding) is None:
                return []
            found = await self._vectors.attempt(
                lambda: indexes.vectors.search(vector, where, limit, strong), search.degraded
            )
            return found or []

        if search.alpha < 1:
            return await asyncio.gather(indexes.lexical.search(search.words, where, limit), by_vectors())
        nearest = await by_vectors()
        if "vectors" in search.degraded:
            return await indexes.lexical.search(search.words, where, limit), []
        return [], nearest

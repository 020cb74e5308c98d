"""Searches both stores at once, and again for as long as the screen turns hits away."""

import asyncio
from collections.abc import Collection

from infra.stores.vectors import Vectors
from query_api.search.candidates import Candidate
from query_api.search.context import Search
from query_api.search.degrading import Optional
from query_api.search.fusion import fuse
from schemas.filters import AllOf, Among, Condition
from schemas.index import Hit, Wording
from schemas.names import number

_HITS_A_STORE = 50
# Each round digs deeper, to get past a large matter whose wall the indexes do not have yet.
_DEPTHS = (1, 1, 2, 4, 8, 16, 32, 32, 32, 32)


def spelt_out(wording: Wording) -> str:
    """The question for a model, which knows terms of art no better than a keyword search does."""
    return f"{wording.words} ({', '.join(wording.synonyms[:4])})" if wording.synonyms else wording.words


class Retriever:
    def __init__(self, vectors_timeout: float) -> None:
        self._vectors = Optional("vectors", vectors_timeout)

    async def retrieve(
        self, search: Search, wording: Wording, count: int, documents: Collection[str] = ()
    ) -> list[Candidate]:
        """`documents` are the keys of those to search inside."""
        indexes, screen, where = search.corpus.indexes, search.screen, search.where
        if documents:
            where = AllOf((Among("document", {number(key) for key in documents}), where))
        vector = asyncio.create_task(self._embed(search, wording))
        wanted = max(count, _HITS_A_STORE)
        for round_, depth in enumerate(_DEPTHS, 1):
            rankings = await self._rankings(
                search, wording, vector, screen.narrowed(where), wanted * depth, screen.met_outdated
            )
            settled = await screen.check(hit.key for hits in rankings for hit in hits)
            if not settled and round_ < len(_DEPTHS):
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
            Candidate(hit.key, *screen.admitted[hit.key.document_key], chunks[hit.key], hit.score, hit.exact)
            for hit in best
            if hit.key in chunks
        ]

    async def _embed(self, search: Search, wording: Wording) -> Vectors | None:
        if search.alpha == 0:
            return None
        embed = search.corpus.embedder.embed_query
        return await self._vectors.attempt(
            lambda: asyncio.to_thread(embed, spelt_out(wording)), search.degraded
        )

    async def _rankings(
        self,
        search: Search,
        wording: Wording,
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
            return await asyncio.gather(indexes.lexical.search(wording, where, limit), by_vectors())
        nearest = await by_vectors()
        if "vectors" in search.degraded:
            return await indexes.lexical.search(wording, where, limit), []
        return [], nearest

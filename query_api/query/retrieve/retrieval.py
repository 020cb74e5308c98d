"""Searches both stores at once, and again for as long as the screen turns hits away."""

import asyncio
import time
from collections.abc import Collection

from processors.text.language.words import words_of
from query_api.cache import Cache
from query_api.candidates import Candidate
from query_api.degradation import Optional
from query_api.permitted_index import Search
from query_api.query.retrieve.fusion import fuse
from schemas.model.conditions import AllOf, Among, Condition
from schemas.model.index import Hit, Wording
from schemas.names import digest, hash63

_HITS_A_STORE, _MOST_HITS = 50, 4000
_MILVUS_LAG = 10
_ARTICLES = ("the", "an")
# Each round digs deeper, to get past a large matter whose wall the indexes do not have yet.
_DEPTHS = (1, 1, 2, 4, 8, 16, 32, 32, 32, 32)


def spelt_out(wording: Wording) -> str:
    """The question for a model, which knows terms of art no better than a keyword search does."""
    return f"{wording.words} ({', '.join(wording.synonyms[:4])})" if wording.synonyms else wording.words


class Retriever:
    def __init__(self, vectors_timeout: float) -> None:
        self._vectors = Optional("vectors", vectors_timeout)
        self._neighbours: Cache[list[Hit]] = Cache("vectors", 2000)

    async def retrieve(
        self, search: Search, wording: Wording, count: int, documents: Collection[str] = ()
    ) -> list[Candidate]:
        """`documents` are the keys of those to search inside."""
        indexes, screen, where = search.corpus.indexes, search.screen, search.where
        if documents:
            where = AllOf((Among("document", {hash63(key) for key in documents}), where))
        wanted = max(count, _HITS_A_STORE)
        for round_, depth in enumerate(_DEPTHS, 1):
            rankings = await self._rankings(
                search, wording, screen.narrowed(where), min(wanted * depth, _MOST_HITS)
            )
            settled = await screen.check(hit.key for hits in rankings for hit in hits)
            if not settled and round_ < len(_DEPTHS):
                continue
            by_keywords, by_vectors = (
                [hit for hit in hits if screen.passes(hit.key)][:wanted] for hits in rankings
            )
            best = fuse(by_keywords, by_vectors, 0 if "vectors" in search.degraded else search.alpha)[:count]
            chunks = await indexes.keywords.read(hit.key for hit in best)
            # A chunk is gone when its document was updated since the check.
            if len(chunks) == len(best):
                break
        return [
            Candidate(hit.key, *screen.admitted[hit.key.document_key], chunks[hit.key], hit.score, hit.exact)
            for hit in best
            if hit.key in chunks
        ]

    async def _rankings(
        self, search: Search, wording: Wording, where: Condition, limit: int
    ) -> tuple[list[Hit], list[Hit]]:
        lexical = search.corpus.indexes.keywords
        if search.alpha < 1:
            return await asyncio.gather(
                lexical.search(wording, where, limit), self._nearest(search, wording, where, limit)
            )
        nearest = await self._nearest(search, wording, where, limit)
        if "vectors" in search.degraded:
            return await lexical.search(wording, where, limit), []
        return [], nearest

    async def _nearest(self, search: Search, wording: Wording, where: Condition, limit: int) -> list[Hit]:
        if search.alpha == 0:
            return []
        # Two questions share their neighbours only if they differ in nothing but case, punctuation and articles.
        said = tuple(word for word in words_of(wording.words) if word not in _ARTICLES)
        key = (said, wording.synonyms, digest(repr(where)) if search.cache_key else None, limit)
        if (kept := await self._neighbours.get(search, key)) is not None:
            return kept
        # What is about to be cached must not miss a write that Milvus has yet to show.
        strong = search.screen.met_outdated or bool(
            search.epoch and time.time() - search.epoch.began < _MILVUS_LAG
        )

        async def look() -> list[Hit]:
            vector = await asyncio.to_thread(search.corpus.embedder.embed_query, spelt_out(wording))
            return await search.corpus.indexes.vectors.search(vector, where, limit, strong)

        hits = await self._vectors.attempt(look, search.degraded) or []
        # They need no sources, since every hit is screened wherever it came from.
        self._neighbours.put(search, key, hits, ())
        return hits

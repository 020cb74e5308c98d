"""The query path, for every front door."""

from dataclasses import dataclass
from typing import Any

from processors.access.gate import Gate
from query_api.answers.quoting import quotations, worded
from query_api.live import Live
from query_api.queries import AskReply, AskRequest, Query, SearchReply, SearchRequest
from query_api.query_log import QueryLog, spans
from query_api.search.fusion import DEFAULT_ALPHA
from query_api.search.passages import passages
from query_api.search.reranking import Reranking
from query_api.search.retrieval import Retriever, Search
from schemas.access import Asker


@dataclass(frozen=True)
class QueryService:
    gate: Gate
    live: Live
    retriever: Retriever
    reranking: Reranking
    query_log: QueryLog

    async def search(self, asker: Asker, request: SearchRequest) -> SearchReply:
        search = await self._cleared(asker, request, request.query, request.alpha)
        candidates = await self.retriever.retrieve(
            search, max(request.k, self.reranking.depth * request.rerank)
        )
        if request.rerank:
            candidates = await self.reranking.ordered(search, candidates)
        results = await passages(search.corpus.indexes, candidates[: request.k])
        await self.query_log.record(search.clearance, "search", request.query, spans(results))
        return SearchReply(results=results, **_circumstances(search))

    async def ask(self, asker: Asker, request: AskRequest) -> AskReply:
        search = await self._cleared(asker, request, request.question)
        candidates = await self.retriever.retrieve(search, self.reranking.depth)
        candidates = await self.reranking.ordered(search, candidates)
        quotes = await quotations(search, candidates, self.reranking)
        await self.query_log.record(search.clearance, "ask", request.question, spans(quotes))
        status = "answered" if quotes else "not_found"
        return AskReply(status=status, answer=worded(quotes), citations=quotes, **_circumstances(search))

    async def _cleared(self, asker: Asker, query: Query, words: str, alpha: float | None = None) -> Search:
        clearance = await self.gate.clearance(asker, query.scopes)
        return Search(
            self.live.corpus, clearance, query.filters, words, DEFAULT_ALPHA if alpha is None else alpha
        )


def _circumstances(search: Search) -> dict[str, Any]:
    return {
        "permissions_offset": search.clearance.offset,
        "degraded": sorted(search.degraded),
        "confidence": "reduced" if search.degraded else "normal",
    }

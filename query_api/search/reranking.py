"""Has the cross-encoder read the best candidates, and blends its verdict with the fused score."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from query_api.search.candidates import Candidate
from query_api.search.context import Search
from query_api.search.degrading import Optional
from query_api.search.fusion import stretched

_RERANKER_SHARE = 0.5


class CrossEncoder(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> list[float]: ...


class Reranking:
    def __init__(self, model: CrossEncoder, depth: int, timeout: float) -> None:
        self.depth = depth
        self._model, self._optional = model, Optional("reranker", timeout)

    async def relevance(self, search: Search, question: str, texts: Sequence[str]) -> list[float] | None:
        return await self._optional.attempt(
            lambda: asyncio.to_thread(self._model.score, question, texts), search.degraded
        )

    async def ordered(
        self, search: Search, question: str, candidates: list[Candidate], depth: int
    ) -> list[Candidate]:
        read, unread = candidates[:depth], candidates[depth:]
        if (
            not read
            or (logits := await self.relevance(search, question, [each.in_context for each in read])) is None
        ):
            return candidates
        fused_share = 1 - _RERANKER_SHARE
        blended = [
            replace(
                candidate, score=fused_share * candidate.score + _RERANKER_SHARE * verdict, relevance=logit
            )
            for candidate, logit, verdict in zip(read, logits, stretched(logits), strict=True)
        ]
        blended.sort(key=lambda candidate: (not candidate.exact, -candidate.score))
        return blended + [replace(candidate, score=fused_share * candidate.score) for candidate in unread]

"""Has the cross-encoder read the best candidates, and blends its verdict with the fused score."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Protocol

from query_api.candidates import Candidate
from query_api.degradation import Optional
from query_api.permitted_index import Search
from query_api.query.retrieve.fusion import min_max_scaled

_RERANKER_SHARE = 0.55
# What a chunk gains from the better of its neighbours: a clause often runs over several.
_NEIGHBOUR_SHARE = 0.2
# When the first candidate leads by this much, reading on changes nothing.
_SURE_LEAD, _SURE_DEPTH = 0.45, 4
# The budget for each unit of depth, which is about 190 tokens.
_CHARACTERS_A_CANDIDATE = 900
# With this much work queued, a query has half as many read, and with this much, none.
_BUSY_SECONDS, _LONGEST_QUEUE_SECONDS = 0.08, 1.0


class CrossEncoder(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> list[float]: ...


class Reranking:
    def __init__(self, model: CrossEncoder, depth: int, timeout: float) -> None:
        self.depth = depth
        self._model, self._optional = model, Optional("reranker", timeout)
        # Threads of its own, so that a queue here never holds up a query's embedding.
        self._threads = ThreadPoolExecutor(8, "rerank")
        self._queued, self._characters_a_second, self._last_ended = 0, 50_000.0, 0.0

    async def relevance(self, search: Search, question: str, texts: Sequence[str]) -> list[float] | None:
        if self._queued > self._characters_a_second * _LONGEST_QUEUE_SECONDS:
            search.degraded.add("reranker")
        return await self._optional.attempt(lambda: self._scored(question, texts), search.degraded)

    async def ordered(
        self, search: Search, question: str, candidates: list[Candidate], depth: int
    ) -> list[Candidate]:
        is_busy = self._queued > self._characters_a_second * _BUSY_SECONDS
        read = _worth_reading(candidates, (depth + 1) // 2 if is_busy else depth)
        if (
            not read
            or (logits := await self.relevance(search, question, [e.in_context for e in read])) is None
        ):
            return candidates
        fused_share = 1 - _RERANKER_SHARE
        blended = [
            replace(each, score=fused_share * each.score + _RERANKER_SHARE * verdict, relevance=logit)
            for each, logit, verdict in zip(read, logits, min_max_scaled(logits), strict=True)
        ] + [replace(each, score=fused_share * each.score) for each in candidates[len(read) :]]
        scores = {(each.key.document_key, each.key.ordinal): each.score for each in blended}

        def with_neighbours(each: Candidate) -> Candidate:
            beside = max(scores.get((each.key.document_key, each.key.ordinal + step), 0) for step in (-1, 1))
            return replace(each, score=(each.score + _NEIGHBOUR_SHARE * beside) / (1 + _NEIGHBOUR_SHARE))

        return sorted(map(with_neighbours, blended), key=lambda each: (not each.exact, -each.score))

    async def _scored(self, question: str, texts: Sequence[str]) -> list[float]:
        size, began = sum(len(question) + len(text) for text in texts), time.monotonic()
        self._queued += size
        try:
            return await asyncio.wrap_future(self._threads.submit(self._model.score, question, texts))
        finally:
            self._queued -= size
            # From the later of its start and the last one's end, so that time in the queue does not count.
            spent, self._last_ended = time.monotonic() - max(began, self._last_ended), time.monotonic()
            self._characters_a_second = 1 / (0.9 / self._characters_a_second + 0.1 * spent / max(size, 1))


def _worth_reading(candidates: list[Candidate], depth: int) -> list[Candidate]:
    if len(candidates) > max(depth, 1) and candidates[0].score - candidates[1].score > _SURE_LEAD:
        depth = min(depth, _SURE_DEPTH)
    budget, read = depth * _CHARACTERS_A_CANDIDATE, []
    for candidate in candidates[:depth]:
        if budget <= 0:
            break
        read.append(candidate)
        budget -= len(candidate.in_context)
    return read

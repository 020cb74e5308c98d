"""Runs the cross-encoder for all requests, and does without it when it is slow or has too long a queue."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from query_api.degradation import DegradedPart, OptionalPart

# With this much work queued it takes no more.
_LONGEST_QUEUE_SECONDS = 1.0


class CrossEncoder(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> list[float]: ...


class CrossEncoderQueue:
    def __init__(self, model: CrossEncoder, timeout: float) -> None:
        self._model, self._optional = model, OptionalPart("reranker", timeout)
        # It has threads of its own, so that a queue here never holds up a query's embedding.
        self._threads = ThreadPoolExecutor(8, "rerank")
        self._queued, self._characters_a_second, self._last_ended = 0, 50_000.0, 0.0

    async def logits(
        self, question: str, texts: Sequence[str], degraded: set[DegradedPart]
    ) -> list[float] | None:
        if not texts:
            return []
        if self._queued > self._characters_a_second * _LONGEST_QUEUE_SECONDS:
            degraded.add("reranker")
        return await self._optional.attempt(lambda: self._scored(question, texts), degraded)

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

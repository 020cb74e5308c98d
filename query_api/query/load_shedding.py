"""Bounds the queries in progress, so that overload costs first some quality and then a 429, but never the replica."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Gauge

from infra.background import foreground
from query_api.degradation import DegradedPart
from query_api.errors import OverloadError

_IN_PROGRESS = Gauge("privity_queries_in_progress", "Queries that are being searched for or ranked.")


class LoadShedder:
    def __init__(self, most: int) -> None:
        self._most, self._now = most, 0

    @contextmanager
    def admit(self, degraded: set[DegradedPart], reranks: bool = True) -> Iterator[None]:
        """Adds to `degraded` what this query must do without."""
        if self._now >= self._most:
            raise OverloadError("This replica is overloaded. Try again in a moment.", 1)
        if reranks and self._now >= self._most // 8:
            degraded.add("reranker")
        if self._now >= self._most // 4:
            degraded.add("vectors")
        self._now += 1
        try:
            with _IN_PROGRESS.track_inprogress(), foreground():
                yield
        finally:
            self._now -= 1

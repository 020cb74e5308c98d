"""Results that are kept for as long as nothing that they were computed under has changed."""

import time
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from prometheus_client import Counter

from query_api.permitted_index import Search
from schemas.model.index import ChunkKey

T = TypeVar("T")

_LOOKS = Counter("privity_cache_looks", "Looks into a cache, by outcome.", ["cache", "outcome"])
# This also bounds how long a purged document's words stay in a replica's memory.
_SECONDS = 600


@dataclass(frozen=True)
class _Entry(Generic[T]):
    value: T
    sources: Collection[ChunkKey]
    expires: float


class Cache(Generic[T]):
    """A key holds the asker, the permission offset and the epoch, so it misses after any grant or new text.

    Deletes start no epoch. A hit is screened like any candidate, and a document that fails takes with it
    every entry that drew on it.
    """

    def __init__(self, name: str, size: int) -> None:
        self._name, self._size = name, size
        self._entries: OrderedDict[Hashable, _Entry[T]] = OrderedDict()
        self._drawing_on: dict[str, set[Hashable]] = defaultdict(set)

    async def get(self, search: Search, key: Hashable) -> T | None:
        self._trim()
        if search.cache_key is None:
            return None
        entry = self._entries.get((search.cache_key, key))
        if entry and not await search.screen.check(entry.sources):
            for source in (each for each in entry.sources if not search.screen.passes(each)):
                for stale in list(self._drawing_on.get(source.document_key, ())):
                    self._drop(stale)
            entry = None
        _LOOKS.labels(self._name, "hit" if entry else "miss").inc()
        return entry.value if entry else None

    def put(self, search: Search, key: Hashable, value: T, sources: Collection[ChunkKey]) -> None:
        if search.cache_key is None or search.degraded:
            return
        self._drop(key := (search.cache_key, key))
        self._entries[key] = _Entry(value, sources, time.monotonic() + _SECONDS)
        for source in sources:
            self._drawing_on[source.document_key].add(key)
        self._trim()

    def _trim(self) -> None:
        while self._entries:
            key, oldest = next(iter(self._entries.items()))
            if len(self._entries) <= self._size and oldest.expires > time.monotonic():
                return
            self._drop(key)

    def _drop(self, key: Hashable) -> None:
        entry = self._entries.pop(key, None)
        for document in {source.document_key for source in entry.sources} if entry else ():
            self._drawing_on[document].discard(key)
            if not self._drawing_on[document]:
                del self._drawing_on[document]

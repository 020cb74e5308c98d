"""Keeps results in a replica's memory. The permitted index makes the keys, and checks each hit."""

from collections.abc import Collection, Hashable, Set
from typing import Generic, TypeVar

from cachetools import TTLCache
from prometheus_client import Counter

from schemas.model.index import ChunkKey

T = TypeVar("T")

_LOOKS = Counter("privity_cache_looks", "Looks into a cache, by outcome.", ["cache", "outcome"])
# This also bounds how long a purged document's words stay in a replica's memory.
_SECONDS = 600


class Cache(Generic[T]):
    def __init__(self, name: str, size: int) -> None:
        self._name = name
        # Each value comes with the chunks that it was made from.
        self.entries = TTLCache[Hashable, tuple[T, Collection[ChunkKey]]](size, _SECONDS)

    def count_look(self, is_hit: bool) -> None:
        _LOOKS.labels(self._name, "hit" if is_hit else "miss").inc()

    def evict_documents(self, document_keys: Set[str]) -> None:
        for key, (_, sources) in list(self.entries.items()):
            if any(source.document_key in document_keys for source in sources):
                self.entries.pop(key, None)

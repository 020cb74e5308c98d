"""Holds the indexes and the embedder that this replica queries."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Protocol

from infra.milvus.vector_index import Vectors
from infra.stores import Indexes, Stores
from schemas.errors import UnavailableError
from schemas.model.catalog import Generation
from schemas.model.conditions import AnyOf


class QueryEmbedder(Protocol):
    def embed_query(self, text: str) -> Vectors: ...

    def knows(self, word: str) -> bool: ...


class LiveIndexes:
    """Changes both at once after a rebuild, so that a query's vector always meets the index of the same model."""

    indexes: Indexes
    embedder: QueryEmbedder

    def __init__(self, stores: Stores, embedder_of: Callable[[Generation], QueryEmbedder]) -> None:
        self._stores, self._embedder_of = stores, embedder_of

    async def serve(self, generation: Generation) -> None:
        embedder = await asyncio.to_thread(self._embedder_of, generation)
        self.indexes, self.embedder = self._stores.of(generation), embedder

    async def warm(self) -> None:
        """Connects to Milvus, which takes longer than a query would wait for it."""
        with contextlib.suppress(UnavailableError):
            await self.indexes.vectors.search(self.embedder.embed_query(""), AnyOf(()), 1)

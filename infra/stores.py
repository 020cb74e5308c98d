"""Holds all the derived state of one namespace, and the catalog that says which generation is live."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass

from infra.blobs.store import BlobStore
from infra.elasticsearch import scrubbing
from infra.elasticsearch.client import ElasticClient, Json
from infra.elasticsearch.epochs import Epoch, Epochs
from infra.elasticsearch.keyword_index import KeywordIndex
from infra.elasticsearch.purges import PurgeStore
from infra.elasticsearch.receipts import ReceiptStore
from infra.elasticsearch.records import RecordStore
from infra.milvus.client import MilvusConnection
from infra.milvus.vector_index import VectorIndex
from schemas.errors import UnavailableError
from schemas.model.catalog import Catalog, Generation
from schemas.model.conversations import Turn
from schemas.model.index import Manifest

_CATALOG = "catalog"
_OF_BLOBS = ("revision", "chunks", "original", "page_blobs")


@dataclass(frozen=True)
class Indexes:
    generation: Generation
    manifests: RecordStore[Manifest]
    keywords: KeywordIndex
    vectors: VectorIndex
    epochs: Epochs

    @property
    def with_text(self) -> list[str]:
        """Returns the Elasticsearch indexes, all of which hold some of the documents' words."""
        return [self.manifests.index, *self.keywords.indexes]


class Stores:
    def __init__(
        self, namespace: str, elastic: ElasticClient, milvus: MilvusConnection, blobs: BlobStore
    ) -> None:
        self.blobs = blobs
        self.receipts = ReceiptStore(elastic, f"{namespace}.receipts")
        self.purges = PurgeStore(elastic, f"{namespace}.erasures")
        # The documents of which a read, or `doctor`, has found a blob missing.
        self.losses = RecordStore(elastic, f"{namespace}.losses", Manifest, size=lambda _: 1)
        self.turns = RecordStore(elastic, f"{namespace}.conversations", Turn, size=lambda turn: turn.expires)
        self._namespace, self._elastic, self._milvus = namespace, elastic, milvus
        self._catalog = RecordStore(elastic, f"{namespace}.catalog", Catalog)
        self._epochs = Epochs(RecordStore(elastic, f"{namespace}.epochs", Epoch))
        self._indexes: dict[Generation, Indexes] = {}

    async def close(self) -> None:
        await self._elastic.close()

    async def find_catalog(self) -> Catalog | None:
        if not await self._elastic.exist([self._catalog.index]):
            return None
        return await self._catalog.one(_CATALOG)

    async def catalog(self) -> Catalog:
        if (found := await self._catalog.one(_CATALOG)) is None:
            raise UnavailableError("The indexes are missing. Run `privity rebuild`.")
        return found

    async def change_catalog(self, change: Callable[[Catalog | None], Catalog]) -> Catalog:
        return (await self._catalog.update({_CATALOG: change}))[_CATALOG]

    async def update_catalog(self, **fields: object) -> Catalog:
        known = await self.catalog()
        return await self.change_catalog(lambda now: (now or known).model_copy(update=fields))

    async def live(self) -> Indexes:
        return self.of((await self.catalog()).live)

    async def kept(self) -> list[Indexes]:
        """Returns the live indexes and the standby ones, which must follow every delete and permission change too."""
        return [self.of(generation) for generation in (await self.catalog()).generations]

    def of(self, generation: Generation) -> Indexes:
        if generation not in self._indexes:
            prefix = f"{self._namespace}.{generation.name}"
            self._indexes[generation] = Indexes(
                generation,
                RecordStore(
                    self._elastic,
                    f"{prefix}.manifests",
                    Manifest,
                    size=lambda manifest: manifest.chunks,
                    name=lambda manifest: manifest.revision.key + manifest.revision.order,
                ),
                KeywordIndex(self._elastic, prefix),
                VectorIndex(self._milvus, _collection(prefix), generation.dimensions),
                self._epochs,
            )
        return self._indexes[generation]

    async def create(self, generation: Generation, shards: int, copies: int, bm25: Json) -> None:
        """Creates whatever is missing, so several processes may call it at once."""
        indexes = self.of(generation)
        settings: Json = {"number_of_shards": shards, "number_of_replicas": copies - 1}
        small = (self._catalog, self._epochs.records, self.purges, self.losses)
        await asyncio.gather(
            *(each.create(settings | {"number_of_shards": 1}) for each in small),
            self.receipts.create(settings),
            # Not worth a flush to disk on every question.
            self.turns.create(settings | {"translog.durability": "async"}),
            indexes.manifests.create(settings | scrubbing.SETTINGS),
            indexes.keywords.create(
                settings | scrubbing.SETTINGS | {"similarity": {"default": {"type": "BM25", **bm25}}}
            ),
            indexes.vectors.create(),
        )

    async def intact(self, generation: Generation) -> bool:
        indexes = self.of(generation)
        shared = (self.receipts, self.purges, self.losses, self.turns, self._epochs.records)
        names = [each.index for each in shared] + indexes.with_text
        return await self._elastic.exist(names) and await indexes.vectors.exists()

    async def has_receipts(self) -> bool:
        return await self._elastic.exist([self.receipts.index])

    async def drop(self, generation: Generation) -> None:
        indexes = self.of(generation)
        await indexes.vectors.drop()
        for index in indexes.with_text:
            await self._elastic.drop(index)

    async def drop_strays(self) -> None:
        """Drops the generations that a lost catalog left behind, where no purge would reach."""
        generation, namespace = r"g\d+x[0-9a-f]{6}", self._namespace
        indexes = await self._elastic.call(self._elastic.client.indices.get_alias(index=f"{namespace}.g*"))
        collections = await self._milvus.call(lambda client: list(client.list_collections()))
        catalog = await self.catalog()
        spared = "|".join(each.name for each in catalog.generations)
        for index in indexes:
            if re.fullmatch(rf"{re.escape(namespace)}\.(?!{spared}){generation}\.\w+", index):
                await self._elastic.drop(index)
        for name in collections:
            if re.fullmatch(rf"{_collection(f'{namespace}.')}(?!{spared}){generation}", name):
                await VectorIndex(self._milvus, name, 0).drop()

    async def note_loss(self, manifest: Manifest) -> None:
        # Without its card, whose words no purge would reach here.
        bare = Manifest(**{name: getattr(manifest, name) for name in _OF_BLOBS})
        await self.losses.update({manifest.revision.key: lambda _: bare})

    async def scrub(self) -> None:
        """Returns once no file of the kept indexes holds what was deleted from them."""
        await scrubbing.scrub(self._elastic, [name for each in await self.kept() for name in each.with_text])


def _collection(prefix: str) -> str:
    """Returns a name that Milvus takes, which holds only letters, digits and underscores."""
    return prefix.replace("_", "__").replace("-", "_h").replace(".", "_g")

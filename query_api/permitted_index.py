"""Reads the stores on behalf of one asker, and returns only what they may see.

Every search applies the pre-filter, and then the gate and the manifests to its hits. When those turn hits away, as
they do while the indexes lag, it searches again without them.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection, Hashable, Iterable, Mapping, Sequence, Set
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from infra.blobs.prepared import PreparedBlobs
from infra.blobs.saved import SavedBlobs
from infra.elasticsearch.epochs import Epoch
from infra.live_indexes import LiveIndexes
from infra.signing import Signer
from infra.stores import Stores
from processors.access.gate import Gate
from processors.text.language.words import words_of
from query_api.cache import Cache
from query_api.candidates import Candidate, CardMatch, PermittedDocument
from query_api.degradation import DegradedPart, OptionalPart
from query_api.errors import NO_SUCH_DOCUMENT, NotFoundError
from query_api.filters import Filters, search_condition
from query_api.metrics import STEPS
from query_api.permitted_entries import PermittedEntries
from query_api.permitted_saved import Folder
from query_api.post_filter import PostFilter
from schemas.errors import NeedsOperatorError, UnusableDocumentError
from schemas.model.access import DEFAULT_SCOPES, Asker, Clearance, Scope
from schemas.model.conditions import AllOf, Among, Condition, NotAmong
from schemas.model.conversations import Turn
from schemas.model.index import (
    ChunkedDocument,
    ChunkKey,
    EarlierReading,
    Hit,
    PageBlob,
    QueryTerms,
    WordUsage,
)
from schemas.names import Address, digest, document_key, hash63

T = TypeVar("T")
# Takes the permitted hits by keywords and by vectors, and returns the best of them.
Fusion = Callable[[list[Hit], list[Hit]], list[Hit]]

# Each round digs deeper, to get past a large matter whose wall the indexes do not have yet.
_HIT_ROUNDS = (1, 1, 2, 4, 8, 16, 32, 32, 32, 32)
_CARD_ROUNDS = (1, 3, 9, 27)
_USAGE_ROUNDS = (1, 16, 128, 512)
_MOST_HITS, _MOST_WORDS, _CARDS_A_PAGE = 4000, 48, 500
_MILVUS_LAG_SECONDS = 10
_NO_FILTERS = Filters()


class IndexGate:
    """Gives each request its permitted index, and holds what they share."""

    def __init__(
        self, gate: Gate, live: LiveIndexes, stores: Stores, signer: Signer, vectors_timeout: float
    ) -> None:
        self._saved = SavedBlobs(stores.blobs, signer)
        self._gate, self._live, self._stores = gate, live, stores
        self._vectors = OptionalPart("vectors", vectors_timeout)
        self._neighbours = Cache[list[Hit]]("vectors", 2000)

    async def saved(self, asker: Asker, name: str) -> Folder:
        """Returns one of the asker's own folders. It waits at the barrier, since their name may be newly theirs."""
        return Folder.of(self._saved, await self._gate.clearance(asker), name)

    def shared_folder(self, name: str) -> Folder:
        return Folder.of(self._saved, None, name)

    async def permitted_index(
        self,
        asker: Asker,
        scopes: frozenset[Scope] = DEFAULT_SCOPES,
        filters: Filters = _NO_FILTERS,
        use_cache: bool = False,
    ) -> "PermittedIndex":
        """Waits at the barrier, so that the index enforces every permission change made before this call."""
        with STEPS.labels("barrier").time():
            clearance = await self._gate.clearance(asker, scopes)
        return PermittedIndex(
            self, clearance, filters, await self._live.indexes.epochs.current() if use_cache else None
        )


class PermittedIndex:
    def __init__(
        self, shared: IndexGate, clearance: Clearance, filters: Filters, epoch: Epoch | None
    ) -> None:
        self.clearance, self.filters = clearance, filters
        # The parts that the request has had to do without.
        self.degraded: set[DegradedPart] = set()
        self._shared, self._stores, self._epoch = shared, shared._stores, epoch
        self._indexes, self._embedder = shared._live.indexes, shared._live.embedder
        self.embed = lru_cache(self._embedder.embed_query)
        # How the texts were read and embedded.
        self.recipe, self.embedder = self._indexes.generation.recipe, self._indexes.generation.model
        self.text_format = self._indexes.generation.text_format
        self._prepared = PreparedBlobs(self._stores.blobs, self._indexes.generation)
        self._condition, self._included = search_condition(clearance, filters), tuple[str, ...]()
        self._filter = PostFilter(shared._gate, clearance, filters.matters, self._indexes.manifests.get)
        self.entries = PermittedEntries(shared._gate, clearance, filters, self._indexes)

    # Chunks

    async def search(
        self, terms: QueryTerms, alpha: float, limit: int, only: Condition, fuse: Fusion
    ) -> list[Candidate]:
        """Returns the chunks that `fuse` picks from each store's best hits. It skips one that `alpha` leaves out."""
        for round_, factor in enumerate(_HIT_ROUNDS, 1):
            where, deeper = AllOf((only, self._where())), min(limit * factor, _MOST_HITS)
            rankings = await self._rankings(terms, alpha, where, deeper)
            settled = await self._filter.check(hit.key for hits in rankings for hit in hits)
            if not settled and round_ < len(_HIT_ROUNDS):
                continue
            best = fuse(*([hit for hit in hits if self._filter.passes(hit.key)][:limit] for hits in rankings))
            chunks = await self._indexes.keywords.read(hit.key for hit in best)
            # A chunk is gone when its document was updated since the check.
            if len(chunks) == len(best):
                break
        bm25, cosine = ({hit.key: hit.score for hit in hits} for hits in rankings)
        admitted = self._filter.admitted
        return [
            Candidate(
                hit.key,
                admitted[hit.key.document_key],
                chunks[hit.key],
                hit.score,
                hit.exact,
                bm25.get(hit.key),
                cosine.get(hit.key),
            )
            for hit in best
            if hit.key in chunks
        ]

    async def other_chunks(self, wanted: Iterable[tuple[Candidate, int]]) -> dict[ChunkKey, Candidate]:
        """Returns, for each candidate and ordinal, that chunk of the candidate's own revision."""
        beside = {replace(each.key, ordinal=ordinal): each for each, ordinal in wanted}
        chunks = await self._indexes.keywords.read(beside)
        return {key: replace(beside[key], key=key, chunk=chunk) for key, chunk in chunks.items()}

    async def chunks_of(self, wanted: Iterable[tuple[PermittedDocument, int]]) -> dict[ChunkKey, Candidate]:
        """Returns, for each document and ordinal, that chunk, unless the request's filters or scopes leave it out."""
        of = {ChunkKey(each.revision.key, each.revision.order, ordinal): each for each, ordinal in wanted}
        if of and (self.filters != _NO_FILTERS or not self.clearance.scopes >= DEFAULT_SCOPES):
            documents = {hash63(key.document_key) for key in of}
            where = AllOf((Among("document", documents), self._condition))
            within = {
                key.document_key
                for _, key in await self._indexes.keywords.cards.listed(where, 2 * len(documents), None)
            }
            matters = self.filters.matters
            of = {
                key: each
                for key, each in of.items()
                if key.document_key in within and (matters is None or each.matter in matters)
            }
        chunks = await self._indexes.keywords.read(of)
        return {key: Candidate(key, of[key], chunk, 1) for key, chunk in chunks.items()}

    async def _rankings(
        self, terms: QueryTerms, alpha: float, where: Condition, limit: int
    ) -> tuple[list[Hit], list[Hit]]:
        keywords = self._indexes.keywords
        if alpha == 0:
            return await keywords.search(terms, where, limit), []
        if alpha < 1:
            return await asyncio.gather(
                keywords.search(terms, where, limit), self._nearest(terms, where, limit)
            )
        nearest = await self._nearest(terms, where, limit)
        return await keywords.search(terms, where, limit) if "vectors" in self.degraded else [], nearest

    async def _nearest(self, terms: QueryTerms, where: Condition, limit: int) -> list[Hit]:
        # Two questions share their neighbours only if they differ in nothing but case, punctuation and articles.
        words = tuple(word for word in words_of(terms.for_models) if word not in ("the", "an"))
        key = (words, self._cache_scope() and digest(repr(where)), limit)
        if (hits := await self.cache_get(self._shared._neighbours, key)) is not None:
            return hits
        # What is about to be cached must not miss a write that Milvus has yet to show.
        strong = self._filter.met_outdated or bool(
            self._epoch and time.time() - self._epoch.began < _MILVUS_LAG_SECONDS
        )

        async def search() -> list[Hit]:
            vector = await asyncio.to_thread(self.embed, terms.for_models)
            return await self._indexes.vectors.search(vector, where, limit, strong)

        hits = await self._shared._vectors.attempt(search, self.degraded) or []
        # They need no sources, since every hit is checked wherever it came from.
        self.cache_put(self._shared._neighbours, key, hits, ())
        return hits

    # Cards

    async def match_cards(self, weights: Mapping[str, Mapping[str, float]], limit: int) -> list[CardMatch]:
        """Returns the cards that score most. `weights` gives, for each word, its worth in each field."""
        for factor in _CARD_ROUNDS:
            hits = await self._indexes.keywords.cards.search(weights, self._where(), limit * factor)
            if await self._filter.check(hit.key for hit in hits):
                break
        return [
            CardMatch(self._filter.admitted[hit.key.document_key], hit.score, hit.found, hit.kinds)
            for hit in hits
            if self._filter.passes(hit.key)
        ]

    async def relatives(
        self, known_as: Set[str], refers_to: Set[str], known: Collection[Address], limit: int
    ) -> list[PermittedDocument]:
        """Returns other documents that share a key, whatever the request's filters and scopes."""
        cards, clearance = self._indexes.keywords.cards, self._shared._gate.in_every_scope(self.clearance)
        unfiltered = self._post_filter(clearance)
        others = AllOf(
            (clearance.prefilter, NotAmong("document", {hash63(document_key(*each)) for each in known}))
        )
        for _ in _HIT_ROUNDS:
            keys = await cards.related(known_as, refers_to, unfiltered.narrowed(others), limit)
            if not keys or await unfiltered.check(keys):
                break
        return [each for each in unfiltered.admitted.values() if each.manifest.card]

    def _post_filter(self, clearance: Clearance) -> PostFilter:
        return PostFilter(self._shared._gate, clearance, None, self._indexes.manifests.get)

    def include(self, documents: Iterable[str]) -> None:
        """Adds to those that the filter on documents lets through."""
        self._included = (*self._included, *documents)
        chosen = self.filters.documents and (*self.filters.documents, *self._included)
        self._condition = search_condition(
            self.clearance, self.filters.model_copy(update={"documents": chosen})
        )

    async def saying(self, words: str, documents: Sequence[PermittedDocument]) -> list[PermittedDocument]:
        """Returns those of the documents that have the words close together."""
        revisions = [each.revision for each in documents]
        found = await self._indexes.keywords.saying(words, revisions) if revisions else []
        return [each for each in documents if each.revision in found]

    async def list_documents(
        self, limit: int, cursor: str | None = None
    ) -> tuple[list[PermittedDocument], str | None]:
        """Returns a page, and the next one's cursor. That names a returned document, so it tells of no other."""
        found = dict[str, PermittedDocument]()
        cards = self._indexes.keywords.cards
        size = min(limit + 1, _CARDS_A_PAGE)
        while len(found) <= limit and (page := await cards.listed(self._condition, size, cursor)):
            await self._filter.check(key for _, key in page)
            for cursor, key in page:
                if (document := self._filter.admitted.get(key.document_key)) and document.manifest.card:
                    found[cursor] = document
        return list(found.values())[:limit], list(found)[limit - 1] if len(found) > limit else None

    async def word_usage(self, words: Collection[str], names: Collection[str]) -> dict[str, WordUsage]:
        """Returns how the documents use the words. The counts rest on the pre-filter, so they must not be shown.

        One of the `names` counts as unused unless a document that has it passes the gate too.
        """
        usage: dict[str, WordUsage] = {}
        asked = sorted(words, key=lambda word: word not in names)[:_MOST_WORDS]
        for examples in _USAGE_ROUNDS:
            sizes = {word: examples * (word in names) for word in asked}
            found = await self._indexes.keywords.cards.usage(sizes, self._where())
            usage |= {word: counts for word, (counts, _) in found.items()}
            if await self._filter.check(key for _, keys in found.values() for key in keys):
                return usage
            asked = [word for word in asked if not all(map(self._filter.passes, found[word][1]))]
        return usage | {
            word: WordUsage() for word in asked if not any(map(self._filter.passes, found[word][1]))
        }

    async def similar_words(self, most_edits: Mapping[str, int]) -> dict[str, dict[str, WordUsage]]:
        """Returns, for each word, those within its edits that a readable document has, the nearest first."""
        near = await self._indexes.keywords.cards.spellings(most_edits)
        options = {option for each in near.values() for option in each}
        usage = await self.word_usage(options, options) if options else {}
        used = {option: counts for option, counts in usage.items() if counts.documents}
        return {word: {each: used[each] for each in some if each in used} for word, some in near.items()}

    def is_common_word(self, word: str) -> bool:
        return self._embedder.knows(word)

    def _where(self) -> Condition:
        return self._filter.narrowed(self._condition)

    # Whole documents

    def may_read(self, addresses: Collection[Address]) -> bool:
        return self._shared._gate.admitted(self.clearance, addresses).keys() == set(addresses)

    async def documents(self, addresses: Iterable[Address]) -> dict[Address, PermittedDocument]:
        """Returns, in the same order, those that exist and are readable, whatever the request's filters."""
        keys = {document_key(*address): address for address in addresses}
        manifests = {key: each.manifest for key, each in self._filter.admitted.items() if key in keys}
        # Read whatever the gate says, so that an outage too looks the same for the forbidden and the missing.
        manifests |= await self._indexes.manifests.get(keys.keys() - manifests.keys())
        matter_of = self._shared._gate.admitted(self.clearance, keys.values())
        return {
            address: PermittedDocument(manifests[key], matter_of[address])
            for key, address in keys.items()
            if address in matter_of and key in manifests and manifests[key].card
        }

    async def content(self, document: PermittedDocument) -> ChunkedDocument:
        async with self._needing_blob(document):
            return await self._prepared.chunks(document.revision)

    async def earlier_readings(
        self, document: PermittedDocument, before: int | None = None
    ) -> list[EarlierReading]:
        """These may hold words that are covered, and must never be shown."""
        return await self._prepared.earlier_readings(document.revision, before)

    async def page_blob(self, document: PermittedDocument, kind: PageBlob) -> bytes:
        async with self._needing_blob(document):
            return await self._prepared.page_blob(document.revision, kind)

    async def chunk_vectors(self, document: PermittedDocument) -> NDArray[np.float32]:
        async with self._needing_blob(document):
            return await self._prepared.vectors(document.revision)

    async def original(self, document: PermittedDocument, content: ChunkedDocument) -> bytes | None:
        """Returns the file as it was published, unless it holds covered words or came inline."""
        if content.original is None or content.left_out.covered:
            return None
        revision = document.revision
        async with self._needing_blob(document):
            return await self._stores.blobs.get(revision.key, revision.version, content.original)

    @asynccontextmanager
    async def _needing_blob(self, document: PermittedDocument) -> AsyncIterator[None]:
        """Tells a blob that was purged a moment ago from a lost one, which `status` must come to know of."""
        try:
            yield
        except UnusableDocumentError:
            now = await self._indexes.manifests.one(document.revision.key)
            if now is None or now.revision != document.revision:
                raise NotFoundError(NO_SUCH_DOCUMENT) from None
            await self._stores.note_loss(document.manifest)
            raise NeedsOperatorError(
                "The blob store has lost this document. `privity status` says what to do."
            ) from None

    # The asker's own conversations and cached results

    async def last_turn(self, conversation: str) -> Turn | None:
        return await self._stores.turns.one(self._turn_key(conversation))

    async def save_turn(self, conversation: str, turn: Turn) -> None:
        await self._stores.turns.put(self._turn_key(conversation), turn)

    def _turn_key(self, conversation: str) -> str:
        return digest(self.clearance.asker.tenant, self.clearance.person, conversation).hex()

    async def cache_get(self, cache: Cache[T], key: Hashable) -> T | None:
        """Returns the entry if its sources still pass. A delete changes no key, so this is what notices it."""
        cache.entries.expire()
        if (scope := self._cache_scope()) is None:
            return None
        value, sources = cache.entries.get((scope, key), (None, ()))
        if sources:
            # A source may be a relative that the request's filters or scopes leave out.
            unfiltered = self._post_filter(self._shared._gate.in_every_scope(self.clearance))
            if not await unfiltered.check(sources):
                cache.evict_documents({each.document_key for each in sources if not unfiltered.passes(each)})
                value = None
        cache.count_look(value is not None)
        return value

    def cache_put(self, cache: Cache[T], key: Hashable, value: T, sources: Collection[ChunkKey]) -> None:
        if (scope := self._cache_scope()) and not self.degraded:
            cache.entries[scope, key] = value, sources

    def _cache_scope(self) -> Hashable | None:
        """Returns all that a result depends on but the request, so that any grant or new text is a miss."""
        if self._epoch is None or not self._epoch.settled:
            return None
        clearance, generation = self.clearance, self._indexes.generation
        permissions = clearance.last_change, clearance.time
        return generation.name, self._epoch.token, permissions, clearance.asker, clearance.scopes

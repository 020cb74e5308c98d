"""Writes and searches one generation's chunks and cards in Elasticsearch."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from more_itertools import chunked

from infra.elasticsearch.analyzer import analyse
from infra.elasticsearch.cards import CardIndex
from infra.elasticsearch.client import ElasticClient, Json, compile_condition
from infra.elasticsearch.entries import EntryIndex, entry_source
from infra.elasticsearch.mappings import CARD_MAPPINGS, CHUNK_MAPPINGS, SETTINGS
from schemas.events.documents import Revision
from schemas.model.conditions import Among, Condition
from schemas.model.index import (
    ChunkKey,
    Hit,
    LabelledRevision,
    QueryTerms,
    RowCounts,
    Searchable,
    StoredChunk,
    revision_hash,
)
from schemas.names import hash63

# A census has up to 10,000 groups, and a document seldom has more than two.
_DOCUMENTS_A_QUERY = 500
# Added to the score of an exact match, which no BM25 score reaches, and taken off again.
_EXACT = 4096
# A query may have 1,024 clauses in all, and each of its terms makes one for each field.
_MOST_TERMS = 200
# The moves that turn "printer paper" into "paper for printers".
_CLOSE = 3
_TEXT, _PAIRS, _HEADINGS = "text_terms", "text_terms.pairs", "heading_terms"


class KeywordIndex:
    def __init__(self, elastic: ElasticClient, prefix: str) -> None:
        self._elastic, self._chunks, self._cards = elastic, f"{prefix}.chunks", f"{prefix}.cards"
        self.cards, self.entries = CardIndex(elastic, self._cards), EntryIndex(elastic, self._cards)
        self.indexes = [self._chunks, self._cards]

    async def create(self, settings: Json) -> None:
        await self._elastic.create(self._chunks, CHUNK_MAPPINGS, SETTINGS | settings)
        await self._elastic.create(self._cards, CARD_MAPPINGS, SETTINGS | settings)

    async def add(self, documents: Iterable[tuple[LabelledRevision, Searchable]]) -> None:
        """Returns when they are searchable."""

        def actions() -> Iterator[tuple[Json, Json]]:
            for document, each in documents:
                manifest = document.manifest
                shared = (
                    manifest.filter_fields() | document.access.columns() | {"order": manifest.revision.order}
                )
                sources = [
                    asdict(each.words) | entry_source(each.entry, each.tags),
                    *map(_source, each.chunks),
                ]
                for place, source in zip(self._places(document), sources, strict=True):
                    yield {"index": place}, source | shared

        await self._elastic.bulk(actions())
        await self._elastic.refresh(self.indexes)

    async def relabel(self, documents: Sequence[LabelledRevision]) -> None:
        def actions() -> Iterator[tuple[Json, Json]]:
            for document in documents:
                change = {"doc": document.access.columns()}
                for place in self._places(document):
                    yield {"update": place | {"retry_on_conflict": 5}}, change

        # A chunk is missing when a later revision has just replaced it.
        await self._elastic.bulk(actions(), tolerated="document_missing_exception")
        await self._elastic.refresh(self.indexes)

    async def remove_below(self, revisions: Sequence[Revision]) -> None:
        for some in chunked(revisions, _DOCUMENTS_A_QUERY):
            floor, present = {each.key: each.order for each in some}, await self.row_counts(some)
            if outdated := {revision_hash(key, order) for key, order, _ in present if order < floor[key]}:
                await self._elastic.remove(self.indexes, compile_condition(Among("revision", outdated)))

    async def search(self, query: QueryTerms, where: Condition, limit: int) -> list[Hit]:
        exact = [
            *(
                _phrase(_PAIRS if " " in phrase else _TEXT, phrase)
                for phrase in query.phrases + query.openings
            ),
            *(_phrase("defined_terms", term) for term in query.defined_terms),
            *({"term": {"numbers": clause}} for clause in query.clauses),
        ]
        keywords, weights = analyse(query.keywords, _MOST_TERMS), query.weights
        should: list[Json] = [
            {"match": {_TEXT: keywords}},
            {"match": {_PAIRS: {"query": analyse(query.text, _MOST_TERMS), "boost": weights.word_pairs}}},
            {"match": {_HEADINGS: {"query": keywords, "boost": weights.headings}}},
        ]
        if earlier := analyse(query.earlier, _MOST_TERMS // 4):
            should.append({"match": {_TEXT: {"query": earlier, "boost": weights.earlier}}})
        for field in (_TEXT, _HEADINGS) if query.synonyms else ():
            synonyms = [_phrase(field, each) for each in query.synonyms]
            should.append({"dis_max": {"queries": synonyms, "tie_breaker": weights.further_synonyms}})
        if exact:
            should.append({"constant_score": {"filter": {"bool": {"should": exact}}, "boost": _EXACT}})
        # Beside a filter, Lucene 10.3.1 scores optional phrases that have not matched, and then fails or ranks
        # wrongly (apache/lucene#15324). A boost on them as a whole keeps it off that path, and is taken off again.
        matching = {"must": {"bool": {"should": should, "boost": 2}}, "filter": compile_condition(where)}
        reply = await self._elastic.search(
            self._chunks,
            {"query": {"bool": matching}, "size": limit, "_source": False, "track_total_hits": False},
        )
        return [
            Hit(ChunkKey.parse(hit["_id"]), hit["_score"] / 2 % _EXACT, hit["_score"] / 2 >= _EXACT)
            for hit in reply["hits"]["hits"]
        ]

    async def saying(self, words: str, revisions: Sequence[Revision]) -> list[Revision]:
        """Returns those that have the words close together, in any order."""
        by_hash = {revision_hash(each.key, each.order): each for each in revisions}
        close = {"match_phrase": {_TEXT: {"query": analyse(words, _MOST_TERMS), "slop": _CLOSE}}}
        reply = await self._elastic.search(
            self._chunks,
            {
                "size": 0,
                "query": {"bool": {"filter": [close, compile_condition(Among("revision", set(by_hash)))]}},
                "aggs": {"saying": {"terms": {"field": "revision", "size": len(by_hash)}}},
            },
        )
        return [by_hash[int(bucket["key"])] for bucket in reply["aggregations"]["saying"]["buckets"]]

    async def read(self, keys: Iterable[ChunkKey]) -> dict[ChunkKey, StoredChunk]:
        found = await self._elastic.get(self._chunks, map(str, keys), list(StoredChunk.model_fields))
        return {
            ChunkKey.parse(id_): StoredChunk.model_validate(entry["_source"]) for id_, entry in found.items()
        }

    async def row_counts(self, revisions: Sequence[Revision]) -> RowCounts:
        """Counts the documents' rows, the cards with the chunks."""
        keys, counts = {str(hash63(revision.key)): revision.key for revision in revisions}, RowCounts()
        groups = {
            "size": 10_000,
            "sources": [{name: {"terms": {"field": name}}} for name in ("document", "order", "label")],
        }
        await self._elastic.refresh(self.indexes)
        reply = await self._elastic.search(
            ",".join(self.indexes),
            {
                "size": 0,
                "query": {"terms": {"document": list(keys)}},
                "aggs": {"rows": {"composite": groups}},
            },
        )
        for bucket in reply["aggregations"]["rows"]["buckets"]:
            counts[keys[bucket["key"]["document"]], bucket["key"]["order"], int(bucket["key"]["label"])] = (
                bucket["doc_count"]
            )
        return counts

    def _places(self, document: LabelledRevision) -> list[Json]:
        """Returns the place of the card, which has the first chunk's key, and then that of each chunk."""
        keys = [str(key) for key in document.manifest.chunk_keys()]
        cards = [{"_index": self._cards, "_id": key} for key in keys[:1]]
        return cards + [{"_index": self._chunks, "_id": key} for key in keys]


def _phrase(field: str, words: str) -> Json:
    return {"match_phrase": {field: analyse(words, _MOST_TERMS)}}


def _source(chunk: StoredChunk) -> Json:
    texts = [chunk.text, chunk.lead_in.text] if chunk.lead_in else [chunk.text]
    searched = {_TEXT: texts, _HEADINGS: chunk.headings, "defined_terms": chunk.defines}
    terms = {field: [analyse(text) for text in values] for field, values in searched.items() if values}
    return chunk.model_dump(mode="json", exclude_defaults=True) | terms

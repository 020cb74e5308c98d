"""Searches the documents' cards: which words they use, and which of them a name fits."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from infra.elasticsearch.client import ElasticClient, Json, compile_condition, terms_clauses
from schemas.model.conditions import Condition
from schemas.model.index import MAX_COUNTED, ChunkKey, WordUsage


@dataclass(frozen=True, slots=True)
class CardHit:
    key: ChunkKey
    score: float
    # The (field, word) that the card has, among those asked for.
    found: frozenset[tuple[str, str]]
    kinds: frozenset[str]


class CardIndex:
    def __init__(self, elastic: ElasticClient, index: str) -> None:
        self._elastic, self._index = elastic, index

    async def usage(
        self, examples: Mapping[str, int], where: Condition
    ) -> dict[str, tuple[WordUsage, list[ChunkKey]]]:
        """Returns each word's usage, and as many of the cards that have it as `examples` asks for."""
        allowed = compile_condition(where)
        replies = await self._elastic.searches(
            self._index,
            (
                {
                    "query": {"bool": {"filter": [_has("vocabulary", word), allowed]}},
                    "aggs": {
                        "name": {
                            "filter": _has("proper", word),
                            "aggs": {"party": {"filter": _has("parties", word)}},
                        }
                    },
                    "size": size,
                    "_source": False,
                    "terminate_after": MAX_COUNTED,
                }
                for word, size in examples.items()
            ),
        )
        return {
            word: (_usage(reply), [ChunkKey.parse(hit["_id"]) for hit in reply["hits"]["hits"]])
            for word, reply in zip(examples, replies, strict=True)
        }

    async def listed(self, where: Condition, limit: int, after: str | None) -> list[tuple[str, ChunkKey]]:
        """Returns cards in a fixed order, each with the value of `after` that continues from it."""
        body = {
            "query": {"bool": {"filter": compile_condition(where)}},
            "size": limit,
            "sort": ["document"],
            "_source": False,
        }
        reply = await self._elastic.search(self._index, body | ({"search_after": [after]} if after else {}))
        return [(hit["sort"][0], ChunkKey.parse(hit["_id"])) for hit in reply["hits"]["hits"]]

    async def related(
        self, known_as: Set[str], refers_to: Set[str], where: Condition, limit: int
    ) -> list[ChunkKey]:
        either = sharing_a_key(known_as, refers_to)
        query = {"bool": {"should": either, "minimum_should_match": 1, "filter": compile_condition(where)}}
        body = {
            "query": query,
            "size": limit,
            "sort": ["document"],
            "_source": False,
            "track_total_hits": False,
        }
        return [
            ChunkKey.parse(hit["_id"])
            for hit in (await self._elastic.search(self._index, body))["hits"]["hits"]
        ]

    async def spellings(self, words: Mapping[str, int]) -> dict[str, list[str]]:
        """Returns the words within so many edits of each, from all documents, readable or not."""
        if not words:
            return {}
        near = {"field": "vocabulary", "suggest_mode": "always", "max_term_freq": 10**9, "size": 5}
        asked = {
            str(at): {"text": word, "term": near | {"max_edits": words[word]}}
            for at, word in enumerate(words)
        }
        found = (await self._elastic.search(self._index, {"size": 0, "suggest": asked})).get("suggest", {})
        return {
            word: [option["text"] for entry in found.get(str(at), ()) for option in entry["options"]]
            for at, word in enumerate(words)
        }

    async def search(
        self, worth: Mapping[str, Mapping[str, float]], where: Condition, limit: int
    ) -> list[CardHit]:
        """Returns the cards that score most. Each word adds the `worth` of the best field that holds it."""
        words = [
            {
                "dis_max": {
                    "queries": [
                        {
                            "constant_score": {
                                "filter": _has(field, word),
                                "boost": boost,
                                "_name": f"{field} {word}",
                            }
                        }
                        for field, boost in fields.items()
                    ]
                }
            }
            for word, fields in worth.items()
        ]
        allowed = [_has("whole", "true"), compile_condition(where)]
        query = {"bool": {"should": words, "minimum_should_match": 1, "filter": allowed}}
        reply = await self._elastic.search(
            self._index, {"query": query, "size": limit, "_source": ["kinds"], "track_total_hits": False}
        )
        return [
            CardHit(
                ChunkKey.parse(hit["_id"]),
                hit["_score"],
                frozenset(tuple(name.split(" ", 1)) for name in hit.get("matched_queries", ())),
                frozenset(hit["_source"].get("kinds", ())),
            )
            for hit in reply["hits"]["hits"]
        ]


def sharing_a_key(known_as: Set[str], refers_to: Set[str]) -> list[Json]:
    """Returns clauses for the cards that refer to a key of `known_as`, or are known by one of `refers_to`."""
    return [*terms_clauses("refers_to", known_as), *terms_clauses("known_as", refers_to), {"match_none": {}}]


def _usage(reply: Json) -> WordUsage:
    as_name = reply["aggregations"]["name"]
    return WordUsage(reply["hits"]["total"]["value"], as_name["doc_count"], as_name["party"]["doc_count"])


def _has(field: str, word: str) -> Json:
    return {"term": {field: word}}

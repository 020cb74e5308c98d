"""Stores each document's entry and tags beside its card, and reads them by the ten thousand.

They are doc values, since reading a card's source, with all its vocabulary, is a hundred times slower.
"""

from base64 import b64decode, b64encode
from collections.abc import Collection, Iterator, Mapping, Sequence, Set

from pydantic_core import from_json, to_json

from infra.elasticsearch.cards import sharing_a_key
from infra.elasticsearch.client import ElasticClient, Json, compile_condition
from schemas.model.conditions import Condition
from schemas.model.terms import STORED, Entry, Sought, Tag

_COLUMN = {"type": "binary", "doc_values": True}
_AGREEMENT, _CHANGES_OTHERS = "agreement", "amendment"
_PAGE = 10_000

EntryHit = tuple[Entry, dict[str, list[Tag]]]

ENTRY_MAPPINGS: Json = {
    "entry": _COLUMN,
    "terms": {"type": "keyword", "doc_values": False, "ignore_above": 256},
    **{f"{part}_{name}": _COLUMN for name in STORED for part in ("best", "rest")},
}


def entry_source(entry: Entry, tags: Mapping[str, Sequence[Tag]]) -> Json:
    columns: Json = {"entry": entry}
    terms = [_AGREEMENT] * entry.is_agreement + [_CHANGES_OTHERS] * entry.changes_others
    for name, (best, *rest) in tags.items():
        columns |= {f"best_{name}": best} | ({f"rest_{name}": rest} if rest else {})
        terms.append(f"{name}={best.value if isinstance(best.value, str) else ''}".lower())
    return {"terms": terms} | {name: b64encode(to_json(each)).decode() for name, each in columns.items()}


def agreements_with(sought: Sequence[Sought]) -> Json:
    """Matches each agreement whose own words have all that is sought, and whatever may change an agreement."""
    ranges = [
        {"range": {"terms": {"gte": f"{name}={low}".lower(), "lte": f"{name}={high}".lower()}}}
        for name, low, high in sought
    ]
    own: Json = {"bool": {"filter": [{"term": {"terms": _AGREEMENT}}, *ranges]}}
    return {"bool": {"should": [own, {"term": {"terms": _CHANGES_OTHERS}}]}}


def relatives_of(known_as: Set[str], refers_to: Set[str]) -> Json:
    return {"bool": {"should": sharing_a_key(known_as, refers_to)}}


class EntryIndex:
    def __init__(self, elastic: ElasticClient, index: str) -> None:
        self._elastic, self._index = elastic, index

    async def page(
        self, query: Json | None, where: Condition, names: Collection[str], whole: bool, after: Json | None
    ) -> tuple[list[EntryHit], Json | None]:
        """Returns entries with the best tag of each name, or with `whole` all its tags, and the next page's `after`."""
        columns = [f"{part}_{name}" for name in names for part in ("best", "rest")[: 1 + whole]]
        body = {
            "query": {"bool": {"filter": [compile_condition(where), *filter(None, [query])]}},
            "size": _PAGE,
            "sort": ["revision"],
            "stored_fields": "_none_",
            "docvalue_fields": ["entry", *columns],
            "track_total_hits": False,
        }
        reply = await self._elastic.search(self._index, body | (after or {}))
        hits = reply["hits"]["hits"]
        return list(_read(hits)), {"search_after": hits[-1]["sort"]} if len(hits) == _PAGE else None


def _read(hits: list[Json]) -> Iterator[EntryHit]:
    for hit in hits:
        fields, tags = hit["fields"], dict[str, list[Tag]]()
        entry = Entry(*from_json(b64decode(fields.pop("entry")[0])))
        for column in sorted(fields):
            stored, name = from_json(b64decode(fields[column][0])), column[len("best_") :]
            if name in tags:
                tags[name] += (Tag(*each) for each in stored)
            else:
                tags[name] = [Tag(*stored)]
        yield entry, tags

"""Keeps small values in an Elasticsearch index, reads them as of now, and changes them by compare-and-set."""

import secrets
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping, Set
from typing import Generic, TypeVar

from pydantic import BaseModel

from infra.elasticsearch.client import CONFLICT, ElasticClient, Json, unless_changed

R = TypeVar("R", bound=BaseModel)

# Up to this many are quicker to get one by one than to search for.
_FEW = 200

_MAPPINGS: Json = {
    "dynamic": "strict",
    "properties": {
        "id": {"type": "keyword"},
        "name": {"type": "keyword"},
        "size": {"type": "long"},
        "record": {"type": "object", "enabled": False},
    },
}


class RecordStore(Generic[R]):
    def __init__(
        self,
        elastic: ElasticClient,
        index: str,
        model: type[R],
        size: Callable[[R], int] = lambda _: 0,
        name: Callable[[R], str] | None = None,
    ) -> None:
        """Records can also be found by their `size` and their `name`."""
        self._name = name
        self.index = index
        self._elastic, self._model, self._size = elastic, model, size

    async def create(self, settings: Json) -> None:
        await self._elastic.create(self.index, _MAPPINGS, settings)
        if self._name:
            # An earlier release's index lacks the field.
            await self._elastic.call(
                self._elastic.client.indices.put_mapping(index=self.index, body=_MAPPINGS)
            )

    async def get(self, ids: Iterable[str]) -> dict[str, R]:
        return {id_: self._read(entry) for id_, entry in (await self._elastic.get(self.index, ids)).items()}

    async def one(self, id_: str) -> R | None:
        return (await self.get([id_])).get(id_)

    async def existing(self, ids: Iterable[str]) -> Set[str]:
        return (await self._elastic.get(self.index, ids, ["size"])).keys()

    async def misnamed(self, named: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
        """Takes up to 10,000 pairs of an id and a name, and returns those that are untrue as of now."""
        if len(named) <= _FEW:
            found = await self._elastic.get(self.index, {id_ for id_, _ in named}, ["name"])
            return set(named) - {(id_, entry["_source"]["name"]) for id_, entry in found.items()}
        await self._elastic.refresh([self.index])
        body = {
            "query": {"terms": {"name": [name for _, name in named]}},
            "size": 0,
            "track_total_hits": True,
        }
        if (await self._elastic.search(self.index, body))["hits"]["total"]["value"] == len(named):
            return set()
        listing = body | {"size": len(named), "stored_fields": "_none_", "docvalue_fields": ["id", "name"]}
        hits = (await self._elastic.search(self.index, listing))["hits"]["hits"]
        return set(named) - {(*hit["fields"]["id"], *hit["fields"]["name"]) for hit in hits}

    async def update(self, changes: Mapping[str, Callable[[R | None], R]]) -> dict[str, R]:
        """Applies each change to the current value, again if another writer got there first."""
        results: dict[str, R] = {}
        waiting = set(changes)
        while waiting:
            entries, actions = await self._elastic.get(self.index, waiting), []
            for id_ in waiting:
                entry = entries.get(id_)
                before = self._read(entry) if entry else None
                after = results[id_] = changes[id_](before)
                if after != before:
                    actions.append((self._unless_changed(id_, entry), self._source(id_, after)))
            waiting = await self._elastic.bulk(actions, tolerated=CONFLICT)
        return results

    async def put(self, id_: str, value: R) -> None:
        """Stores the value, whatever was there."""
        await self._elastic.bulk([({"index": {"_index": self.index, "_id": id_}}, self._source(id_, value))])

    async def remove_smaller(self, size: int) -> None:
        await self._elastic.remove([self.index], {"range": {"size": {"lt": size}}})

    async def totals(self) -> tuple[int, int]:
        """Returns how many records have a size, and the sum of the sizes."""
        await self._elastic.refresh([self.index])
        reply = await self._elastic.search(
            self.index,
            {
                "size": 0,
                "track_total_hits": True,
                "query": {"range": {"size": {"gt": 0}}},
                "aggs": {"size": {"sum": {"field": "size"}}},
            },
        )
        return reply["hits"]["total"]["value"], int(reply["aggregations"]["size"]["value"])

    async def of_size(self, size: int, limit: int) -> list[R]:
        return await self._found({"query": {"term": {"size": size}}, "size": limit})

    async def named(self, prefix: str, after: str | None, limit: int) -> list[R]:
        # A range, since a prefix query may have only 1,000 characters.
        names = {"gt": after} if after and after >= prefix else {"gte": prefix}
        return await self._found(
            {
                "query": {"range": {"name": names | {"lt": f"{prefix}\U0010ffff"}}},
                "sort": ["name"],
                "size": limit,
            }
        )

    async def sample(self, limit: int) -> list[R]:
        """Returns some of the records that have a size, and others the next time."""
        sized = {"query": {"range": {"size": {"gt": 0}}}, "sort": ["id"], "size": limit}
        after = await self._found(sized | {"search_after": [secrets.token_hex(16)]})
        return after if len(after) == limit else await self._found(sized)

    async def _found(self, body: Json) -> list[R]:
        await self._elastic.refresh([self.index])
        reply = await self._elastic.search(self.index, body | {"track_total_hits": False})
        return [self._read(hit) for hit in reply["hits"]["hits"]]

    async def pages(self, size: int = 200) -> AsyncIterator[list[R]]:
        await self._elastic.refresh([self.index])
        body: Json = {"size": size, "sort": ["id"], "track_total_hits": False}
        while hits := (await self._elastic.search(self.index, body))["hits"]["hits"]:
            yield [self._read(hit) for hit in hits]
            body["search_after"] = hits[-1]["sort"]

    def _source(self, id_: str, value: R) -> Json:
        named = {"name": self._name(value)} if self._name else {}
        return named | {"id": id_, "size": self._size(value), "record": value.model_dump(mode="json")}

    def _read(self, entry: Json) -> R:
        return self._model.model_validate(entry["_source"]["record"])

    def _unless_changed(self, id_: str, entry: Json | None) -> Json:
        return {"index": unless_changed(entry)} if entry else {"create": {"_index": self.index, "_id": id_}}

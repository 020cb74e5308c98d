"""Small values kept in an Elasticsearch index, read as of now and changed by compare-and-set."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from typing import Generic, TypeVar

from pydantic import BaseModel

from infra.stores.elastic import Elastic, Json

R = TypeVar("R", bound=BaseModel)

_MAPPINGS: Json = {
    "dynamic": "strict",
    "properties": {
        "id": {"type": "keyword"},
        "size": {"type": "long"},
        "record": {"type": "object", "enabled": False},
    },
}


class Records(Generic[R]):
    def __init__(
        self, elastic: Elastic, index: str, model: type[R], size: Callable[[R], int] = lambda _: 0
    ) -> None:
        self.index = index
        self._elastic, self._model, self._size = elastic, model, size

    async def create(self, settings: Json) -> None:
        await self._elastic.create(self.index, _MAPPINGS, settings)

    async def get(self, ids: Iterable[str]) -> dict[str, R]:
        return {id_: self._read(entry) for id_, entry in (await self._elastic.get(self.index, ids)).items()}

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
            waiting = await self._elastic.bulk(actions, tolerated="version_conflict_engine_exception")
        return results

    async def put(self, id_: str, value: R) -> None:
        """Whatever was there."""
        await self._elastic.bulk([({"index": {"_index": self.index, "_id": id_}}, self._source(id_, value))])

    async def remove_smaller(self, size: int) -> None:
        smaller = {"range": {"size": {"lt": size}}}
        await self._elastic.call(
            self._elastic.client.delete_by_query(index=self.index, query=smaller, conflicts="proceed")
        )

    async def totals(self) -> tuple[int, int]:
        """How many records have a size, and the sum of the sizes."""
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

    async def pages(self, size: int = 200) -> AsyncIterator[list[R]]:
        await self._elastic.refresh([self.index])
        body: Json = {"size": size, "sort": ["id"], "track_total_hits": False}
        while hits := (await self._elastic.search(self.index, body))["hits"]["hits"]:
            yield [self._read(hit) for hit in hits]
            body["search_after"] = hits[-1]["sort"]

    def _source(self, id_: str, value: R) -> Json:
        return {"id": id_, "size": self._size(value), "record": value.model_dump(mode="json")}

    def _read(self, entry: Json) -> R:
        return self._model.model_validate(entry["_source"]["record"])

    def _unless_changed(self, id_: str, entry: Json | None) -> Json:
        place = {"_index": self.index, "_id": id_}
        if entry is None:
            return {"create": place}
        return {"index": place | {"if_seq_no": entry["_seq_no"], "if_primary_term": entry["_primary_term"]}}

"""Connects to Elasticsearch, or to OpenSearch through the same client."""

from collections.abc import Awaitable, Iterable, Mapping
from pathlib import Path
from typing import Any

from elastic_transport import AiohttpHttpNode, HttpHeaders, TransportError
from elasticsearch import ApiError, AsyncElasticsearch
from elasticsearch.serializer import JsonSerializer
from more_itertools import chunked
from pydantic_core import from_json

from infra.heartbeat import beat
from schemas.errors import UnavailableError
from schemas.model.conditions import AllOf, Among, AnyOf, Between, Condition, ContainsAny, NotAmong

Json = dict[str, Any]

_MOST_TERMS = 65_536
_BULK_ACTIONS = 1000
_HITS_A_REMOVAL = 10_000
CONFLICT = "version_conflict_engine_exception"


class _EitherServer(AiohttpHttpNode):
    """Suits OpenSearch too, which knows neither the client's media types nor the product header that it demands."""

    async def perform_request(  # type: ignore[override]
        self, method: str, target: str, *, headers: HttpHeaders, **options: Any
    ) -> Any:
        plain = headers.copy()
        for name in ("accept", "content-type"):
            if name in plain:
                plain[name] = plain[name].replace("vnd.elasticsearch+", "").partition(";")[0]
        response = await super().perform_request(method, target, headers=plain, **options)
        response.meta.headers["x-elastic-product"] = "Elasticsearch"
        return response


class _QuickJson(JsonSerializer):
    """Reads a reply in a third of the time that the standard library takes."""

    def json_loads(self, data: bytes) -> Any:
        return from_json(data)


class ElasticClient:
    def __init__(
        self,
        url: str,
        timeout: float,
        api_key: str | None,
        login: tuple[str, str] | None,
        ca_file: Path | None,
    ) -> None:
        trust: Json = {"ca_certs": str(ca_file)} if ca_file else {}
        self.client = AsyncElasticsearch(
            url,
            node_class=_EitherServer,
            api_key=api_key,
            basic_auth=None if api_key else login,
            request_timeout=timeout,
            connections_per_node=32,
            max_retries=1,
            serializer=_QuickJson(),
            **trust,
        )

    async def close(self) -> None:
        await self.client.close()

    async def call(self, request: Awaitable[Any]) -> Json:
        """Returns the reply. Any failure but a fault in the request itself may pass, and raises `UnavailableError`."""
        beat()
        try:
            body: Json = (await request).body
        except (TransportError, ApiError) as error:
            if isinstance(error, ApiError) and error.status_code == 400:
                raise
            raise UnavailableError(f"Elasticsearch failed: {type(error).__name__}: {error}") from error
        return body

    async def create(self, index: str, mappings: Json, settings: Json) -> None:
        try:
            await self.call(self.client.indices.create(index=index, mappings=mappings, settings=settings))
        except ApiError as error:
            if error.error != "resource_already_exists_exception":
                raise

    async def exist(self, indexes: list[str]) -> bool:
        return bool(await self.call(self.client.indices.exists(index=indexes)))

    async def drop(self, index: str) -> None:
        await self.call(self.client.indices.delete(index=index, ignore_unavailable=True))

    async def refresh(self, indexes: list[str]) -> None:
        reply = await self.call(self.client.indices.refresh(index=indexes))
        if reply["_shards"]["failed"]:
            raise UnavailableError(f"Elasticsearch could not refresh every shard of {indexes}.")

    async def get(self, index: str, ids: Iterable[str], fields: list[str] | None = None) -> dict[str, Json]:
        """Returns the entries that exist, as of now: unlike a search, this does not wait for a refresh."""
        if not (wanted := list(ids)):
            return {}
        reply = await self.call(self.client.mget(index=index, ids=wanted, source_includes=fields))
        for entry in reply["docs"]:
            if "error" in entry:
                raise UnavailableError(f"Elasticsearch cannot read {index}: {entry['error']['type']}")
        return {entry["_id"]: entry for entry in reply["docs"] if entry["found"]}

    async def search(self, index: str, body: Mapping[str, Any]) -> Json:
        return await self.call(
            self.client.search(index=index, body=dict(body), allow_partial_search_results=False)
        )

    async def searches(self, index: str, bodies: Iterable[Json]) -> list[Json]:
        """Runs several searches in one round trip."""
        if not (lines := [line for body in bodies for line in ({}, body)]):
            return []
        replies: list[Json] = (await self.call(self.client.msearch(index=index, searches=lines)))["responses"]
        if any("error" in reply or reply["_shards"]["failed"] for reply in replies):
            raise UnavailableError(f"Elasticsearch could not search all of {index}.")
        return replies

    async def bulk(self, actions: Iterable[tuple[Json, ...]], tolerated: str | None = None) -> set[str]:
        """Returns the ids of the actions that failed with the error type `tolerated`."""
        refused = set()
        for some in chunked(actions, _BULK_ACTIONS):
            reply = await self.call(
                self.client.bulk(
                    operations=[line for action in some for line in action],
                    filter_path="errors,items.*._id,items.*.status,items.*.error.type",
                )
            )
            # Failures are reported item by item, under HTTP 200.
            for item in reply["items"] if reply["errors"] else []:
                (outcome,) = item.values()
                if (kind := outcome.get("error", {}).get("type")) is None:
                    continue
                if kind != tolerated:
                    failure = ValueError if outcome["status"] == 400 else UnavailableError
                    raise failure(f"Elasticsearch refused a write: {kind}")
                refused.add(outcome["_id"])
        return refused

    async def remove(self, indexes: list[str], query: Json) -> None:
        """Deletes all that matches, by id, since the minimal build has no `delete_by_query`."""
        body = {"query": query, "size": _HITS_A_REMOVAL, "_source": False, "seq_no_primary_term": True}
        while True:
            # A search sees only what has been refreshed.
            await self.refresh(indexes)
            if not (hits := (await self.search(",".join(indexes), body))["hits"]["hits"]):
                return
            # An entry that has changed since the search is judged again in the next round.
            await self.bulk((({"delete": unless_changed(hit)},) for hit in hits), tolerated=CONFLICT)


def unless_changed(entry: Json) -> Json:
    """Returns the place of a bulk action that applies only while the entry is as it was read."""
    place = {"_index": entry["_index"], "_id": entry["_id"]}
    return place | {"if_seq_no": entry["_seq_no"], "if_primary_term": entry["_primary_term"]}


def compile_condition(condition: Condition) -> Json:
    match condition:
        case ContainsAny(field, values) | Among(field, values):
            return _any(terms_clauses(field, values))
        case NotAmong(field, values):
            return {"bool": {"must_not": terms_clauses(field, values)}}
        case Between(field, low, high):
            return {"range": {field: {"gte": low, "lte": high}}}
        case AllOf(parts):
            return {"bool": {"filter": [compile_condition(part) for part in parts]}}
        case AnyOf(parts):
            return _any([compile_condition(part) for part in parts])


def terms_clauses(field: str, values: Iterable[int | str]) -> list[Json]:
    return [{"terms": {field: some}} for some in chunked(values, _MOST_TERMS)]


def _any(clauses: list[Json]) -> Json:
    if len(clauses) < 2:
        return clauses[0] if clauses else {"match_none": {}}
    return {"bool": {"should": clauses, "minimum_should_match": 1}}

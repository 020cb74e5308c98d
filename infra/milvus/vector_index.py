"""Writes and searches one generation's vectors in Milvus, with the fields that they are filtered by."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray

from infra.milvus.client import MilvusConnection, compile_condition
from schemas.errors import UnavailableError
from schemas.events.documents import MAX_TAGS, Revision
from schemas.model.access import MAX_LISTED
from schemas.model.conditions import Among, Condition, ScalarField
from schemas.model.index import ChunkKey, Hit, LabelledRevision, RowCounts
from schemas.names import hash63

if TYPE_CHECKING:
    from pymilvus import MilvusClient

Row = dict[str, Any]
Vectors = NDArray[np.float32]

# Milvus Lite loads small batches far faster than large ones.
_ROWS_A_WRITE = 200
_ROWS_A_READ = 16_000
_CHANGE_TIMEOUT = 120
_LEAST_SEARCH_LIST = 100


class VectorIndex:
    def __init__(self, milvus: MilvusConnection, name: str, dimensions: int) -> None:
        self._milvus, self._name, self._dimensions = milvus, name, dimensions
        self._loaded = False

    async def create(self) -> None:
        await self._milvus.call(self._create, _CHANGE_TIMEOUT)

    async def exists(self) -> bool:
        return await self._milvus.call(
            lambda client: bool(client.has_collection(self._name)), _CHANGE_TIMEOUT
        )

    async def drop(self) -> None:
        await self._milvus.call(lambda client: client.drop_collection(self._name), _CHANGE_TIMEOUT)

    async def add(self, documents: Sequence[tuple[LabelledRevision, Vectors]]) -> None:
        # An insert is far cheaper than an upsert, but a repeated one doubles its rows.
        present = await self.labels([document.manifest.revision for document, _ in documents])
        rows = []
        for document, vectors in documents:
            shared = document.manifest.filter_fields() | document.access.columns()
            for key, vector in zip(document.manifest.chunk_keys(), vectors, strict=True):
                if key not in present:
                    rows.append({"id": str(key), "vector": vector, **shared})
        for some in chunked(rows, _ROWS_A_WRITE):
            await self._call("insert", data=some)
        await self._relabel([document for document, _ in documents], present)

    async def relabel(self, documents: Sequence[LabelledRevision]) -> None:
        await self._relabel(documents, await self.labels([d.manifest.revision for d in documents]))

    async def remove_below(self, revisions: Sequence[Revision]) -> None:
        floor = {revision.key: revision.order for revision in revisions}
        outdated = [
            str(key) for key in await self.labels(revisions) if key.order < floor.get(key.document_key, "")
        ]
        for some in chunked(outdated, 5000):
            await self._call("delete", filter=f"id in {json.dumps(some)}")

    async def search(self, vector: Vectors, where: Condition, limit: int, strong: bool = False) -> list[Hit]:
        (hits,) = await self._call(
            "search",
            data=[vector],
            filter=compile_condition(where),
            limit=limit,
            # DiskANN refuses a list shorter than the limit. Other indexes ignore it.
            search_params={"metric_type": "IP", "params": {"search_list": max(limit, _LEAST_SEARCH_LIST)}},
            consistency_level="Strong" if strong else "Bounded",
        )
        return [Hit(ChunkKey.parse(hit["id"]), hit["distance"]) for hit in hits]

    async def labels(self, revisions: Sequence[Revision]) -> dict[ChunkKey, int]:
        """Returns every row of these documents, of whichever revision, with the hash of its access fields."""
        if not revisions:
            return {}
        labels, last = dict[ChunkKey, int](), "0"
        while True:
            # A query returns the lowest ids first, and silently stops at 16,384.
            rows = await self._call(
                "query",
                filter=f'{_of(revisions)} and id > "{last}"',
                output_fields=["label"],
                limit=_ROWS_A_READ,
                consistency_level="Strong",
            )
            labels |= {ChunkKey.parse(row["id"]): row["label"] for row in rows}
            if len(rows) < _ROWS_A_READ:
                return labels
            last = max(row["id"] for row in rows)

    async def row_counts(self, revisions: Sequence[Revision]) -> RowCounts:
        return Counter(
            (key.document_key, key.order, label) for key, label in (await self.labels(revisions)).items()
        )

    async def count(self) -> int:
        (row,) = await self._call("query", filter="", output_fields=["count(*)"], consistency_level="Strong")
        return int(row["count(*)"])

    async def index_state(self) -> Row:
        """Describes the index, since a server whose DiskANN build has failed still answers, by scanning."""
        state: Row = await self._call("describe_index", index_name="vector")
        return state | {"lite": await self._milvus.call(_is_lite)}

    async def _relabel(self, documents: Sequence[LabelledRevision], labels: dict[ChunkKey, int]) -> None:
        changes: dict[str, Row] = {}
        for document in documents:
            shared = document.manifest.filter_fields() | document.access.columns()
            for key in document.manifest.chunk_keys():
                if labels.get(key, shared["label"]) != shared["label"]:
                    changes[str(key)] = shared
        for ids in chunked(changes, 1000):
            where = f"id in {json.dumps(ids)}"
            rows = await self._call(
                "query", filter=where, output_fields=["vector"], consistency_level="Strong"
            )
            # Whole rows, because a partial update fails on Milvus Lite and deletes the row.
            whole = {
                row["id"]: {"id": row["id"], "vector": row["vector"], **changes[row["id"]]} for row in rows
            }
            if whole:
                await self._call("upsert", data=list(whole.values()))

    async def _call(self, method: str, **arguments: Any) -> Any:
        def act(client: "MilvusClient") -> Any:
            if not self._loaded:
                client.load_collection(self._name, timeout=self._milvus.timeout)
            call: Callable[..., Any] = getattr(client, method)
            return call(self._name, timeout=self._milvus.timeout, **arguments)

        try:
            result = await self._milvus.call(act)
        except UnavailableError:
            # A restarted Milvus Lite has to be told to load the collection again.
            self._loaded = False
            raise
        self._loaded = True
        return result

    def _create(self, client: "MilvusClient") -> None:
        from pymilvus import DataType

        if client.has_collection(self._name) and client.list_indexes(self._name):
            return
        # Milvus Lite has no DiskANN and searches exactly. It accepts a partition key, and then fails every query.
        on_cluster = not _is_lite(client)
        schema = client.create_schema(auto_id=False, enable_dynamic_field=False)
        schema.add_field("id", DataType.VARCHAR, is_primary=True, max_length=96)
        schema.add_field("vector", DataType.FLOAT_VECTOR, dim=self._dimensions)
        for field in (*get_args(ScalarField), "label"):
            schema.add_field(field, DataType.INT64, is_partition_key=on_cluster and field == "shard")
        for field, capacity in (("allow", 2 * MAX_LISTED), ("facets", MAX_TAGS + 3)):
            schema.add_field(field, DataType.ARRAY, element_type=DataType.INT64, max_capacity=capacity)
        index = client.prepare_index_params()
        index.add_index("vector", index_type="DISKANN" if on_cluster else "FLAT", metric_type="IP")
        if not client.has_collection(self._name):
            client.create_collection(self._name, schema=schema)
        client.create_index(self._name, index)


def _is_lite(client: "MilvusClient") -> bool:
    import grpc

    try:
        client.get_server_version()
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.UNIMPLEMENTED:
            raise
        return True
    return False


def _of(revisions: Sequence[Revision]) -> str:
    return compile_condition(Among("document", {hash63(revision.key) for revision in revisions}))

"""The vector index on whichever Milvus the tests use. On a cluster, that is DiskANN with a partition key."""

import asyncio
import uuid

import numpy as np
import pytest

from infra.milvus.client import MilvusConnection
from infra.milvus.vector_index import VectorIndex
from schemas.events.documents import Revision
from schemas.model.access import AccessFields
from schemas.model.conditions import ContainsAny
from schemas.model.index import LabelledRevision, Manifest

# More than one query of Milvus returns, and enough for a cluster to build an index.
ROWS = 17_000
VECTORS = np.random.default_rng(0).normal(size=(ROWS, 32)).astype(np.float32)


@pytest.fixture
async def index(servers):
    milvus = MilvusConnection(servers["PRIVITY_MILVUS"], 120, servers.get("PRIVITY_MILVUS_TOKEN"))
    index = VectorIndex(milvus, f"t{uuid.uuid4().hex}", 32)
    await index.create()
    yield index
    await index.drop()


def document(allow, version=1):
    return LabelledRevision(
        Manifest(revision=Revision("t", "d", version, 0), chunks=ROWS), AccessFields(allow=(allow,))
    )


async def test_a_very_long_document_is_added_once_searched_and_removed(index):
    for _ in range(2):
        await index.add([(document(allow=7), VECTORS)])
    assert await index.count() == len(await index.labels([document(7).manifest.revision])) == ROWS
    for allow, expected in ((7, [123]), (8, [])):
        hits = await index.search(VECTORS[123], ContainsAny("allow", [allow]), 150, strong=True)
        assert [hit.key.ordinal for hit in hits[:1]] == expected
    await index.remove_below([document(7, version=2).manifest.revision])
    assert await index.count() == 0


async def test_a_cluster_really_builds_diskann(index):
    if (await index.index_state())["lite"]:
        pytest.skip("Milvus Lite has no DiskANN. Set PRIVITY_MILVUS to a cluster.")
    await index.add([(document(allow=7), VECTORS)])
    await index._call("flush")
    async with asyncio.timeout(500):
        while (state := await index.index_state())["indexed_rows"] < ROWS:
            assert state["state"] != "Failed"
            await asyncio.sleep(1)
    assert state["index_type"] == "DISKANN"
    assert (await index.search(VECTORS[5], ContainsAny("allow", [7]), 150))[0].key.ordinal == 5

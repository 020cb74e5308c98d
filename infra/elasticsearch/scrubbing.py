"""Has Elasticsearch rewrite the files that still hold deleted entries, and checks that it did."""

import asyncio
import time
from typing import Any

from infra.elasticsearch.client import ElasticClient, Json
from schemas.errors import UnavailableError

# Lets a merge rewrite every segment that holds a deleted entry, however few.
SETTINGS: Json = {"merge.policy.expunge_deletes_allowed": 0}

_LOOK_SECONDS = 0.5
# Leases move on every 30 s, unless a copy of the shard is away.
_LEASE_SECONDS = 120
# A purge that no merge has advanced for this long is reported as stuck, and goes on being tried.
_MERGE_SECONDS = 600


async def is_clean(elastic: ElasticClient, indexes: list[str]) -> bool:
    return not await _holding_deleted(elastic, indexes)


async def scrub(elastic: ElasticClient, indexes: list[str]) -> None:
    """Returns once no file holds an entry that was deleted or replaced before the call."""
    if await is_clean(elastic, indexes):
        return
    await _outlast_leases(elastic, indexes)
    # A merge that began too early carries the entries into a new segment, which the second round takes.
    for _ in range(2):
        holding, advanced = await _holding_deleted(elastic, indexes), time.monotonic()
        while holding:
            if time.monotonic() - advanced > _MERGE_SECONDS:
                raise UnavailableError("Elasticsearch has not rewritten the files that hold deleted entries.")
            await start_expunging(elastic, indexes)
            await asyncio.sleep(_LOOK_SECONDS)
            if (left := holding & await _holding_deleted(elastic, indexes)) != holding:
                holding, advanced = left, time.monotonic()


async def start_expunging(elastic: ElasticClient, indexes: list[str]) -> None:
    await elastic.call(elastic.client.indices.forcemerge(index=indexes, only_expunge_deletes=True))


async def _outlast_leases(elastic: ElasticClient, indexes: list[str]) -> None:
    """Waits for the recovery leases to move on, since a merge keeps a deleted entry that one covers."""
    marks = {shard: copy["seq_no"]["max_seq_no"] for shard, copy in await _copies(elastic, indexes)}
    for _ in range(int(_LEASE_SECONDS / _LOOK_SECONDS)):
        if all(
            lease["retaining_seq_no"] > marks.get(shard, -1)
            for shard, copy in await _copies(elastic, indexes)
            for lease in copy["retention_leases"]["leases"]
        ):
            return
        await asyncio.sleep(_LOOK_SECONDS)
    raise UnavailableError(
        "Elasticsearch keeps deleted entries for a replica that is away, or for a follower index."
    )


async def _copies(elastic: ElasticClient, indexes: list[str]) -> list[tuple[tuple[str, str], Json]]:
    return _by_shard(
        await elastic.call(elastic.client.indices.stats(index=indexes, metric="docs", level="shards"))
    )


async def _holding_deleted(elastic: ElasticClient, indexes: list[str]) -> set[tuple[Any, ...]]:
    """Returns the segments with deleted entries. The flush empties the transaction log, and frees merged files."""
    await elastic.refresh(indexes)
    await elastic.call(elastic.client.indices.flush(index=indexes, force=True, wait_if_ongoing=True))
    return {
        (shard, copy["routing"]["node"], name)
        for shard, copy in _by_shard(await elastic.call(elastic.client.indices.segments(index=indexes)))
        for name, segment in copy["segments"].items()
        if segment["deleted_docs"]
    }


def _by_shard(reply: Json) -> list[tuple[tuple[str, str], Json]]:
    if reply["_shards"]["failed"]:
        raise UnavailableError("Elasticsearch could not look at every shard.")
    return [
        ((index, shard), copy)
        for index, about in reply["indices"].items()
        for shard, copies in about["shards"].items()
        for copy in copies
    ]

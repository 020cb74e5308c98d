"""Finds the document changes that Kafka once accepted, and that a restore has since taken out of the log."""

import asyncio
from collections.abc import Mapping

from infra.stores import Indexes
from privity.wiring.connections import Connections
from schemas.events.documents import Revision
from schemas.model.receipts import Receipt
from topics.cluster import Cluster
from topics.declarations import DOCUMENT_CHANGES
from topics.reader import Reader, readable_events


async def lost_changes(connections: Connections, indexes: Indexes) -> list[Receipt]:
    """Returns the receipts that would stay pending for good in `indexes`, which were just filled from the log."""
    pending: dict[Revision, Receipt] = {}
    async for page in connections.stores.receipts.pages(1000):
        receipts = [each for document in page for each in document.events if each.cause is None]
        manifests = await indexes.manifests.get({each.revision.key for each in receipts})
        for each in receipts:
            if (manifest := manifests.get(each.revision.key)) is None or manifest.revision < each.revision:
                pending[each.revision] = each
    # Asked last, so that every event which is merely new lies below.
    ends = await connections.admin.ends(DOCUMENT_CHANGES)
    return await asyncio.to_thread(_not_in_log, connections.cluster, ends, pending) if pending else []


def _not_in_log(
    cluster: Cluster, ends: Mapping[int, int], receipts: dict[Revision, Receipt]
) -> list[Receipt]:
    for partition, end in ends.items():
        # Another producer's open transaction must not hide an event.
        with Reader(cluster, DOCUMENT_CHANGES, partition, 0, committed=False) as reader:
            for _, event in readable_events(DOCUMENT_CHANGES, reader.until(end)):
                receipts.pop(event.revision(), None)
    return list(receipts.values())

"""Makes a namespace ready to run: its topics, its indexes, and a rebuild when those are lost or outdated."""

import asyncio
from collections.abc import Callable

from privity.operations.rebuild.generations import first_catalog
from privity.operations.writer_schemas import begin_schemas, check_schemas
from privity.wiring.catalog import check_blobs, with_signing_key
from privity.wiring.connections import Connections
from processors.indexing.index_format import INDEX_FORMAT
from schemas.errors import NeedsOperatorError, PrivityError
from schemas.model.catalog import Catalog
from topics.admin import Admin
from topics.declarations import (
    DOCUMENT_CHANGES,
    LANES,
    PERMISSION_CHANGES,
    PURGE_RECORDS,
    WRITER_SCHEMAS,
)


class WrongBlobStoreError(PrivityError):
    """Means that the process has another blob store than the deployment's, and must not start."""


async def prepare_namespace(
    connections: Connections, progress: Callable[[str], None], may_rebuild: bool
) -> None:
    """Creates or rebuilds what is missing. Any number of processes may do this at once."""
    settings, admin, stores = connections.settings, connections.admin, connections.stores
    catalog = await stores.find_catalog()
    if catalog is None:
        # Only on a first start: a permission log that was deleted must not come back empty by itself.
        await admin.create_topics(settings.partitions, settings.replication)
        await check_schemas(connections)
        await begin_schemas(connections, is_new := await _is_new(admin))
        if is_new:
            await _check_blobs(connections, await first_catalog(connections, has_history=False))
            return
    elif catalog.live.format > INDEX_FORMAT:
        raise PrivityError("These indexes were built by a later release of Privity. Upgrade this one.")
    else:
        await _check_blobs(connections, catalog)
        await _add_topics(connections)
    if may_rebuild and (reason := await _reason_to_rebuild(connections, catalog)):
        # Imported late, as it brings the whole pipeline.
        from privity.operations.rebuild.switchover import rebuild

        progress(f"Rebuilding the indexes from the logs, as {reason}")
        await rebuild(connections, progress)


async def _add_topics(connections: Connections) -> None:
    """Gives a deployment of an earlier release the topics that it lacks."""
    settings, admin = connections.settings, connections.admin
    await check_schemas(connections)
    # A process need not be allowed to create a topic that is there.
    if missing := [topic for topic in (PURGE_RECORDS, WRITER_SCHEMAS) if not await admin.exists(topic)]:
        await admin.create_topics(settings.partitions, settings.replication, missing)
    await begin_schemas(connections)


async def _is_new(admin: Admin) -> bool:
    """Returns whether no stage has consumed anything yet."""
    # Asked first, because a broker's very first question about a consumer group can go unanswered.
    ends = await asyncio.gather(admin.ends(DOCUMENT_CHANGES), admin.ends(PERMISSION_CHANGES))
    if not any(end for partitions in ends for end in partitions.values()):
        return True
    return not any(await asyncio.gather(*map(admin.committed, LANES)))


async def _check_blobs(connections: Connections, catalog: Catalog) -> None:
    catalog = await with_signing_key(connections, catalog)
    try:
        await check_blobs(connections, catalog)
    except NeedsOperatorError as error:
        raise WrongBlobStoreError(str(error)) from None


async def _reason_to_rebuild(connections: Connections, catalog: Catalog | None) -> str | None:
    if catalog and catalog.live.format < INDEX_FORMAT:
        return "this release stores them differently"
    if catalog is None or not await connections.stores.intact(catalog.live):
        return "they are missing"
    return "a rebuild stopped just after its switch" if catalog.rebuilding == "switched" else None

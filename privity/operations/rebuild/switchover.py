"""Makes new indexes beside the live ones, catches them up, and switches to them while queries go on."""

import asyncio
from collections.abc import Callable

from infra.retries import retry_outages
from infra.stores import Stores
from privity.operations.rebuild.backfill import Backfill
from privity.operations.rebuild.generations import create_indexes, first_catalog, wanted_generation
from privity.operations.rebuild.lost_changes import lost_changes
from privity.wiring.access import follow_log
from privity.wiring.catalog import with_signing_key
from privity.wiring.connections import Connections
from privity.wiring.models import Models
from privity.wiring.stages import build_chunker, build_purger
from processors.indexing.embedding import ChunkEmbedder
from processors.indexing.index_format import INDEX_FORMAT
from processors.indexing.reconciling import Reconciler
from processors.indexing.writing import Indexer
from schemas.errors import PrivityError
from schemas.model.catalog import Catalog, Generation

# The switch waits until a round of catching up is this short, or for this many rounds.
_FEW_DOCUMENTS, _MOST_ROUNDS = 20, 10
# Long enough for every replica to notice the switch.
_LINGER_SECONDS = 3


async def rebuild(
    connections: Connections, progress: Callable[[str], None], rollback: bool = False
) -> Generation:
    """Rebuilds the indexes. After an interruption, it keeps what was already parsed, embedded and indexed."""
    settings, stores = connections.settings, connections.stores
    if rollback and (known := await stores.find_catalog()) and _is_half_built(known):
        await drop_standby(stores)
        progress("Abandoned the unfinished rebuild")
        return known.live
    await connections.admin.create_topics(settings.partitions, settings.replication)
    catalog, target = await _begin(connections, rollback)
    models = Models(settings)
    async with (
        follow_log(connections, "rebuild", catalog) as access,
        build_chunker(connections, models) as chunker,
    ):
        await access.barrier.check()
        embedding = ChunkEmbedder(stores.blobs, models.embedder_of)
        indexer = Indexer(stores, Reconciler(access.barrier), models.tagger)
        backfill = Backfill(connections, stores.of(target), chunker, embedding, indexer, progress)
        for _ in range(_MOST_ROUNDS):
            if await backfill.catch_up() <= _FEW_DOCUMENTS:
                break
        await stores.update_catalog(lacks_receipts=False)
        lost = await retry_outages(lambda: lost_changes(connections, stores.of(target)))
        for each in lost:
            name = f"{each.revision.tenant}/{each.revision.document}"
            progress(f"The log has lost the {each.op} of {name}. Send it again.")
        # Or a publisher would take them for sent, and never send them again.
        await stores.receipts.forget(each.revision for each in lost)
        await _switch(stores, target)
        progress(f"Switched to {target.name}")
        # The stages write to the new indexes from here on. This covers what they still wrote to the old.
        await backfill.catch_up()
        await stores.drop_strays()
        await build_purger(connections, catalog, access.barrier).catch_up()
    await stores.update_catalog(rebuilding=None)
    return target


def _is_half_built(catalog: Catalog) -> bool:
    return (
        catalog.rebuilding == "filling"
        and catalog.standby is not None
        and catalog.standby.serial > catalog.live.serial
    )


async def drop_standby(stores: Stores) -> Generation | None:
    if standby := (await stores.catalog()).standby:
        await stores.update_catalog(standby=None, rebuilding=None)
        await asyncio.sleep(_LINGER_SECONDS)
        await stores.drop(standby)
    return standby


async def _begin(connections: Connections, rollback: bool) -> tuple[Catalog, Generation]:
    settings, stores = connections.settings, connections.stores
    catalog = await stores.find_catalog()
    target = await wanted_generation(settings, catalog)
    if rollback:
        if not catalog or not catalog.standby or catalog.standby.format != INDEX_FORMAT:
            raise PrivityError("There are no earlier indexes that this release can switch back to.")
        target = catalog.standby
    elif catalog and catalog.rebuilding == "switched" and catalog.live.recipe == target.recipe:
        target = catalog.live
    elif catalog and catalog.standby not in (None, target):
        await drop_standby(stores)
    catalog = catalog or await first_catalog(connections, has_history=True)
    if not await stores.has_receipts():
        await stores.update_catalog(lacks_receipts=True)
    await create_indexes(connections, target)
    if target != catalog.live:
        catalog = await stores.update_catalog(standby=target, rebuilding="filling")
    return await with_signing_key(connections, catalog), target


async def _switch(stores: Stores, target: Generation) -> None:
    old = (await stores.catalog()).live
    if old == target:
        return
    # Damaged or outdated indexes are no way back, and would hold up the deletes that go to both.
    keep = old.format == INDEX_FORMAT and await stores.intact(old)

    def switched(catalog: Catalog | None) -> Catalog:
        if catalog is None or target not in catalog.generations:
            raise PrivityError("Another rebuild has taken over from this one.")
        return catalog.model_copy(
            update={"live": target, "standby": old if keep else None, "rebuilding": "switched"}
        )

    await stores.change_catalog(switched)
    if not keep:
        await stores.drop(old)

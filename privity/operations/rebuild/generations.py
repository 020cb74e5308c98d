"""Names the set of indexes that the settings call for."""

import asyncio

from infra.models.prepare import load_spec
from infra.models.source import ModelSource
from infra.settings import Settings
from privity.wiring.connections import Connections
from processors.indexing.index_format import BM25, INDEX_FORMAT, TEXT_FORMAT
from schemas.model.catalog import Catalog, Generation
from schemas.names import digest
from topics.declarations import PERMISSION_CHANGES


async def wanted_generation(settings: Settings, catalog: Catalog | None) -> Generation:
    """Returns the generation to build. Processes with the same settings name the same one, so their work adds up."""
    source = ModelSource(settings.embedder, settings.cache)
    model = await asyncio.to_thread(load_spec, source)
    serial = catalog.live.serial + 1 if catalog else 1
    return Generation(
        name=f"g{serial}x{digest(str(INDEX_FORMAT), model.identity).hex()[:6]}",
        serial=serial,
        format=INDEX_FORMAT,
        text_format=TEXT_FORMAT,
        model=str(source.folder() or source.name),
        model_identity=model.identity,
        dimensions=model.dimensions,
    )


async def create_indexes(connections: Connections, generation: Generation) -> None:
    await connections.stores.create(
        generation, connections.settings.shards, connections.settings.replication, BM25
    )


async def first_catalog(connections: Connections, has_history: bool) -> Catalog:
    """Makes a namespace's catalog, unless another process has just done so.

    With a history to rebuild from, it names indexes that do not exist: queries get a 503, and not half an answer.
    """
    first = await wanted_generation(connections.settings, None)
    await create_indexes(connections, first)
    live = first.model_copy(update={"name": "missing", "serial": 0}) if has_history else first
    log = (await connections.admin.shape(PERMISSION_CHANGES)).topic_id
    return await connections.stores.change_catalog(
        lambda made: made or Catalog(live=live, lacks_receipts=has_history, permission_log=log)
    )

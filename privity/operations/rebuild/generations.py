"""Names the set of indexes that the settings call for."""

import asyncio

from infra.models.source import ModelSource, describe
from infra.settings import Settings
from processors.indexing.formats import INDEX_FORMAT, TEXT_FORMAT
from schemas.model.catalog import Catalog, Generation
from schemas.names import digest


async def wanted_generation(settings: Settings, catalog: Catalog | None) -> Generation:
    """Two processes with the same settings name the same one, so their work adds up."""
    source = ModelSource(settings.embedder, settings.cache)
    model = await asyncio.to_thread(describe, source)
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

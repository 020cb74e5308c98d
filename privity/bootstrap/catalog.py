"""How a long-running process learns of a rebuild."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from infra.stores.stores import Stores
from privity.bootstrap.access import same_log
from processors.pipeline import FORMAT
from schemas.catalog import Catalog, Generation
from schemas.errors import PrivityError, UnavailableError

_LOOK_SECONDS = 1

log = structlog.get_logger()


async def current_catalog(stores: Stores) -> Catalog:
    catalog = await stores.catalog()
    if catalog.live.format != FORMAT:
        raise UnavailableError(
            f"The indexes have format {catalog.live.format}, and this release reads {FORMAT}. "
            "An indexer of this release rebuilds them when it starts."
        )
    return catalog


async def watch(
    stores: Stores, known: Catalog, on_switch: Callable[[Generation], Awaitable[None]] | None
) -> None:
    """Raises when the process must start afresh: its view is of another log, or its code of another format."""
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        try:
            catalog = await stores.catalog()
            if not same_log(catalog, known):
                raise PrivityError("Another permission log was adopted, so this process starts again.")
            if catalog.live.format != FORMAT:
                raise PrivityError("The indexes were rebuilt by another release, so this process ends.")
            if on_switch and catalog.live != known.live:
                await on_switch(catalog.live)
                log.info("switched indexes", generation=catalog.live.name)
            known = catalog
        except UnavailableError as error:
            log.debug("catalog unread", cause=str(error))

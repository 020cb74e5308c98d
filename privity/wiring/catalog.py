"""Gets the catalog for a process, checks that it belongs to this deployment, and watches it for a rebuild."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from infra.settings import Settings, env_var
from infra.signing import Signer
from infra.stores import Stores
from privity.wiring.access import FOLD_SECONDS, follow_log, signer_of
from privity.wiring.connections import Connections, blob_location, secret_value
from privity.wiring.local_tokens import local_key
from processors.access.view import Closure
from processors.indexing.index_format import INDEX_FORMAT
from schemas.errors import NeedsOperatorError, PrivityError, UnavailableError
from schemas.model.catalog import Catalog, Generation

_LOOK_SECONDS = 1

log = structlog.get_logger()


async def current_catalog(connections: Connections) -> Catalog:
    catalog = await connections.stores.catalog()
    if catalog.live.format != INDEX_FORMAT:
        raise UnavailableError(
            f"The indexes have format {catalog.live.format}, and this release reads {INDEX_FORMAT}. "
            "An indexer of this release rebuilds them when it starts."
        )
    return await with_signing_key(connections, catalog)


async def with_signing_key(connections: Connections, catalog: Catalog) -> Catalog:
    """Gives the deployment its key if it has none. It follows from a secret that a backup restores."""
    if catalog.signing_key:
        return catalog
    key = {"signing_key": own_signing_key(connections.settings)}
    await mark_blobs(connections, catalog.model_copy(update=key))
    return await connections.stores.change_catalog(
        lambda now: now if now and now.signing_key else (now or catalog).model_copy(update=key)
    )


def own_signing_key(settings: Settings) -> str:
    secret = secret_value(settings.signing_secret)
    return Signer(secret.encode() if secret else local_key(settings.home)).sign("deployment")


async def mark_blobs(connections: Connections, catalog: Catalog) -> None:
    await connections.stores.blobs.mark(_mark(catalog))


async def check_blobs(connections: Connections, catalog: Catalog) -> None:
    """Raises unless this process has the blob store that the deployment's others have."""
    if not await connections.stores.blobs.has_mark(_mark(catalog)):
        raise NeedsOperatorError(
            f"{blob_location(connections.settings)} is not this deployment's blob store, or has been emptied. "
            f"Every process needs the same {env_var('blobs')}. If this is the right one, restore it, or accept it "
            "as it is with `privity doctor --repair`."
        )


async def current_closures(connections: Connections) -> list[Closure]:
    """Returns, for a command, all that unreadable permission events keep closed."""
    async with follow_log(connections, "doctor", await current_catalog(connections), FOLD_SECONDS) as log:
        return log.barrier.view.closures(await log.barrier.cross(None))


async def watch_catalog(
    stores: Stores, known: Catalog, on_switch: Callable[[Generation], Awaitable[None]] | None
) -> None:
    """Raises when the process must start afresh: its view is of another log, or its code of another format."""
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        try:
            catalog = await stores.catalog()
            if (catalog.permission_log, catalog.adopted) != (known.permission_log, known.adopted):
                raise PrivityError("Another permission log was adopted, so this process starts again.")
            if catalog.signing_key != known.signing_key:
                raise PrivityError("The catalog was made again, so this process starts again.")
            if catalog.live.format != INDEX_FORMAT:
                raise PrivityError("The indexes were rebuilt by another release, so this process ends.")
            if on_switch and catalog.live != known.live:
                await on_switch(catalog.live)
                log.info("switched indexes", generation=catalog.live.name)
            known = catalog
        except UnavailableError as error:
            log.debug("catalog unread", cause=str(error))


def _mark(catalog: Catalog) -> str:
    return signer_of(catalog).sign("blob store")

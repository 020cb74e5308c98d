"""Opens a process's own view of the permission log."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from infra.settings import Settings
from infra.signing import Signer
from privity.wiring.connections import Connections
from processors.access.barrier import Barrier
from processors.access.following.follower import LogFollower
from processors.access.following.snapshots import Snapshots
from processors.access.view import View
from schemas.model.catalog import Catalog
from topics.declarations import PERMISSION_CHANGES

# For a command, which may have to fold a long log from its start.
FOLD_SECONDS = 3600


@dataclass(frozen=True)
class FollowedLog:
    follower: LogFollower
    barrier: Barrier


@asynccontextmanager
async def follow_log(
    connections: Connections, name: str, catalog: Catalog, seconds: float | None = None
) -> AsyncIterator[FollowedLog]:
    """Follows the log in the home's view of that name. The barrier waits for `seconds`."""
    view = View(views_folder(connections.settings), name)
    follower = LogFollower(connections.admin, view, snapshots_of(connections, catalog), catalog.adopted)
    async with _with_barrier(connections, follower, catalog.permission_log, seconds) as access:
        yield access


@asynccontextmanager
async def follow_log_afresh(connections: Connections, folder: Path) -> AsyncIterator[FollowedLog]:
    """Folds the log from its start, in an empty folder. It needs nothing but Kafka."""
    log = (await connections.admin.shape(PERMISSION_CHANGES)).topic_id
    follower = LogFollower(connections.admin, View(folder, "afresh"))
    async with _with_barrier(connections, follower, log, FOLD_SECONDS) as access:
        yield access


def views_folder(settings: Settings) -> Path:
    return settings.home / "views" / settings.namespace


def signer_of(catalog: Catalog) -> Signer:
    return Signer(bytes.fromhex(catalog.signing_key))


def snapshots_of(connections: Connections, catalog: Catalog) -> Snapshots:
    return Snapshots(connections.stores.blobs, signer_of(catalog))


@asynccontextmanager
async def _with_barrier(
    connections: Connections, follower: LogFollower, log: str, seconds: float | None
) -> AsyncIterator[FollowedLog]:
    try:
        yield FollowedLog(
            follower,
            Barrier(connections.admin, follower, log, seconds or connections.settings.barrier_timeout),
        )
    finally:
        await follower.stop()
        follower.view.close()

"""A process's own view of the permission log."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from privity.bootstrap.connections import Connections
from processors.access.barrier import Barrier
from processors.access.follower import Follower
from processors.access.snapshots import Snapshots
from processors.access.view import View
from schemas.catalog import Catalog


@dataclass(frozen=True)
class Access:
    follower: Follower
    barrier: Barrier


@asynccontextmanager
async def following(
    connections: Connections,
    name: str,
    log: str,
    adoption: str = "",
    folder: Path | None = None,
    patience: float | None = None,
) -> AsyncIterator[Access]:
    """`log` is the topic id that the view may fold. A new `adoption` starts the view afresh."""
    settings = connections.settings
    view = View(folder or settings.home / "views" / settings.namespace, name, f"{log} {adoption}")
    if folder is None:
        await Snapshots(connections.stores.blobs, view).restore()
    follower = Follower(connections.cluster, view)
    try:
        yield Access(
            follower, Barrier(connections.admin, follower, log, patience or settings.barrier_timeout)
        )
    finally:
        follower.stop()
        view.close()


def same_log(one: Catalog, other: Catalog) -> bool:
    return (one.permission_log, one.adoption) == (other.permission_log, other.adoption)

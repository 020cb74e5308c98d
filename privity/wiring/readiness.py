"""Checks whether a replica is ready to serve."""

import asyncio
from dataclasses import dataclass

from infra.disk import check_space
from infra.live_indexes import LiveIndexes
from privity.wiring.access import FollowedLog
from privity.wiring.catalog import check_blobs
from privity.wiring.connections import Connections
from processors.access.record_tenants import ALL_TENANTS, WHOLE_TENANT
from processors.access.view import Closure
from schemas.errors import NeedsOperatorError, UnavailableError
from schemas.model.catalog import Catalog
from schemas.model.index import ChunkKey
from topics.declarations import QUERY_LOG

_BLOBS_SECONDS = 2


@dataclass
class Readiness:
    connections: Connections
    catalog: Catalog
    access: FollowedLog
    live: LiveIndexes
    _has_caught_up: bool = False

    async def check(self) -> list[str]:
        """Raises while the replica cannot serve. Returns what is wrong although it should stay in service."""
        connections, indexes = self.connections, self.live.indexes
        check_space(connections.settings.home)
        connections.stores.blobs.check_space()
        # Once it has served, one tenant's burst must not take it away from the others.
        at = await self.access.barrier.cross([] if self._has_caught_up else None)
        closures = self.access.barrier.view.closures(at)
        self._has_caught_up = True
        *_, of_blobs = await asyncio.gather(
            indexes.manifests.get(["probe"]),
            indexes.keywords.read([ChunkKey("probe", "", 0)]),
            connections.admin.ends(QUERY_LOG),
            self._blob_problems(),
        )
        return [*closure_problems(closures), *of_blobs]

    async def _blob_problems(self) -> list[str]:
        # Searches go on while the blob store is merely unreachable.
        try:
            await asyncio.wait_for(check_blobs(self.connections, self.catalog), _BLOBS_SECONDS)
        except NeedsOperatorError:
            raise
        except (UnavailableError, TimeoutError) as error:
            return [str(error) or "The blob store does not answer."]
        return []


def closure_problems(closures: list[Closure]) -> list[str]:
    """Words the closures, with no tenant's name as the probe is open. The API stays ready, to take the dismissal."""
    return list(
        dict.fromkeys(
            f"Every read is refused{'' if each.tenant == ALL_TENANTS else ' in one tenant'}, since the permission "
            f"event at offset {each.offset} is unreadable. See `privity dlq list`."
            for each in closures
            if each.target == WHOLE_TENANT
        )
    )[:20]

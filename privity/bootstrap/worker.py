"""One stage as a process."""

from collections.abc import Callable
from functools import partial

import structlog

from infra.disk import check_space
from infra.patience import patiently
from infra.settings import Settings
from privity.bootstrap.catalog import current_catalog, watch
from privity.bootstrap.connections import connected
from privity.bootstrap.stages import stage
from privity.operations.preparing import prepare
from schemas.stages import StageName
from streams.attempts import Attempts
from streams.metrics import report_lag
from streams.probes import Probes
from streams.runner import LaneRunner
from streams.worker import run_worker

log = structlog.get_logger()


async def work(settings: Settings, name: StageName, host: str, port: int | None) -> None:
    async with connected(settings) as connections:
        await patiently(lambda: prepare(connections, log.info, may_rebuild=name == "indexer"))
        catalog = await patiently(lambda: current_catalog(connections))
        async with stage(name, connections, catalog) as built:
            attempts = settings.home / "attempts" / settings.namespace
            runners = [
                LaneRunner(
                    lane, handler, connections.admin, built.dead_letters, Attempts(attempts, lane.name)
                )
                for lane, handler in built.handlers.items()
            ]
            chores = [watch(connections.stores, catalog, None), *(chore() for chore in built.chores)]
            chores.append(report_lag(connections.admin, list(built.handlers)))
            checks: list[Callable[[], None]] = [
                *built.checks,
                partial(check_space, settings.home),
                connections.stores.blobs.check_space,
            ]
            await run_worker(Probes(runners, checks, settings.stall_seconds), chores, host, port)

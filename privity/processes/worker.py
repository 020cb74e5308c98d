"""Runs one stage as a process."""

from collections.abc import Callable
from functools import partial

import structlog

from infra.disk import check_space
from infra.retries import retry_outages
from infra.settings import Settings
from privity.operations.startup import prepare_namespace
from privity.wiring.catalog import current_catalog, watch_catalog
from privity.wiring.connections import connected
from privity.wiring.stages import build_stage
from schemas.stages import StageName
from streams.runtime.attempts import CrashCounter
from streams.runtime.metrics import report_lag
from streams.runtime.probes import Probes
from streams.runtime.runner import LaneRunner
from streams.runtime.worker import run_worker

log = structlog.get_logger()


async def run_stage(settings: Settings, name: StageName, host: str, port: int | None) -> None:
    async with connected(settings) as connections:
        await retry_outages(lambda: prepare_namespace(connections, log.info, may_rebuild=name == "indexer"))
        catalog = await retry_outages(lambda: current_catalog(connections))
        async with build_stage(name, connections, catalog) as built:
            attempts = settings.home / "attempts" / settings.namespace
            runners = [
                LaneRunner(
                    lane, handler, connections.admin, built.dead_letters, CrashCounter(attempts, lane.name)
                )
                for lane, handler in built.handlers.items()
            ]
            chores = [watch_catalog(connections.stores, catalog, None), *(chore() for chore in built.chores)]
            chores.append(report_lag(connections.admin, list(built.handlers)))
            checks: list[Callable[[], None]] = [
                *built.checks,
                partial(check_space, settings.home),
                connections.stores.blobs.check_space,
            ]
            await run_worker(Probes(runners, checks, settings.stall_seconds), chores, host, port)

"""Runs a stage's lanes in one process, until it is told to stop or one of them fails."""

import asyncio
import signal
from collections.abc import Coroutine, Sequence
from typing import Any

from schemas.errors import PrivityError
from streams.runtime.faust_app import LaneApp
from streams.runtime.probes import Probes

_STOP_SECONDS = 3


async def run_worker(
    probes: Probes, chores: Sequence[Coroutine[Any, Any, None]], host: str, port: int | None
) -> None:
    """Runs the lanes. Any failure ends the process, whose supervisor starts it again from the committed offsets."""
    runners, stopping = probes.runners, asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    await asyncio.gather(*(runner.app.start() for runner in runners))
    if port is not None:
        await probes.serve(host, port)
    work = [stopping.wait(), *chores, *(r.run() for r in runners), *(_crash_of(r.app) for r in runners)]
    work += (runner.watch_deliveries() for runner in runners)
    tasks: list[asyncio.Task[Any]] = [asyncio.create_task(each) for each in work]
    ended, running = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in running:
        task.cancel()
    # Leaving the groups lets another worker take over at once.
    await asyncio.wait([asyncio.create_task(runner.app.stop()) for runner in runners], timeout=_STOP_SECONDS)
    for task in ended:
        task.result()


async def _crash_of(app: LaneApp) -> None:
    await app.wait()
    raise PrivityError(f"The consumer {app.conf.id} stopped: {app.crash_reason!r}")

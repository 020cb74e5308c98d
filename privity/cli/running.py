"""Runs an operation that talks to Kafka and the stores themselves."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from infra.settings import load_settings

if TYPE_CHECKING:
    from privity.wiring.connections import Connections

T = TypeVar("T")


def run_operation(
    operation: Callable[["Connections"], Awaitable[T]], timeout: float = 60, logs: str = "warning"
) -> T:
    from infra.logs import configure_logs
    from privity.wiring.connections import connected

    settings = load_settings()
    configure_logs(logs, "command")

    async def run() -> T:
        async with connected(settings, timeout) as connections:
            return await operation(connections)

    return asyncio.run(run())

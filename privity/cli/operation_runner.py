"""Runs an operation that talks to Kafka and the stores themselves."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from privity.cli.options import settings_with_logs

if TYPE_CHECKING:
    from privity.wiring.connections import Connections

T = TypeVar("T")


def run_operation(
    operation: Callable[["Connections"], Awaitable[T]], timeout: float = 60, logs: str = "warning"
) -> T:
    from privity.wiring.connections import connected

    settings = settings_with_logs("command", logs)

    async def run() -> T:
        async with connected(settings, timeout) as connections:
            return await operation(connections)

    return asyncio.run(run())

"""Connects to Milvus or Milvus Lite."""

import asyncio
import json
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from infra.heartbeat import beat
from infra.local.home import socket_address
from schemas.errors import UnavailableError
from schemas.model.conditions import AllOf, Among, AnyOf, Between, Condition, ContainsAny, NotAmong

if TYPE_CHECKING:
    from pymilvus import MilvusClient

T = TypeVar("T")

# Milvus Lite accepts neither an empty list nor a bare true or false. No day is negative.
_NEVER, _ALWAYS = "day < 0", "day >= 0"
_CHANNEL = {
    # pymilvus pings every 10 s, and Milvus Lite hangs up on a client that pings more often than every 5 minutes.
    "grpc.keepalive_time_ms": 360_000,
    "grpc.keepalive_permit_without_calls": False,
    # gRPC would otherwise wait up to two minutes before it tried a restarted server again.
    "grpc.max_reconnect_backoff_ms": 1000,
}


class MilvusConnection:
    def __init__(
        self, url: str, timeout: float, token: str | None = None, ca_file: Path | None = None
    ) -> None:
        self._trust = {"server_pem_path": str(ca_file)} if ca_file else {}
        self.timeout = timeout
        self._url, self._token = url, token or ""
        self._client: MilvusClient | None = None
        self._connecting = threading.Lock()
        # Threads of its own, so that a stalled Milvus holds up nothing else.
        self._threads = ThreadPoolExecutor(8, "milvus")

    async def call(self, action: Callable[["MilvusClient"], T], seconds: float | None = None) -> T:
        beat()
        try:
            # The client's own retries can run past the timeout that it is given.
            async with asyncio.timeout(seconds or self.timeout):
                return await asyncio.wrap_future(self._threads.submit(lambda: action(self._connected())))
        except Exception as error:
            cause = "no answer in time" if isinstance(error, TimeoutError) else str(error)[:300]
            raise UnavailableError(f"Milvus at {self._url} failed: {cause}") from error

    def _connected(self) -> "MilvusClient":
        with self._connecting:
            if self._client is None:
                # Or importing it would load a .env file from the user's folder.
                os.environ["PYTHON_DOTENV_DISABLED"] = "1"
                # Imported late, as it costs a second and 100 MB in stages that never use it.
                from pymilvus import MilvusClient

                # It sets up a log of its own on import, with a traceback for each error that it also raises.
                logging.getLogger("pymilvus").setLevel(logging.CRITICAL)
                scheme, _, path = self._url.partition(":")
                self._client = MilvusClient(
                    f"unix:{socket_address(Path(path))}" if scheme == "unix" else self._url,
                    token=self._token,
                    timeout=self.timeout,
                    dedicated=True,
                    grpc_options=_CHANNEL,
                    **self._trust,
                )
            return self._client


def compile_condition(condition: Condition) -> str:
    match condition:
        case ContainsAny(field, values):
            return f"array_contains_any({field}, {json.dumps(list(values))})" if values else _NEVER
        case Among(field, values):
            return f"{field} in {json.dumps(list(values))}" if values else _NEVER
        case NotAmong(field, values):
            return f"{field} not in {json.dumps(list(values))}" if values else _ALWAYS
        case Between(field, low, high):
            return f"({field} >= {low:d} and {field} <= {high:d})"
        case AllOf(parts):
            return _joined("and", parts, _ALWAYS)
        case AnyOf(parts):
            return _joined("or", parts, _NEVER)


def _joined(operator: str, parts: tuple[Condition, ...], neutral: str) -> str:
    terms = [term for term in map(compile_condition, parts) if term != neutral]
    return f"({f' {operator} '.join(terms)})" if terms else neutral

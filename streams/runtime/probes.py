"""Serves a worker's /healthz, /readyz and /metrics."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from schemas.errors import UnavailableError
from streams.runtime.runner import LaneRunner


@dataclass(frozen=True)
class Probes:
    runners: Sequence[LaneRunner]
    # Each raises `UnavailableError` while the worker cannot do its job.
    checks: Sequence[Callable[[], None]]
    stall_seconds: float

    async def serve(self, host: str, port: int) -> None:
        app = web.Application()
        app.add_routes(
            [web.get("/healthz", self._alive), web.get("/readyz", self._ready), web.get("/metrics", _metrics)]
        )
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, host, port).start()

    async def _alive(self, _: web.Request) -> web.Response:
        """Fails when only a new process would help, so that the supervisor or Kubernetes starts one."""
        return _reply("alive", self._stalled(self.stall_seconds))

    async def _ready(self, _: web.Request) -> web.Response:
        problems = self._stalled(self.stall_seconds / 5)
        problems += (f"It is waiting: {r.heartbeat.outage}" for r in self.runners if r.heartbeat.outage)
        for check in self.checks:
            try:
                check()
            except UnavailableError as error:
                problems.append(str(error))
        return _reply("ready", problems)

    def _stalled(self, seconds: float) -> list[str]:
        return [
            f"The lane {runner.lane.name} has had work and made no progress for {silence:.0f} s."
            for runner in self.runners
            if (silence := runner.heartbeat.silence()) > seconds
        ]


def _reply(status: str, problems: list[str]) -> web.Response:
    if not problems:
        return web.json_response({"status": status})
    body = {
        "type": "about:blank",
        "title": "Service Unavailable",
        "status": 503,
        "detail": " ".join(dict.fromkeys(problems)),
    }
    return web.Response(body=json.dumps(body).encode(), status=503, content_type="application/problem+json")


async def _metrics(_: web.Request) -> web.Response:
    return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

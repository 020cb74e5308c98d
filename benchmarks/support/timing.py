"""Open-loop load and percentiles."""

import asyncio
import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import aiohttp
import numpy as np

from infra.settings import load_settings
from privity.client import Client, connect


def reader(user: str = "ana", tenant: str | None = None, cached: bool = False) -> Client:
    client = connect(load_settings(), tenant, user=user)
    client.http.headers.update({} if cached else {"Cache-Control": "no-cache"})
    return client


def percentiles(seconds: Sequence[float]) -> str:
    p50, p95, p99 = np.percentile(seconds, [50, 95, 99]) * 1000
    return f"p50 {p50:,.1f} ms, p95 {p95:,.1f} ms, p99 {p99:,.1f} ms (n={len(seconds):,})"


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def wait_for(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.02)


@dataclass(frozen=True)
class Reply:
    status: int
    # From the moment at which the request was due, so that a slow server cannot slow the load.
    first: float
    whole: float
    body: bytes


def load(path: str, bodies: Iterable[dict], rate: float, seconds: float, seed: int = 0) -> list[Reply]:
    """The replies, in the order of the bodies. Arrivals are a seeded Poisson process, and skip the caches."""
    gaps = np.random.default_rng(seed).exponential(1 / rate, int(rate * seconds))

    async def one(http: aiohttp.ClientSession, body: dict, due: float) -> Reply:
        await asyncio.sleep(due - time.perf_counter())
        async with http.post(path, json=body) as reply:
            start = await reply.content.readany()
            first = time.perf_counter() - due
            rest = await reply.read()
            return Reply(reply.status, first, time.perf_counter() - due, start + rest)

    async def run() -> list[Reply]:
        with reader() as client:
            sent = client.http.get("/healthz").request.headers
        headers = {name: sent[name] for name in ("Authorization", "Cache-Control")}
        async with aiohttp.ClientSession(
            client.url, headers=headers, connector=aiohttp.TCPConnector(limit=0)
        ) as http:
            dues = time.perf_counter() + 0.2 + np.cumsum(gaps)
            return await asyncio.gather(*(one(http, *each) for each in zip(itertools.cycle(bodies), dues)))

    return asyncio.run(run())


def summary(replies: Sequence[Reply]) -> str:
    degraded = np.mean([b'"confidence":"reduced"' in each.body for each in replies])
    statuses = dict(Counter(each.status for each in replies))
    return f"{percentiles([each.whole for each in replies])}; statuses {statuses}; {degraded:.0%} degraded"

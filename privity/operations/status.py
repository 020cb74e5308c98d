"""What is running and how far it has got, as far as that can be learnt while parts are down."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import httpx
from prometheus_client.parser import text_string_to_metric_families
from pydantic import BaseModel

from infra.local.ports import LOOPBACK
from infra.local.stack import LocalStack
from privity.bootstrap.connections import Connections
from processors.access.fold import closed_by
from processors.access.view import EVERYTHING
from schemas.errors import PrivityError
from schemas.messages import DeadLetter
from topics import backlog
from topics.declarations import PERMISSION_CHANGES, TOPICS

T = TypeVar("T")

_SECONDS = 8


class Status(BaseModel):
    api: str | None
    kafka: str | None
    topics: dict[str, str]
    pending: int | None
    dead_letters: int | None
    documents: int | None
    chunks: int | None
    chunks_embedded: int | None
    processes: dict[str, int | None]
    # Each thing that is down or could not be learnt, with its cause.
    problems: list[str]


async def status(connections: Connections) -> Status:
    settings = connections.settings
    stack, problems = LocalStack(settings.home, settings.cache), list[str]()
    local, processes = stack.addresses(), stack.processes()
    api = settings.url or (local.api if local else None)

    async def learn(what: str, look: Callable[[], Awaitable[T]]) -> T | None:
        try:
            return await asyncio.wait_for(look(), _SECONDS)
        except (PrivityError, httpx.HTTPError, TimeoutError) as error:
            problems.append(f"{what}: {str(error) or 'no answer in time'}")
            return None

    async def totals() -> tuple[int, int]:
        return await (await connections.stores.live()).manifests.totals()

    async def vectors() -> None:
        if not await (await connections.stores.live()).vectors.exists():
            raise PrivityError("The collection is missing. Run `privity rebuild`.")

    async def embedded() -> int | None:
        if "embedder" not in processes:
            return None
        metrics = text_string_to_metric_families(
            await _get(f"http://{LOOPBACK}:{stack.port('embedder')}/metrics")
        )
        return next(
            int(family.samples[0].value) for family in metrics if family.name == "privity_chunks_embedded"
        )

    # Counted first, so that a 0 here means that the figures below are final.
    waiting, _, _ = await asyncio.gather(
        learn("pending", lambda: backlog.pending(connections.admin)),
        learn("vectors", vectors),
        learn("api", lambda: _get(f"{api}/readyz")),
    )
    letters, sizes, computed = await asyncio.gather(
        learn("dead letters", lambda: backlog.dead_letters(connections.admin)),
        learn("indexes", totals),
        learn("embedder", embedded),
    )
    problems += closures(letters or [])
    problems += [
        f"{name} is not running. See {stack.log(name)}" for name, pid in processes.items() if not pid
    ]
    return Status(
        api=api,
        kafka=settings.kafka or (local.kafka if local else None),
        topics={topic.name: f"{settings.namespace}.{topic.name}" for topic in TOPICS},
        pending=waiting,
        dead_letters=None if letters is None else len(letters),
        documents=sizes[0] if sizes else None,
        chunks=sizes[1] if sizes else None,
        chunks_embedded=computed,
        processes=processes,
        problems=problems,
    )


def closures(letters: list[DeadLetter]) -> list[str]:
    """The API stays ready meanwhile, so that it can take the dismissal."""
    return [
        f"Every read is refused, since the permission event {each.id} is unreadable. See `privity dlq list`."
        for each in letters
        if each.topic == PERMISSION_CHANGES.name and closed_by((each.key or "").encode()) == EVERYTHING
    ]


async def _get(url: str) -> str:
    async with httpx.AsyncClient(timeout=5, trust_env=not url.startswith(f"http://{LOOPBACK}")) as client:
        reply = await client.get(url)
    if reply.is_error:
        raise PrivityError(reply.text[:500])
    return reply.text

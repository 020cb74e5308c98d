"""Reports what is running and how far it has got, as far as that can be learnt while parts are down."""

import asyncio
import time
from collections.abc import Iterable
from typing import Any

from prometheus_client.parser import text_string_to_metric_families
from pydantic import BaseModel

from infra.local.stack import LocalStack
from infra.stores import Stores
from privity.operations.lost_blobs import lost_blobs, lost_blobs_problem
from privity.operations.probes import Problems, local_url, probe, process_problems
from privity.wiring.connections import Connections
from schemas.errors import PrivityError
from topics import backlog
from topics.admin import Admin
from topics.declarations import LANES, PERMISSION_CHANGES, TOPICS, Lane

# `doctor` looks at every document's blobs, and `status` at this many.
_DOCUMENTS_SAMPLED = 200
# A worker that was restarted has joined its group by then.
_UNATTENDED_SECONDS = 30


class Status(BaseModel):
    api: str | None
    kafka: str | None
    # The file with what a librdkafka client needs for the local broker.
    kafka_settings: str | None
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
    stack, problems = LocalStack(settings.home, settings.cache), Problems()
    local, processes, learn = stack.addresses(), stack.processes(), problems.learn
    api = settings.url or (local.api if local else None)

    async def totals() -> tuple[int, int]:
        return await (await connections.stores.live()).manifests.totals()

    async def vectors() -> None:
        if not await (await connections.stores.live()).vectors.exists():
            raise PrivityError("The collection is missing. Run `privity rebuild`.")

    async def blobs() -> None:
        stores = connections.stores
        indexes = await stores.live()
        suspects = [
            *await stores.losses.of_size(1, _DOCUMENTS_SAMPLED),
            *await indexes.manifests.sample(_DOCUMENTS_SAMPLED),
        ]
        if lost := await lost_blobs(stores, indexes, suspects):
            raise PrivityError(lost_blobs_problem(lost))

    async def embedded() -> int | None:
        if not processes.get("embedder"):
            return None
        metrics = text_string_to_metric_families(
            (await probe(f"{local_url(stack, 'embedder')}/metrics")).text
        )
        return next(
            int(family.samples[0].value) for family in metrics if family.name == "privity_chunks_embedded"
        )

    # Counted first, so that a 0 here means that the figures below are final.
    waiting, _, of_processes = await asyncio.gather(
        learn("pending", lambda: backlog.pending_events(connections.admin)),
        learn("vectors", vectors),
        process_problems(settings),
    )
    erasing, dead_letters, sizes, computed, _, _ = await asyncio.gather(
        learn("purges", lambda: purges_under_way(connections.stores, problems)),
        learn("dead letters", lambda: backlog.open_dead_letters(connections.admin)),
        learn("indexes", totals),
        learn("embedder", embedded),
        learn("blobs", blobs),
        learn("stages", lambda: _check_workers(connections.admin, LANES if waiting else ())),
    )
    if not (settings.url or processes.get("api")):
        unreadable = (each.id for each in dead_letters or () if each.topic == PERMISSION_CHANGES.name)
        problems += (
            f"The permission event {each} is unreadable, and keeps something closed." for each in unreadable
        )
    return Status(
        api=api,
        kafka=settings.kafka or (local.kafka if local else None),
        kafka_settings=str(stack.credentials.kafka_settings) if local and not settings.kafka else None,
        topics={topic.name: f"{settings.namespace}.{topic.name}" for topic in TOPICS},
        pending=None if waiting is None else waiting + (erasing or 0),
        dead_letters=None if dead_letters is None else len(dead_letters),
        documents=sizes[0] if sizes else None,
        chunks=sizes[1] if sizes else None,
        chunks_embedded=computed,
        processes=processes,
        problems=list(dict.fromkeys([*of_processes, *problems])),
    )


async def purges_under_way(stores: Stores, problems: list[str]) -> int:
    """Returns how many purges are being carried out, and adds those that are stuck to `problems`."""
    # In the order of their stages, so that one which moves on meanwhile is still counted.
    under_way = {
        each.key for each in (*await stores.purges.at("asked"), *await stores.purges.at("under way"))
    }
    if stuck := await stores.purges.at("stuck"):
        first = stuck[0]
        problems.append(
            f"{len(stuck):,} purged, such as {first.tenant}/{first.document}, are not yet erased. {first.cause}"
        )
    return len(under_way)


async def _check_workers(admin: Admin, lanes: Iterable[Lane[Any]]) -> None:
    """Finds a stage without a worker from Kafka alone, wherever the workers run."""
    for lane in lanes:
        if not await admin.assigned(lane):
            since = (await backlog.lag_of(admin, lane)).since
            if since and time.time() - since / 1000 > _UNATTENDED_SECONDS:
                raise PrivityError(f"Events wait for the {lane.stage}, and no worker of it is taking them.")

"""Checks everything that can be wrong without anything failing."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Literal

from more_itertools import chunked
from pydantic import BaseModel

from infra.local.stack import LocalStack
from infra.models.prepare import load_spec
from infra.models.source import ModelSource
from infra.settings import env_var
from privity.operations.adopt_permission_log import other_histories
from privity.operations.lost_blobs import lost_blobs, lost_blobs_problem
from privity.operations.probes import process_problems
from privity.operations.status import purges_under_way
from privity.wiring.access import FOLD_SECONDS, follow_log, views_folder
from privity.wiring.catalog import check_blobs, current_catalog, current_closures, mark_blobs, own_signing_key
from privity.wiring.connections import Connections
from privity.wiring.models import Models
from processors.indexing.drift import find_drift
from processors.indexing.reconciling import Reconciler
from processors.indexing.writing import Indexer
from schemas.errors import HOW_TO_RECOVER, NeedsOperatorError, PrivityError
from schemas.events.documents import Revision
from topics.declarations import DOCUMENT_CHANGES, PERMISSION_CHANGES, PURGE_RECORDS, TOPICS

_DOCUMENTS_A_REPAIR, _MOST_CLOSURES = 100, 20


class Problem(BaseModel):
    detail: str
    state: Literal["warning", "failed", "repaired"] = "failed"


class Check(BaseModel):
    name: str
    problems: list[Problem]


async def run_checks(connections: Connections, repair: bool) -> list[Check]:
    checks: dict[str, Callable[[Connections, bool], AsyncIterator[Problem]]] = {
        "topics": _topics,
        "permission log": _permission_log,
        "model": _model,
        "vector index": _vector_index,
        "blobs": _blobs,
        "stores": _stores,
        "processes": _processes,
    }
    done = []
    for name, check in checks.items():
        done.append(Check(name=name, problems=[]))
        try:
            async for problem in check(connections, repair):
                done[-1].problems.append(problem)
        except PrivityError as error:
            done[-1].problems.append(Problem(detail=str(error)))
    return done


async def _topics(connections: Connections, repair: bool) -> AsyncIterator[Problem]:
    admin, settings = connections.admin, connections.settings
    for topic in TOPICS:
        if not await admin.exists(topic):
            yield Problem(detail=f"{topic.name} does not exist. Restore it, or run `privity rebuild`.")
            continue
        shape, config = await admin.shape(topic), await admin.config(topic)
        if wrong := [
            f"{key} is {config.get(key)}, not {value}"
            for key, value in topic.config.items()
            if config.get(key) != value
        ]:
            if repair:
                await admin.configure(topic)
            yield Problem(
                detail=f"{topic.name}: {'; '.join(wrong)}.", state="repaired" if repair else "failed"
            )
        if topic.ordered and shape.partitions != 1:
            yield Problem(detail=f"{topic.name} has {shape.partitions} partitions, and so no single order.")
        elif not topic.ordered and shape.partitions < settings.partitions:
            yield Problem(
                detail=f"{topic.name} has only {shape.partitions} of {settings.partitions} partitions.",
                state="warning",
            )
        if shape.copies < settings.replication:
            yield Problem(detail=f"{topic.name} has only {shape.copies} of {settings.replication} replicas.")
        is_history = topic in (DOCUMENT_CHANGES, PERMISSION_CHANGES, PURGE_RECORDS)
        if is_history and any((await admin.starts(topic)).values()):
            yield Problem(detail=f"{topic.name} has lost its first events. Restore it from a backup.")


async def _processes(connections: Connections, _: bool) -> AsyncIterator[Problem]:
    settings = connections.settings
    if settings.url or LocalStack(settings.home, settings.cache).running():
        for problem in await process_problems(settings):
            yield Problem(detail=problem)


async def _permission_log(connections: Connections, _: bool) -> AsyncIterator[Problem]:
    for each in sorted(await current_closures(connections), key=lambda each: bool(each.target))[
        :_MOST_CLOSURES
    ]:
        closed = f"{each.target or 'all'} in {each.tenant or 'every tenant'}"
        yield Problem(
            detail=f"The permission event at offset {each.offset} is unreadable, and keeps {closed} closed. "
            "See `privity dlq list`.",
            state="warning" if each.target else "failed",
        )
    for path in await other_histories(connections.admin, views_folder(connections.settings).glob("*.sqlite")):
        yield Problem(
            detail=f"The view {path.name} holds events that the permission topic has lost. {HOW_TO_RECOVER}"
        )


async def _blobs(connections: Connections, repair: bool) -> AsyncIterator[Problem]:
    stores, catalog = connections.stores, await current_catalog(connections)
    stores.blobs.check_space()
    try:
        await check_blobs(connections, catalog)
    except NeedsOperatorError as error:
        if repair:
            await mark_blobs(connections, catalog)
        yield Problem(detail=str(error), state="repaired" if repair else "failed")
    indexes, stuck = stores.of(catalog.live), list[str]()
    if lost := [
        each async for page in indexes.manifests.pages() for each in await lost_blobs(stores, indexes, page)
    ]:
        yield Problem(detail=lost_blobs_problem(lost))
    await purges_under_way(stores, stuck)
    for problem in stuck:
        yield Problem(detail=problem)
    if paused := await stores.purges.at("paused"):
        first = paused[0]
        yield Problem(
            detail=f"{len(paused):,} purged, such as {first.tenant}/{first.document}, are kept. {first.cause}",
            state="warning",
        )


async def _model(connections: Connections, _: bool) -> AsyncIterator[Problem]:
    settings, live = connections.settings, (await connections.stores.catalog()).live
    built_with, wanted = [
        await asyncio.to_thread(load_spec, ModelSource(name, settings.cache))
        for name in (live.model, settings.embedder)
    ]
    if built_with.identity != live.model_identity:
        yield Problem(detail=f"{live.model} has changed since the index was built. Run `privity rebuild`.")
    elif wanted.identity != live.model_identity:
        yield Problem(
            detail=f"The index uses {live.model}. `privity rebuild` switches to {settings.embedder}.",
            state="warning",
        )


async def _vector_index(connections: Connections, _: bool) -> AsyncIterator[Problem]:
    state = await (await connections.stores.live()).vectors.index_state()
    if state["lite"]:
        return
    if state.get("index_type") != "DISKANN" or state.get("state") == "Failed":
        yield Problem(
            detail=f"The index is {state.get('index_type')} in the state {state.get('state')}, so searches scan."
        )
    elif state.get("pending_index_rows"):
        yield Problem(
            detail=f"DiskANN has yet to take in {state['pending_index_rows']:,} rows.", state="warning"
        )


async def _stores(connections: Connections, repair: bool) -> AsyncIterator[Problem]:
    stores = connections.stores
    catalog = await current_catalog(connections)
    if catalog.rebuilding:
        yield Problem(
            detail="A rebuild is running, or was interrupted. `privity rebuild` resumes it.", state="warning"
        )
    if catalog.signing_key != own_signing_key(connections.settings):
        yield Problem(
            detail=f"The deployment's key follows neither from {env_var('signing_secret')} nor from this home's "
            "token.key. Saved reviews are signed with it, so back up the catalog, which holds it.",
            state="warning",
        )
    if not await stores.intact(catalog.live):
        raise PrivityError("Some of the indexes are missing. Run `privity rebuild`.")
    models = Models(connections.settings)
    indexes, found = stores.of(catalog.live), dict[str, list[Revision]]()
    async with follow_log(connections, "doctor", catalog, FOLD_SECONDS) as access:
        reconciler = Reconciler(access.barrier)
        async for store, revision in find_drift(indexes, reconciler, stores.blobs):
            found.setdefault(store, []).append(revision)
        drifted = {revision for revisions in found.values() for revision in revisions}
        for some in chunked(drifted if repair else (), _DOCUMENTS_A_REPAIR):
            await Indexer(stores, reconciler, models.tagger).index(indexes, some)
    for name, revisions in found.items():
        examples = ", ".join(f"{each.tenant}/{each.document}" for each in revisions[:3])
        detail = f"{name} has drifted for {len(revisions):,} documents, such as {examples}."
        yield Problem(detail=detail, state="repaired" if repair else "failed")

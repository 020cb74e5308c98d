"""Starts the local stack: the servers that you do not bring yourself, then the stages and the API."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

from infra.local.ports import LOOPBACK
from infra.local.stack import LocalStack, Program
from infra.models.prepare import prepare as prepare_model
from infra.models.source import ModelSource
from infra.patience import patiently
from infra.settings import Settings, variable
from privity.bootstrap.connections import connected
from privity.bootstrap.signing import local_key
from schemas.stages import StageName

# Queries come first, then deletes and permission changes, then parsing and embedding.
_NICE = {"chunker": 10, "embedder": 15}
_TRIES = 7


def up(settings: Settings, progress: Callable[[str], None]) -> None:
    stack = LocalStack(settings.home, settings.cache)
    own = {"kafka": settings.kafka, "lexical": settings.elasticsearch, "vectors": settings.milvus}
    servers, was_running = [name for name, address in own.items() if address is None], stack.running()
    try:
        with ThreadPoolExecutor(1) as beside:
            models = beside.submit(_prepare_models, settings, progress)
            stack.up(servers, [], progress)
            models.result()
        local_key(settings.home)
        asyncio.run(_prepare(settings, progress))
        stack.up(servers, _programs(settings, stack), progress)
    except BaseException:
        if not was_running:
            stack.down()
        raise


def _prepare_models(settings: Settings, progress: Callable[[str], None]) -> None:
    for name in (settings.embedder, settings.reranker):
        prepare_model(ModelSource(name, settings.cache), progress)


async def _prepare(settings: Settings, progress: Callable[[str], None]) -> None:
    # Imported late, so that the servers start meanwhile.
    from privity.operations.preparing import prepare

    async with connected(settings) as connections:
        # A topic that was just created, or a server that has just started, may not answer at once.
        await patiently(lambda: prepare(connections, progress, may_rebuild=True), tries=_TRIES)


def _programs(settings: Settings, stack: LocalStack) -> list[Program]:
    places = {variable("home"): str(settings.home), variable("cache"): str(settings.cache)}
    commands = {name: ("worker", name) for name in get_args(StageName)} | {"api": ("serve",)}
    return [
        Program(
            name,
            # Without -P, a folder called schemas where the user stands would shadow ours.
            (sys.executable, "-P", "-m", "privity", *command, "--port", str(stack.port(name))),
            places,
            f"http://{LOOPBACK}:{stack.port(name)}/healthz",
            _NICE.get(name, 0),
        )
        for name, command in commands.items()
    ]

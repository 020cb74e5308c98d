"""Starts the local stack: the servers that you do not bring yourself, then the stages and the API."""

import asyncio
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

from infra.local.stack import LocalStack, Program
from infra.models.prepare import prepare as prepare_model
from infra.models.source import ModelSource
from infra.retries import retry_outages
from infra.settings import Settings, env_var
from privity.operations.probes import local_url, readiness
from privity.wiring.connections import blob_location, connected
from schemas.errors import AnotherHistoryError, NeedsOperatorError, UnavailableError
from schemas.stages import StageName

# Queries come first, then deletes and permission changes, then parsing and embedding.
_NICE = {"indexer": 10, "access": 10, "chunker": 15, "embedder": 19}
_TRIES = 7
_STUCK_SECONDS = 120


def up(settings: Settings, progress: Callable[[str], None]) -> None:
    """Returns once reads succeed. If only an operator can bring that about, the stack runs on for their commands."""
    blob_location(settings)
    stack = LocalStack(settings.home, settings.cache)
    own = {"kafka": settings.kafka, "lexical": settings.elasticsearch, "vectors": settings.milvus}
    servers, was_running = [name for name, address in own.items() if address is None], stack.running()
    try:
        with ThreadPoolExecutor(1) as beside:
            models = beside.submit(_prepare_models, settings, progress)
            stack.up(servers, [], progress)
            models.result()
        try:
            asyncio.run(_prepare(settings, progress))
        except AnotherHistoryError:
            # The indexer cannot start until the log is adopted. The API can, and says why it refuses.
            stack.up(servers, _programs(settings, stack), progress, unawaited=get_args(StageName))
            raise
        stack.up(servers, _programs(settings, stack), progress)
        asyncio.run(_until_serving(local_url(stack, "api"), progress))
    except NeedsOperatorError as error:
        raise NeedsOperatorError(f"Privity is running, but is not ready. {error}") from None
    except BaseException:
        if not was_running:
            stack.down()
        raise


async def _until_serving(url: str, progress: Callable[[str], None]) -> None:
    """Waits for the API. Folding a view may take long, so only a cause that stays the same ends the wait."""
    cause, since = "", time.monotonic()
    while True:
        try:
            problems = await readiness(url)
        except NeedsOperatorError:
            raise
        except UnavailableError as error:
            if str(error) != cause:
                progress(f"Waiting for the API: {error}")
                cause, since = str(error), time.monotonic()
            elif time.monotonic() - since > _STUCK_SECONDS:
                raise NeedsOperatorError(cause) from None
            await asyncio.sleep(0.2)
        else:
            if problems:
                raise NeedsOperatorError(" ".join(problems))
            return


def _prepare_models(settings: Settings, progress: Callable[[str], None]) -> None:
    for name in (settings.embedder, settings.reranker):
        prepare_model(ModelSource(name, settings.cache), progress)


async def _prepare(settings: Settings, progress: Callable[[str], None]) -> None:
    # Imported late, so that the servers start meanwhile.
    from privity.operations.startup import WrongBlobStoreError, prepare_namespace

    async with connected(settings) as connections:
        # A topic that was just created, or a server that has just started, may not answer at once.
        try:
            await retry_outages(
                lambda: prepare_namespace(connections, progress, may_rebuild=True), tries=_TRIES
            )
        except WrongBlobStoreError as error:
            # `doctor --repair` needs the servers.
            raise NeedsOperatorError(f"{error} Then run `privity up` again.") from None


def _programs(settings: Settings, stack: LocalStack) -> list[Program]:
    places = {env_var("home"): str(settings.home), env_var("cache"): str(settings.cache)}
    commands = {name: ("worker", name) for name in get_args(StageName)} | {"api": ("serve",)}
    return [
        Program(
            name,
            # Without -P, a folder called schemas where the user stands would shadow ours.
            (sys.executable, "-P", "-m", "privity", *command, "--port", str(stack.port(name))),
            places,
            f"{local_url(stack, name)}/healthz",
            _NICE.get(name, 0),
        )
        for name, command in commands.items()
    ]

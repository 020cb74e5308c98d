"""Asks the API and the local workers how they are, for `up`, `status` and `doctor` alike."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar, get_args

import httpx

from infra.disk import check_space
from infra.local.stack import LocalStack
from infra.loopback import LOOPBACK, is_loopback
from infra.settings import Settings
from privity.client import error_from
from schemas.errors import PrivityError, UnavailableError
from schemas.stages import StageName

T = TypeVar("T")

_SECONDS = 8


class Problems(list[str]):
    """Collects each thing that is down or could not be learnt, with its cause."""

    async def learn(self, what: str, look: Callable[[], Awaitable[T]]) -> T | None:
        try:
            return await asyncio.wait_for(look(), _SECONDS)
        except (PrivityError, TimeoutError) as error:
            self.append(f"{what}: {str(error) or 'no answer in time'}")
            return None


async def process_problems(settings: Settings) -> list[str]:
    stack, problems = LocalStack(settings.home, settings.cache), Problems()
    processes = stack.processes()
    urls = {name: local_url(stack, name) for name in (*get_args(StageName), "api") if processes.get(name)}

    async def ask(name: str, url: str) -> None:
        problems.extend(await problems.learn(name, lambda: readiness(url)) or ())

    async def disk() -> None:
        check_space(settings.home)

    await asyncio.gather(
        problems.learn("disk", disk),
        *(ask(*each) for each in (urls | ({"api": settings.url} if settings.url else {})).items()),
    )
    return problems + [
        f"{name} is not running. See {stack.log(name)}" for name, pid in processes.items() if not pid
    ]


async def readiness(url: str) -> list[str]:
    """Raises unless the process is ready, and returns the problems that it has all the same."""
    return list((await probe(f"{url}/readyz")).json().get("problems", ()))


def local_url(stack: LocalStack, name: str) -> str:
    return f"http://{LOOPBACK}:{stack.port(name)}"


async def probe(url: str) -> httpx.Response:
    is_local = is_loopback(url)
    try:
        # Loading the trusted certificates takes longer than a local probe does.
        async with httpx.AsyncClient(
            timeout=5, trust_env=not is_local, verify=not (is_local and url.startswith("http:"))
        ) as client:
            reply = await client.get(url)
    except httpx.TransportError as error:
        raise UnavailableError(f"it does not answer ({type(error).__name__}).") from None
    if reply.is_error:
        raise error_from(reply)
    return reply

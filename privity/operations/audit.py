"""Puts an auditor's question to the API when there is one, and otherwise to Kafka itself."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from infra.local.stack import LocalStack
from infra.settings import Settings
from privity.client import Client, connect
from processors.audit import checkpoints
from processors.audit.auditor import AuditService, all_pages
from processors.audit.certificate import Certificate
from processors.audit.findings import Access, Disclosures, Finding, Log, Who, Why
from processors.audit.history import History
from processors.audit.questions import Paged
from schemas.errors import UnavailableError
from schemas.names import DEFAULT_TENANT

_FINDINGS: dict[str, type[Finding]] = {
    "log": Log,
    "who": Who,
    "explain": Why,
    "access": Access,
    "disclosures": Disclosures,
    "history": History,
    "certificate": Certificate,
    "checkpoint": checkpoints.Checkpoint,
    "verify": checkpoints.Verification,
}
_OF_KAFKA = ("checkpoint", "verify")

Ask = Callable[[Any], Awaitable[Any]]


async def audit(
    settings: Settings, tenant: str | None, tool: str, question: BaseModel | None, from_kafka: bool = False
) -> Finding:
    """Returns the finding, with all its pages."""
    is_required = bool(settings.url or (settings.token and not settings.kafka))
    # The local API has the log folded already. A checkpoint comes from Kafka either way.
    is_handy = tool not in _OF_KAFKA and LocalStack(settings.home, settings.cache).processes().get("api")
    if not from_kafka and (is_required or (is_handy and not (settings.oidc_issuer or settings.token))):
        try:
            return await _asked(_through_the_api(settings, tenant, tool), question)
        except UnavailableError:
            if is_required:
                raise
    return await _asked(_from_kafka(settings, tenant, tool), question)


async def _asked(source: AbstractAsyncContextManager[Ask], question: BaseModel | None) -> Finding:
    async with source as ask:
        finding: Finding = await (all_pages(ask, question) if isinstance(question, Paged) else ask(question))
    return finding


@asynccontextmanager
async def _through_the_api(settings: Settings, tenant: str | None, tool: str) -> AsyncIterator[Ask]:
    with connect(settings, tenant, ("auditor", "question-auditor")) as client:
        yield lambda question: asyncio.to_thread(_fetch, client, tool, question)


def _fetch(client: Client, tool: str, question: BaseModel | None) -> Finding:
    ask = getattr(client, f"audit_{tool}")
    fields = question.model_dump(mode="json", by_alias=True) if question else {}
    arguments = {"from_" if name == "from" else name: value for name, value in fields.items()}
    return _FINDINGS[tool].model_validate(ask(fields) if tool == "verify" else ask(**arguments))


@asynccontextmanager
async def _from_kafka(settings: Settings, tenant: str | None, tool: str) -> AsyncIterator[Ask]:
    # Imported late, as they take longer to load than the API takes to answer.
    from privity.wiring.access import follow_log_afresh
    from privity.wiring.connections import connected

    async with connected(settings, 10) as connections:
        admin = connections.admin
        if tool in _OF_KAFKA:
            yield lambda kept: checkpoints.verify(admin, kept) if kept else checkpoints.checkpoint(admin)
            return
        # Folded afresh, so that the answer rests on the log and on no file that could have been altered.
        with tempfile.TemporaryDirectory(prefix="privity-audit-") as folder:
            async with follow_log_afresh(connections, Path(folder)) as access:
                yield partial(getattr(AuditService(access.barrier, admin), tool), tenant or DEFAULT_TENANT)

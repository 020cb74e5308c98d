"""Puts an auditor's question to the API when one is set, and otherwise to Kafka itself."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from infra.settings import Settings
from privity.bootstrap.access import following
from privity.bootstrap.connections import connected
from privity.client import Client, connect
from processors.access.audit import checkpoints
from processors.access.audit.auditing import Auditing, whole
from processors.access.audit.findings import Access, Disclosures, Finding, Log, Who, Why
from processors.access.audit.questions import Paged
from schemas.names import DEFAULT_TENANT
from topics.declarations import PERMISSION_CHANGES

_FINDINGS: dict[str, type[Finding]] = {
    "log": Log,
    "who": Who,
    "explain": Why,
    "access": Access,
    "disclosures": Disclosures,
    "checkpoint": checkpoints.Checkpoint,
    "verify": checkpoints.Verification,
}
# Folding a long log from its start takes minutes.
_FOLD_SECONDS = 3600

Ask = Callable[[Any], Awaitable[Any]]


async def audit(settings: Settings, tenant: str | None, tool: str, question: BaseModel | None) -> Finding:
    """A paged finding comes back whole."""
    over_http = settings.url or (settings.token and not settings.kafka)
    async with (_through_the_api if over_http else _from_kafka)(settings, tenant, tool) as ask:
        finding: Finding = await (whole(ask, question) if isinstance(question, Paged) else ask(question))
    return finding


@asynccontextmanager
async def _through_the_api(settings: Settings, tenant: str | None, tool: str) -> AsyncIterator[Ask]:
    with connect(settings, tenant, ("auditor", "question-auditor")) as client:
        yield lambda question: asyncio.to_thread(_fetch, client, tool, question)


def _fetch(client: Client, tool: str, question: BaseModel | None) -> Finding:
    path, fields = f"/v1/audit/{tool}", question.model_dump(mode="json", by_alias=True) if question else {}
    return _FINDINGS[tool].model_validate(
        client.post(path, fields) if tool == "verify" else client.get(path, **fields)
    )


@asynccontextmanager
async def _from_kafka(settings: Settings, tenant: str | None, tool: str) -> AsyncIterator[Ask]:
    async with connected(settings, 10) as connections:
        admin = connections.admin
        if tool in ("checkpoint", "verify"):
            yield lambda kept: checkpoints.verify(admin, kept) if kept else checkpoints.checkpoint(admin)
            return
        log = (await admin.shape(PERMISSION_CHANGES)).topic_id
        # Folded afresh, so that the answer rests on the log and on no file that could have been altered.
        with tempfile.TemporaryDirectory(prefix="privity-audit-") as folder:
            async with following(
                connections, "audit", log, folder=Path(folder), patience=_FOLD_SECONDS
            ) as access:
                yield partial(getattr(Auditing(access.barrier, admin), tool), tenant or DEFAULT_TENANT)

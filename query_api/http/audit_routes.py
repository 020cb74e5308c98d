"""Defines the auditor's routes. Each answers in CSV when asked with `Accept: text/csv`."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Query, Request, Response

from infra import background
from processors.audit import checkpoints, questions
from processors.audit.auditor import AuditService, all_pages
from processors.audit.certificate import Certificate
from processors.audit.checkpoints import Checkpoint, Verification
from processors.audit.csv_export import as_csv
from processors.audit.findings import Access, Disclosures, Finding, Log, Who, Why
from processors.audit.history import DocumentQuestion, History
from query_api.errors import MissingRoleError
from query_api.http.disconnects import until_disconnected
from query_api.http.parameters import Auditor

Q = TypeVar("Q", bound=questions.Paged)

_AUDITS_AT_ONCE = 2


def audit_routes(auditing: AuditService) -> APIRouter:
    # However much one tenant's auditors ask, they leave threads for the others.
    turns = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(_AUDITS_AT_ONCE))

    async def while_wanted(asker: Auditor, request: Request) -> AsyncIterator[None]:
        async with until_disconnected(request), turns[asker.tenant]:
            yield

    router = APIRouter(
        prefix="/v1/audit",
        tags=["audit"],
        responses={200: {"content": {"text/csv": {}}}},
        dependencies=[Depends(while_wanted, scope="function")],
    )

    @router.get("/log", response_model=Log)
    async def log(
        asker: Auditor, question: Annotated[questions.LogQuestion, Query()], request: Request
    ) -> Any:
        """Lists the permission log, oldest first."""
        return await _paged(request, lambda each: auditing.log(asker.tenant, each), question)

    @router.get("/who", response_model=Who)
    async def who(
        asker: Auditor, question: Annotated[questions.WhoQuestion, Query()], request: Request
    ) -> Any:
        """Says who could read a document at a moment, or at any moment of a period."""
        return await _as_asked(request, await auditing.who(asker.tenant, question))

    @router.get("/explain", response_model=Why)
    async def explain(
        asker: Auditor, question: Annotated[questions.WhyQuestion, Query()], request: Request
    ) -> Any:
        """Lists the events by which a user could, or could not, read a document."""
        return await _as_asked(request, await auditing.explain(asker.tenant, question))

    @router.get("/access", response_model=Access)
    async def access(
        asker: Auditor, question: Annotated[questions.AccessQuestion, Query()], request: Request
    ) -> Any:
        """Lists what a user could read."""
        return await _paged(request, lambda each: auditing.access(asker.tenant, each), question)

    @router.get("/disclosures", response_model=Disclosures)
    async def disclosures(
        asker: Auditor, question: Annotated[questions.DisclosuresQuestion, Query()], request: Request
    ) -> Any:
        """Lists who was shown what, by any route, oldest first."""
        if question.questions and "question-auditor" not in asker.roles:
            raise MissingRoleError("Seeing what was asked needs the role question-auditor.")
        return await _paged(request, lambda each: auditing.disclosures(asker.tenant, each), question)

    @router.get("/history", response_model=History)
    async def history(
        asker: Auditor, question: Annotated[DocumentQuestion, Query()], request: Request
    ) -> Any:
        """Lists every publish, delete, purge and hold of a document, under each id that it has had."""
        return await _as_asked(request, await auditing.history(asker.tenant, question))

    @router.get("/certificate", response_model=Certificate)
    async def certificate(
        asker: Auditor, question: Annotated[DocumentQuestion, Query()], request: Request
    ) -> Any:
        """States what the purges of a document erased and verified, and what they could not reach."""
        return await _as_asked(request, await auditing.certificate(asker.tenant, question))

    @router.get("/checkpoint", response_model=Checkpoint)
    async def checkpoint(_: Auditor, request: Request) -> Any:
        """Returns hashes of both logs as they are now. Keep them outside the system."""
        return await _as_asked(request, await checkpoints.checkpoint(auditing.admin))

    @router.post("/verify", response_model=Verification)
    async def verify(_: Auditor, kept: Checkpoint, request: Request) -> Any:
        """Checks whether the logs still begin with what a checkpoint covered."""
        return await _as_asked(request, await checkpoints.verify(auditing.admin, kept))

    return router


async def _paged(request: Request, ask: Callable[[Q], Awaitable[Any]], question: Q) -> Response:
    # A spreadsheet has no place for a cursor, and must not look complete when it is not.
    return await _as_asked(
        request, await (all_pages(ask, question) if _wants_csv(request) else ask(question))
    )


async def _as_asked(request: Request, finding: Finding) -> Response:
    if _wants_csv(request):
        table = await background.run(lambda: as_csv(finding.columns, background.paced(finding.rows())))
        return Response(table, media_type="text/csv")
    return Response(finding.model_dump_json(), media_type="application/json")


def _wants_csv(request: Request) -> bool:
    return request.headers.get("accept", "").startswith("text/csv")

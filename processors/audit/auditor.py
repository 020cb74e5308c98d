"""Offers the auditor's tools, for the API and the command line alike."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from infra import background
from processors.access.gate import BarrierLike
from processors.audit import disclosures, questions
from processors.audit.findings import Access, Disclosures, Log, Page, Who, Why
from processors.audit.who_and_why import AccessAudit
from topics.admin import Admin

T = TypeVar("T")
P = TypeVar("P", bound=Page)
Q = TypeVar("Q", bound=questions.Paged)


@dataclass(frozen=True)
class AuditService:
    barrier: BarrierLike
    admin: Admin

    async def log(self, tenant: str, question: questions.LogQuestion) -> Log:
        return await self._inquire(tenant, lambda inquiry: inquiry.log.page(question))

    async def who(self, tenant: str, question: questions.WhoQuestion) -> Who:
        return await self._inquire(tenant, lambda inquiry: inquiry.who(question))

    async def explain(self, tenant: str, question: questions.WhyQuestion) -> Why:
        return await self._inquire(tenant, lambda inquiry: inquiry.why(question))

    async def access(self, tenant: str, question: questions.AccessQuestion) -> Access:
        return await self._inquire(tenant, lambda inquiry: inquiry.access(question))

    async def disclosures(self, tenant: str, question: questions.DisclosuresQuestion) -> Disclosures:
        unread = await disclosures.unread_offsets(self.admin, question)
        return await background.run(
            lambda: disclosures.read_page(self.admin.cluster, unread, tenant, question)
        )

    async def _inquire(self, tenant: str, ask: Callable[[AccessAudit], T]) -> T:
        now = await self.barrier.cross([tenant])
        return await background.run(lambda: ask(AccessAudit(self.barrier.view, tenant, now)))


async def all_pages(ask: Callable[[Q], Awaitable[P]], question: Q) -> P:
    """Returns every page from the question's cursor on, as one."""
    found = await ask(question.model_copy(update={"limit": questions.MAX_PAGE}))
    while found.next is not None:
        found = found.followed_by(
            await ask(question.model_copy(update={"limit": questions.MAX_PAGE, "cursor": found.next}))
        )
    return found

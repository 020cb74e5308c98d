"""Offers the auditor's tools, for the API and the command line alike."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from infra import background
from processors.access.gate import BarrierLike
from processors.audit import disclosures, questions
from processors.audit.certificate import Certificate
from processors.audit.certifying import certificate_of
from processors.audit.findings import Access, Disclosures, Log, Page, Who, Why
from processors.audit.history import DocumentQuestion, Dossier, History, history_of, read_document
from processors.audit.who_and_why import AccessAudit
from processors.records.purge_log import PurgeLog
from topics.admin import Admin
from topics.declarations import DOCUMENT_CHANGES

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

    async def history(self, tenant: str, question: DocumentQuestion) -> History:
        dossier, now = await self._dossier(tenant, question.document)
        return await background.run(lambda: history_of(dossier, self.barrier.view, tenant, now))

    async def certificate(self, tenant: str, question: DocumentQuestion) -> Certificate:
        dossier, _ = await self._dossier(tenant, question.document)
        shown = []
        for name in dossier.ids:
            asked = questions.DisclosuresQuestion.model_validate({"document": name, "questions": True})
            shown += (await all_pages(partial(self.disclosures, tenant), asked)).disclosures
        return await background.run(lambda: certificate_of(question.document, dossier, shown))

    @cached_property
    def _purge_log(self) -> PurgeLog:
        return PurgeLog(self.admin)

    async def _dossier(self, tenant: str, document: str) -> tuple[Dossier, int]:
        """Returns it with the offset at which the barrier was crossed."""
        admin, view, now = self.admin, self.barrier.view, await self.barrier.cross([tenant])
        starts, ends = await admin.starts(DOCUMENT_CHANGES), await admin.ends(DOCUMENT_CHANGES)
        unread = {partition: range(starts[partition], end) for partition, end in ends.items() if end}
        ids, mentions = await background.run(
            lambda: read_document(admin.cluster, unread, view, tenant, document, now)
        )
        await self._purge_log.catch_up()
        return Dossier(ids, mentions, {name: self._purge_log.of(tenant, name) for name in ids}), now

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

"""Makes a review's rows. A cell comes from the tags when they can tell, and otherwise from asking."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from query_api.filters import Filters
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.answerer import UNSURE
from query_api.query.answer.cited_text import CitedText
from query_api.query.answer.quotations import Quotation
from query_api.query.answer.terms import Verdict, verdict_on
from query_api.query.models import AskRequest
from query_api.query.parse.asked_terms import asked_term
from query_api.query.parse.directions import yes_or_no
from query_api.query.replies import NOT_FOUND, final_reply
from query_api.query.service import QueryService
from query_api.register.agreement import Agreement
from query_api.review.models import Cell, Column, ReviewRequest, ReviewRow
from query_api.review.values import value_in
from schemas.events.documents import DocumentVersion
from schemas.model.access import Asker, Scope
from schemas.model.terms import TERMS

# A contract nearly always says these in so many words, if it has them at all.
_PLAIN_TO_SEE = ("governing_law", "renews_automatically")


@dataclass(frozen=True)
class RowMaker:
    queries: QueryService
    asker: Asker
    request: ReviewRequest
    # The term that each column asks about, if any.
    terms: Sequence[str | None]

    @classmethod
    async def of(cls, queries: QueryService, index: PermittedIndex, request: ReviewRequest) -> Self:
        async def term_of(column: Column) -> str | None:
            asked = await asked_term(column.question, index) if request.interpret else None
            fits = asked and asked.is_plain and column.type in (None, "text", TERMS[asked.name].type)
            return asked.name if asked and fits else None

        return cls(
            queries, index.clearance.asker, request, [await term_of(each) for each in request.questions]
        )

    @property
    def names(self) -> list[str]:
        return [each for each in self.terms if each]

    async def row(self, agreement: Agreement) -> ReviewRow:
        entry, columns = agreement.original.entry, zip(self.request.questions, self.terms, strict=True)
        cells = [await self._cell(agreement, column, name) for column, name in columns]
        for cell, name in zip(cells, self.terms, strict=True):
            cell.rests_on = _uncited(agreement, cell, name)
        return ReviewRow(
            tenant=entry.tenant,
            document=entry.document,
            version=entry.version,
            title=entry.title,
            cells=cells,
        )

    async def _cell(self, agreement: Agreement, column: Column, name: str | None) -> Cell:
        verdict = _verdict(agreement, name) if name else None
        if not (name and verdict):
            cell = await self._asked(agreement, column)
            if name and any(name in each.tags for each in agreement.members) and TERMS[name].type == "yes_no":
                # An amendment has taken it away.
                cell.value = yes_or_no(column.question, name, None) if agreement.amendments else None
            elif column.type and cell.status == "answered":
                cell.value = value_in(column.question, column.type, cell.citations)
            return cell
        standing = verdict.stated.source.standing if verdict.stated else None
        # Only an answer says what has become of changed words, and what is yet to.
        is_changed = standing and (standing.marks or standing.successors or standing.provisions)
        cell = await self._asked(agreement, column) if is_changed else _from_tags(agreement, verdict)
        cell.value = verdict.value
        if TERMS[name].type == "yes_no":
            is_clear = verdict.status != "unsure" or verdict.value is not None
            truth = None if verdict.value is None else bool(verdict.value)
            cell.value = yes_or_no(column.question, name, truth) if is_clear else None
        return cell

    async def _asked(self, agreement: Agreement, column: Column) -> Cell:
        entry, request = agreement.original.entry, self.request
        is_own = entry.tenant == self.asker.tenant
        asked = AskRequest(
            question=column.question,
            filters=Filters(documents=(entry.document,)),
            scopes=request.scopes - {"public"} if is_own else frozenset[Scope]({"public"}),
            interpret=request.interpret,
            as_of=request.as_of,
        )
        reply = await final_reply(await self.queries.ask(self.asker, asked, use_cache=False, record=False))
        return Cell.model_validate(reply, from_attributes=True)


def _uncited(agreement: Agreement, cell: Cell, name: str | None) -> list[DocumentVersion]:
    """Returns the amendments that a term was folded from, and the relatives that a note names."""
    standing, notes = agreement.original.standing, " ".join(cell.notes)
    if standing is None:
        return []
    applying = (e for e in agreement.amendments if e.standing and e.standing.since <= agreement.as_of)
    used = {e.entry.address for e in applying if name} | {e.address for e in standing.successors if notes}
    return [
        DocumentVersion(tenant=address[0], document=address[1], version=each.revision.version)
        for address, each in standing.family.items()
        if address in used or (each.title in notes and address != agreement.original.entry.address)
    ]


def _verdict(agreement: Agreement, name: str) -> Verdict | None:
    entry = agreement.original.entry
    if (
        name in _PLAIN_TO_SEE
        and entry.is_agreement
        and not (agreement.lacks_its_base or agreement.amendments)
    ):
        return verdict_on(agreement, name) or Verdict("not_found", None, None)
    return verdict_on(agreement, name)


def _from_tags(agreement: Agreement, verdict: Verdict) -> Cell:
    if verdict.stated is None:
        return Cell(status="not_found", answer=verdict.in_words or NOT_FOUND, citations=[], degraded=[])
    text, citation = CitedText(), agreement.cite(verdict.stated)
    if verdict.status == "unsure":
        text.doubt(UNSURE)
    if verdict.in_words:
        text.state(verdict.in_words, citation)
    text.quote(
        Quotation([citation], False), None if citation.validity == "current" else citation.validity.title()
    )
    return Cell(status=text.status, answer=text.text, citations=text.citations, degraded=[])

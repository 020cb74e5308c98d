"""Asks the same questions of each of many documents, and exports the rows that it made."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel, Field

from infra import background
from infra.signing import Signer
from query_api.candidates import PermittedDocument
from query_api.errors import RefusalError
from query_api.filters import Filters
from query_api.permitted_index import IndexGate
from query_api.query.models import AskRequest, DatedRequest, QueryText
from query_api.query.replies import final_reply
from query_api.query.service import QueryService
from query_api.query_log import QueryLog, shown_spans
from query_api.review.table import MAX_DOCUMENTS, MAX_QUESTIONS, Cell, Review, ReviewRow, as_workbook
from schemas.events.internal import Shown
from schemas.model.access import DEFAULT_SCOPES, WITH_PUBLIC, Asker, Scope


class ReviewRequest(DatedRequest):
    questions: list[QueryText] = Field(min_length=1, max_length=MAX_QUESTIONS)


class Progress(BaseModel):
    done: int
    total: int


@dataclass(frozen=True)
class ReviewService:
    gate: IndexGate
    queries: QueryService
    query_log: QueryLog
    signer: Signer

    async def rows(self, asker: Asker, request: ReviewRequest) -> AsyncGenerator[Progress | ReviewRow]:
        index = await self.gate.permitted_index(asker, request.scopes, request.filters)
        documents, more = await index.list_documents(MAX_DOCUMENTS)
        if more:
            raise RefusalError(
                f"A review covers at most {MAX_DOCUMENTS:,} documents. Narrow it by matter or tag."
            )
        yield Progress(done=0, total=len(documents))
        for done, document in enumerate(sorted(documents, key=lambda each: each.revision.document), 1):
            while True:
                row = await self._row(asker, request, document)
                # A long review outlasts its first clearance, and even a title is a disclosure.
                index = await self.gate.permitted_index(asker, request.scopes)
                # If only an amendment was taken away meanwhile, the row is made again without it.
                if index.may_read({each.address for each in row.sources()}) or not index.may_read(
                    [row.address]
                ):
                    break
            if index.may_read([row.address]):
                record = partial(self.query_log.record, index.clearance)
                answers = zip(request.questions, row.cells, strict=True)
                await asyncio.gather(
                    *(record("ask", question, shown_spans(cell.citations)) for question, cell in answers),
                    record("review", None, [Shown.of(row)]),
                )
                row.seal = self.signer.sign(*_sealed(asker, request.questions, row))
                yield row
            yield Progress(done=done, total=len(documents))

    async def workbook(self, asker: Asker, review: Review) -> tuple[bytes, int]:
        """Returns an Excel file of the rows that the asker may still read, and how many others it left out."""
        rows = await background.run(lambda: self._genuine(asker, review))
        scopes = WITH_PUBLIC if any(row.tenant != asker.tenant for row in rows) else DEFAULT_SCOPES
        index = await self.gate.permitted_index(asker, scopes)
        found = await index.documents({each.address for row in rows for each in row.sources()})
        kept = [
            row
            for row in rows
            if all(
                e.address in found and found[e.address].manifest.purged_through < e.version
                for e in row.sources()
            )
        ]
        content = await background.run(lambda: as_workbook(review.model_copy(update={"rows": kept})))
        shown = [
            each
            for row in kept
            for each in (Shown.of(row), *shown_spans(c for cell in row.cells for c in cell.citations))
        ]
        await self.query_log.record(index.clearance, "export", None, shown)
        return content, len(rows) - len(kept)

    async def _row(self, asker: Asker, request: ReviewRequest, document: PermittedDocument) -> ReviewRow:
        (tenant, name), cells = document.revision.address, []
        scopes = request.scopes - {"public"} if tenant == asker.tenant else frozenset[Scope]({"public"})
        for question in request.questions:
            asked = AskRequest(
                question=question,
                filters=Filters(documents=(name,)),
                scopes=scopes,
                interpret=request.interpret,
                as_of=request.as_of,
            )
            reply = await final_reply(await self.queries.ask(asker, asked, use_cache=False, record=False))
            cells.append(Cell.model_validate(reply, from_attributes=True))
        version, title = document.revision.version, document.manifest.title
        return ReviewRow(tenant=tenant, document=name, version=version, title=title, cells=cells)

    def _genuine(self, asker: Asker, review: Review) -> list[ReviewRow]:
        for at, row in background.paced(enumerate(review.rows)):
            if not self.signer.has_signed(row.seal, *_sealed(asker, review.questions, row)):
                raise RefusalError(
                    f"rows.{at} is not a row that a review of these questions sent you. Send each row as it came, "
                    "or run the review again."
                )
        return list({row.address: row for row in review.rows}.values())


def _sealed(asker: Asker, questions: Sequence[str], row: ReviewRow) -> list[str]:
    # Nothing in the file depends on a score, which a client may round.
    content = row.model_dump_json(
        exclude={"seal": True, "cells": {"__all__": {"citations": {"__all__": {"score"}}}}}
    )
    return ["review row", asker.tenant, asker.user, content, *questions]

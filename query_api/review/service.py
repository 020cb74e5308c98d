"""Asks the same questions of each of many documents, and exports the rows that it made."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from infra import background
from infra.signing import Signer
from query_api.documents.browsing import listed
from query_api.errors import RefusalError
from query_api.query.models import AskRequest, Filters, QueryText, ScopedRequest
from query_api.query.service import QueryService
from query_api.query_log import shown_spans
from query_api.review.table import MAX_DOCUMENTS, MAX_QUESTIONS, Cell, Review, ReviewRow, as_workbook
from schemas.events.internal import Shown
from schemas.model.access import DEFAULT_SCOPES, WITH_PUBLIC, Asker
from schemas.names import document_key


class ReviewRequest(ScopedRequest):
    questions: list[QueryText] = Field(min_length=1, max_length=MAX_QUESTIONS)


class Progress(BaseModel):
    done: int
    total: int


@dataclass(frozen=True)
class ReviewService:
    service: QueryService
    signer: Signer

    async def rows(self, asker: Asker, request: ReviewRequest) -> AsyncGenerator[Progress | ReviewRow]:
        service = self.service
        cards, more = await listed(await service.cleared(asker, request), MAX_DOCUMENTS, None)
        if more:
            raise RefusalError(
                f"A review covers at most {MAX_DOCUMENTS:,} documents. Narrow it by matter or tag."
            )
        yield Progress(done=0, total=len(cards))
        for done, card in enumerate(sorted(cards, key=lambda card: card.document), 1):
            only, cells = Filters(documents=(card.document,)), []
            scopes = request.scopes - {"public"} if card.tenant == asker.tenant else frozenset({"public"})
            for question in request.questions:
                asked = {
                    "question": question,
                    "filters": only,
                    "scopes": scopes,
                    "interpret": request.interpret,
                }
                reply = await service.ask(asker, AskRequest.model_validate(asked), fresh=True, record=False)
                cells.append(Cell.model_validate(reply, from_attributes=True))
            # A long review outlasts its first clearance, and even a title is a disclosure.
            clearance = await service.gate.clearance(asker, request.scopes)
            if service.gate.admitted(clearance, [(card.tenant, card.document)]):
                row = ReviewRow(
                    **card.model_dump(include={"tenant", "document", "version", "title"}), cells=cells
                )
                answers = zip(request.questions, cells, strict=True)
                await asyncio.gather(
                    *(
                        service.query_log.record(clearance, "ask", text, shown_spans(cell.citations))
                        for text, cell in answers
                    ),
                    service.query_log.record(clearance, "review", None, [_title_of(row)]),
                )
                row.seal = self.signer.sign(*_sealed(asker, request.questions, row))
                yield row
            yield Progress(done=done, total=len(cards))

    async def workbook(self, asker: Asker, review: Review) -> tuple[bytes, int]:
        """Returns an Excel file of the rows that the asker may still read, and how many others it left out."""
        service = self.service
        rows = await background.run(lambda: self._genuine(asker, review))
        scopes = WITH_PUBLIC if any(row.tenant != asker.tenant for row in rows) else DEFAULT_SCOPES
        clearance = await service.gate.clearance(asker, scopes)
        readable = service.gate.admitted(clearance, [(row.tenant, row.document) for row in rows])
        manifests = await service.live.corpus.indexes.manifests.get(document_key(*each) for each in readable)
        kept = [
            row
            for row in rows
            if (manifest := manifests.get(document_key(row.tenant, row.document)))
            and manifest.card
            and manifest.purged_through < row.version
        ]
        content = await background.run(lambda: as_workbook(review.model_copy(update={"rows": kept})))
        shown = [
            each
            for row in kept
            for each in (_title_of(row), *shown_spans(c for cell in row.cells for c in cell.citations))
        ]
        await service.query_log.record(clearance, "export", None, shown)
        return content, len(rows) - len(kept)

    def _genuine(self, asker: Asker, review: Review) -> list[ReviewRow]:
        for at, row in background.paced(enumerate(review.rows)):
            if not self.signer.has_signed(row.seal, *_sealed(asker, review.questions, row)):
                raise RefusalError(
                    f"rows.{at} is not a row that a review of these questions sent you. Send each row as it came, "
                    "or run the review again."
                )
        return list({(row.tenant, row.document): row for row in review.rows}.values())


def _sealed(asker: Asker, questions: Sequence[str], row: ReviewRow) -> list[str]:
    # Nothing in the file depends on a score, which a client may round.
    content = row.model_dump_json(
        exclude={"seal": True, "cells": {"__all__": {"citations": {"__all__": {"score"}}}}}
    )
    return ["review row", asker.tenant, asker.user, content, *questions]


def _title_of(row: ReviewRow) -> Shown:
    return Shown(tenant=row.tenant, document=row.document, version=row.version, start=0, end=0)

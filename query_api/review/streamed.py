"""Sends a review's rows as they are made, keeps none, and lays out those that it is sent back."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from infra import background
from infra.signing import Signer
from query_api.candidates import PermittedDocument
from query_api.errors import RefusalError
from query_api.permitted_index import IndexGate
from query_api.query.service import QueryService
from query_api.query_log import QueryLog
from query_api.review.batches import batches
from query_api.review.cells import RowMaker
from query_api.review.disclosures import record_export, record_rows
from query_api.review.footing import documents_for_review
from query_api.review.layout import table_of
from query_api.review.models import Column, Progress, ReviewRequest, ReviewRow, SentRows
from query_api.spreadsheets import spreadsheet
from schemas.events.documents import DocumentVersion
from schemas.model.access import DEFAULT_SCOPES, WITH_PUBLIC, Asker
from schemas.model.citations import Citation


@dataclass(frozen=True)
class StreamedReviews:
    gate: IndexGate
    queries: QueryService
    query_log: QueryLog
    signer: Signer

    async def rows(self, asker: Asker, request: ReviewRequest) -> AsyncGenerator[Progress | ReviewRow]:
        """The total falls when a document is taken away, so that `done` is always the number of rows sent."""
        index = await self.gate.permitted_index(asker, request.scopes, request.filters)
        left, done = await documents_for_review(index), 0
        maker = await RowMaker.of(self.queries, index, request)
        yield Progress(done=0, total=len(left))
        while left:
            again = []
            async with aclosing(batches(self.gate, maker, left)) as made:
                async for batch in made:
                    for at, (row, sources) in enumerate(batch.rows, 1):
                        # A slow reader may take the last rows of a batch long after they were checked.
                        index = await self.gate.permitted_index(asker, request.scopes)
                        now = await index.documents({each.address for each in sources})
                        if all(
                            e.address in now and now[e.address].revision.version == e.version for e in sources
                        ):
                            await record_rows(self.query_log, index.clearance, request.questions, [row])
                            row.seal, done = (
                                self.signer.sign(*_sealed(asker, request.questions, row)),
                                done + 1,
                            )
                            yield row
                        elif row.address in now:
                            again.append(row.address)
                        yield Progress(done=done, total=done + len(again) + len(batch.rows) - at + batch.left)
                    if not batch.rows:
                        yield Progress(done=done, total=done + len(again) + batch.left)
            left = again

    async def workbook(self, asker: Asker, sent: SentRows) -> tuple[bytes, int]:
        """Returns an Excel file of the rows that the asker may still read, and how many others it left out."""
        rows = await background.run(lambda: self._genuine(asker, sent))
        scopes = WITH_PUBLIC if any(row.tenant != asker.tenant for row in rows) else DEFAULT_SCOPES
        index = await self.gate.permitted_index(asker, scopes)
        found = await index.documents({each.address for row in rows for each in row.sources()})
        kept = [row for row in rows if all(_still_stands(e, found.get(e.address)) for e in row.sources())]
        content = await background.run(lambda: spreadsheet("xlsx", "Review", *table_of(sent.questions, kept)))
        await record_export(self.query_log, index.clearance, kept)
        return content, len(rows) - len(kept)

    def _genuine(self, asker: Asker, sent: SentRows) -> list[ReviewRow]:
        for at, row in background.paced(enumerate(sent.rows)):
            if not self.signer.has_signed(row.seal, *_sealed(asker, sent.questions, row)):
                raise RefusalError(
                    f"rows.{at} is not a row that a review of these questions sent you. Send each row as it came, "
                    "or run the review again."
                )
        return list({row.address: row for row in sent.rows}.values())


def _still_stands(source: DocumentVersion, document: PermittedDocument | None) -> bool:
    if document is None or source.version <= document.manifest.purged_through:
        return False
    # A file that has been read again may have lost the cited words for being covered.
    if isinstance(source, Citation) and source.version == document.revision.version:
        return source.revision == document.manifest.text_hash
    return True


def _sealed(asker: Asker, columns: Sequence[Column], row: ReviewRow) -> list[str]:
    # Nothing in the file depends on a score, which a client may round.
    content = row.model_dump_json(
        exclude={"seal": True, "cells": {"__all__": {"citations": {"__all__": {"score"}}}}}
    )
    return ["review row", asker.tenant, asker.user, content, *(each.question for each in columns)]

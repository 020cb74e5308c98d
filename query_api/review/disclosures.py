"""Records a review's rows in the query log, at the moment when they are shown."""

import asyncio
from collections.abc import Sequence

from query_api.query_log import QueryLog, shown_spans
from query_api.review.models import Column, ReviewRow
from schemas.events.internal import Shown
from schemas.model.access import Clearance


async def record_rows(
    log: QueryLog, clearance: Clearance, columns: Sequence[Column], rows: Sequence[ReviewRow]
) -> None:
    asked = (
        log.record(
            clearance, "ask", each.question, shown_spans(c for row in rows for c in row.cells[at].citations)
        )
        for at, each in enumerate(columns)
    )
    if rows:
        await asyncio.gather(*asked, log.record(clearance, "review", None, _named(rows)))


async def record_export(log: QueryLog, clearance: Clearance, rows: Sequence[ReviewRow]) -> None:
    cited = (each for row in rows for cell in row.cells for each in cell.citations)
    await log.record(clearance, "export", None, [*_named(rows), *shown_spans(cited)])


def _named(rows: Sequence[ReviewRow]) -> list[Shown]:
    relatives = (each for row in rows for cell in row.cells for each in cell.rests_on)
    return [Shown.of(each) for each in (*rows, *relatives)]

"""Makes rows a few at a time, and hands on only those whose documents are still as they were."""

import time
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass

from query_api.errors import NotFoundError
from query_api.permitted_index import IndexGate
from query_api.review.cells import RowMaker
from query_api.review.footing import Footing, relatives_of
from query_api.review.models import ReviewRow
from schemas.events.documents import DocumentVersion
from schemas.names import Address

_ROWS_A_BATCH, _SECONDS_A_BATCH = 50, 0.5


@dataclass(frozen=True)
class Batch:
    # Each row has its seal, and comes with all the documents that it may tell of.
    rows: list[tuple[ReviewRow, list[DocumentVersion]]]
    # How things stood once they were made.
    footing: Footing
    # How many documents are still to do.
    left: int


async def batches(gate: IndexGate, maker: RowMaker, addresses: Sequence[Address]) -> AsyncGenerator[Batch]:
    """A document that has gone is dropped. One whose family changed meanwhile is done again."""
    left, request = list(addresses), maker.request
    setting, as_of = (gate, maker.asker, request.scopes), request.as_of.isoformat()
    while some := left[:_ROWS_A_BATCH]:
        before = await Footing.now(*setting, some, as_of, maker.names)
        made, began = dict[Address, tuple[ReviewRow, list[DocumentVersion]]](), time.monotonic()
        for agreement in await before.agreements():
            if made and time.monotonic() - began > _SECONDS_A_BATCH:
                break
            try:
                row = await maker.row(agreement)
            except NotFoundError:
                # It was purged a moment ago.
                continue
            row.seal, degraded = str(before.seal(row.address)), sorted(before.index.degraded)
            for cell in row.cells:
                cell.degraded = cell.degraded or degraded
            made[row.address] = row, [*row.sources(), *relatives_of(agreement)]
        after = await Footing.now(*setting, some, as_of)
        kept = {address: each for address, each in made.items() if after.seal(address) == each[0].seal}
        left = [each for each in some if after.has(each) and each not in kept] + left[_ROWS_A_BATCH:]
        yield Batch(list(kept.values()), after, len(left))

"""Creates, reads, checks and exports a user's saved reviews. Every read passes the gate again."""

import asyncio
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from more_itertools import chunked, map_reduce

from infra import background
from query_api.errors import NO_SUCH_DOCUMENT, NotFoundError, OutdatedError, RefusalError
from query_api.permitted_index import IndexGate
from query_api.permitted_saved import Folder
from query_api.query_log import QueryLog
from query_api.review.checks import add_checks, save_check
from query_api.review.disclosures import record_export, record_rows
from query_api.review.footing import Footing, documents_for_review
from query_api.review.jobs import REVIEWS, ReviewJobs, row_name
from query_api.review.layout import table_of
from query_api.review.models import (
    MAX_QUESTIONS,
    NewCheck,
    NewReview,
    ReviewHead,
    ReviewPage,
    ReviewRow,
    SavedReview,
)
from query_api.review.playbooks import playbook_named
from query_api.spreadsheets import FileFormat, spreadsheet
from schemas.model.access import Asker
from schemas.names import Address

MOST_REVIEWS = 1000
_ID = re.compile(r"[0-9a-f]{16}")
_READ_AT_ONCE = 16


@dataclass(frozen=True)
class _Table:
    """Holds a review as one asker may see it now."""

    review: SavedReview
    folder: Folder
    footing: Footing
    names: set[str]

    @property
    def done(self) -> list[Address]:
        return [each for each in self.footing.addresses if row_name(self.footing, each) in self.names]

    async def rows(self, addresses: Sequence[Address]) -> list[ReviewRow]:
        checks = map_reduce(
            (e for e in self.names if e.startswith("check.")), lambda each: each.split(".")[1]
        )

        async def read(address: Address) -> ReviewRow | None:
            row = await self.folder.get(row_name(self.footing, address), ReviewRow)
            if row is None or not all(self.footing.has(each.address) for each in row.sources()):
                return None
            await add_checks(self.folder, checks.get(self.footing.key(address), ()), self.footing, row)
            return row

        found = [
            row
            for some in chunked(addresses, _READ_AT_ONCE)
            for row in await asyncio.gather(*map(read, some))
        ]
        return list(filter(None, found))


@dataclass(frozen=True)
class SavedReviews:
    gate: IndexGate
    jobs: ReviewJobs
    query_log: QueryLog

    async def create(self, asker: Asker, request: NewReview) -> ReviewPage:
        playbook = await playbook_named(self.gate, asker, request.playbook) if request.playbook else None
        columns = [*(playbook.questions if playbook else ()), *request.questions]
        if not 0 < len(columns) <= MAX_QUESTIONS:
            raise RefusalError(
                f"A review has 1 to {MAX_QUESTIONS} questions, and this one has {len(columns)}."
            )
        reviews = await self.gate.saved(asker, REVIEWS)
        if len(await reviews.names()) >= MOST_REVIEWS:
            raise RefusalError(
                f"You have {MOST_REVIEWS:,} saved reviews, which is the most. Delete some first."
            )
        index = await self.gate.permitted_index(asker, request.scopes, request.filters)
        review = SavedReview(
            id=secrets.token_hex(8),
            name=request.name or request.playbook or columns[0].question[:80],
            created=datetime.now(UTC),
            columns=columns,
            documents=await documents_for_review(index),
            **request.model_dump(include={"as_of", "scopes", "interpret"}),
        )
        await reviews.put(review.id, review)
        return await self.page(asker, review.id, 0, None)

    async def listed(self, asker: Asker) -> list[ReviewHead]:
        """Returns the latest first, and nothing that depends on a document."""
        reviews = await self.gate.saved(asker, REVIEWS)
        found = [await reviews.get(each, ReviewHead) for each in await reviews.names()]
        return sorted(filter(None, found), key=lambda each: each.created, reverse=True)

    async def page(self, asker: Asker, id_: str, limit: int, cursor: str | None) -> ReviewPage:
        table = await self._table(asker, id_)
        done = table.done
        if len(done) < len(table.footing.addresses):
            await self.jobs.start(asker, id_)
        left = [each for each in done if cursor is None or _cursor(each) > cursor]
        rows = await table.rows(left[:limit])
        await record_rows(self.query_log, table.footing.index.clearance, table.review.columns, rows)
        return ReviewPage(
            **table.review.model_dump(include=set(ReviewHead.model_fields)),
            done=len(done),
            total=len(table.footing.addresses),
            rows=rows,
            next=_cursor(left[limit - 1]) if 0 < limit < len(left) else None,
            problem=self.jobs.problems.get(id_) if len(done) < len(table.footing.addresses) else None,
        )

    async def export(self, asker: Asker, id_: str, file_format: FileFormat) -> bytes:
        table = await self._table(asker, id_)
        rows, total = await table.rows(table.done), len(table.footing.addresses)
        if len(rows) < total:
            await self.jobs.start(asker, id_)
            raise OutdatedError(
                f"Only {len(rows):,} of {total:,} rows are ready. Export it when the rest are."
            )
        content = await background.run(
            lambda: spreadsheet(file_format, "Review", *table_of(table.review.columns, rows))
        )
        await record_export(self.query_log, table.footing.index.clearance, rows)
        return content

    async def check(self, asker: Asker, id_: str, given: NewCheck) -> ReviewRow:
        address = (given.tenant or asker.tenant, given.document)
        table = await self._table(asker, id_, address)
        if given.column >= len(table.review.columns):
            raise RefusalError(f"There is no such column. The review has {len(table.review.columns)}.")
        if not table.footing.addresses:
            raise NotFoundError(
                NO_SUCH_DOCUMENT.replace("those that you can read", "the review's that you can read")
            )
        row = next(iter(await table.rows([address])), None)
        if row is None or given.seal not in (None, row.seal):
            raise OutdatedError("The row is not ready, or its documents have changed. Read the review again.")
        name = await save_check(table.folder, table.footing, row, table.review.columns[given.column], given)
        # A purge may have run before that was written.
        table = await self._table(asker, id_, address)
        if table.footing.seal(address) != row.seal or not (rows := await table.rows([address])):
            await table.folder.remove(name)
            raise OutdatedError("The row's documents have just changed. Read the review again.")
        await record_rows(self.query_log, table.footing.index.clearance, table.review.columns, rows)
        return rows[0]

    async def delete(self, asker: Asker, id_: str) -> None:
        await self._saved(asker, id_)
        await self.jobs.stop(id_)
        # The rows go first, so that none is left that nobody could delete.
        await (await self.gate.saved(asker, id_)).remove()
        await (await self.gate.saved(asker, REVIEWS)).remove(id_)

    async def _saved(self, asker: Asker, id_: str) -> SavedReview:
        found = (
            await (await self.gate.saved(asker, REVIEWS)).get(id_, SavedReview)
            if _ID.fullmatch(id_)
            else None
        )
        if found is None:
            raise NotFoundError("You have no such review. `privity reviews list` gives yours.")
        return found

    async def _table(self, asker: Asker, id_: str, only: Address | None = None) -> _Table:
        review, folder = await self._saved(asker, id_), await self.gate.saved(asker, id_)
        addresses = [each for each in review.documents if only in (None, each)]
        footing = await Footing.now(self.gate, asker, review.scopes, addresses, review.as_of.isoformat())
        return _Table(review, folder, footing, set(await folder.names()))


def _cursor(address: Address) -> str:
    """It sorts as the rows do, and names only one that was returned."""
    return f"{address[1].encode().hex()}.{address[0].encode().hex()}"

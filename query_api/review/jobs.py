"""Makes the rows that a saved review lacks, in the background, and takes unfinished ones up after a restart.

A row is saved under its seal, so any replica may make it, and a change in its family simply leaves it missing.
"""

import asyncio
import contextvars
from collections.abc import Hashable
from contextlib import aclosing
from weakref import WeakValueDictionary

import structlog
from cachetools import TTLCache
from pydantic import BaseModel

from infra.retries import retry_outages
from query_api.errors import OverloadError
from query_api.permitted_index import IndexGate
from query_api.query.service import QueryService
from query_api.review.batches import batches
from query_api.review.cells import RowMaker
from query_api.review.footing import Footing
from query_api.review.models import ReviewRequest, SavedReview
from schemas.errors import PrivityError
from schemas.model.access import Asker
from schemas.names import Address

REVIEWS = "reviews"
_UNFINISHED = "unfinished reviews"
# A row that had to do without some part is tried again, and kept as it is in the last round.
_ROUNDS, _TRIES, _REST_SECONDS = 3, 20, 1
_REVIEWS_A_USER, _PROBLEM_SECONDS = 2, 10

log = structlog.get_logger()


class _Owner(BaseModel):
    tenant: str
    user: str


def row_name(footing: Footing, address: Address) -> str:
    return f"row.{footing.key(address)}.{footing.seal(address)}"


class ReviewJobs:
    def __init__(self, gate: IndexGate, queries: QueryService) -> None:
        self._gate, self._queries = gate, queries
        self._tasks = dict[str, asyncio.Task[None]]()
        self._turns = WeakValueDictionary[Hashable, asyncio.Semaphore]()
        # Why a review's job has just ended early. It is tried again once that has been forgotten.
        self.problems = TTLCache[str, str](10_000, _PROBLEM_SECONDS)

    async def start(self, asker: Asker, review: str) -> None:
        if review not in self._tasks and review not in self.problems:
            await self._gate.shared_folder(_UNFINISHED).put(
                review, _Owner(tenant=asker.tenant, user=asker.user)
            )
            self._spawn(asker, review)

    async def resume(self) -> None:
        unfinished = self._gate.shared_folder(_UNFINISHED)
        for review in await retry_outages(unfinished.names):
            try:
                if owner := await unfinished.get(review, _Owner):
                    self._spawn(Asker(owner.tenant, owner.user), review)
            except PrivityError as error:
                log.warning("review not resumed", cause=str(error))

    async def stop(self, review: str | None = None) -> None:
        """Without a review, it stops them all."""
        tasks = [task for each, task in self._tasks.items() if review in (None, each)]
        for each in tasks:
            each.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _spawn(self, asker: Asker, review: str) -> None:
        if review not in self._tasks:
            # It outlives the request, and must not keep that one's trace.
            task = self._tasks[review] = asyncio.create_task(
                self._run(asker, review), context=contextvars.Context()
            )
            task.add_done_callback(lambda _: self._tasks.pop(review))

    async def _run(self, asker: Asker, review: str) -> None:
        try:
            async with self._turns.setdefault((asker.tenant, asker.user), asyncio.Semaphore(_REVIEWS_A_USER)):
                rounds = 0
                while not await retry_outages(lambda: self._fill(asker, review, rounds >= _ROUNDS), _TRIES):  # noqa: B023
                    rounds += 1
                    await asyncio.sleep(_REST_SECONDS)
            await self._gate.shared_folder(_UNFINISHED).remove(review)
        except PrivityError as error:
            self.problems[review] = str(error)
        except Exception:
            log.exception("review failed")
            self.problems[review] = "The review failed for a reason that the server's log gives."

    async def _fill(self, asker: Asker, review: str, keeps_degraded: bool) -> bool:
        """Returns whether no row is missing."""
        reviews, folder = await self._gate.saved(asker, REVIEWS), await self._gate.saved(asker, review)
        if (saved := await reviews.get(review, SavedReview)) is None:
            await folder.remove()
            return True
        setting, as_of = (self._gate, asker, saved.scopes), saved.as_of.isoformat()
        footing, names = await Footing.now(*setting, saved.documents, as_of), set(await folder.names())
        missing = [each for each in footing.addresses if row_name(footing, each) not in names]
        # One of them may have been written just after a purge, by a replica that then failed.
        for name in names - {row_name(footing, each) for each in footing.addresses}:
            if name.startswith("row."):
                await folder.remove(name)
        request = ReviewRequest(
            questions=saved.columns, scopes=saved.scopes, interpret=saved.interpret, as_of=saved.as_of
        )
        maker, is_whole = await RowMaker.of(self._queries, footing.index, request), True
        try:
            async with aclosing(batches(self._gate, maker, missing)) as made:
                async for batch in made:
                    rows = [
                        e for e in batch.rows if keeps_degraded or not any(c.degraded for c in e[0].cells)
                    ]
                    kept = {row_name(batch.footing, row.address): (row, sources) for row, sources in rows}
                    await asyncio.gather(*(folder.put(name, *each) for name, each in kept.items()))
                    # A purge, or a delete of the review, may have run before these were written.
                    if review not in await reviews.names():
                        return False
                    now = await Footing.now(*setting, [row.address for row, _ in rows], as_of)
                    gone = [name for name, (row, _) in kept.items() if now.seal(row.address) != row.seal]
                    await asyncio.gather(*map(folder.remove, gone))
                    is_whole &= len(rows) == len(batch.rows) and not gone
        except OverloadError:
            return False
        return is_whole

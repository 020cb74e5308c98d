"""Finds the holds that stand in the way of a purge, on any id that either log links to the document."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from infra import background
from processors.access.gate import BarrierLike
from processors.access.holds import Hold, holds_on, ids_of
from processors.access.view import View
from processors.records.document_log import LinkedIds, may_name
from schemas.errors import UnavailableError
from schemas.events.documents import DocumentChange
from schemas.model.catalog import Catalog
from schemas.model.receipts import Receipts
from schemas.names import document_key
from topics.admin import Admin
from topics.declarations import DELETING, DOCUMENT_CHANGES
from topics.reader import Reader, readable_events


class ReceiptsLike(Protocol):
    async def get(self, ids: Iterable[str]) -> dict[str, Receipts]: ...


@dataclass(frozen=True)
class Holding:
    """Says what covers one document."""

    ids: set[str]
    holds: list[Hold]
    # The offset of an unreadable event that might have been a hold on it.
    doubt: int | None
    # The last permission event that was taken into account.
    offset: int

    def named(self) -> str:
        """Names the holds, without their reasons, which a publisher has no need of."""
        first, more = self.holds[0], len(self.holds) - 1
        case = f" in the case {first.case}" if first.case else ""
        others = f", and {more} more" if more else ""
        return f"the legal hold on {first.resource}{case} (offset {first.since}{others})"

    def why_in_doubt(self) -> str:
        return (
            f"The permission event at offset {self.doubt} is unreadable, and may be a legal hold on it. "
            "Send what it meant, then dismiss it."
        )


def holds_in_force(view: View, tenant: str, at: int, resource: str | None = None) -> list[Hold]:
    """Returns the tenant's holds, or those that were placed on this very resource, oldest first."""
    rows = view.rows(
        """SELECT since, target, value FROM facts INDEXED BY facts_by_value
           WHERE tenant = ?1 AND list = 'hold' AND since <= ?2 AND until > ?2 AND target = ifnull(?3, target)""",
        (tenant, at, resource),
    )
    return sorted(Hold(since, target, case or None) for since, target, case in rows)


@dataclass(frozen=True)
class HoldFinder:
    barrier: BarrierLike
    admin: Admin
    receipts: ReceiptsLike
    catalog: Callable[[], Awaitable[Catalog]]

    async def find(
        self, tenant: str, asked: Sequence[tuple[str, int | None]], unsent: Iterable[DocumentChange] = ()
    ) -> list[Holding]:
        """Takes documents, each with a time or None, and returns what has covered each since then, or does now."""
        if (await self.catalog()).lacks_receipts:
            raise UnavailableError(
                "The record of renames is being made again, and a legal hold may follow one. "
                "Wait for `privity rebuild`, or run it."
            )
        linked = LinkedIds()
        # Read before the receipts, so that a rename which the indexer takes meanwhile is in one or the other.
        linked.follow([*unsent, *await self._unrecorded_renames(tenant)])
        at = await self.barrier.cross([tenant])
        names, seen = [name for name, _ in asked], set[str]()
        while new := linked.of(names) - seen:
            seen |= new
            keys = {document_key(tenant, name): name for name in new}
            for key, receipts in (await self.receipts.get(keys)).items():
                linked.link(keys[key], [*receipts.former, *receipts.successors])
            await background.run(partial(self._link_renames, linked, tenant, new, at))
        return await background.run(
            lambda: [self._holding(tenant, linked.of([n]), since, at) for n, since in background.paced(asked)]
        )

    def _link_renames(self, linked: LinkedIds, tenant: str, names: Iterable[str], at: int) -> None:
        for name in background.paced(names):
            linked.link(name, ids_of(self.barrier.view, tenant, [name], at))

    def _holding(self, tenant: str, ids: set[str], since: int | None, at: int) -> Holding:
        view, first = self.barrier.view, at
        if since is not None:
            # An event of the same millisecond may have come after it.
            earlier = view.rows(
                "SELECT offset FROM events WHERE tenant = ? AND offset <= ? AND time < ? ORDER BY offset DESC LIMIT 1",
                (tenant, at, since),
            )
            first = next((offset for (offset,) in earlier), -1)
        found = holds_on(view, tenant, ids, at, first)
        doubt = next((each.since for each in found if each.is_doubt), view.closing(tenant, at))
        return Holding(ids, [each for each in found if not each.is_doubt], doubt, at)

    async def _unrecorded_renames(self, tenant: str) -> list[DocumentChange]:
        done, ends = await asyncio.gather(self.admin.committed(DELETING), self.admin.ends(DOCUMENT_CHANGES))

        def read(partition: int, start: int, end: int) -> list[DocumentChange]:
            # Another producer's open transaction must not hide one.
            with Reader(self.admin.cluster, DOCUMENT_CHANGES, partition, start, committed=False) as reader:
                events = readable_events(DOCUMENT_CHANGES, may_name({tenant}, (), reader.until(end)))
                return [event for _, event in events if event.tenant == tenant and event.renamed_from]

        unread = [(at, done.get(at, 0), end) for at, end in ends.items() if done.get(at, 0) < end]
        found = await asyncio.gather(*(background.run(partial(read, *each)) for each in unread))
        return [event for some in found for event in some]

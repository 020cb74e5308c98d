"""Tells records administrators what is under a legal hold, and turns away their purges of it."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from more_itertools import take

from infra import background
from processors.access.holds import Hold
from processors.audit.legal_holds import LegalHold, LegalHolds
from processors.audit.permission_log import PermissionLog
from processors.records.holding import HoldFinder, holds_in_force
from query_api.changes.submissions import PermissionSubmission
from query_api.errors import HeldError
from schemas.errors import UnavailableError
from schemas.events.documents import DocumentChange
from schemas.events.purges import PurgeRecord
from schemas.model.access import Asker
from schemas.names import canonical_id, canonical_name
from topics.declarations import PURGE_RECORDS
from topics.producer import Producer

# Notes are for a person at a terminal, and would only slow a feed of thousands.
_MOST_NOTED = 20


@dataclass(frozen=True)
class HoldService:
    finder: HoldFinder
    producer: Producer

    async def in_force(self, tenant: str, resource: str | None) -> LegalHolds:
        """Returns those that cover a document, those on a matter, or with no resource all of the tenant's."""
        view, ids, doubt = self.finder.barrier.view, set[str](), None
        if resource and resource.startswith("document:"):
            (found,) = await self.finder.find(tenant, [(resource.removeprefix("document:"), None)])
            holds, ids, doubt, at = found.holds, found.ids, found.doubt, found.offset
        else:
            at = await self.finder.barrier.cross([tenant])
            holds = await background.run(lambda: holds_in_force(view, tenant, at, resource))
        described = await background.run(lambda: _described(PermissionLog(view, tenant, at), holds))
        return LegalHolds(holds=described, ids=sorted(ids), doubt=doubt)

    async def refuse_held(self, asker: Asker, events: Sequence[DocumentChange]) -> None:
        """Raises if a hold covers any of the purges among them, once the attempt is on record."""
        if not (purges := [event for event in events if event.op == "purge"]):
            return
        found = await self.finder.find(asker.tenant, [(each.document, None) for each in purges], events)
        causes = [
            f"{purge.document} is covered by {holding.named()}." if holding.holds else None
            for purge, holding in zip(purges, found, strict=True)
        ]
        if not (first := next(filter(None, causes), None)):
            return
        attempts = [
            PurgeRecord.of(
                purge.revision(),
                "rejected",
                **purge.model_dump(include={"event_id", "actor", "reason"}),
                cause=cause or f"It came in one request with a purge under a hold: {first}",
                permissions_offset=found[0].offset,
            )
            for purge, cause in zip(purges, causes, strict=True)
        ]
        await self.producer.send(PURGE_RECORDS, attempts)
        raise HeldError(
            f"{first} It can be deleted, but not purged until the release. No event was accepted."
        )

    async def notes(self, asker: Asker, accepted: Iterable[PermissionSubmission]) -> list[str]:
        """Says which of the released resources are still held, and which holds have joined an earlier one."""
        notes = dict[str, None]()
        # The events stand all the same, and a purge looks for itself.
        with contextlib.suppress(UnavailableError):
            for event in take(_MOST_NOTED, (each for each in accepted if each.op in ("hold", "release"))):
                resource = canonical_name(str(event.target), ("document", "matter"))
                holds = (await self.in_force(asker.tenant, resource)).holds
                notes |= dict.fromkeys(take(_MOST_NOTED, _notes(asker, event, resource, holds)))
        return list(notes)


def _notes(
    asker: Asker, event: PermissionSubmission, resource: str, holds: Iterable[LegalHold]
) -> Iterator[str]:
    own = (resource, event.case and canonical_id(event.case))
    for hold in holds:
        case = f" in the case {hold.case}" if hold.case else ""
        if event.op == "release":
            yield f"{resource} is still covered by the legal hold on {hold.resource}{case}."
        elif (hold.resource, hold.case) == own and (hold.actor, hold.reason) != (asker.user, event.reason):
            yield (
                f"{resource} has been held{case} since offset {hold.offset}, by {hold.actor or 'nobody named'}. "
                "One release lifts both holds. To keep yours apart, place it with a case of its own."
            )


def _described(log: PermissionLog, holds: Sequence[Hold]) -> list[LegalHold]:
    events = {each.offset: each for each in log.events(background.paced(hold.since for hold in holds))}
    return [LegalHold(resource=hold.resource, **events[hold.since].model_dump()) for hold in holds]

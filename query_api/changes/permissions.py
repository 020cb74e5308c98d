"""Takes permission changes from access administrators, and tells them what each did not achieve."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from infra import background
from infra.background import paced
from infra.elasticsearch.receipts import ReceiptStore
from processors.access.advice import advisory_notes, undoes_revocation
from processors.access.barrier import Barrier
from processors.access.following.follower import LogFollower
from processors.access.unknown_names import KnownNames, UnknownName
from query_api.changes.submissions import PermissionSubmission, as_event, check_authority
from query_api.errors import RefusalError, TooLargeError
from schemas.errors import UnavailableError
from schemas.events.permissions import PermissionChange
from schemas.model.access import OPERATOR, Asker
from schemas.names import document_key
from topics.declarations import MAX_MESSAGE_BYTES, PERMISSION_CHANGES
from topics.producer import Producer

# A reply waits for the view, so that a feed is slowed to the pace at which its tenant's reads can follow.
_FOLD_SECONDS, _FOLD_SECONDS_AN_EVENT = 2, 0.001
_RECEIPTS_SECONDS, _ADVICE_SECONDS = 3, 3
# Advice is for a person at a terminal, and would only slow a feed of thousands.
_MOST_ADVISED, _MOST_NOTES = 100, 20


class PermissionsReply(BaseModel):
    offset: int = Field(description="The last event's offset in the permission log.")
    ignored: list[str] = Field(description="The ids of the events that repeat earlier ones.")
    withheld: list[str] = Field(
        description="With `keep_revocations`, the ids of those that were not written."
    )
    unknown: list[UnknownName] = Field(
        description="Where access was taken away: each unknown or renamed resource, and each unknown principal that "
        "is close to a known one. The events are applied all the same."
    )
    notes: list[str]


@dataclass(frozen=True)
class PermissionChanges:
    follower: LogFollower
    barrier: Barrier
    producer: Producer
    receipts: ReceiptStore

    async def change(
        self, asker: Asker, submissions: Sequence[PermissionSubmission], keep_revocations: bool
    ) -> PermissionsReply:
        check_authority(asker, submissions, "access-admin")
        view = self.follower.view
        events = await background.run(
            lambda: [
                as_event(PermissionChange, asker, at, dict(each))
                for at, each in enumerate(paced(submissions))
            ]
        )
        await self._refuse_twins(asker.tenant, events)
        withheld: list[PermissionChange] = []
        if keep_revocations:
            current = await self.barrier.cross([asker.tenant])
            withheld, events = await background.run(lambda: self._without_undoing(events, current))
        written = await self.write(asker, events)
        reply = PermissionsReply(
            offset=max(written, default=view.position - 1),
            ignored=[],
            withheld=[event.event_id for event in withheld],
            unknown=[],
            notes=[],
        )
        try:
            await self._advise(asker.tenant, written, reply)
        except UnavailableError:
            # The change holds all the same, and no name may pass for checked.
            names = dict.fromkeys(event.target for event in events if event.takes_access)
            reply.unknown = [UnknownName(name=name, nearest=None) for name in names]
            reply.notes = [
                "The change is in force, but its names could not be checked. See `privity status`."
            ]
        return reply

    async def write(self, asker: Asker, events: Sequence[PermissionChange]) -> dict[int, PermissionChange]:
        """Returns the events by offset, once Kafka has them and this replica has had time to fold them."""
        if any(event.op == "dismiss" for event in events):
            reach = await self._reach_of_dismissals(asker)
            events = [e.model_copy(update={"target": reach}) if e.op == "dismiss" else e for e in events]
        messages = await background.run(lambda: [(event.key, _encoded(event)) for event in paced(events)])
        written = dict(zip(await self.producer.write(PERMISSION_CHANGES, messages), events, strict=True))
        # The change holds whether or not this replica's view catches up. Only the advice needs that.
        with contextlib.suppress(TimeoutError, UnavailableError):
            async with asyncio.timeout(_FOLD_SECONDS + _FOLD_SECONDS_AN_EVENT * len(events)):
                await self.follower.reach(max(written, default=-1) + 1, [asker.tenant])
        return written

    async def _reach_of_dismissals(self, asker: Asker) -> str:
        # A record that names no tenant might be anyone's, so one tenant's administrator speaks only for their own.
        with contextlib.suppress(UnavailableError):
            await self.barrier.cross([asker.tenant])
            is_alone = self.follower.position() == self.follower.position([asker.tenant])
            if is_alone and not self.follower.view.has_others_than(asker.tenant):
                return ""
        return "" if OPERATOR in asker.roles else f"tenant:{asker.tenant}"

    async def _refuse_twins(self, tenant: str, events: Sequence[PermissionChange]) -> None:
        view = self.follower.view
        if not await background.run(lambda: any(map(KnownNames(view, tenant).new_matters, paced(events)))):
            return
        # The twin may have been made a moment ago. A view that lags must not hold up a revocation in the batch.
        with contextlib.suppress(UnavailableError):
            await self.barrier.cross([tenant])
        if found := await background.run(lambda: next(KnownNames(view, tenant).twins(events), None)):
            name, twin = found
            raise RefusalError(
                f"{name!r} would be a new matter that differs from {twin!r} only in case or "
                "spaces, and neither one's walls would cover the other. Use the known id. No event was accepted."
            )

    def _without_undoing(
        self, events: Sequence[PermissionChange], at: int
    ) -> tuple[list[PermissionChange], list[PermissionChange]]:
        """Returns the events that are withheld, and those to write. Repeats are in neither."""
        view, withheld, kept = self.follower.view, [], []
        for event in paced(events):
            if undoes_revocation(view, event, at):
                withheld.append(event)
            elif event.always_applies or view.first_seen(event.identity()) is None:
                kept.append(event)
        return withheld, kept

    async def _advise(
        self, tenant: str, written: dict[int, PermissionChange], reply: PermissionsReply
    ) -> None:
        view = self.follower.view
        events = list(written.values())
        known = KnownNames(self.follower.view, tenant)
        reply.ignored = await background.run(lambda: self._repeats(written))
        is_advised = 0 < len(events) <= _MOST_ADVISED
        targets = {each.target for each in events if is_advised or each.takes_access}
        published, renamed = await self._published(tenant, [n for n in targets if n.startswith("document:")])
        reply.unknown = await background.run(lambda: known.doubtful(events, published | renamed.keys()))
        # A hold follows the document, so one on a former id has not missed.
        taking = (each for each in events if each.takes_access and each.op != "hold")
        missed = dict.fromkeys(each.target for each in taking if each.target in renamed)
        reply.unknown += (UnknownName(name=name, nearest=renamed[name], renamed=True) for name in missed)
        found = dict.fromkeys(each.note() for each in reply.unknown[:_MOST_NOTES])

        def advise() -> None:
            for note in advisory_notes(view, written, now, published | {each.name for each in reply.unknown}):
                if len(found) == _MOST_NOTES:
                    return
                found[note] = None

        if is_advised and (now := self.follower.position([tenant]) - 1) >= reply.offset:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(background.run(advise), _ADVICE_SECONDS)
        reply.notes = list(found)

    def _repeats(self, written: dict[int, PermissionChange]) -> list[str]:
        ignored, firsts = [], dict[bytes, int]()
        for offset, event in paced(written.items()):
            if not event.always_applies:
                seen = self.follower.view.first_seen(identity := event.identity())
                if firsts.setdefault(identity, offset if seen is None else seen) != offset:
                    ignored.append(event.event_id)
        return ignored

    async def _published(self, tenant: str, targets: Sequence[str]) -> tuple[set[str], dict[str, str]]:
        """Returns the published targets and the renamed ones' new names, or none while Elasticsearch cannot say."""
        by_key = {document_key(tenant, target.removeprefix("document:")): target for target in targets}
        try:
            async with asyncio.timeout(_RECEIPTS_SECONDS):
                found = await self.receipts.get(by_key)
                renamed = await self.receipts.renamed(tenant, found)
        except (TimeoutError, UnavailableError):
            return set(), {}
        published = {by_key[key] for key, receipts in found.items() if receipts.last_upsert}
        return published, {by_key[key]: f"document:{ids[0]}" for key, ids in renamed.items()}


def _encoded(event: PermissionChange) -> bytes:
    value = PERMISSION_CHANGES.codec.encode(event)
    if len(value) > MAX_MESSAGE_BYTES - 4096:
        raise TooLargeError(f"The event {event.event_id} is too large for Kafka. Name a group instead.")
    return value

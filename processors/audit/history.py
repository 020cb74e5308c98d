"""Lists all that was done to a document, from the document log, the permission log and the log of purges."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, Field

from processors.access.holds import holds_on, ids_of
from processors.access.view import View
from processors.audit.findings import Finding, Row
from processors.audit.permission_log import PermissionLog
from processors.records.document_log import Mention, Mentions
from processors.records.purge_log import Recorded, verdict_on
from schemas.events.documents import HIGHEST_USABLE, DocumentChange, DocumentOp, Revision
from schemas.events.permissions import HoldOp
from schemas.names import Id
from schemas.times import as_time
from topics.cluster import Cluster
from topics.declarations import DOCUMENT_CHANGES, PERMISSION_CHANGES, PURGE_RECORDS


class DocumentQuestion(BaseModel, frozen=True, extra="forbid"):
    document: Id = Field(description="Any id that it has had.")


class HistoryEvent(BaseModel):
    time: datetime
    op: Literal[DocumentOp, HoldOp, "rename", "move", "erase", "unreadable"]
    target: str
    version: int | None = None
    outcome: Literal["allowed", "refused", "rejected", "pending", "ignored"] | None = Field(
        None,
        description="A purge's verdict, where `rejected` is a 409. A repeated permission event is `ignored`.",
    )
    event_id: str | None = None
    actor: str | None = None
    reason: str | None = None
    content_hash: str | None = Field(None, description="The SHA-256 of an upsert's body.")
    detail: str | None = Field(
        None, description="A case, a matter, former ids, or the hold that was in the way."
    )
    place: str = Field(description="Where it lies, as `topic:partition:offset`.")


class History(Finding):
    columns = ("time", "op", "target", "version", "outcome", "actor", "reason", "detail", "place", "sha256")
    ids: list[str] = Field(description="Every id that the document has had.")
    events: list[HistoryEvent] = Field(
        description="By the brokers' clocks, since the logs have no common order."
    )

    def rows(self) -> Iterator[Row]:
        for e in self.events:
            what = (e.time, e.op, e.target, e.version, e.outcome)
            yield *what, e.actor, e.reason, e.detail, e.place, e.content_hash


@dataclass(frozen=True)
class Dossier:
    """Holds what the logs say of one document, under all its ids."""

    ids: Set[str]
    mentions: Mentions
    # By id.
    purge_records: Mapping[str, Sequence[Recorded]]

    @cached_property
    def inline(self) -> set[Revision]:
        """Returns the revisions whose bodies lie in Kafka."""
        return {each.event.revision() for each in self.mentions.found if each.event and each.is_inline}

    def verdict(self, purge: DocumentChange) -> Recorded | None:
        return verdict_on(purge.revision(), self.purge_records[purge.document])

    def events(self) -> list[HistoryEvent]:
        """Returns its changes, the purges that were turned away, and its erasures, oldest first."""
        records = (each for some in self.purge_records.values() for each in some)
        found = [
            *map(self._of_mention, self.mentions.found),
            *(_of_purge_record(each) for each in records if each.record.outcome in ("rejected", "erased")),
        ]
        return sorted(found, key=lambda each: each.time)

    def _of_mention(self, mention: Mention) -> HistoryEvent:
        fields: dict[str, object] = {"op": "unreadable"}
        if event := mention.event:
            fields = event.model_dump(include={"op", "version", "event_id", "actor", "reason"})
            if event.op == "upsert":
                former = ", ".join(event.renamed_from)
                fields |= {"content_hash": event.body_hash(), "detail": f"from {former}" if former else None}
            elif event.op == "purge" and (verdict := self.verdict(event)):
                outcome = "refused" if verdict.record.outcome == "refused" else "allowed"
                fields |= {"outcome": outcome, "detail": verdict.record.cause}
            elif event.op == "purge":
                fields["outcome"] = "ignored" if event.version > HIGHEST_USABLE else "pending"
        where = {
            "time": as_time(mention.time),
            "target": f"document:{mention.document}",
            "place": place_of(mention),
        }
        return HistoryEvent.model_validate(fields | where)


def place_of(mention: Mention) -> str:
    return f"{DOCUMENT_CHANGES.name}:{mention.partition}:{mention.offset}"


def read_document(
    cluster: Cluster, unread: Mapping[int, range], view: View, tenant: str, document: str, at: int
) -> tuple[set[str], Mentions]:
    """Returns the document's ids and records. It reads the document log once more whenever that names new ids."""
    ids = ids_of(view, tenant, [document], at)
    while True:
        mentions = Mentions.read(cluster, unread, tenant, ids)
        if (linked := ids_of(view, tenant, ids | mentions.linked, at)) == ids:
            return ids, mentions
        ids = linked


def history_of(dossier: Dossier, view: View, tenant: str, at: int) -> History:
    events = [*_of_holds(view, tenant, dossier.ids, at), *dossier.events()]
    return History(ids=sorted(dossier.ids), events=sorted(events, key=lambda each: each.time))


def _of_holds(view: View, tenant: str, ids: Set[str], at: int) -> Iterator[HistoryEvent]:
    """Yields its own holds, renames and moves, and each hold of a matter that has covered it, with its release."""
    own = view.among(
        """SELECT offset FROM mentions CROSS JOIN events USING (tenant, offset)
           WHERE tenant = ? AND offset <= ? AND op IN ('hold', 'release', 'rename', 'move') AND name IN""",
        [tenant, at],
        (f"document:{name}" for name in ids),
    )
    log, offsets = PermissionLog(view, tenant, at), {offset for (offset,) in own}
    for hold in holds_on(view, tenant, ids, at, first=-1):
        # A hold that is placed again while it stands begins no fact of its own.
        during = view.rows(
            """SELECT offset FROM facts CROSS JOIN mentions USING (tenant) CROSS JOIN events USING (tenant, offset)
               WHERE tenant = ?1 AND facts.target = ?2 AND list = 'hold' AND since = ?3 AND name = ?2
               AND offset BETWEEN since AND min(until, ?4) AND op IN ('hold', 'release')""",
            (tenant, hold.resource, hold.since, at),
        )
        alike = (each for each in log.events(offset for (offset,) in during) if each.case == hold.case)
        offsets.update([hold.since], (each.offset for each in alike))
    for each in log.events(offsets):
        fields = each.model_dump(include={"time", "target", "event_id", "actor", "reason"}) | {
            "op": each.op or "unreadable",
            "outcome": "ignored" if each.status == "ignored" else None,
            "detail": each.case or each.matter or (f"from {', '.join(each.former)}" if each.former else None),
            "place": f"{PERMISSION_CHANGES.name}:0:{each.offset}",
        }
        yield HistoryEvent.model_validate(fields)


def _of_purge_record(recorded: Recorded) -> HistoryEvent:
    record = recorded.record
    is_erasure = record.outcome == "erased"
    return HistoryEvent(
        **record.model_dump(include={"version", "event_id", "actor", "reason"}),
        time=as_time(recorded.time),
        op="erase" if is_erasure else "purge",
        target=f"document:{record.document}",
        outcome=None if is_erasure else "rejected",
        detail=f"Files destroyed: {len(record.files)}. None is left up to this version."
        if is_erasure
        else record.cause,
        place=f"{PURGE_RECORDS.name}:0:{recorded.offset}",
    )

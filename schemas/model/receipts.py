"""Defines what is remembered of each document's events, for its publisher."""

from typing import Literal

from pydantic import BaseModel

from schemas.events.documents import HIGHEST_USABLE, DocumentChange, DocumentOp, Relation, Revision
from schemas.events.purges import PurgeRecord
from schemas.names import digest, document_key

# A stage is stored as its place here. An earlier release left its finished purges at the first.
PurgeStage = Literal["unrecorded", "under way", "stuck", "done", "asked", "paused"]


class Receipt(BaseModel, frozen=True):
    """Records an event that Kafka accepted. Whether it is indexed or superseded follows from the manifest."""

    revision: Revision
    event_id: str | None = None
    op: DocumentOp = "upsert"
    fingerprint: str | None = None
    content_hash: str | None = None
    origin: str | None = None
    relations: tuple[Relation, ...] | None = None
    actor: str | None = None
    cause: str | None = None
    # Why a purge was refused.
    refusal: str | None = None

    @property
    def effect(self) -> DocumentOp:
        return "delete" if self.refusal else self.op

    @property
    def identity(self) -> str:
        """Returns a hash that is equal for an event and its retries, whatever version each was given."""
        return digest(self.event_id or "", self.op, self.fingerprint or "")[:10].hex()

    @classmethod
    def of(cls, event: DocumentChange) -> "Receipt":
        about = event.model_dump(include={"event_id", "op", "origin", "relations", "actor"})
        return cls(
            revision=event.revision(),
            fingerprint=event.fingerprint(),
            content_hash=event.body_hash(),
            **about,
        )

    @property
    def order(self) -> tuple[int, bool, int]:
        """Sorts as revisions do, but for a purge, which comes after a delete of the same version."""
        return self.revision.version, self.op == "purge", self.revision.rank


class Receipts(BaseModel, frozen=True):
    """Lists a document's latest events, the highest first."""

    events: tuple[Receipt, ...] = ()
    # The version of each older event, by its `identity`, so that a very late retry is still known for one.
    earlier: dict[str, int] = {}
    # The ids that the document was renamed from, each with the versions of this one that took it over.
    former: dict[str, tuple[int, ...]] = {}
    # The ids that were renamed from this one.
    successors: tuple[str, ...] = ()

    @property
    def last_upsert(self) -> Receipt | None:
        return next((each for each in self.events if each.op == "upsert"), None)

    @property
    def standing(self) -> DocumentOp:
        """Returns the highest event's effect. A delete does not hide a purge before it."""
        is_purged = next((each.effect for each in self.events if each.effect != "delete"), None) == "purge"
        return "purge" if is_purged else self.events[0].effect

    @property
    def renamed_to(self) -> tuple[str, ...]:
        """Returns the successors, unless this id has a file again."""
        return () if self.events and self.standing == "upsert" else self.successors

    def has_use_for(self, version: int, blob: str) -> bool:
        """Returns whether an upsert that Kafka accepted, and that can be indexed, may have that body."""
        bodies = ((each.revision.version, each.content_hash) for each in self.events if each.op == "upsert")
        return version <= HIGHEST_USABLE and ((version, blob) in bodies or version in self.earlier.values())

    def first_version(self, identity: str) -> int | None:
        versions = (each.revision.version for each in reversed(self.events) if each.identity == identity)
        return self.earlier.get(identity, next(versions, None))


class AskedPurge(BaseModel, frozen=True):
    """Holds a purge that waits for its verdict."""

    revision: Revision
    # When Kafka took it, in milliseconds since 1970.
    time: int
    event_id: str
    actor: str | None
    erase_before: int | None

    @classmethod
    def of(cls, event: DocumentChange, time: int) -> "AskedPurge":
        about = event.model_dump(include={"event_id", "actor", "erase_before"})
        return cls(revision=event.revision(), time=time, **about)


class PurgeProgress(BaseModel, frozen=True):
    """Holds the order to destroy a document's versions up to `through`, and how far it has been carried out."""

    tenant: str
    document: str
    asked: tuple[AskedPurge, ...] = ()
    through: int = -1
    # The ranks of the allowed purges that this carries out. Each new one has everything checked again.
    purges: tuple[int, ...] = ()
    # Files from before this time, in milliseconds, go too if no upsert of theirs was accepted.
    strays_before: int = 0
    # Counts the orders, so that work on an earlier one is never taken for work on the latest.
    orders: int = 0
    # Elasticsearch's files are free of it.
    scrubbed: bool = False
    # The blobs that were found to destroy, until the log of purges has them.
    files: tuple[str, ...] = ()
    done: bool = False
    # The log of purges says that it is done.
    recorded: bool = False
    # Why it waits, and whether that is for a legal hold, which is no fault.
    cause: str | None = None
    paused: bool = False

    @property
    def key(self) -> str:
        return document_key(self.tenant, self.document)

    @property
    def stage(self) -> PurgeStage:
        if self.asked:
            return "stuck" if self.cause else "asked"
        if self.done:
            return "done" if self.recorded else "unrecorded"
        return "paused" if self.paused else "stuck" if self.cause else "under way"

    def erasure(self) -> PurgeRecord:
        """Returns the record that says that it is done, without the files."""
        return PurgeRecord(
            tenant=self.tenant,
            document=self.document,
            outcome="erased",
            version=self.through,
            ranks=tuple(sorted(set(self.purges))),
        )

    def covers(self, purge: Revision) -> bool:
        return self.through >= purge.version and purge.rank in self.purges

"""What is remembered of each document's events, for its publisher."""

from pydantic import BaseModel, ConfigDict

from schemas.documents import DocumentChange, DocumentOp, Revision
from schemas.names import digest


class Receipt(BaseModel):
    """An event that Kafka accepted. Whether it is indexed or superseded follows from the manifest."""

    model_config = ConfigDict(frozen=True)

    revision: Revision
    event_id: str | None = None
    op: DocumentOp = "upsert"
    fingerprint: str | None = None
    origin: str | None = None
    actor: str | None = None
    cause: str | None = None

    @property
    def identity(self) -> str:
        """Equal for an event and its retries, whatever version each was given."""
        return digest(self.event_id or "", self.op, self.fingerprint or "")[:10].hex()

    @classmethod
    def of(cls, event: DocumentChange) -> "Receipt":
        about = event.model_dump(include={"event_id", "op", "origin", "actor"})
        return cls(revision=event.revision(), fingerprint=event.fingerprint(), **about)


class Receipts(BaseModel):
    """A document's latest events, the highest first."""

    model_config = ConfigDict(frozen=True)

    events: tuple[Receipt, ...] = ()
    # The version of each older event, by its `identity`, so that a very late retry is still known for one.
    earlier: dict[str, int] = {}

    def first_version(self, identity: str) -> int | None:
        versions = (each.revision.version for each in reversed(self.events) if each.identity == identity)
        return self.earlier.get(identity, next(versions, None))

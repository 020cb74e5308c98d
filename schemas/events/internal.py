"""Defines the messages that Privity writes for itself. Each mirrors the Avro schema of the same name."""

from dataclasses import asdict
from typing import Literal

from pydantic import BaseModel, Field

from schemas.events.documents import DocumentVersion, Revision

# Stands for the revision of a span that a release cited or logged without one.
UNRECORDED = "unrecorded"


class PreparedDocument(DocumentVersion, frozen=True):
    rank: int
    recipe: str

    @classmethod
    def of(cls, revision: Revision, recipe: str) -> "PreparedDocument":
        return cls(**asdict(revision), recipe=recipe)

    @property
    def key(self) -> str:
        return f"{self.tenant}/{self.document}"

    def revision(self) -> Revision:
        return Revision(self.tenant, self.document, self.version, self.rank)


class AccessRecheck(BaseModel, frozen=True):
    tenant: str
    document: str
    offset: int

    @property
    def key(self) -> str:
        return f"{self.tenant}/{self.document}"


class DeadLetter(BaseModel, frozen=True):
    stage: str
    topic: str
    partition: int
    offset: int
    key: str | None = None
    cause: str
    state: Literal["dead", "retried", "dismissed"] = "dead"

    @property
    def id(self) -> str:
        return dead_letter_id(self.topic, self.partition, self.offset)


def dead_letter_id(topic: str, partition: int, offset: int) -> str:
    return f"{topic}:{partition}:{offset}"


class Shown(DocumentVersion, frozen=True):
    start: int
    end: int
    revision: str | None = Field(
        None, description="The text that the span points into. An empty one has none."
    )

    @classmethod
    def of(
        cls, source: DocumentVersion | Revision, start: int = 0, end: int = 0, revision: str | None = None
    ) -> "Shown":
        """Returns a span of a revision, a citation or a row. An empty one discloses only its id or its card."""
        return cls(
            tenant=source.tenant,
            document=source.document,
            version=source.version,
            start=start,
            end=end,
            revision=revision if end else None,
        )


class QueryRecord(BaseModel, frozen=True):
    request_id: str
    tenant: str
    user: str
    route: str
    question: str | None = None
    permissions_offset: int
    shown: tuple[Shown, ...]

    @property
    def key(self) -> str:
        return f"{self.tenant}/user:{self.user}"

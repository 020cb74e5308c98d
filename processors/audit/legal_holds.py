"""Describes the legal holds in force, each with who placed it, when and why."""

from collections.abc import Iterator
from datetime import datetime

from pydantic import BaseModel, Field

from processors.audit.findings import Finding, Row


class LegalHold(BaseModel):
    resource: str
    case: str | None
    offset: int = Field(description="That of the event which placed it.")
    time: datetime
    actor: str | None
    reason: str | None


class LegalHolds(Finding):
    columns = ("resource", "case", "since", "actor", "reason", "offset")
    holds: list[LegalHold]
    ids: list[str] = Field(
        description="For a document: every id that it has had, all of which share its holds."
    )
    doubt: int | None = Field(description="The offset of an unreadable event that may be a hold on it.")

    def rows(self) -> Iterator[Row]:
        return ((e.resource, e.case, e.time, e.actor, e.reason, e.offset) for e in self.holds)

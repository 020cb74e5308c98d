"""Defines what an auditor is told. Each finding also lays itself out as a table."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import datetime
from typing import ClassVar, Literal, Self

from pydantic import BaseModel, Field

from schemas.events.internal import Shown

Cell = str | int | datetime | None
Row = tuple[Cell, ...]


class Finding(BaseModel, ABC):
    columns: ClassVar[tuple[str, ...]]

    @abstractmethod
    def rows(self) -> Iterator[Row]: ...


class Page(Finding):
    next: str | None = Field(description="The `cursor` of the next page, or null on the last.")

    def followed_by(self, page: Self) -> Self:
        longer = {name: [*value, *getattr(page, name)] for name, value in self if isinstance(value, list)}
        return page.model_copy(update=longer)


class Event(BaseModel):
    offset: int
    time: datetime
    status: Literal["applied", "ignored", "unreadable"]
    event_id: str | None = None
    op: str | None = None
    target: str
    principals: tuple[str, ...] = ()
    matter: str | None = None
    dismissed: int | None = Field(None, description="The offset that a `dismiss` names.")
    until: str | None = Field(None, description="When a `grant` or an `add_member` no longer counts.")
    case: str | None = Field(None, description="Which of several holds it is.")
    former: tuple[str, ...] = Field((), description="The earlier ids that a `rename` names.")
    scim_id: str | None = None
    actor: str | None = None
    reason: str | None = Field(None, description="As given, or why the event is unreadable.")
    cause: str | None = Field(None, description="Why an event of SCIM's was ignored.")

    def row(self) -> Row:
        detail = ", ".join(self.principals + self.former) or self.matter or self.case or self.dismissed
        if self.until:
            detail = f"{detail or ''} until {self.until}".lstrip()
        return self.offset, self.time, self.op, self.target, detail, self.actor, self.reason, self.status


_EVENT_COLUMNS = ("offset", "time", "op", "target", "detail", "actor", "reason", "status")


class Log(Page):
    columns = _EVENT_COLUMNS
    events: list[Event]

    def rows(self) -> Iterator[Row]:
        return map(Event.row, self.events)


class Span(BaseModel):
    """Describes a stretch of access. Where an `until` began or ended it, the offset is the next one of the log."""

    since: int
    since_time: datetime
    until: int | None = Field(description="Null while it still holds.")
    until_time: datetime | None = Field(description="When it ended or is set to end, or null.")

    def row(self) -> Row:
        return self.since_time, self.until_time, self.since, self.until


_SPAN_COLUMNS = ("since", "until", "since offset", "until offset")


class Who(Finding):
    columns = ("user", *_SPAN_COLUMNS)
    users: list[str]
    everyone: bool = Field(description="Any user whom the log does not name could read it too.")
    spans: dict[str, list[Span]] = Field(description="By principal: `user:ID`, and `everyone`.")
    offset: int = Field(description="The last event that was considered.")
    known: bool = Field(description="False if no event has ever named the document, which suggests a typo.")

    def rows(self) -> Iterator[Row]:
        return ((name, *span.row()) for name, spans in self.spans.items() for span in spans)


class Why(Finding):
    columns = _EVENT_COLUMNS
    allowed: bool
    verdict: Literal["allowed", "suspended", "renamed", "closed", "denied", "not allowed", "restricted"]
    because: list[Event]
    offset: int = Field(description="The moment that is explained.")

    def rows(self) -> Iterator[Row]:
        return map(Event.row, self.because)


class Access(Page):
    columns = ("document", *_SPAN_COLUMNS)
    documents: list[str]
    spans: list[list[Span]] = Field(description="Those of each document, in the same order.")

    def rows(self) -> Iterator[Row]:
        return (
            (name, *span.row())
            for name, spans in zip(self.documents, self.spans, strict=True)
            for span in spans
        )


class Disclosure(BaseModel):
    time: datetime
    user: str
    route: str
    request_id: str
    permissions_offset: int
    question: str | None
    shown: list[Shown]


class Disclosures(Page):
    columns = ("time", "user", "route", "document", "version", "spans", "question", "revision")
    disclosures: list[Disclosure]
    unreadable: list[str] = Field(description="`partition:offset` of records that could not be read.")

    def rows(self) -> Iterator[Row]:
        for each in self.disclosures:
            versions: dict[tuple[str | None, int | None], list[Shown]] = {}
            for shown in each.shown:
                versions.setdefault((shown.document, shown.version), []).append(shown)
            for (document, version), some in (versions or {(None, None): []}).items():
                spans = " ".join(f"{one.start}..{one.end}" for one in some)
                revision = next((one.revision for one in some if one.revision), None)
                yield each.time, each.user, each.route, document, version, spans, each.question, revision
        for place in self.unreadable:
            yield None, None, f"unreadable record {place}", None, None, None, None, None

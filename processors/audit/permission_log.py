"""Reads the permission log's events, as a view kept them."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from infra.background import paced
from processors.access.record_tenants import ALL_TENANTS
from processors.access.view import View
from processors.audit.findings import Event, Log
from processors.audit.questions import LogQuestion, Period, When
from schemas.errors import InvalidRequestError
from schemas.times import as_time, milliseconds, parse_moment
from topics.declarations import PERMISSION_CHANGES

_COLUMNS = "offset, time, target, status, cause, value"


class PermissionLog:
    def __init__(self, view: View, tenant: str, now: int) -> None:
        """Reads up to `now`, the offset at which the barrier was crossed."""
        self._view, self._tenant, self._now = view, tenant, now

    def offsets(self, when: When) -> tuple[int, int]:
        """Returns the first and the last state of the permissions that a moment or a period covers."""
        if not (when.start or when.end):
            last = self._through(when.at)
            return last, last
        first, last = self._through(when.start) if when.start else -1, self._through(when.end, whole_day=True)
        if first > last:
            raise InvalidRequestError("from is later than to.")
        return first, last

    def page(self, question: LogQuestion) -> Log:
        events = list(islice(self._matching(question), question.limit + 1))
        more = events.pop().offset if len(events) > question.limit else None
        return Log(events=events, next=None if more is None else str(more))

    def events(self, offsets: Iterable[int]) -> list[Event]:
        query = f"SELECT {_COLUMNS} FROM events WHERE offset = ?"
        return [_event(*next(self._view.rows(query, (offset,)))) for offset in sorted(set(offsets))]

    def time_of(self, offset: int) -> datetime:
        return as_time(next(self._view.rows("SELECT time FROM events WHERE offset = ?", (offset,)))[0])

    def _matching(self, question: LogQuestion) -> Iterator[Event]:
        if question.cursor and not (question.cursor.isdecimal() and len(question.cursor) < 19):
            raise InvalidRequestError("cursor is not the `next` of an earlier page.")
        first, last = max(self._first(question), int(question.cursor or 0)), self._through(question.end, True)
        name = question.target or question.principal
        # One name leads to its events through an index, and SQLite tests them for the rest.
        query = f"""SELECT {_COLUMNS} FROM {"mentions CROSS JOIN events USING (tenant, offset)" if name else "events"}
            WHERE tenant = :tenant AND offset BETWEEN :first AND :last {"AND name = :name" if name else ""}
            AND (:target IS NULL OR target = :target) AND (:op IS NULL OR op = :op)
            AND (:actor IS NULL OR actor = :actor) AND (:principal IS NULL OR EXISTS (SELECT 1 FROM mentions AS m
                WHERE m.tenant = :tenant AND m.name = :principal AND m.offset = events.offset))
            ORDER BY offset"""
        actor = question.actor and question.actor.removeprefix("user:").lower()
        asked = dict(question) | {"first": first, "last": last, "name": name, "actor": actor}
        runs = (self._view.rows(query, asked | {"tenant": each}) for each in (self._tenant, ALL_TENANTS))
        return (_event(*row) for row in paced(heapq.merge(*runs)))

    def _first(self, period: Period) -> int:
        start = parse_moment(period.start or "0")
        return (
            min(start, self._now + 1) if isinstance(start, int) else self._until(milliseconds(start) - 1) + 1
        )

    def _through(self, text: str | None, whole_day: bool = False) -> int:
        found = self._now if text is None else parse_moment(text, whole_day)
        if isinstance(found, datetime):
            return self._until(milliseconds(found))
        if found > self._now:
            raise InvalidRequestError(f"There is no offset {found}: the permission log ends at {self._now}.")
        return found

    def _until(self, stamp: int) -> int:
        rows = self._view.rows(
            "SELECT offset FROM events WHERE offset <= ? AND time <= ? ORDER BY offset DESC LIMIT 1",
            (self._now, stamp),
        )
        return next((int(offset) for (offset,) in rows), -1)


def _event(offset: int, stamp: int, target: str, status: str, cause: str | None, value: bytes) -> Event:
    fields: dict[str, Any] = {"reason": cause}
    if status != "unreadable":
        fields = PERMISSION_CHANGES.codec.decode(value).model_dump()
        fields["dismissed"] = fields["offset"]
    return Event.model_validate(
        fields | {"offset": offset, "time": as_time(stamp), "target": target, "status": status}
    )

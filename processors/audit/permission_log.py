"""Reads the permission log's events, as a view kept them."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import islice
from typing import Any

from infra.background import paced
from processors.access.record_tenants import ALL_TENANTS
from processors.access.rule import FOREVER
from processors.access.view import View
from processors.audit.findings import Event, Log
from processors.audit.periods import moment, offset_of
from processors.audit.questions import LogQuestion, Period, When
from schemas.errors import InvalidRequestError
from schemas.times import as_time, milliseconds, now, parse_moment
from topics.declarations import PERMISSION_CHANGES

_COLUMNS = "offset, time, target, status, cause, op, ifnull(translation, value)"


class PermissionLog:
    def __init__(self, view: View, tenant: str, offset: int) -> None:
        """Reads up to the offset at which the barrier was crossed."""
        self._view, self._tenant, self._now = view, tenant, offset
        self.present = moment(self._last_own(offset)[0], now())
        self.last_by = cache(self._last_by)

    def moments(self, when: When) -> tuple[int, int]:
        """Returns the first and the last moment that a question covers."""
        if not (when.start or when.end):
            last = self._through(when.at)
            return last, last
        first, last = (
            self._through(when.start) if when.start else moment(-1),
            self._through(when.end, whole_day=True),
        )
        if offset_of(first) > offset_of(last):
            raise InvalidRequestError("from is later than to.")
        return first, max(first, last)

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
        first = max(self._first(question), int(question.cursor or 0))
        last = offset_of(self._through(question.end, whole_day=True))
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
            min(start, self._now + 1) if isinstance(start, int) else self.last_by(milliseconds(start) - 1) + 1
        )

    def _through(self, text: str | None, whole_day: bool = False) -> int:
        if text is None:
            return self.present
        if isinstance(found := parse_moment(text, whole_day), datetime):
            return moment(self.last_by(milliseconds(found)), milliseconds(found))
        if found > self._now:
            raise InvalidRequestError(f"There is no offset {found}: the permission log ends at {self._now}.")
        (own, _), query = (
            self._last_own(found),
            "SELECT time FROM events WHERE offset <= ? ORDER BY offset DESC",
        )
        return moment(
            own, 0 if own == found else next(self._view.rows(f"{query} LIMIT 1", (found,)), (0,))[0]
        )

    def _last_by(self, stamp: int) -> int:
        """Returns the offset of the tenant's last event that was written by this time, or -1."""
        later = bisect_right(range(self._now + 1), stamp, key=lambda offset: self._last_own(offset)[1])
        return self._last_own(later - 1)[0]

    def _last_own(self, through: int) -> tuple[int, int]:
        """Returns an offset and its time. Other tenants' events are no measure, since they may not be folded yet."""
        query = (
            "SELECT offset, time FROM events WHERE tenant = ? AND offset <= ? ORDER BY offset DESC LIMIT 1"
        )
        found = [
            row for each in (self._tenant, ALL_TENANTS) for row in self._view.rows(query, (each, through))
        ]
        return max(found, default=(-1, -FOREVER))


def _event(
    offset: int, stamp: int, target: str, status: str, cause: str | None, op: str | None, value: bytes
) -> Event:
    fields: dict[str, Any] = {"reason": cause}
    if op is not None:
        fields = PERMISSION_CHANGES.codec.decode(value).model_dump()
        fields["dismissed"] = fields["offset"] if fields["op"] == "dismiss" else None
        fields["cause"] = cause
    return Event.model_validate(
        fields | {"offset": offset, "time": as_time(stamp), "target": target, "status": status}
    )

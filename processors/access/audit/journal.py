"""The permission log's events, as a view kept them."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from processors.access.audit.findings import Event, Log
from processors.access.audit.questions import LogQuestion, Period, When, milliseconds, moment
from processors.access.view import View
from schemas.errors import InvalidRequestError
from topics.declarations import PERMISSION_CHANGES

_COLUMNS = "offset, time, target, status, cause, value"


def as_time(stamp: int) -> datetime:
    return datetime.fromtimestamp(stamp / 1000, UTC)


class Journal:
    def __init__(self, view: View, tenant: str, now: int) -> None:
        """`now` is the offset at which the barrier was crossed."""
        self._db, self._tenant, self._now = view.connection, tenant, now

    def offsets(self, when: When) -> tuple[int, int]:
        """The first and the last state of the permissions that a moment or a period covers."""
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
        return [_event(*self._db.execute(query, (offset,)).fetchone()) for offset in sorted(set(offsets))]

    def time_of(self, offset: int) -> datetime:
        return as_time(self._db.execute("SELECT time FROM events WHERE offset = ?", (offset,)).fetchone()[0])

    def _matching(self, question: LogQuestion) -> Iterator[Event]:
        if question.cursor and not (question.cursor.isdecimal() and len(question.cursor) < 19):
            raise InvalidRequestError("cursor is not the `next` of an earlier page.")
        first, last = max(self._first(question), int(question.cursor or 0)), self._through(question.end, True)
        # The tenant '' is that of an unreadable event which closed everything.
        rows = self._db.execute(
            f"""SELECT {_COLUMNS} FROM events WHERE offset BETWEEN ?1 AND ?2 AND tenant IN (?3, '')
                AND (?4 IS NULL OR target = ?4) ORDER BY offset""",
            (first, last, self._tenant, question.target),
        )
        actor = question.actor and question.actor.removeprefix("user:").lower()
        for event in (_event(*row) for row in rows):
            if (
                question.op in (None, event.op)
                and question.principal in (None, event.target, *event.principals)
                and actor in (None, (event.actor or "").removeprefix("user:").lower())
            ):
                yield event

    def _first(self, period: Period) -> int:
        start = moment(period.start or "0")
        return (
            min(start, self._now + 1) if isinstance(start, int) else self._until(milliseconds(start) - 1) + 1
        )

    def _through(self, text: str | None, whole_day: bool = False) -> int:
        found = self._now if text is None else moment(text, whole_day)
        if isinstance(found, datetime):
            return self._until(milliseconds(found))
        if found > self._now:
            raise InvalidRequestError(f"There is no offset {found}: the permission log ends at {self._now}.")
        return found

    def _until(self, stamp: int) -> int:
        row = self._db.execute(
            "SELECT offset FROM events WHERE offset <= ? AND time <= ? ORDER BY offset DESC LIMIT 1",
            (self._now, stamp),
        ).fetchone()
        return int(row[0]) if row else -1


def _event(offset: int, stamp: int, target: str, status: str, cause: str | None, value: bytes) -> Event:
    fields: dict[str, Any] = {"reason": cause}
    if status != "unreadable":
        fields = PERMISSION_CHANGES.codec.decode(value).model_dump()
        fields["dismissed"] = fields["offset"]
    return Event.model_validate(
        fields | {"offset": offset, "time": as_time(stamp), "target": target, "status": status}
    )

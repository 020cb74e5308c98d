"""Reads times as users write them, and converts them to and from Kafka's."""

import contextlib
from datetime import UTC, date, datetime, time, timedelta


def parse_time(text: str) -> datetime:
    """Reads an ISO 8601 date or time. One without a zone is UTC."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not an ISO 8601 date or time, such as 2026-03-31") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def day_ordinal(text: str | None) -> int:
    """Returns the calendar day as written, counted from 1. No date is 0."""
    return parse_time(text).toordinal() if text else 0


def parse_moment(text: str, whole_day: bool = False) -> int | datetime:
    """Reads a log offset or a time. With `whole_day`, a bare date stands for its last millisecond."""
    if text.isascii() and text.isdigit():
        return int(text)
    when = parse_time(text)
    with contextlib.suppress(ValueError):
        if whole_day and date.fromisoformat(text):
            return datetime.combine(when.date(), time.max, when.tzinfo)
    return when


def milliseconds(when: datetime) -> int:
    return (when - parse_time("1970-01-01")) // timedelta(milliseconds=1)


def as_time(stamp: int) -> datetime:
    return datetime.fromtimestamp(stamp / 1000, UTC)


def now() -> int:
    """Returns milliseconds since 1970, as Kafka counts them."""
    return milliseconds(datetime.now(UTC))


def today() -> date:
    """Returns the day in UTC, so that all replicas agree on it."""
    return datetime.now(UTC).date()

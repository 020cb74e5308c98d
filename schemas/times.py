"""Times as users write them."""

from datetime import UTC, datetime


def parse_time(text: str) -> datetime:
    """An ISO 8601 date or time. One without a zone is UTC."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not an ISO 8601 date or time, such as 2026-03-31") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def day_ordinal(text: str | None) -> int:
    """The calendar day as written, counted from 1. No date is 0."""
    return parse_time(text).toordinal() if text else 0

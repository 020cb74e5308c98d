"""Puts documents in the order in which they take effect."""

from datetime import date

from schemas.model.index import Manifest

# Sorts after any day.
UNKNOWN = "9"


def eve(day: str) -> str:
    return date.fromordinal(max(date.fromisoformat(day).toordinal() - 1, 1)).isoformat()


def in_order(manifest: Manifest) -> tuple[str, tuple[int, ...], str]:
    """One that gives no day comes last, as an amendment can only have come after its base."""
    return manifest.since or UNKNOWN, manifest.lineage.number, manifest.revision.document


def precedes(one: Manifest, other: Manifest) -> bool:
    """Returns False unless their days, their numbers or their words say that it does."""
    first, second = one.since, other.since
    if first and second and first != second:
        return first < second
    earlier, later = one.lineage, other.lineage
    if earlier.number and later.number:
        return earlier.number < later.number
    return (later.restates and not earlier.restates) or (earlier.is_withdrawn and not later.is_withdrawn)

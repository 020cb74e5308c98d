"""Computes with sets of moments, kept as the stretches that they cover.

A moment is one number for an offset of the permission log and a time after that event, so that an `until` which
passes between two events has its place among them. The event itself has the time 0.
"""

from collections.abc import Callable, Iterable, Mapping

from processors.access.rule import FOREVER

# Each is (since, until), without `until` itself. They are in order, and neither overlap nor touch.
Periods = tuple[tuple[int, int], ...]

_TIME_BITS = 48
NEVER = FOREVER << _TIME_BITS
ALWAYS: Periods = ((0, NEVER),)


def moment(offset: int, time: int = 0) -> int:
    return (offset << _TIME_BITS) + max(time, 0)


def offset_of(at: int) -> int:
    return at >> _TIME_BITS


def time_after_event(at: int) -> int:
    """Returns milliseconds since 1970, or 0 for the moment of an event."""
    return at - moment(offset_of(at))


def union(periods: Iterable[tuple[int, int]]) -> Periods:
    merged: list[tuple[int, int]] = []
    for since, until in sorted(each for each in periods if each[0] < each[1]):
        if not merged or since > merged[-1][1]:
            merged.append((since, until))
        elif until > merged[-1][1]:
            merged[-1] = (merged[-1][0], until)
    return tuple(merged)


def intersection(ones: Periods, others: Periods) -> Periods:
    common, one, other = [], 0, 0
    while one < len(ones) and other < len(others):
        since, until = max(ones[one][0], others[other][0]), min(ones[one][1], others[other][1])
        if since < until:
            common.append((since, until))
        if ones[one][1] == until:
            one += 1
        else:
            other += 1
    return tuple(common)


def difference(periods: Periods, removed: Periods) -> Periods:
    if not (periods and removed):
        return periods
    edges = [0, *(edge for each in removed for edge in each), NEVER]
    return intersection(periods, tuple(zip(edges[::2], edges[1::2], strict=True)))


def reachable_periods(start: str, links: Callable[[str], Mapping[str, Periods]]) -> dict[str, Periods]:
    """Returns when each name could be reached from `start`, over links that each held for some periods."""
    found, waiting = {start: ALWAYS}, {start}
    while waiting:
        name = waiting.pop()
        for other, held in links(name).items():
            before = found.get(other, ())
            if (after := union((*before, *intersection(found[name], held)))) != before:
                found[other] = after
                waiting.add(other)
    return found

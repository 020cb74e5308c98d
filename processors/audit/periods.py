"""Computes with sets of offsets of the permission log, kept as the stretches that they cover."""

from collections.abc import Callable, Iterable, Mapping

from processors.access.rule import FOREVER

# Each is (since, until), without `until` itself. They are in order, and neither overlap nor touch.
Periods = tuple[tuple[int, int], ...]

ALWAYS: Periods = ((0, FOREVER),)


def union(periods: Iterable[tuple[int, int]]) -> Periods:
    merged: list[tuple[int, int]] = []
    for since, until in sorted(periods):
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
    edges = [0, *(edge for each in removed for edge in each), FOREVER]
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

"""Tells clause numbers from look-alikes by how well they count.

A cross-reference may stand at the start of a line, and a real number in the middle of one. What sets the
real ones apart is that they form a sequence, so this finds the best-scoring sequence, in one pass.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from processors.text.structure.markers import Boundary, Marker

Number = tuple[float, ...]

_GAIN = {Boundary.UNCLEAR: 0.6, Boundary.SENTENCE: 1.6, Boundary.PARAGRAPH: 3.0}
_MISSING_PARENT, _MISSING_ONE, _JUMP_AHEAD, _JUMP_BACK = 0.4, 1.4, 2.5, 8.0
_LONGEST_NESTED_LIST = 80


@dataclass(slots=True)
class _Link:
    score: float
    marker: Marker
    previous: "_Link | None"
    # The style of the last top-level number: "3." does not follow "Section 2".
    style: str


def best_sequence(markers: Iterable[Marker], restarts: Sequence[int]) -> list[Marker]:
    """Returns the real numbers. They may begin again at no cost after each sorted offset in `restarts`."""
    expected: dict[tuple[Number, str], tuple[float, _Link]] = {}
    best: _Link | None = None
    settled: _Link | None = None
    stretch = 0
    for marker in markers:
        if (gain := _gain(marker)) <= 0:
            continue
        if (reached := bisect_right(restarts, marker.start)) != stretch:
            stretch, settled = reached, best
        top = len(marker.number) == 1
        opening = 0.7 if max(marker.number) <= 1 else _JUMP_AHEAD if settled is None else _JUMP_BACK / 2
        options = [expected.get((marker.number, style)) for style in ("", marker.style)]
        if best:
            ahead = marker.number > best.marker.number
            options.append((best.score - (_JUMP_AHEAD if ahead else _JUMP_BACK), best))
        score, previous = (settled.score if settled else 0) - opening, settled
        for option in options:
            if option and option[0] > score:
                score, previous = option
        style = marker.style if top else previous.style if previous and previous is not settled else ""
        link = _Link(score + gain, marker, previous, style)
        for number, cost in _successors(marker.number):
            key = number, style if len(number) == 1 else ""
            if key not in expected or link.score - cost > expected[key][0]:
                expected[key] = link.score - cost, link
        if link.score > (best.score if best else 0):
            best = link
    chain = []
    while best:
        chain.append(best.marker)
        best = best.previous
    return _without_nested_lists(chain[::-1], restarts)


def follows(earlier: Marker, later: Marker) -> bool:
    return any(number == later.number and cost < _MISSING_ONE for number, cost in _successors(earlier.number))


def _gain(marker: Marker) -> float:
    if marker.boundary is Boundary.NONE:
        return 0
    if marker.capital:
        return _GAIN[marker.boundary] / (2 if marker.style == "bare" else 1)
    # "Section 5 shall survive" is a sentence about a clause, while "5.1 pay the fees" is an item in a list.
    return _GAIN[marker.boundary] - 1.5 if marker.style == "." else 0


def _successors(number: Number) -> Iterator[tuple[Number, float]]:
    yield (*number, 1), 0
    yield (*number, 2), _MISSING_ONE
    yield (*number, 1, 1), _MISSING_PARENT
    for depth, value in enumerate(number):
        yield (*number[:depth], value + 1), 0
        yield (*number[:depth], value + 1, 1), _MISSING_PARENT
        yield (*number[:depth], value + 2), _MISSING_ONE


def _without_nested_lists(chain: Sequence[Marker], restarts: Sequence[int]) -> list[Marker]:
    """Drops the 1, 2, 3 of 5, 1, 2, 3, 6: a list inside clause 5, or clauses quoted from another document."""
    kept: list[Marker] = []
    for marker in chain:
        if kept and not _continues(kept[-1], marker):
            stretch = bisect_right(restarts, marker.start)
            singles = True
            for at in reversed(range(max(0, len(kept) - _LONGEST_NESTED_LIST), len(kept) - 1)):
                if bisect_right(restarts, kept[at].start) != stretch:
                    break
                singles = singles and len(kept[at + 1].number) == 1
                listed = singles and len(marker.number) > 1
                if _continues(kept[at], marker) and (listed or not _continues(kept[at], kept[at + 1])):
                    del kept[at + 1 :]
                    break
        kept.append(marker)
    return kept


def _continues(earlier: Marker, later: Marker) -> bool:
    same_style = earlier.style == later.style or len(earlier.number) > 1 or len(later.number) > 1
    return same_style and follows(earlier, later)

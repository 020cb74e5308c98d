"""Tells clause numbers from look-alikes by how well they count.

A cross-reference may stand at the start of a line, and a real number in the middle of one. What sets the
real ones apart is that they form a sequence, so this finds the best-scoring sequence, in one pass.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from processors.text.structure.marks import Footing, Mark

Number = tuple[int, ...]

_GAIN = {Footing.UNCLEAR: 0.6, Footing.AFTER_STOP: 1.6, Footing.NEW_PARAGRAPH: 3.0}
_MISSING_PARENT, _MISSING_ONE, _JUMP_AHEAD, _JUMP_BACK = 0.4, 1.4, 2.5, 8.0
_LONGEST_NESTED_LIST = 80


@dataclass(slots=True)
class _Link:
    score: float
    mark: Mark
    previous: "_Link | None"
    # The dress of the last top-level number: "3." does not follow "Section 2".
    form: str


def best_sequence(marks: Sequence[Mark], fresh_starts: Sequence[int]) -> list[Mark]:
    """Numbering may begin again at no cost after each of the sorted offsets in `fresh_starts`."""
    expected: dict[tuple[Number, str], tuple[float, _Link]] = {}
    best: _Link | None = None
    settled: _Link | None = None
    stretch = 0
    for mark in marks:
        if (gain := _gain(mark)) <= 0:
            continue
        if (reached := bisect_right(fresh_starts, mark.start)) != stretch:
            stretch, settled = reached, best
        top = len(mark.number) == 1
        opening = 0.7 if _is_first(mark.number) else _JUMP_AHEAD if settled is None else _JUMP_BACK / 2
        options = [expected.get((mark.number, form)) for form in ("", mark.form)]
        if best:
            ahead = mark.number > best.mark.number
            options.append((best.score - (_JUMP_AHEAD if ahead else _JUMP_BACK), best))
        score, previous = (settled.score if settled else 0) - opening, settled
        for option in options:
            if option and option[0] > score:
                score, previous = option
        form = mark.form if top else previous.form if previous and previous is not settled else ""
        link = _Link(score + gain, mark, previous, form)
        for number, cost in _successors(mark.number):
            key = number, form if len(number) == 1 else ""
            if key not in expected or link.score - cost > expected[key][0]:
                expected[key] = link.score - cost, link
        if link.score > (best.score if best else 0):
            best = link
    chain = []
    while best:
        chain.append(best.mark)
        best = best.previous
    return _without_nested_lists(chain[::-1], fresh_starts)


def follows(earlier: Mark, later: Mark) -> bool:
    return any(number == later.number and cost < _MISSING_ONE for number, cost in _successors(earlier.number))


def _gain(mark: Mark) -> float:
    if mark.footing is Footing.MID_SENTENCE:
        return 0
    if mark.capital:
        return _GAIN[mark.footing] / (2 if mark.form == "bare" else 1)
    # "Section 5 shall survive" is a sentence about a clause, while "5.1 pay the fees" is an item in a list.
    return _GAIN[mark.footing] - 1.5 if mark.form == "." else 0


def _is_first(number: Number) -> bool:
    return max(number) <= 1


def _successors(number: Number) -> Iterator[tuple[Number, float]]:
    yield (*number, 1), 0
    yield (*number, 2), _MISSING_ONE
    yield (*number, 1, 1), _MISSING_PARENT
    for depth, value in enumerate(number):
        yield (*number[:depth], value + 1), 0
        yield (*number[:depth], value + 1, 1), _MISSING_PARENT
        yield (*number[:depth], value + 2), _MISSING_ONE


def _without_nested_lists(chain: Sequence[Mark], fresh_starts: Sequence[int]) -> list[Mark]:
    """In 5, 1, 2, 3, 6 the three are a list inside clause 5, or clauses quoted from another document."""
    kept: list[Mark] = []
    for mark in chain:
        if kept and not _continues(kept[-1], mark):
            stretch = bisect_right(fresh_starts, mark.start)
            singles = True
            for at in reversed(range(max(0, len(kept) - _LONGEST_NESTED_LIST), len(kept) - 1)):
                if bisect_right(fresh_starts, kept[at].start) != stretch:
                    break
                singles = singles and len(kept[at + 1].number) == 1
                listed = singles and len(mark.number) > 1
                if _continues(kept[at], mark) and (listed or not _continues(kept[at], kept[at + 1])):
                    del kept[at + 1 :]
                    break
        kept.append(mark)
    return kept


def _continues(earlier: Mark, later: Mark) -> bool:
    same_dress = earlier.form == later.form or len(earlier.number) > 1 or len(later.number) > 1
    return same_dress and follows(earlier, later)

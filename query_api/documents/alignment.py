"""Lines up two readings of one file word by word, so that a span of the earlier can be found in the later."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple, Self

from rapidfuzz.distance import Levenshtein

from processors.text.language.spans import Span

_TOKEN = re.compile(r"\w+|\S")
# Tokens times differences. The comparison holds the interpreter, and this much takes a fraction of a second.
_MOST_WORK = 2 * 10**9


class _Run(NamedTuple):
    """Points to earlier words that the later reading has too, `shift` characters further on."""

    start: int
    end: int
    shift: int


@dataclass(frozen=True)
class Alignment:
    """Holds offsets and no words. It is empty when the readings differ too much to compare."""

    runs: list[_Run]

    @classmethod
    def of(cls, earlier: str, later: str) -> Self:
        # The whole texts are compared, so that repeated words go to their own place and not to a copy.
        numbers = dict[str, int]()
        old, new = (
            [numbers.setdefault(each, len(numbers)) for each in _TOKEN.findall(text)]
            for text in (earlier, later)
        )
        most = _MOST_WORK // max(len(old), len(new), 1)
        if (distance := Levenshtein.distance(old, new, score_cutoff=most, score_hint=0)) > most:
            return cls([])
        old_starts, new_starts = ([each.start() for each in _TOKEN.finditer(t)] for t in (earlier, later))
        lengths, runs = list(map(len, numbers)), list[_Run]()
        for block in Levenshtein.editops(old, new, score_hint=distance).as_matching_blocks():
            for step in range(block.size):
                start = old_starts[block.a + step]
                end, shift = start + lengths[old[block.a + step]], new_starts[block.b + step] - start
                if step and runs[-1].shift == shift:
                    start = runs.pop().start
                runs.append(_Run(start, end, shift))
        return cls(runs)

    def shift_at(self, offset: int) -> int | None:
        """Returns how far that character has moved, or None if the later reading lacks it."""
        at = bisect_right(self.runs, offset, key=lambda run: run.start)
        return self.runs[at - 1].shift if at and offset < self.runs[at - 1].end else None

    def place(self, earlier: str, later: str, start: int, end: int) -> Span | None:
        """Returns where the later reading has just the words of that span, whatever the spaces between them."""
        words = earlier[start:end]
        start, end = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
        first, last = self.shift_at(start), self.shift_at(end - 1)
        # Beside struck words that open or close alike, one end of the span may have been matched with those.
        for before, after in ((first, last), (last, last), (first, first)):
            if before is not None and after is not None and start + before >= 0 and start < end:
                found = start + before, end + after
                if _TOKEN.findall(later[slice(*found)]) == _TOKEN.findall(words):
                    return found
        return None

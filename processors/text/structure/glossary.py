"""Collects a document's definitions, and finds which of them a passage uses."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from more_itertools import unique_everseen

from processors.text.language.sentences import sentences_in
from processors.text.language.spans import Span, trimmed
from processors.text.structure.defined_terms import Term
from processors.text.structure.markers import Kind
from processors.text.structure.outline import heading_of
from processors.text.structure.tree import Clause, ClauseTree
from processors.text.structure.tree_builder import in_definitions

_WORD = re.compile(r"\w+")
_REACH_BACK, _REACH_ON, _LONGEST_ENTRY = 600, 2000, 8000
_MOST_USES = 16


@dataclass(frozen=True, slots=True)
class Entry:
    term: Term
    start: int
    end: int
    # The clause that is this definition and nothing else, if there is one.
    clause: Clause | None


def _entries(text: str, terms: Sequence[Term], tree: ClauseTree) -> list[Entry]:
    """Returns each place where a term is defined, in order."""
    found: list[Entry] = []
    for term in terms:
        clause = tree.at(term.start)
        if clause.kind is Kind.CONTENTS:
            continue
        # In `"Price" or "Prices" means`, the second term shares the first one's entry.
        shared = found and found[-1].clause is clause and term.start - found[-1].term.end < 12
        whole = term.leads and bool(shared or _opens(text, term, clause))
        if term.doubtful and not (whole and clause.parent and in_definitions(text, clause.parent)):
            continue
        end = min(clause.end, clause.start + _LONGEST_ENTRY)
        span = trimmed(text, clause.start, end) if whole else _sentence(text, term, clause)
        found.append(Entry(term, *span, clause if whole else None))
    return found


def _best_for_each_term(entries: Sequence[Entry]) -> list[Entry]:
    # A definition beats a pointer to it, and "X means" beats a name given in passing.
    ranked = sorted(entries, key=lambda entry: (entry.term.is_pointer, not entry.term.leads))
    return sorted(unique_everseen(ranked, lambda entry: entry.term.name), key=lambda entry: entry.term.start)


def _opens(text: str, term: Term, clause: Clause) -> bool:
    if clause.kind not in (Kind.ENTRY, Kind.ITEM, Kind.SECTION):
        return False
    first = term.start - clause.after_number < 40 and not _WORD.search(text, clause.after_number, term.start)
    return first or heading_of(text, clause).lower() == term.name.lower()


def _sentence(text: str, term: Term, clause: Clause) -> Span:
    start = max(clause.start, term.start - _REACH_BACK)
    end = max(term.end, min(clause.end, term.end + (_REACH_ON if term.leads else 200)))
    spans = [(a, b) for a, b in sentences_in(text, start, end) if a < term.end and b > term.start]
    first, last = (spans[0][0], spans[-1][1]) if spans else (term.start, term.end)
    # Where the reach ended inside a long sentence, keep to whole words.
    if first == start > clause.start:
        first = max(first, text.find(" ", first, term.start))
    if last == end < clause.end:
        last = max(term.end, text.rfind(" ", term.end, last))
    return trimmed(text, first, last)


class Glossary:
    def __init__(self, text: str, terms: Sequence[Term], tree: ClauseTree) -> None:
        self.entries = _entries(text, terms, tree)
        self.definitions = _best_for_each_term(self.entries)
        self._defined = [entry.term for entry in self.entries if not entry.term.is_pointer]
        self._positions: dict[str, int] = {}
        self._prefixes: set[str] = set()
        self._unspaced: dict[str, int] = {}
        for position, entry in enumerate(self.definitions):
            name = entry.term.name
            if name[0] >= "\u3000":
                self._unspaced[name] = position
            elif words := _WORD.findall(name):
                self._prefixes.update(" ".join(words[:count]) for count in range(1, len(words)))
                self._positions[" ".join(words)] = position
        for name, position in list(self._positions.items()):
            for form in _other_forms(name):
                self._positions.setdefault(form, position)
        self._openers = {name.partition(" ")[0] for name in self._positions}
        longest_first = sorted(self._unspaced, key=len, reverse=True)[:500]
        self._unspaced_terms = re.compile("|".join(map(re.escape, longest_first)))

    def defined_in(self, start: int, end: int) -> tuple[str, ...]:
        first, last = (bisect_left(self._defined, at, key=lambda term: term.start) for at in (start, end))
        return tuple(dict.fromkeys(term.name for term in self._defined[first:last]))

    def uses(self, text: str, spans: Sequence[Span]) -> Iterator[tuple[int, ...]]:
        """Yields for each span the definitions that it uses and does not hold, rarest first."""
        used = [set(self._used(text[start:end])) for start, end in spans]
        frequency = Counter(position for positions in used for position in positions)
        terms = [entry.term for entry in self.definitions]
        for positions, (start, end) in zip(used, spans, strict=True):
            rarest = sorted(positions, key=lambda at: (frequency[at], -len(terms[at].name), at))
            yield tuple(at for at in rarest if not start <= terms[at].start < end)[:_MOST_USES]

    def _used(self, passage: str) -> Iterator[int]:
        """Matches the longest term: "Company Board" is not a use of "Company"."""
        if self._unspaced:
            yield from (self._unspaced[name] for name in self._unspaced_terms.findall(passage))
        words = _WORD.findall(passage) if self._openers else []
        taken = 0
        for at in [at for at, word in enumerate(words) if word in self._openers]:
            phrase, end, found = words[at], at + 1, None
            while at >= taken or found is not None:
                if phrase in self._positions:
                    found, taken = self._positions[phrase], end
                if phrase not in self._prefixes or end == len(words):
                    break
                phrase, end = f"{phrase} {words[end]}", end + 1
            if found is not None:
                yield found


def _other_forms(name: str) -> Iterator[str]:
    yield name[:-1] + "ies" if name.endswith("y") else name + "s"
    if name.endswith("s"):
        yield name[:-3] + "y" if name.endswith("ies") else name[:-1]

"""A document's definitions, and which of them a passage uses."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from processors.text.language.sentences import sentences, trimmed
from processors.text.structure.clauses import in_definitions
from processors.text.structure.marks import Kind
from processors.text.structure.outline import heading_of
from processors.text.structure.terms import Term
from processors.text.structure.tree import Clause, ClauseTree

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


def entries(text: str, terms: Sequence[Term], tree: ClauseTree) -> list[Entry]:
    """Every place where a term is defined, in order."""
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
        if whole:
            found.append(
                Entry(
                    term, *trimmed(text, clause.start, min(clause.end, clause.start + _LONGEST_ENTRY)), clause
                )
            )
        else:
            found.append(Entry(term, *_sentence(text, term, clause), None))
    return found


def one_for_each_term(found: Sequence[Entry]) -> list[Entry]:
    """A definition beats a pointer to it, and "X means" beats a name given in passing."""
    best: dict[str, Entry] = {}
    for entry in sorted(found, key=lambda entry: (entry.term.points, not entry.term.leads)):
        best.setdefault(entry.term.name, entry)
    return sorted(best.values(), key=lambda entry: entry.term.start)


def _opens(text: str, term: Term, clause: Clause) -> bool:
    if clause.kind not in (Kind.ENTRY, Kind.ITEM, Kind.SECTION):
        return False
    opening = clause.mark.end if clause.mark.label else clause.start
    first = term.start - opening < 40 and not _WORD.search(text, opening, term.start)
    return first or heading_of(text, clause).lower() == term.name.lower()


def _sentence(text: str, term: Term, clause: Clause) -> tuple[int, int]:
    start = max(clause.start, term.start - _REACH_BACK)
    end = max(term.end, min(clause.end, term.end + (_REACH_ON if term.leads else 200)))
    spans = [(start + a, start + b) for a, b in sentences(text[start:end])]
    spans = [(a, b) for a, b in spans if a < term.end and b > term.start] or [(term.start, term.end)]
    first, last = spans[0][0], spans[-1][1]
    # Where the reach ended inside a long sentence, keep to whole words.
    if first == start > clause.start:
        first = max(first, text.find(" ", first, term.start))
    if last == end < clause.end:
        last = max(term.end, text.rfind(" ", term.end, last))
    return trimmed(text, first, last)


class Glossary:
    def __init__(self, definitions: Sequence[Entry]) -> None:
        self._definitions = definitions
        self._positions: dict[str, int] = {}
        self._prefixes: set[str] = set()
        self._unspaced: dict[str, int] = {}
        for position, entry in enumerate(definitions):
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

    def uses(self, text: str, spans: Sequence[tuple[int, int]]) -> list[tuple[int, ...]]:
        """For each span, the definitions that it uses and does not hold. The rarest come first."""
        used = [set(self._used(text[start:end])) for start, end in spans]
        frequency = Counter(position for positions in used for position in positions)
        terms = [entry.term for entry in self._definitions]
        return [
            tuple(
                sorted(
                    (at for at in positions if not start <= terms[at].start < end),
                    key=lambda at: (frequency[at], -len(terms[at].name), at),
                )[:_MOST_USES]
            )
            for positions, (start, end) in zip(used, spans, strict=True)
        ]

    def _used(self, passage: str) -> Iterator[int]:
        """The longest term wins: "Company Board" is not a use of "Company"."""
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

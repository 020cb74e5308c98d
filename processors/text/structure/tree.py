"""Holds a document's clauses as a tree."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from processors.text.language.spans import Span
from processors.text.structure.markers import Kind, Marker


@dataclass(slots=True, eq=False)
class Clause:
    marker: Marker
    start: int
    end: int
    parent: "Clause | None" = None
    # As a lawyer cites it. A clause with no number of its own has its parent's.
    number: str | None = None
    heading: Span | None = None
    children: list["Clause"] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        return self.marker.kind

    @property
    def after_number(self) -> int:
        return self.marker.end if self.marker.label else self.start

    @property
    def body(self) -> int:
        """Returns where the text starts, after the number and the heading."""
        return max(self.after_number, self.heading[1] if self.heading else 0)

    @property
    def own_end(self) -> int:
        return self.children[0].start if self.children else self.end

    def lineage(self) -> Iterator["Clause"]:
        """Yields this clause, then each one above it."""
        clause: Clause | None = self
        while clause:
            yield clause
            clause = clause.parent


class ClauseTree:
    def __init__(self, clauses: list[Clause]) -> None:
        """Takes the clauses in the order of the text, with the document itself first."""
        self.clauses = clauses
        self.root = clauses[0]
        self._starts = [clause.start for clause in clauses]

    def at(self, offset: int) -> Clause:
        return self.clauses[bisect_right(self._starts, offset) - 1]

    def around(self, start: int, end: int) -> Clause:
        """Returns the innermost clause that holds all of the span."""
        return next((clause for clause in self.at(start).lineage() if clause.end >= end), self.root)

    def starting_in(self, start: int, end: int) -> list[Clause]:
        return self.clauses[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

"""The tree of a document's clauses."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from processors.text.structure.layout import Span
from processors.text.structure.marks import Kind, Mark


@dataclass(slots=True, eq=False)
class Clause:
    mark: Mark
    start: int
    end: int
    parent: "Clause | None" = None
    # As a lawyer cites it. A clause with no number of its own has its parent's.
    number: str | None = None
    heading: Span | None = None
    children: list["Clause"] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        return self.mark.kind

    @property
    def body(self) -> int:
        """Where the text starts, after the number and the heading."""
        return max(self.mark.end if self.mark.label else self.start, self.heading[1] if self.heading else 0)

    @property
    def own_end(self) -> int:
        return self.children[0].start if self.children else self.end

    def lineage(self) -> Iterator["Clause"]:
        """This clause, then each one above it."""
        clause: Clause | None = self
        while clause:
            yield clause
            clause = clause.parent


class ClauseTree:
    def __init__(self, clauses: list[Clause]) -> None:
        """`clauses` is in the order of the text, and begins with the document itself."""
        self.clauses = clauses
        self.root = clauses[0]
        self._starts = [clause.start for clause in clauses]

    def at(self, offset: int) -> Clause:
        return self.clauses[bisect_right(self._starts, offset) - 1]

    def around(self, start: int, end: int) -> Clause:
        """The innermost clause that holds all of the span."""
        return next((clause for clause in self.at(start).lineage() if clause.end >= end), self.root)

    def starting_in(self, start: int, end: int) -> list[Clause]:
        return self.clauses[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

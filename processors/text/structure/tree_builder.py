"""Builds the tree from the main clauses, the headings, the items and the definitions."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from processors.text.language.options import BOXES
from processors.text.language.spans import Span, preceding
from processors.text.structure.citations import citation, encloses, restarts_in_articles
from processors.text.structure.defined_terms import Term
from processors.text.structure.headings import GUESSED_LEVEL, heading_after, unnumbered_headings
from processors.text.structure.items import nest_items
from processors.text.structure.markers import Boundary, Kind, Marker, boundary_at, in_order, outside
from processors.text.structure.numbers.main_clauses import find_main_clauses
from processors.text.structure.tree import Clause, ClauseTree
from schemas.model.text import ParsedText

_DEFINITIONS = re.compile(r"defin|interpret|glossary|定義|定义", re.IGNORECASE)
_HEADED = (Kind.SCHEDULE, Kind.DIVISION, Kind.ARTICLE, Kind.SECTION, Kind.ITEM)
_SHORTEST_HEADED_TEXT = 80
_SIGNATURE_BLOCK = 400


def build_tree(
    parsed: ParsedText, text: str, terms: Sequence[Term], history: Sequence[Span] = ()
) -> ClauseTree:
    """Takes the text with its typesetting blanked, and an email's `history` too."""
    main, items = find_main_clauses(text)
    contents = sorted(marker.span for marker in main if marker.kind is Kind.CONTENTS)
    tables = sorted((table.start, table.end) for table in parsed.tables)
    headings = unnumbered_headings(parsed, text, sum(marker.kind is Kind.SECTION for marker in main))
    bounded = in_order(_around(history, text), main)
    markers, captions = _with_headings(text, bounded, outside(outside(headings, contents), tables), items)
    builder = _Builder(parsed.text, text, main, captions)
    inner = in_order(items, outside(_entries(text, terms), contents))
    starts = [marker.start for marker in inner]
    bounds = [*(marker.start for marker in markers), len(text)]
    builder.add_items(builder.clauses[0], inner[: bisect_left(starts, bounds[0])], bounds[0])
    for marker, end in zip(markers, bounds[1:], strict=True):
        within = inner[bisect_left(starts, marker.start) : bisect_left(starts, end)]
        builder.add_items(builder.add_main(marker, within[0].start if within else end, end), within, end)
    return ClauseTree(builder.clauses)


def in_definitions(text: str, clause: Clause) -> bool:
    return any(above.heading and _DEFINITIONS.search(text, *above.heading) for above in clause.lineage())


def _around(history: Sequence[Span], text: str) -> Iterator[Marker]:
    starts = {len(text), *(start for start, _ in history)}
    for start, end in history:
        yield Marker(start, start, Kind.QUOTED)
        if end not in starts:
            yield Marker(end, end, Kind.OPERATIVE)


def _entries(text: str, terms: Sequence[Term]) -> Iterator[Marker]:
    for term in terms:
        if term.leads and (boundary := boundary_at(text, term.start)) >= Boundary.SENTENCE:
            sure = not term.doubtful and boundary is Boundary.PARAGRAPH
            yield Marker(term.start, term.end, Kind.ENTRY, Boundary.PARAGRAPH if sure else Boundary.UNCLEAR)


def _with_headings(
    text: str, main: Sequence[Marker], headings: Sequence[Marker], items: Sequence[Marker]
) -> tuple[list[Marker], dict[int, Span]]:
    """Adds the headings that stand alone, and maps a marker's offset to the caption just above it."""
    item_starts = {item.start for item in items}
    markers = in_order(main, (heading for heading in headings if heading.start not in item_starts))
    kept: list[Marker] = []
    captions: dict[int, Span] = {}
    for marker, following in zip_longest(markers, markers[1:]):
        last = kept[-1] if kept else None
        close = last and marker.kind is Kind.SIGNATURES and marker.start - last.start < _SIGNATURE_BLOCK
        if last and last.kind is marker.kind and (close or marker.kind is Kind.RECITALS):
            continue
        if marker.kind is not Kind.HEADING:
            kept.append(marker)
            if marker.kind is Kind.CONTENTS:
                kept.append(Marker(marker.end, marker.end, Kind.OPERATIVE))
        elif (
            last
            and (last.label or last.start == marker.start < last.end)
            and _adjoins(text, last.end, marker.start)
        ):
            if last.number and last.kind is not Kind.DIVISION and marker.level < GUESSED_LEVEL:
                kept[-1] = replace(last, level=marker.level)
        elif marker.level < GUESSED_LEVEL:
            kept.append(marker)
        elif following and following.number and _adjoins(text, marker.end, following.start):
            captions[following.start] = marker.span
        elif (following.start if following else len(text)) - marker.end >= _SHORTEST_HEADED_TEXT:
            kept.append(marker)
    return kept, captions


def _adjoins(text: str, end: int, start: int) -> bool:
    return start - end < 200 and not text[end:start].strip(" \t\n\u3000-–—:.|")


class _Builder:
    def __init__(self, original: str, text: str, main: Sequence[Marker], captions: dict[int, Span]) -> None:
        self._original, self._text, self._captions = original, text, captions
        self._restarts, self._numbered = restarts_in_articles(main), any(marker.number for marker in main)
        self.clauses = [Clause(Marker(0, 0, Kind.DOCUMENT), 0, len(text))]

    def add_main(self, marker: Marker, first_item: int, end: int) -> Clause:
        parent = next(clause for clause in self.clauses[-1].lineage() if encloses(clause, marker))
        recitals = next((c for c in self.clauses[-1].lineage() if c.kind is Kind.RECITALS), None)
        if recitals and marker.kind is Kind.SECTION and self._is_recital(marker, recitals, end):
            parent, marker = recitals, replace(marker, kind=Kind.ITEM)
        clause = self._add(marker, parent)
        if marker.kind is Kind.HEADING:
            clause.heading = marker.span
        elif marker.kind in _HEADED:
            # An item's bracket may be all that ends a heading, or may be a part of it.
            short = heading_after(self._text, marker, first_item)
            clause.heading = short or heading_after(self._text, marker, end)
        caption = self._captions.get(marker.start)
        # The line above the first clause is the document's title, unless it is in a caption's brackets.
        if caption and not clause.heading and (len(self.clauses) > 2 or self._text[caption[0]] == "（"):
            clause.heading = caption
            self._move(clause, caption[0])
        return clause

    def add_items(self, clause: Clause, markers: Sequence[Marker], end: int) -> None:
        if not markers or clause.kind is Kind.CONTENTS:
            return
        if not in_definitions(self._text, clause):
            markers = [m for m in markers if m.kind is Kind.ITEM or m.boundary > Boundary.UNCLEAR]
        placed = nest_items(self._text, markers, clause.body, end)
        parents = [clause]
        for position, (marker, depth) in enumerate(placed):
            del parents[depth:]
            item = self._add(marker, parents[-1])
            if marker.kind is Kind.ITEM:
                limit = placed[position + 1][0].start if position + 1 < len(placed) else end
                item.heading = heading_after(self._text, marker, limit)
                if depth == 1 and not self._numbered and marker.capital and not marker.label.islower():
                    # With no sections anywhere, "A." or "(1)" is the top of the numbering.
                    item.number = item.number or marker.label
            parents.append(item)

    def _is_recital(self, marker: Marker, recitals: Clause, end: int) -> bool:
        if len(marker.number) > 1 or heading_after(self._text, marker, end):
            return False
        if not recitals.children:
            return _adjoins(self._text, recitals.marker.end, marker.start)
        return recitals.children[-1].marker.number == (marker.number[0] - 1,)

    def _add(self, marker: Marker, parent: Clause) -> Clause:
        number = citation(marker, parent, self._restarts)
        clause = Clause(marker, marker.start, len(self._text), parent, number)
        parent.children.append(clause)
        self.clauses.append(clause)
        self._move(clause, marker.start)
        return clause

    def _move(self, clause: Clause, start: int) -> None:
        """Starts the newest clause, with the Markdown or the tick box that opens it, and ends those that it closes."""
        before = preceding(self._original, start, 12)
        line = before.rstrip(f"*#_| \t{BOXES}")
        opening = line if line.endswith("\n") or (len(before) == start and not line) else before.rstrip("*")
        previous = self.clauses[-2]
        clause.start = max(previous.start, start - len(before[len(opening) :].lstrip()))
        for closed in previous.lineage():
            if closed is clause.parent:
                break
            closed.end = clause.start

"""Builds the tree of clauses from the frame, the headings, the items and the definitions."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from processors.text.structure.citing import citation, holds, restarts_in_articles
from processors.text.structure.headings import GUESSED, heading_after, run_in_headings, unnumbered
from processors.text.structure.items import nested
from processors.text.structure.layout import Span
from processors.text.structure.marks import Footing, Kind, Mark, footing
from processors.text.structure.skeleton import in_order, outside, skeleton
from processors.text.structure.terms import Term
from processors.text.structure.tree import Clause, ClauseTree
from schemas.model.text import ParsedText

_DEFINITIONS = re.compile(r"defin|interpret|glossary|定義|定义", re.IGNORECASE)
_HEADED = (Kind.PART, Kind.DIVISION, Kind.ARTICLE, Kind.SECTION, Kind.ITEM)
_SHORTEST_HEADED_TEXT = 80
_SIGNATURE_BLOCK = 400


def clause_tree(parsed: ParsedText, text: str, terms: Sequence[Term]) -> ClauseTree:
    """`text` is the plain copy of the parsed text."""
    frame, items = skeleton(text)
    closed = sorted((mark.start, mark.end) for mark in frame if mark.kind is Kind.CONTENTS)
    rows = sorted((table.start, table.end) for table in parsed.tables)
    # Where sections have numbers, a paragraph without one belongs to the section above it.
    run_in = run_in_headings(text)
    run_in = run_in if len(run_in) > 3 * sum(mark.kind is Kind.SECTION for mark in frame) else []
    headings = outside(outside(in_order(unnumbered(parsed, text), run_in), closed), rows)
    marks, captions = _with_headings(text, frame, headings, items)
    builder = _Builder(parsed.text, text, captions, restarts_in_articles(frame), any(m.number for m in frame))
    inner = in_order(items, outside(_entries(text, terms), closed))
    starts = [mark.start for mark in inner]
    bounds = [*(mark.start for mark in marks), len(text)]
    builder.add_items(builder.clauses[0], inner[: bisect_left(starts, bounds[0])], bounds[0])
    for mark, end in zip(marks, bounds[1:], strict=True):
        within = inner[bisect_left(starts, mark.start) : bisect_left(starts, end)]
        builder.add_items(builder.add_frame(mark, within[0].start if within else end, end), within, end)
    return ClauseTree(builder.clauses)


def in_definitions(text: str, clause: Clause) -> bool:
    return any(above.heading and _DEFINITIONS.search(text, *above.heading) for above in clause.lineage())


def _entries(text: str, terms: Sequence[Term]) -> Iterator[Mark]:
    for term in terms:
        if term.leads and (stands := footing(text, term.start)) >= Footing.AFTER_STOP:
            sure = not term.doubtful and stands is Footing.NEW_PARAGRAPH
            yield Mark(term.start, term.end, Kind.ENTRY, Footing.NEW_PARAGRAPH if sure else Footing.UNCLEAR)


def _with_headings(
    text: str, frame: Sequence[Mark], headings: Sequence[Mark], items: Sequence[Mark]
) -> tuple[list[Mark], dict[int, Span]]:
    """The frame with the headings that stand alone, and by mark the captions that stand just above one."""
    item_starts = {item.start for item in items}
    marks = in_order(frame, (heading for heading in headings if heading.start not in item_starts))
    kept: list[Mark] = []
    captions: dict[int, Span] = {}
    for position, mark in enumerate(marks):
        last = kept[-1] if kept else None
        following = marks[position + 1] if position + 1 < len(marks) else None
        if last and last.kind is mark.kind is Kind.RECITALS:
            continue
        if last and last.kind is mark.kind is Kind.SIGNATURES and mark.start - last.start < _SIGNATURE_BLOCK:
            continue
        if mark.kind is not Kind.HEADING:
            kept.append(mark)
            if mark.kind is Kind.CONTENTS:
                kept.append(Mark(mark.end, mark.end, Kind.ENACTMENT))
        elif last and (last.label or last.start == mark.start) and _adjoins(text, last.end, mark.start):
            if last.number and last.kind is not Kind.DIVISION and mark.level < GUESSED:
                kept[-1] = replace(last, level=mark.level)
        elif mark.level < GUESSED:
            kept.append(mark)
        elif following and following.number and _adjoins(text, mark.end, following.start):
            captions[following.start] = mark.start, mark.end
        elif (following.start if following else len(text)) - mark.end >= _SHORTEST_HEADED_TEXT:
            kept.append(mark)
    return kept, captions


def _adjoins(text: str, end: int, start: int) -> bool:
    return start - end < 200 and not text[end:start].strip(" \t\n\u3000-–—:.|")


class _Builder:
    def __init__(
        self, original: str, text: str, captions: dict[int, Span], restarts: bool, numbered: bool
    ) -> None:
        self._original, self._text, self._captions = original, text, captions
        self._restarts, self._numbered = restarts, numbered
        self.clauses = [Clause(Mark(0, 0, Kind.DOCUMENT), 0, len(text))]

    def add_frame(self, mark: Mark, first_item: int, end: int) -> Clause:
        lineage = list(self.clauses[-1].lineage())
        parent = next(clause for clause in lineage if holds(clause, mark))
        if mark.kind is Kind.SECTION and self._is_recital(mark, lineage, end):
            parent = next(clause for clause in lineage if clause.kind is Kind.RECITALS)
            mark = replace(mark, kind=Kind.ITEM)
        clause = self._add(mark, parent)
        if mark.kind is Kind.HEADING:
            clause.heading = mark.start, mark.end
        elif mark.kind in _HEADED:
            # An item's bracket may be all that ends a heading, or may be a part of it.
            clause.heading = heading_after(self._text, mark, first_item) or heading_after(
                self._text, mark, end
            )
        caption = self._captions.get(mark.start)
        # The line above the first clause is the document's title, unless it is in a caption's brackets.
        if caption and not clause.heading and (len(self.clauses) > 2 or self._text[caption[0]] == "（"):
            clause.heading = caption
            self._move(clause, caption[0])
        return clause

    def add_items(self, clause: Clause, marks: Sequence[Mark], end: int) -> None:
        if not marks or clause.kind is Kind.CONTENTS:
            return
        if not in_definitions(self._text, clause):
            marks = [mark for mark in marks if mark.kind is Kind.ITEM or mark.footing > Footing.UNCLEAR]
        placed = nested(self._text, marks, clause.body, end)
        parents = [clause]
        for position, (mark, depth) in enumerate(placed):
            del parents[depth:]
            item = self._add(mark, parents[-1])
            if mark.kind is Kind.ITEM:
                limit = placed[position + 1][0].start if position + 1 < len(placed) else end
                item.heading = heading_after(self._text, mark, limit)
                if depth == 1 and not self._numbered and mark.capital and not mark.label.islower():
                    # With no sections anywhere, "A." or "(1)" is the top of the numbering.
                    item.number = item.number or mark.label
            parents.append(item)

    def _is_recital(self, mark: Mark, lineage: Sequence[Clause], end: int) -> bool:
        recitals = next((clause for clause in lineage if clause.kind is Kind.RECITALS), None)
        if recitals is None or len(mark.number) > 1 or heading_after(self._text, mark, end):
            return False
        siblings = recitals.children
        if not siblings:
            return _adjoins(self._text, recitals.mark.end, mark.start)
        return siblings[-1].mark.number == (mark.number[0] - 1,)

    def _add(self, mark: Mark, parent: Clause) -> Clause:
        clause = Clause(mark, mark.start, len(self._text), parent, citation(mark, parent, self._restarts))
        parent.children.append(clause)
        self.clauses.append(clause)
        self._move(clause, mark.start)
        return clause

    def _move(self, clause: Clause, start: int) -> None:
        """Starts the newest clause, with the Markdown that opens it, and ends those that it closes."""
        before = self._original[max(0, start - 12) : start]
        line = before.rstrip("*#_| ")
        opening = line if line.endswith("\n") or (len(before) == start and not line) else before.rstrip("*")
        previous = self.clauses[-2]
        clause.start = max(previous.start, start - len(before[len(opening) :].lstrip()))
        for closed in previous.lineage():
            if closed is clause.parent:
                break
            closed.end = clause.start

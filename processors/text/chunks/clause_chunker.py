"""Decides where chunks begin and end, by following the tree of clauses."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from processors.text.chunks.splitting import CHUNK_SIZE, Piece, Splitter
from processors.text.language.sentences import sentences
from processors.text.language.spans import Span, trimmed
from processors.text.structure.glossary import Entry
from processors.text.structure.headings import is_title
from processors.text.structure.markers import Kind
from processors.text.structure.tree import Clause, ClauseTree

_SHORT_ITEM = 350
_SHORT_TITLE = 150
_LEADS_IN = re.compile(r"(?:[:：—–,]|:-|\b[a-z]++|次[^。]{0,200}。)$")
_SENTENCE_END = re.compile(r"[a-z]{2}[.!?:;]|。")
_WORD = re.compile(r"\w")


@dataclass(slots=True)
class ChunkDraft:
    start: int
    end: int
    lead_in: Span | None = None
    # If headings were carried along to the start, this is where the text that decides the clause begins.
    anchor: int = 0
    heading_only: bool = False
    embedded_text: str = ""


def cut_at(drafts: Sequence[ChunkDraft], spans: Sequence[Span]) -> Iterator[ChunkDraft]:
    """Cuts the drafts so that none runs into or out of one of the sorted spans."""
    edges = [edge for span in spans for edge in span]
    for draft in drafts:
        inside = edges[bisect_right(edges, draft.start) : bisect_left(edges, draft.end)]
        yield from (replace(draft, start=a, end=b) for a, b in pairwise([draft.start, *inside, draft.end]))


class ClauseChunker:
    def __init__(self, text: str, splitter: Splitter, entries: list[Entry]) -> None:
        self._text, self._splitter = text, splitter
        # The clauses that are a definition, and those that only refer to one.
        self._defining = {e.clause for e in entries if e.clause and not e.term.is_pointer}
        unnumbered = {e.clause for e in entries if e.clause and e.clause.kind is Kind.ENTRY}
        self._pointing = unnumbered - self._defining

    def chunk(self, tree: ClauseTree) -> list[ChunkDraft]:
        if len(self._text) <= CHUNK_SIZE and not any(c.number or c.kind is Kind.ENTRY for c in tree.clauses):
            guessed = all(c.kind is not Kind.HEADING or c.marker.level > 6 for c in tree.clauses)
            if guessed:
                return [ChunkDraft(0, len(self._text))]
        drafts: list[ChunkDraft] = []
        carried: int | None = None
        for draft in self._drafts(tree.root, None):
            if carried is not None:
                draft.anchor, draft.start = draft.start, carried
            # A run of headings with no text, such as a list of names, must still end somewhere.
            carried = draft.start if draft.heading_only and draft.end - draft.start < CHUNK_SIZE else None
            if carried is None:
                drafts.append(draft)
        if carried is not None:
            drafts.append(ChunkDraft(carried, tree.root.end))
        return drafts

    def _drafts(self, clause: Clause, lead_in: Span | None) -> list[ChunkDraft]:
        start, end = clause.start, clause.own_end
        if self._is_heading_only(clause):
            own, leads = [], None
            drafts = [ChunkDraft(start, end, heading_only=True)]
        else:
            numbered = clause.kind in (Kind.SECTION, Kind.ITEM, Kind.ENTRY, Kind.TAIL)
            own = self._splitter.split(start, end, paragraphs=not numbered or end - start > 8 * CHUNK_SIZE)
            leads = self._lead_in(clause) if clause.children else None
            drafts = []
        run: list[Piece] = own[-1:] if leads else []
        drafts += (ChunkDraft(p.start, p.end, lead_in) for p in own[: len(own) - len(run)])

        def flush() -> None:
            packed = self._splitter.pack(run, first=bool(run) and run[0].start < end)
            drafts.extend(ChunkDraft(p.start, p.end, lead_in if p.start < end else below) for p in packed)
            run.clear()

        below = leads if leads and self._defining.isdisjoint(clause.children) else lead_in
        for child in clause.children:
            if piece := self._packable(child, bool(leads)):
                run.append(piece)
                continue
            # A section with its own heading reads well alone, and the lead-in would only crowd it.
            inner = self._drafts(child, None if child.kind is Kind.SECTION and child.heading else below)
            if run and run[-1].end == end and self._fits(run[-1], inner[0]):
                # The lead-in goes with the first of its list, whatever that is.
                inner[0].start, inner[0].lead_in = run.pop().start, lead_in
            flush()
            drafts += inner
        flush()
        return drafts

    def _fits(self, lead: Piece, draft: ChunkDraft) -> bool:
        short = lead.size < CHUNK_SIZE / 2
        return short and self._splitter.piece(lead.start, draft.end).size <= CHUNK_SIZE * 1.15

    def _packable(self, clause: Clause, led_in: bool) -> Piece | None:
        """Returns the clause as one piece, if it is a short item that may share a chunk with its siblings."""
        if clause.end - clause.start > 4 * CHUNK_SIZE or self._defining & {clause, *clause.children}:
            return None
        if clause.kind is Kind.SECTION:
            # Numbered like a section, but only a part of its parent's sentence.
            words = self._text[clause.marker.end : clause.own_end].strip()
            listed = led_in and (words[:1].islower() or words.endswith((";", "and", "or")))
        else:
            listed = clause.kind in (Kind.ITEM, Kind.TAIL) or clause in self._pointing
        recital = clause.parent and clause.parent.kind is Kind.RECITALS
        headed = clause.heading and not (self._is_heading_only(clause, leaf=True) or clause in self._pointing)
        if not listed or recital or headed or clause.marker.style == "項":
            return None
        piece = self._splitter.piece(clause.start, clause.end)
        return piece if piece.size <= (CHUNK_SIZE * 0.6 if led_in else _SHORT_ITEM) else None

    def _is_heading_only(self, clause: Clause, *, leaf: bool = False) -> bool:
        if clause.marker.label and not clause.children and not leaf and clause.kind is not Kind.DIVISION:
            # "12. Reserved" is all there is of that clause, and must not be cited as 13.
            return False
        end = clause.end if leaf else clause.own_end
        body = max(clause.body, clause.marker.end) if clause.kind is Kind.RECITALS else clause.body
        words = self._text[body:end]
        titled = clause.children and len(words) < 60 and is_title(words) and ":" not in words
        if titled or not _WORD.search(words):
            return True
        title = clause.kind in (Kind.DOCUMENT, Kind.OPERATIVE) and len(words) < _SHORT_TITLE
        return title and not _SENTENCE_END.search(words)

    def _lead_in(self, clause: Clause) -> Span | None:
        """Returns the sentence that the clause's list completes."""
        start, end = trimmed(self._text, clause.body, clause.own_end)
        first = clause.children[0].kind
        # "The parties agree as follows:" introduces the whole contract, and tells nothing of clause 1.
        listed = first in (Kind.ITEM, Kind.ENTRY) or (first is Kind.SECTION and clause.marker.number)
        if not listed or not _LEADS_IN.search(self._text, max(start, end - 200), end):
            return None
        # Line ends move with the page breaks, so they must not decide where the sentence starts.
        return start + sentences(self._text[start:end].replace("\n", " "))[-1][0], end

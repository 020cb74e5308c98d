"""Everything that is read from a document's text: its chunks, definitions, outline and card."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from processors.text.cards.card import card
from processors.text.chunks.planning import Draft, Planner
from processors.text.chunks.references import references
from processors.text.chunks.splitting import LIMIT, Splitter
from processors.text.chunks.window import Fitter, Window
from processors.text.structure.clauses import clause_tree
from processors.text.structure.glossary import Entry, Glossary, entries, one_for_each_term
from processors.text.structure.layout import Span, blanked, plain
from processors.text.structure.marks import Kind
from processors.text.structure.outline import heading_of, outline, page_at
from processors.text.structure.terms import terms
from processors.text.structure.tree import ClauseTree
from schemas.model.text import Analysis, Chunk, Definition, ParsedText

__all__ = ["Window", "analyse"]

_FIGURES = re.compile(r"\d[\d.]*+|\b[IVXivx]{1,6}\b\.?")


def analyse(parsed: ParsedText, window: Window, name: str) -> Analysis:
    """`name` is the file's name, which gives the card a title only when nothing else does."""
    text = plain(parsed.text)
    defined = terms(text)
    tree = clause_tree(parsed, text, defined)
    found = entries(text, defined, tree)
    definitions = one_for_each_term(found)
    bare = blanked(text, [*references(text), *_own_numbers(text, tree)])
    splitter = Splitter(text, bare, parsed.tables)
    fitted = Fitter(parsed.text, bare, tree, splitter, window).fit(_drafts(text, tree, splitter, found))
    uses = Glossary(definitions).uses(text, [(draft.start, draft.end) for draft, _ in fitted])
    return Analysis(
        card=card(parsed, text, tree, name),
        chunks=tuple(_chunks(parsed, text, tree, found, fitted, uses)),
        outline=tuple(outline(parsed, text, tree)),
        definitions=tuple(
            Definition(e.term.name, e.start, e.end, tree.at(e.term.start).number, page_at(parsed, e.start))
            for e in definitions
        ),
    )


def _own_numbers(text: str, tree: ClauseTree) -> Iterator[Span]:
    for clause in tree.clauses:
        if clause.kind is Kind.CONTENTS:
            yield from (match.span() for match in _FIGURES.finditer(text, clause.start, clause.end))
        elif clause.mark.label:
            yield clause.mark.start, clause.mark.end


def _drafts(text: str, tree: ClauseTree, splitter: Splitter, found: Sequence[Entry]) -> list[Draft]:
    if len(text) <= LIMIT and not any(clause.number or clause.kind is Kind.ENTRY for clause in tree.clauses):
        guessed = all(clause.kind is not Kind.HEADING or clause.mark.level > 6 for clause in tree.clauses)
        if guessed:
            return [Draft(0, len(text), 0)]
    defining = {entry.clause for entry in found if entry.clause and not entry.term.points}
    pointing = {entry.clause for entry in found if entry.clause and entry.clause.kind is Kind.ENTRY}
    return Planner(text, splitter, defining, pointing - defining).plan(tree.root)


def _chunks(
    parsed: ParsedText,
    text: str,
    tree: ClauseTree,
    found: Sequence[Entry],
    fitted: Sequence[tuple[Draft, str]],
    uses: Sequence[tuple[int, ...]],
) -> Iterator[Chunk]:
    defining = [entry.term for entry in found if not entry.term.points]
    offsets = [term.start for term in defining]
    for (draft, embedded_text), used in zip(fitted, uses, strict=True):
        start, end = draft.start, draft.end
        clause = tree.around(draft.anchor, end)
        defines = defining[bisect_left(offsets, start) : bisect_left(offsets, end)]
        yield Chunk(
            start=start,
            end=end,
            clause=clause.number,
            page=page_at(parsed, start),
            headings=tuple(heading_of(text, above) for above in clause.lineage() if above.heading)[::-1],
            embedded_text=embedded_text,
            lead_in=draft.lead_in,
            clauses=tuple(_numbers_in(tree, start, end)),
            uses=used,
            defines=tuple(dict.fromkeys(term.name for term in defines)),
        )


def _numbers_in(tree: ClauseTree, start: int, end: int) -> Iterator[tuple[int, str]]:
    last = None
    for clause in (tree.at(start), *tree.starting_in(start + 1, end)):
        if clause.number and clause.number != last:
            yield max(start, clause.start), clause.number
        last = clause.number

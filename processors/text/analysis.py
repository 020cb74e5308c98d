"""Reads a document's chunks, definitions, outline, card and lineage from its text."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from more_itertools import unique_justseen

from processors.text.cards.card import build_card
from processors.text.chunks.clause_chunker import ChunkDraft, ClauseChunker, cut_at
from processors.text.chunks.embedding_window import Window, WindowFitter
from processors.text.chunks.masking import mask_numbers
from processors.text.chunks.splitting import Splitter
from processors.text.history.passages import Passage, find_history, without_marks
from processors.text.language.options import blank_unticked
from processors.text.language.spans import blanked
from processors.text.language.typesetting import blank_typesetting
from processors.text.lineage.lineage import build_lineage
from processors.text.lineage.threads import bygone_history
from processors.text.structure.defined_terms import find_terms
from processors.text.structure.glossary import Glossary
from processors.text.structure.outline import build_outline, heading_of, page_at
from processors.text.structure.tree import ClauseTree
from processors.text.structure.tree_builder import build_tree
from schemas.model.text import Analysis, Chunk, Definition, ParsedText

__all__ = ["Window", "analyse"]


def analyse(parsed: ParsedText, window: Window, name: str) -> Analysis:
    """Analyses a document. The file's `name` gives the card a title only when nothing else does."""
    text = blank_typesetting(parsed.text)
    history = find_history(text, parsed.headings)
    text, quoted = without_marks(text, history), [passage.span for passage in history]
    own = blanked(text, quoted)
    terms = find_terms(own)
    tree = build_tree(parsed, own, terms, quoted)
    glossary = Glossary(own, terms, tree)
    splitter = Splitter(text, mask_numbers(text, tree), parsed.tables)
    drafts = ClauseChunker(text, splitter, glossary.entries).chunk(tree)
    drafts = WindowFitter(parsed.text, tree, splitter, window).fit(list(cut_at(drafts, quoted)))
    bygone = bygone_history(text, quoted)
    written, current = blanked(parsed.text, bygone), blank_unticked(blanked(text, bygone))
    card = build_card(replace(parsed, text=written), current, tree, name)
    lineage = build_lineage(written, current, card)
    if lineage.role == "amendment" and card.effective:
        # The first such day in an amendment may be that of one change alone.
        card = replace(card, effective=lineage.since)
    return Analysis(
        card=card,
        lineage=lineage,
        chunks=tuple(_chunks(parsed, text, tree, glossary, drafts, history)),
        outline=tuple(build_outline(parsed, own, tree)),
        definitions=tuple(
            Definition(e.term.name, e.start, e.end, tree.at(e.term.start).number, page_at(parsed, e.start))
            for e in glossary.definitions
        ),
    )


def _chunks(
    parsed: ParsedText,
    text: str,
    tree: ClauseTree,
    glossary: Glossary,
    drafts: list[ChunkDraft],
    history: Sequence[Passage],
) -> Iterator[Chunk]:
    spans = [(draft.start, draft.end) for draft in drafts]
    for draft, (start, end), uses in zip(drafts, spans, glossary.uses(text, spans), strict=True):
        clause = tree.around(draft.anchor, end)
        inside = unique_justseen((tree.at(start), *tree.starting_in(start + 1, end)), lambda c: c.number)
        at = bisect_right(history, start, key=lambda passage: passage.end)
        yield Chunk(
            start=start,
            end=end,
            clause=clause.number,
            page=page_at(parsed, start),
            headings=tuple(heading_of(text, above) for above in clause.lineage() if above.heading)[::-1],
            embedded_text=draft.embedded_text,
            lead_in=draft.lead_in,
            clauses=tuple((max(start, c.start), c.number) for c in inside if c.number),
            uses=uses,
            defines=glossary.defined_in(start, end),
            quoted=history[at].quoted if at < len(history) and history[at].start <= start else None,
        )

"""Builds a document's outline, with a summary quoted from each main section."""

from bisect import bisect_right
from collections.abc import Iterator

from processors.text.language.sentences import sentences_in
from processors.text.language.spans import squeezed, trimmed
from processors.text.structure.markers import Kind
from processors.text.structure.tree import Clause, ClauseTree
from schemas.model.text import ParsedText, Section

_LISTED = (Kind.SCHEDULE, Kind.DIVISION, Kind.ARTICLE, Kind.SECTION, Kind.HEADING)
_DEEPEST = 3


def build_outline(parsed: ParsedText, text: str, tree: ClauseTree) -> Iterator[Section]:
    for clause in tree.clauses:
        if not _is_listed(clause):
            continue
        above = [outer for outer in clause.lineage() if _is_listed(outer)][1:]
        # Chapters and titles only group the main sections, so they do not push those down a level.
        depth = sum(outer.kind not in (Kind.DIVISION, Kind.HEADING) for outer in above)
        if depth >= _DEEPEST or (depth and not clause.heading):
            continue
        start, end = trimmed(parsed.text, clause.start, clause.end)
        yield Section(
            clause=clause.number if clause.marker.label and clause.kind is not Kind.DIVISION else None,
            heading=heading_of(text, clause),
            level=len(above) + 1,
            start=start,
            end=end,
            page=page_at(parsed, start),
            summary="" if depth else _summary(parsed.text, text, clause, tree),
        )


def heading_of(text: str, clause: Clause) -> str:
    return squeezed(text[slice(*clause.heading)]).strip("（）") if clause.heading else ""


def page_at(parsed: ParsedText, offset: int) -> int | None:
    return max(1, bisect_right(parsed.page_starts, offset)) if parsed.page_starts else None


def opening_sentence(original: str, text: str, start: int, end: int, longest: int = 300) -> str:
    """Returns the span's first full sentence, exactly as written, cut at a word if it is long."""
    for first, last in sentences_in(text, start, min(end, start + 4 * longest)):
        sentence = text[first:last]
        if sentence.count(" ") >= 5 or sentence.endswith("。"):
            first = last - len(sentence.lstrip(".:-–— \n\t"))
            if last - first > longest:
                space = text.rfind(" ", first + longest // 2, first + longest)
                last = space if space > 0 else first + longest
            return original[first:last].strip()
    return ""


def _is_listed(clause: Clause) -> bool:
    headed_item = clause.kind is Kind.ITEM and clause.heading and clause.number == clause.marker.label
    return clause.kind in _LISTED or bool(headed_item)


def _summary(original: str, text: str, section: Clause, tree: ClauseTree) -> str:
    """Quotes the first sentence, since legal drafting puts the rule first and its exceptions after."""
    for clause in tree.starting_in(section.start, min(section.end, section.start + 3000)):
        end = clause.end if clause.children and clause.children[0].kind is Kind.ITEM else clause.own_end
        long_enough = clause.own_end - clause.body > 20
        if long_enough and (found := opening_sentence(original, text, clause.body, end)):
            return found
    return ""

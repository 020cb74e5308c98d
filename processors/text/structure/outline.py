"""A document's outline, with a summary quoted from each main section."""

from bisect import bisect_right
from collections.abc import Iterator

from processors.text.language.sentences import sentences, trimmed
from processors.text.structure.layout import squeezed
from processors.text.structure.marks import Kind
from processors.text.structure.tree import Clause, ClauseTree
from schemas.model.text import ParsedText, Section

_LISTED = (Kind.PART, Kind.DIVISION, Kind.ARTICLE, Kind.SECTION, Kind.HEADING)
_DEEPEST = 3
_SUMMARY = 300


def outline(parsed: ParsedText, text: str, tree: ClauseTree) -> Iterator[Section]:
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
            clause=clause.number if clause.mark.label and clause.kind is not Kind.DIVISION else None,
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


def opening_sentence(original: str, text: str, start: int, end: int, longest: int = _SUMMARY) -> str:
    """The first full sentence of the span, exactly as written, cut at a word if it is long."""
    for first, last in sentences(text[start : min(end, start + 4 * longest)]):
        sentence = text[start + first : start + last]
        if sentence.count(" ") >= 5 or sentence.endswith("。"):
            first += len(sentence) - len(sentence.lstrip(".:-–— \n\t"))
            if last - first > longest:
                space = text.rfind(" ", start + first + longest // 2, start + first + longest)
                last = space - start if space > 0 else first + longest
            return original[start + first : start + last].strip()
    return ""


def _is_listed(clause: Clause) -> bool:
    headed_item = clause.kind is Kind.ITEM and clause.heading and clause.number == clause.mark.label
    return clause.kind in _LISTED or bool(headed_item)


def _summary(original: str, text: str, section: Clause, tree: ClauseTree) -> str:
    """Legal drafting puts the rule first and its exceptions after, so the first sentence says the most."""
    for clause in tree.starting_in(section.start, min(section.end, section.start + 3000)):
        end = clause.end if clause.children and clause.children[0].kind is Kind.ITEM else clause.own_end
        if clause.own_end - clause.body > 20 and (
            found := opening_sentence(original, text, clause.body, end)
        ):
            return found
    return ""

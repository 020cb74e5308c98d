"""Removes running headers, footers, page numbers and watermarks. In doubt a line stays."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from processors.parsing.numbering import CLAUSE_NUMBER, PAGE_NUMBER
from processors.parsing.pages.spans import Line, Page, group_lines

_MAX_LINES = 5
# Shares of the page's height. Body text rarely reaches the first, and running text rarely passes the second.
_MARGIN, _NEAR_MARGIN = 0.085, 0.22
_DIGITS = re.compile(r"\d{1,9}")
_DIVISION = re.compile(r"(?i)(?:article|section|clause|schedule|exhibit|annex|appendix|chapter|part|§) ?$")
_NEIGHBOURS = 4


@dataclass(slots=True)
class _Candidate:
    page: int
    line: Line
    # From the nearer edge, as a share of the page's height.
    depth: float
    running: bool = False


def strip_headers_footers(pages: list[Page]) -> None:
    lines = [group_lines(page.spans) for page in pages]
    edges, alike = [], defaultdict(list)
    for number, (page, rows) in enumerate(zip(pages, lines, strict=True)):
        for top, inwards in ((True, rows), (False, rows[::-1])):
            edge = []
            for line in inwards[:_MAX_LINES]:
                depth = line.baseline / page.height
                edge.append(_Candidate(number, line, depth if top else 1 - depth))
                alike[top, "".join(_DIGITS.sub("#", line.text).split())].append(edge[-1])
            edges.append((edge, inwards))
    for group in alike.values():
        _mark_running(group, len(pages))
    removed = {id(span) for edge in edges for line in _removable_lines(*edge) for span in line.spans}
    stamps = Counter(text for page in pages for text in {_DIGITS.sub("#", e.text) for e in page.slanted})
    for page, rows in zip(pages, lines, strict=True):
        page.slanted = [span for span in page.slanted if not _is_stamp(span.text, stamps, len(pages))]
        kept = [span for span in page.spans if id(span) not in removed]
        # Pages that hold nothing else are copies of a form, or slip sheets, and not a header.
        page.spans = kept or [s for line in rows if not PAGE_NUMBER.fullmatch(line.text) for s in line.spans]


def _is_stamp(text: str, stamps: Counter[str], page_count: int) -> bool:
    return any(map(str.isalpha, text)) and stamps[_DIGITS.sub("#", text)] >= max(2, page_count / 3)


def _mark_running(group: list[_Candidate], page_count: int) -> None:
    # Books alternate two headers, so each is on under half of the pages.
    margin = _NEAR_MARGIN if len(group) >= 0.4 * page_count else _MARGIN
    # A web page printed to PDF has its legend wherever each page's text ends.
    everywhere = len({one.page for one in group}) >= max(5, 0.6 * page_count)
    floating = everywhere and len({one.line.text for one in group}) == 1
    for index, one in enumerate(group):
        one.running = floating
        if floating or (one.depth > margin and not PAGE_NUMBER.fullmatch(one.line.text)):
            continue
        nearby = group[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
        repeats = sum(other.page != one.page and _repeats(one, other) for other in nearby)
        one.running = repeats >= (1 if page_count <= 4 else 2)


def _repeats(one: _Candidate, other: _Candidate) -> bool:
    if abs(one.line.size - other.line.size) > 0.2 * one.line.size:
        return False
    text = one.line.text
    if abs(one.depth - other.depth) > 0.02 and not PAGE_NUMBER.fullmatch(text):
        return False
    pairs = zip(_DIGITS.finditer(text), _DIGITS.finditer(other.line.text), strict=False)
    for mine, theirs in pairs:
        if mine[0] == theirs[0]:
            continue
        # Only a page number changes, and "Schedule 2" on the page after "Schedule 1" is not one.
        if int(theirs[0]) - int(mine[0]) != other.page - one.page or _DIVISION.search(text[: mine.start()]):
            return False
        if (label := CLAUSE_NUMBER.match(text)) and mine.start() < label.end():
            return False
        if one.depth > _MARGIN and not _is_page_number(text, mine):
            return False
    return True


def _is_page_number(text: str, number: re.Match[str]) -> bool:
    before, after = text[: number.start()].strip(), text[number.end() :].strip()
    return not before or not after or before.lower().endswith("page") or bool(PAGE_NUMBER.fullmatch(text))


def _removable_lines(edge: list[_Candidate], inwards: list[Line]) -> list[Line]:
    """Returns the outermost lines that repeat, up to the last that white space sets off from the body."""
    count = 0
    for index, candidate in enumerate(edge):
        line = candidate.line
        numbered = PAGE_NUMBER.fullmatch(line.text)
        year_or_heading = re.fullmatch(r"\d{4}|[IVX]+", line.text)
        if not (candidate.running or (numbered and candidate.depth < _NEAR_MARGIN and not year_or_heading)):
            break
        following = inwards[index + 1] if index + 1 < len(inwards) else None
        gap = abs(following.baseline - line.baseline) / min(line.size, following.size) if following else 9
        if gap > 1.7 or (numbered and candidate.running):
            count = index + 1
    return inwards[:count]

"""Chooses the markers of the main clauses: schedules, articles and numbered sections."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from processors.text.language.numerals import ROMAN
from processors.text.language.spans import Span, preceding
from processors.text.structure.headings import heading_after
from processors.text.structure.markers import CODE_STYLE, Boundary, Kind, Marker, in_order, outside
from processors.text.structure.numbers.code_sections import code_sections
from processors.text.structure.numbers.contents import tables_of_contents
from processors.text.structure.numbers.cover_pages import main_terms
from processors.text.structure.numbers.inserted import is_inserted, with_inserted
from processors.text.structure.numbers.number_sequence import best_sequence, follows
from processors.text.structure.numbers.numbering import find_numbers
from processors.text.structure.numbers.standard_parts import find_schedules, find_set_phrases

# A label in a rulebook's margin that is no clause number, such as "2.4.1.Guidance", still ends a list.
_MARGIN_LABEL = re.compile(r"\n((?:[A-Z][a-z]++ )?\w{0,4}\d\.[\w.() ]{0,60}?[A-Za-z)][\w.() ]{0,60}+)(?=\t)")
_ROMANS = {numeral.upper(): value for numeral, value in ROMAN.items() if value < 40}
_LONG_TEXT = 20_000


def find_main_clauses(text: str) -> tuple[list[Marker], list[Marker]]:
    """Returns the main clauses' markers, and those that may be items inside them. Both are in order."""
    markers = in_order(find_numbers(text), find_schedules(text), find_set_phrases(text))
    contents = list(tables_of_contents(text, markers))
    markers = outside(markers, contents)
    parts = _standard_parts(text, markers)
    main, free = _choose(text, markers, parts, contents)
    if after_a_cover := main_terms(text, main, markers):
        main, free = _choose(text, markers, in_order(parts, [after_a_cover]), contents)
    return main, _possible_items(text, free, main)


def _choose(
    text: str, markers: list[Marker], parts: list[Marker], contents: list[Span]
) -> tuple[list[Marker], list[Marker]]:
    """Returns the main clauses' markers, and all that are neither an article's nor a division's."""
    restarts = [marker.start for marker in parts if marker.kind is not Kind.RECITALS]
    articles = best_sequence(_of(markers, Kind.ARTICLE), restarts)
    articles = articles or best_sequence(_romans(text, markers), restarts)
    divisions = list(_divisions(text, markers, articles))
    taken = {marker.start for marker in (*articles, *divisions)}
    free = [marker for marker in markers if marker.start not in taken]
    sections = _sections(text, free, articles, sorted([*restarts, *taken]))
    if of_a_code := outside(code_sections(text, sections), contents):
        sections, starts = of_a_code, {marker.start for marker in of_a_code}
        divisions = [marker for marker in divisions if marker.start not in starts]
    parts = list(_uncrossed(parts, articles, sections))
    end = next((marker.start for marker in sections if marker.style == CODE_STYLE), len(text))
    inserted = [m for m in free if m.start < end and is_inserted(m) and _is_set_off(text, m)]
    sections = with_inserted(sections, articles, inserted)
    tables = (Marker(*span, Kind.CONTENTS) for span in contents)
    return in_order(tables, parts, divisions, articles, sections), free


def _standard_parts(text: str, markers: Sequence[Marker]) -> list[Marker]:
    # A schedule named before the recitals is in a list on the cover, or is the whole document's label.
    opening = next((marker.start for marker in markers if marker.kind in (Kind.RECITALS, Kind.OPERATIVE)), 0)
    front = opening if opening < len(text) / 4 else 0
    kinds = (Kind.RECITALS, Kind.OPERATIVE, Kind.SIGNATURES)
    return [m for m in markers if m.kind in kinds or (m.kind is Kind.SCHEDULE and m.start >= front)]


def _sections(text: str, markers: list[Marker], articles: list[Marker], restarts: list[int]) -> list[Marker]:
    candidates = [m for m in _of(markers, Kind.SECTION) if not is_inserted(m) and _is_set_off(text, m)]
    firsts = ((article, _first_after(candidates, article)) for article in articles)
    if sum(first.number == (*article.number, 1) for article, first in firsts if first) > len(articles) / 2:
        # Under Article II come 2.1 and 2.2, so a "3." there is an item. Schedules count their own way.
        end = next((offset for offset in restarts if offset > articles[-1].start), len(text))
        candidates = [m for m in candidates if len(m.number) > 1 or not articles[0].start < m.start < end]
    sections = best_sequence(_weaken_lists(text, candidates), restarts)
    bracketed = (m for m in _of(markers, Kind.ITEM) if m.style == ")" and m.label.isdecimal())
    as_sections = (replace(m, kind=Kind.SECTION, number=(int(m.label),)) for m in bracketed)
    rival = best_sequence(as_sections, restarts)
    if not articles and max((marker.number[0] for marker in rival), default=0) > 3 * len(sections):
        return rival
    # One or two stray numbers would lend their names to all the pages after them.
    stray = len(sections) < 3 and len(text) > _LONG_TEXT and sections and sections[0].number[0] > 20
    return [] if stray else sections


def _is_set_off(text: str, marker: Marker) -> bool:
    # A number with no stop after it is usually a page, a street number or an amount.
    return marker.style != "bare" or text[marker.end] == "\t" or bool(heading_after(text, marker))


def _weaken_lists(text: str, markers: Sequence[Marker]) -> Iterator[Marker]:
    """Weakens a count from 1 after a colon, likely a list, so that its "2." loses to a later clause 2."""
    listed: float = 0
    for marker in markers:
        opens = marker.number == (1,) and preceding(text, marker.start, 40).rstrip().endswith(":")
        counts = marker is not markers[0] and (opens or (listed > 0 and marker.number == (listed + 1,)))
        listed = marker.number[0] if counts else 0
        doubted = counts and marker.capital and not heading_after(text, marker)
        yield replace(marker, boundary=min(marker.boundary, Boundary.SENTENCE)) if doubted else marker


def _possible_items(text: str, markers: Sequence[Marker], main: Sequence[Marker]) -> list[Marker]:
    taken = {marker.start for marker in main}
    # "2.1(a)" is a section and an item at once, but "2)" is only one of them.
    chosen = {m.span for m in main if m.style == ")"}
    items = [m for m in _of(markers, Kind.ITEM) if m.span not in chosen]
    numbers = (m for m in _of(markers, Kind.SECTION) if m.style == "." and m.label.isdecimal())
    listed = (replace(m, kind=Kind.ITEM) for m in numbers if m.start not in taken)
    known = taken | {marker.start for marker in items}
    labels = (match.span(1) for match in _MARGIN_LABEL.finditer(text) if match.start(1) not in known)
    return in_order(items, listed, (Marker(*span, Kind.ENTRY, style="note") for span in labels))


def _first_after(markers: Sequence[Marker], marker: Marker) -> Marker | None:
    at = bisect_right(markers, marker.start, key=lambda other: other.start)
    return markers[at] if at < len(markers) else None


def _of(markers: Iterable[Marker], kind: Kind) -> list[Marker]:
    return [marker for marker in markers if marker.kind is kind]


def _romans(text: str, markers: Sequence[Marker]) -> list[Marker]:
    """Takes "IV. PAYMENT" for an article, if the document has at least "I." and "II." and no other articles."""
    items = (m for m in _of(markers, Kind.ITEM) if m.style == "." and m.capital and m.label in _ROMANS)
    articles = (replace(m, kind=Kind.ARTICLE, number=(_ROMANS[m.label],)) for m in items)
    found = [article for article in articles if heading_after(text, article)]
    twos = (m for m in _of(markers, Kind.SECTION) if m.number == (2,) and m.style != "bare")
    first_section = next((m.start for m in twos if m.boundary is Boundary.PARAGRAPH), len(text))
    return found if {"I", "II"} <= {m.label for m in found} and found[0].start < first_section else []


def _divisions(text: str, markers: Sequence[Marker], articles: Sequence[Marker]) -> Iterator[Marker]:
    for marker in markers:
        if marker.boundary is not Boundary.PARAGRAPH or not marker.capital:
            continue
        if marker.kind is Kind.DIVISION:
            if heading_after(text, marker) and text[marker.end - 1] != ".":
                yield marker
        elif marker.style == "§" and len(marker.number) == 1 and (article := _first_after(articles, marker)):
            # In EU acts a Section is a group of articles, and only its heading comes before the first.
            heading = heading_after(text, marker)
            if heading and article.start - heading[1] < 20:
                yield replace(marker, kind=Kind.DIVISION, level=3)


def _uncrossed(parts: Sequence[Marker], *sequences: Sequence[Marker]) -> Iterator[Marker]:
    """Drops a schedule or signature block that the numbering runs straight through: it was only mentioned."""
    schedule = ""
    for marker in parts:
        if marker.kind is Kind.MAIN_TERMS:
            schedule = ""
            yield marker
            continue
        around = ((each, bisect_right(each, marker.start, key=lambda m: m.start)) for each in sequences)
        crossed = any(0 < at < len(each) and follows(each[at - 1], each[at]) for each, at in around)
        # A schedule's name is often repeated on each of its pages.
        if not crossed and not (marker.kind is Kind.SCHEDULE and marker.label == schedule):
            schedule = marker.label if marker.kind is Kind.SCHEDULE else schedule
            yield marker

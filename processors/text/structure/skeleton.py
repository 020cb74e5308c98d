"""Chooses the marks that make a document's frame: its parts, articles and numbered sections."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from processors.text.language.numerals import ROMAN
from processors.text.structure.contents import tables_of_contents
from processors.text.structure.headings import heading_after
from processors.text.structure.landmarks import frames, parts
from processors.text.structure.layout import Span
from processors.text.structure.marks import Footing, Kind, Mark
from processors.text.structure.numbering import numbers
from processors.text.structure.sequence import best_sequence, follows

# A label in a rulebook's margin that is no clause number, such as "2.4.1.Guidance", still ends a list.
_MARGIN_LABEL = re.compile(r"\n((?:[A-Z][a-z]++ )?\w{0,4}\d\.[\w.() ]{0,60}?[A-Za-z)][\w.() ]{0,60}+)(?=\t)")
_LONG_TEXT = 20_000


def skeleton(text: str) -> tuple[list[Mark], list[Mark]]:
    """The frame, and the marks that may still be items inside it. Both are in order."""
    marks = in_order(numbers(text), parts(text), frames(text))
    contents = list(tables_of_contents(text, marks))
    marks = outside(marks, contents)
    landmarks = _landmarks(text, marks)
    fresh = [mark.start for mark in landmarks if mark.kind is not Kind.RECITALS]
    articles = best_sequence(_of(marks, Kind.ARTICLE), fresh) or best_sequence(_romans(text, marks), fresh)
    divisions = list(_divisions(text, marks, articles))
    taken = {mark.start for mark in (*articles, *divisions)}
    free = [mark for mark in marks if mark.start not in taken]
    sections = _sections(text, free, articles, sorted([*fresh, *taken]))
    frame = in_order(
        [Mark(start, end, Kind.CONTENTS) for start, end in contents],
        _uncrossed(landmarks, articles, sections),
        divisions,
        articles,
        sections,
    )
    return frame, _spare(text, free, sections, {mark.start for mark in frame})


def _landmarks(text: str, marks: Sequence[Mark]) -> list[Mark]:
    """A schedule named before the recitals is in a list on the cover, or is the whole document's label."""
    opening = next((mark.start for mark in marks if mark.kind in (Kind.RECITALS, Kind.ENACTMENT)), 0)
    front = opening if opening < len(text) / 4 else 0
    kinds = (Kind.RECITALS, Kind.ENACTMENT, Kind.SIGNATURES)
    return [mark for mark in marks if mark.kind in kinds or (mark.kind is Kind.PART and mark.start >= front)]


def _sections(text: str, marks: Sequence[Mark], articles: Sequence[Mark], fresh: Sequence[int]) -> list[Mark]:
    candidates = [mark for mark in _of(marks, Kind.SECTION) if _fits(text, mark)]
    starts = [mark.start for mark in candidates]
    firsts = ((article, bisect_right(starts, article.start)) for article in articles)
    dotted = {a.start for a, at in firsts if at < len(starts) and candidates[at].number == (*a.number, 1)}
    if len(dotted) > len(articles) / 2:
        # Under Article II come 2.1 and 2.2, so a "3." there is an item. Schedules count their own way.
        end = next((offset for offset in fresh if offset > articles[-1].start), len(text))
        candidates = [m for m in candidates if len(m.number) > 1 or not articles[0].start < m.start < end]
    sections = best_sequence(list(_lists_doubted(text, candidates)), fresh)
    bracketed = [
        replace(mark, kind=Kind.SECTION, number=(int(mark.label),))
        for mark in _of(marks, Kind.ITEM)
        if mark.form == ")" and mark.label.isdecimal()
    ]
    rival = best_sequence(bracketed, fresh)
    if not articles and max((mark.number[0] for mark in rival), default=0) > 3 * len(sections):
        return rival
    # One or two stray numbers would lend their names to all the pages after them.
    stray = len(sections) < 3 and len(text) > _LONG_TEXT and sections and sections[0].number[0] > 20
    return [] if stray else sections


def _lists_doubted(text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
    """A count from 1 after a colon is likely a list, so its "2." must lose to a clause 2 that comes later."""
    listed = 0
    for mark in marks:
        opens = mark.number == (1,) and text[max(0, mark.start - 40) : mark.start].rstrip().endswith(":")
        counts = mark is not marks[0] and (opens or (listed > 0 and mark.number == (listed + 1,)))
        listed = mark.number[0] if counts else 0
        doubted = counts and mark.capital and not heading_after(text, mark, len(text))
        yield replace(mark, footing=min(mark.footing, Footing.AFTER_STOP)) if doubted else mark


def _spare(text: str, marks: Sequence[Mark], sections: Sequence[Mark], framed: set[int]) -> list[Mark]:
    # "2.1(a)" is a section and an item at once, but "2)" is only one of them.
    chosen = {(mark.start, mark.end) for mark in sections if mark.form == ")"}
    items = [mark for mark in _of(marks, Kind.ITEM) if (mark.start, mark.end) not in chosen]
    listed = [
        replace(mark, kind=Kind.ITEM)
        for mark in _of(marks, Kind.SECTION)
        if mark.start not in framed and mark.form == "." and mark.label.isdecimal()
    ]
    known = framed | {mark.start for mark in items}
    labels = (match.span(1) for match in _MARGIN_LABEL.finditer(text) if match.start(1) not in known)
    return in_order(items, listed, (Mark(*span, Kind.ENTRY, form="note") for span in labels))


def in_order(*groups: Iterable[Mark]) -> list[Mark]:
    return sorted((mark for group in groups for mark in group), key=lambda mark: mark.start)


def outside(marks: Iterable[Mark], spans: Sequence[Span]) -> list[Mark]:
    """The marks that start in none of the sorted spans."""
    edges = [edge for span in spans for edge in span]
    return [mark for mark in marks if bisect_right(edges, mark.start) % 2 == 0]


def _of(marks: Iterable[Mark], kind: Kind) -> list[Mark]:
    return [mark for mark in marks if mark.kind is kind]


def _fits(text: str, mark: Mark) -> bool:
    """A number with no stop after it is usually a page, a street number or an amount."""
    return mark.form != "bare" or text[mark.end] == "\t" or heading_after(text, mark, len(text)) is not None


def _romans(text: str, marks: Sequence[Mark]) -> list[Mark]:
    """ "IV. PAYMENT" is an article, in a document that has at least "I." and "II." and no other articles."""
    found = [
        replace(mark, kind=Kind.ARTICLE, number=(ROMAN[mark.label.lower()],))
        for mark in _of(marks, Kind.ITEM)
        if mark.form == "." and set(mark.label) <= set("IVX") and mark.label.lower() in ROMAN
    ]
    found = [mark for mark in found if mark.capital and heading_after(text, mark, len(text))]
    first_section = next(
        (
            m.start
            for m in _of(marks, Kind.SECTION)
            if m.number == (2,) and m.form != "bare" and m.footing is Footing.NEW_PARAGRAPH
        ),
        len(text),
    )
    return found if {"I", "II"} <= {mark.label for mark in found} and found[0].start < first_section else []


def _divisions(text: str, marks: Sequence[Mark], articles: Sequence[Mark]) -> Iterator[Mark]:
    starts = [article.start for article in articles]
    for mark in marks:
        if mark.footing is not Footing.NEW_PARAGRAPH or not mark.capital:
            continue
        if mark.kind is Kind.DIVISION:
            if heading_after(text, mark, len(text)) and text[mark.end - 1] != ".":
                yield mark
        elif mark.form == "§" and len(mark.number) == 1:
            # In EU acts a Section is a group of articles, and only its heading comes before the first.
            position = bisect_right(starts, mark.start)
            heading = heading_after(text, mark, len(text)) if position < len(starts) else None
            if heading and starts[position] - heading[1] < 20:
                yield replace(mark, kind=Kind.DIVISION, level=3)


def _uncrossed(landmarks: Sequence[Mark], *sequences: Sequence[Mark]) -> Iterator[Mark]:
    """A schedule or a signature block that the numbering runs straight through was only being mentioned."""
    starts = [[mark.start for mark in sequence] for sequence in sequences]
    part = ""
    for mark in landmarks:
        positions = (bisect_right(offsets, mark.start) for offsets in starts)
        crossed = any(
            0 < at < len(sequence) and follows(sequence[at - 1], sequence[at])
            for at, sequence in zip(positions, sequences, strict=True)
        )
        # A schedule's name is often repeated on each of its pages.
        if not crossed and not (mark.kind is Kind.PART and mark.label == part):
            part = mark.label if mark.kind is Kind.PART else part
            yield mark

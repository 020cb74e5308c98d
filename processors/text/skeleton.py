"""Chooses the marks that make a document's frame: its parts, articles and numbered sections."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from processors.text.contents import tables_of_contents
from processors.text.headings import heading_after
from processors.text.landmarks import frames, parts
from processors.text.layout import Span
from processors.text.marks import Footing, Kind, Mark
from processors.text.numbering import numbers
from processors.text.numerals import ROMAN
from processors.text.sequence import best_sequence, follows


def skeleton(text: str) -> tuple[list[Mark], list[Mark]]:
    """The frame, and the marks that may still be items inside it. Both are in order."""
    marks = in_order(numbers(text), parts(text), frames(text))
    contents = list(tables_of_contents(text, marks))
    marks = outside(marks, contents)
    landmarks = [mark for mark in marks if mark.kind in (Kind.PART, Kind.SIGNATURES, Kind.ENACTMENT)]
    fresh = [mark.start for mark in landmarks]
    articles = best_sequence(_of(marks, Kind.ARTICLE), fresh) or best_sequence(_romans(text, marks), fresh)
    divisions = list(_divisions(text, marks, articles))
    taken = {mark.start for mark in (*articles, *divisions)}
    candidates = [mark for mark in _of(marks, Kind.SECTION) if mark.start not in taken and _fits(text, mark)]
    sections = best_sequence(candidates, sorted([*fresh, *taken]))
    frame = in_order(
        [Mark(start, end, Kind.CONTENTS) for start, end in contents],
        _real_landmarks(in_order(landmarks, _of(marks, Kind.RECITALS)), articles, sections),
        divisions,
        articles,
        sections,
    )
    chosen = {mark.start for mark in sections}
    spare = [mark for mark in candidates if mark.start not in chosen and mark.label.isdecimal()]
    items = [mark for mark in _of(marks, Kind.ITEM) if mark.start not in taken]
    # A rule's number said again, as in "2.4.1.Guidance", opens a note on the rule and ends its list.
    notes = [
        Mark(mark.start, mark.end, Kind.ENTRY, form="note")
        for mark in candidates
        if mark.start not in chosen
        and mark.footing is Footing.NEW_PARAGRAPH
        and text[mark.end : mark.end + 1].isalpha()
    ]
    return frame, in_order(
        items, notes, (replace(mark, kind=Kind.ITEM) for mark in spare if mark.form == ".")
    )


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


def _real_landmarks(landmarks: Sequence[Mark], *sequences: Sequence[Mark]) -> Iterator[Mark]:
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

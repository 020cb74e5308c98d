"""Finds tables of contents and lists of schedules, whose entries look just like the clauses they name."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from processors.text.language.spans import Span, preceding, squeezed
from processors.text.structure.markers import Boundary, Kind, Marker

_TITLE = re.compile(r"(?i:table\s++of\s++contents)|CONTENTS|Contents|INDEX|目[ \u3000]?[次录錄]")
_PAGE = re.compile(r"\s(?:[A-Z]-)?\d{1,3}(?: [ivx]{1,4})?$")
_PROSE = re.compile(r"\b(?:shall|will|must|means|hereby|agrees?|is|are)\b|[a-z]{2}\. +[A-Z]\w* [a-z]|[;:。]$")
_LAST_ENTRY = re.compile(r"\s*+[^\n]{0,120}?(?:\s\d{1,3}(?=\s)|(?=\n))")
_LINE_START = re.compile(r"\n[ \t]*+\Z")
_LONGEST_ENTRY = 220
_FEWEST_ENTRIES = 3
_LISTED = (Kind.SCHEDULE, Kind.DIVISION, Kind.ARTICLE, Kind.SECTION)


def tables_of_contents(text: str, markers: Sequence[Marker]) -> Iterator[Span]:
    listed = [m for m in markers if m.kind in _LISTED and m.capital and m.boundary is not Boundary.NONE]
    # A bare number is an entry's page unless it opens its line.
    listed = [m for m in listed if m.style != "bare" or _LINE_START.search(preceding(text, m.start, 80))]
    last_seen = {_name(marker): marker.start for marker in listed if marker.boundary >= Boundary.SENTENCE}
    done = 0
    for run, entries in _runs(text, listed):
        if len(run) < _FEWEST_ENTRIES:
            continue
        start = run[0].start
        title = _TITLE.search(text, max(done, start - 300), start)
        paged = sum(bool(_PAGE.search(entry)) for entry in entries)
        repeated = sum(last_seen.get(_name(marker), 0) > run[-1].start for marker in run)
        # Short schedules also follow each other closely, but each has more than a title.
        lines = sum(bool(line.strip()) for line in text[start : run[-1].start].split("\n"))
        schedules = all(marker.kind is Kind.SCHEDULE for marker in run) and lines <= 4 * len(entries)
        # A body made of short clauses has numbers that recur too, but it does not begin the document twice.
        early = start < len(text) // 5 and len(run) >= 2 * _FEWEST_ENTRIES
        paged_enough = paged > len(entries) * 0.6 and (repeated > len(run) / 2 or paged >= 8)
        # An index of defined terms also pairs words with numbers, but in the order of the words.
        steps = [a.number < b.number for a, b in pairwise(run) if a.kind is b.kind and a.number]
        if not title and sum(steps) < len(steps) * 0.8:
            continue
        if title or schedules or paged_enough or (early and repeated > len(run) * 0.8):
            last = _LAST_ENTRY.match(text, run[-1].end)
            done = last.end() if last else run[-1].end
            yield title.start() if title else start, done


def _runs(text: str, markers: Sequence[Marker]) -> Iterator[tuple[list[Marker], list[str]]]:
    """Groups markers with no more than a heading between them, up to where the numbering starts again."""
    run: list[Marker] = []
    entries: list[str] = []
    for marker in markers:
        if run:
            between = text[run[-1].end : min(marker.start, run[-1].end + 2000)]
            entry = squeezed(between) if len(between) < 2000 else between
            again = len(run) > 1 and _name(marker) == _name(run[0])
            if again or len(entry) > _LONGEST_ENTRY or (_PROSE.search(entry) and not _PAGE.search(entry)):
                yield run, entries
                run, entries = [], []
            else:
                entries.append(entry)
        run.append(marker)
    yield run, entries


def _name(marker: Marker) -> tuple[Kind, tuple[float, ...] | str]:
    return marker.kind, marker.number or marker.label

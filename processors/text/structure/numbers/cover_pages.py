"""Finds where the main terms begin, in a contract whose cover page has annexes of its own."""

import re
from collections.abc import Sequence
from itertools import pairwise

from processors.text.structure.markers import Boundary, Kind, Marker, in_order

_COVER = re.compile(r"(?i)\b(?:cover (?:page|sheet)|order form|key terms|front sheet|contract details)\b")
_SIGNING = re.compile(
    r"(?im)\bby signing\b|\bin witness whereof|^\W{0,9}(?:signed (?:for|by)\b|signature\b|by:)"
)
_TITLE = re.compile(
    r"""^[ \t]*+(?:[A-Z\d][\w:–-]*+\ ){0,6}?
        (?i:(?:standard|general|main|master|legal)\ (?:terms|conditions)|terms\ (?:and|&)\ conditions)
        (?:\ (?:[A-Z\d(][\w.)]*+|and|of|for)){0,5}[ \t]*+$""",
    re.MULTILINE | re.VERBOSE,
)
_NUMBERED = (Kind.ARTICLE, Kind.SECTION)
_NEAR, _TOP, _MOST_TRIED = 2500, 600, 50


def main_terms(text: str, main: Sequence[Marker], numbers: Sequence[Marker]) -> Marker | None:
    """Returns the marker that ends the cover page's last annex, if there is such a page.

    `numbers` are all that look like clause numbers, since the count in `main` does not expect to start again.
    """
    schedules = [marker for marker in main if marker.kind is Kind.SCHEDULE]
    if not schedules or not text[: schedules[0].start].strip():
        return None
    front = schedules[0].start
    has_a_body = any(marker.kind in _NUMBERED and marker.start < front for marker in main)
    is_a_cover = bool(_COVER.search(text, 0, min(front, _TOP) if has_a_body else front))
    if not is_a_cover and (has_a_body or _SIGNING.search(text, 0, front)):
        return None
    ones = (m for m in numbers if m.kind in _NUMBERED and set(m.number) == {1} and m.start > front)
    firsts = [m for m in ones if m.capital and m.boundary is Boundary.PARAGRAPH]
    schedule = schedules[0]
    for above, marker in pairwise(in_order(schedules, firsts[:_MOST_TRIED])):
        schedule = above if above.kind is Kind.SCHEDULE else schedule
        if marker.kind is Kind.SCHEDULE:
            continue
        start = max(above.end, marker.start - _NEAR)
        end = next((each.start for each in schedules if each.start > marker.start), len(text))
        # With no cover page named, or one that is numbered, only the larger part can be the main terms.
        if (has_a_body or not is_a_cover) and end - marker.start < marker.start:
            continue
        titles = (each for each in _TITLE.finditer(text, start, marker.start) if is_a_cover)
        # A title right below "Annex II" is that annex's own.
        title = next((each for each in titles if text[schedule.end : each.start()].strip(" \n-–—:.")), None)
        signed = _SIGNING.search(text, start, marker.start)
        if title or signed:
            at = title.start() if title and not (signed and signed.start() > title.start()) else marker.start
            return Marker(at, at, Kind.MAIN_TERMS)
    return None

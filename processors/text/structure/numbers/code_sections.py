"""Finds the sections of a statute, a code or an ordinance: § 14-103, Sec. 2-14, § 240.10b-5.

Their numbers need not count, since an extract skips and repeals leave gaps. They are known by how they are set.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from processors.text.language.clause_keys import CODE_NUMBER
from processors.text.language.spans import preceding
from processors.text.structure.markers import CODE_STYLE, Boundary, Kind, Marker, boundary_at
from processors.text.structure.numbers.number_sequence import follows

_SECTION = re.compile(
    rf"""^[ \t]*+(?P<all>\[?(?P<code>\d{{1,2}}\ (?:U\.?S\.?C\.?|U\.S\.\ Code|C\.?F\.?R\.?)\ )?
        (?:(?P<word>§|Sec\.|SEC\.|Section|SECTION|Rule|RULE)[ ]{{0,3}})?(?P<label>{CODE_NUMBER})\]?(?P<stop>[.:])?)
        (?=\s|(?<=\.)[A-Z])(?=(?P<gap>[\s|]{{0,40}}+(?:[-–—][\s|]{{1,4}})?)(?P<words>[^\n]{{0,200}}))""",
    re.MULTILINE | re.VERBOSE,
)
_PLAIN = re.compile(r"\d{1,3}[A-Za-z]?(?:\.\d{1,3})*")
# With no word before them: "1798.100." and "12A:2-201.", but no date, time or telephone number.
_BARE = re.compile(
    r"(?!(?:19|20)\d\d[-.]\d|\d{3}[-.](?:\d{3}[-.])?\d{4}$|\d++:\d\d$|\d\d?[-.]\d\d?[-.]\d{4})"
)
_STEM = re.compile(r"\d+")
_OPENS = re.compile(r"[A-Z“\"\[]|\((?:a|1|A)\)|\d\.\s")
# A line of a brief may break between a code's name and its section.
_NAMES_A_CODE = re.compile(
    r"(?:\b(?:U\.\s?S\.\s?C(?:\.A)?|C\.\s?F\.\s?R|Stats?|Ann|[Ii]d|Civ|Proc|Regs?|Supp|L|Gen|Rev)\.|\b(?:USC|CFR)|;)"
    r"[ \t]*+\n[ \t]*+\Z"
)
_PAGES = re.compile(r"(?:\s\s|\|)\s*+(?:\d{1,3}(?:[,–-] ?\d{1,3})*+|passim)\s*+$")
_PROSE = re.compile(r"\b(?:shall|may|must|means|is|are|will)\b")
_TOP, _ENTRY, _LONG_SECTION, _FEWEST_UNSURE = 1000, 250, 8000, 3


def code_sections(text: str, counted: Sequence[Marker]) -> list[Marker]:
    """Returns a code's sections after any `counted` ones above them, or none if those are the only numbering."""
    candidates = [match for match in _SECTION.finditer(text) if _heads_a_section(text, match)]
    found = list(_without_contents(text, _without_strays(candidates)))
    known = {marker.start for marker in counted}
    new = [each for each in found if each.start("all") not in known and _is_of_a_code(each)]
    if not new or not _fills_the_document(text, found):
        return []
    starts = {each.start("all") for each in found}
    first = min(starts)
    above = [marker for marker in counted if marker.start < first]
    below = [marker for marker in counted if marker.start > first and marker.start not in starts]
    # "1." and "2." below a section are its subsections, unless they go on from an instrument that quotes it.
    is_quoted = above and below and (follows(above[-1], below[0]) or 4 * len(above) > len(found))
    if is_quoted or sum(len(marker.number) > 1 for marker in below) >= len(new):
        return []
    markers = (Marker(*m.span("all"), Kind.SECTION, label=m["label"], style=CODE_STYLE) for m in found)
    return [*above, *(replace(marker, number=(place,)) for place, marker in enumerate(markers, 1))]


def _heads_a_section(text: str, match: re.Match[str]) -> bool:
    start, label = match.start("all"), match["label"]
    if not match["word"] and (match["code"] or _PLAIN.fullmatch(label) or not _BARE.match(label)):
        return False
    if not _OPENS.match(match["words"]) or _PAGES.search(match["words"]):
        return False
    if match["code"]:
        return start < _TOP and not text[:start].rstrip().endswith(".")
    is_set_off = _is_set_off(match) or bool(match["word"])
    after_a_name = _NAMES_A_CODE.search(preceding(text, start, 40))
    return is_set_off and not after_a_name and boundary_at(text, start) is Boundary.PARAGRAPH


def _is_set_off(match: re.Match[str]) -> bool:
    return match["stop"] == "." or bool(match["word"] and (match["stop"] or match["gap"].strip(" ")))


def _is_of_a_code(match: re.Match[str]) -> bool:
    return (match["word"] or "").lower() in ("§", "rule", "sec.") or not _PLAIN.fullmatch(match["label"])


def _without_strays(found: Sequence[re.Match[str]]) -> list[re.Match[str]]:
    """Keeps the commonest way of writing a section. Bare numbers must share a chapter, as "1-5." and "6-9." do not."""

    def chapter(match: re.Match[str]) -> str:
        return "" if match["label"].isdecimal() else _STEM.findall(match["label"])[0]

    chapters = Counter(chapter(each) for each in found if not each["word"])
    found = [each for each in found if each["word"] or chapters[chapter(each)] > (1 if chapter(each) else 2)]
    ways = Counter((each["word"] or "").lower() for each in found)
    return [each for each in found if (each["word"] or "").lower() == max(ways, key=ways.__getitem__)]


def _without_contents(text: str, found: Sequence[re.Match[str]]) -> Iterator[re.Match[str]]:
    """Yields each section once: not its entry in a list of sections, nor its number atop a later page."""
    last = {each["label"]: each for each in found}
    seen = set()
    for at, each in enumerate(found):
        end = found[at + 1].start() if at + 1 < len(found) else len(text)
        is_an_entry = end - each.end() < _ENTRY or not _PROSE.search(text, each.end(), end)
        if each["label"] not in seen and (last[each["label"]] is each or not is_an_entry):
            seen.add(each["label"])
            yield each


def _fills_the_document(text: str, found: Sequence[re.Match[str]]) -> bool:
    """Returns False for a brief that sets out a section or two, and for a title such as "Rule 26 Report"."""
    first, last = found[0], found[-1]
    is_at_the_top = first.start() < _TOP and not _PROSE.search(text, 0, first.start())
    if 2 * sum(each["word"] == "§" or _is_set_off(each) for each in found) <= len(found):
        return is_at_the_top and len(found) >= _FEWEST_UNSURE
    if is_at_the_top:
        return True
    longest = max((b.start() - a.end() for a, b in pairwise(found)), default=0)
    is_plain = len(found) < _FEWEST_UNSURE and first["word"] != "§" and _PLAIN.fullmatch(first["label"])
    is_enough = len(found) > 1 or first.start() < _TOP
    return is_enough and not is_plain and len(text) - last.end() < max(_LONG_SECTION, len(found) * longest)

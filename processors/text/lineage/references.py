"""Finds the clauses and schedules that a sentence of an amendment names, and what it names each for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from processors.text.language.clause_keys import CODE_NUMBER

AMENDMENT_NOUN = r"""(?:amendment|amending\ (?:agreement|deed|letter)|addend(?:um|a)|variation|supplement(?:al|ary)?\b
    |side\ (?:letter|agreement)|modification|extension|rider\b|corrigendum
    |(?:first|second|third|fourth)\ (?:deed|letter)
    |change\ (?:order|note|notice|request|control|record|form)|contract\ change)"""
PART = r"(?:(?:sub-?\ ?)?(?:section|clause|paragraph|para\.?)|sec\.|article|item|rule|part|§§?)"
SCHEDULE = r"(?:schedule|exhibit|annex(?:ure)?|appendix|attachment)"

_FLAGS = re.IGNORECASE | re.VERBOSE
_NUMBER = rf"""(?:{CODE_NUMBER}|(?-i:[IVX]{{1,5}}|[A-Z]\d{{0,2}}(?:\.\d+)*)(?!\w))
    (?:\ ?\(\w{{1,4}}\))*+"""
_LABEL = r"(?:No\.\ ?)?(?:\d{1,2}[A-Z]?|(?-i:[IVX]{1,4}|[A-Z]))(?:-\d)?(?!\w)"
_OUTER = rf"(?:{SCHEDULE}\ {_LABEL}|(?:article|section|clause|part|§)\ (?:\d\d?|(?-i:[IVX]{{1,5}}))(?![\w(]|[-.:]\d))"
_REFERENCE = re.compile(
    rf"""(?<!\w)(?:(?P<outer>{_OUTER}),?\ )?
        {PART}s?\ ?(?P<numbers>(?:{_NUMBER}|\(\w{{1,3}}\))(?:(?:,\ |,?\ (?:and|&|to|through)\ ){_NUMBER})*)
        (?:\ \([^()]{{3,50}}\))?(?:\ (?:of|in)\ (?P<within>{_OUTER}))?
      | (?<!\w)(?P<schedule>{SCHEDULE})s?\ (?P<labels>{_LABEL}(?:(?:,\ |\ and\ ){_LABEL})*)""",
    _FLAGS,
)
_RUN = re.compile(rf"({_NUMBER}|\(\w+\))(?:\ (?:to|through)\ ({_NUMBER}))?", re.VERBOSE)
# "Sections 14-16" is a run, while "sections 14-16 and 14-17" and "sections 14-103, 15-2" are two of a code.
_DASHED_RUN = re.compile(
    rf"""((?:{PART}s|§§|clause|{PART}(?=\ \d++\.\d++[-–]\d++\.\d))\ \d[\d.]*+)\ ?[-–]\ ?(?=\d)
        (?![\d.]++(?:-|(?:\(\w+\))*+(?:,|,?\ (?:and|&|to|through))\ \d[\d.]*+-\d))""",
    _FLAGS,
)
_OF_AN_AMENDMENT = re.compile(
    rf",?\ (?:of|to|in)\ (?:the\ schedule\ to\ )?(?:the\ |our\ )?(?:(?!this)[\w-]+\ ){{0,3}}?{AMENDMENT_NOUN}",
    _FLAGS,
)
_ITS_OWN = re.compile(r"(?i) (?:of this\b|below|above|hereto)")
_IN_PASSING = re.compile(
    r"""(?:\b(?:(?:defined|forth|out|described|provided|specified|referred\ to)\ in|with|pursuant\ to|subject\ to|by
        |for\ the\ purposes?\ of|and\ not)|(?<=[\w,]\ )(?P<under>under))
        \ (?:the\ |a\ )?(?:new\ |attached\ |following\ |revised\ )?$""",
    _FLAGS,
)
_NEW = re.compile(
    r"(?i)\b(?:(?P<beside>after|before|following|between)|new|as)(?: (?:section|clause),?)? (?:the )?$"
)
_LONGEST_RUN, _A_SECTION = 50, 15


@dataclass(frozen=True)
class References:
    # The agreement's clauses that it is about, and an earlier amendment's.
    changed: list[str] = field(default_factory=list)
    earlier: list[str] = field(default_factory=list)
    # Those that it brings in. One that is only said to follow another is "".
    new: list[str] = field(default_factory=list)
    # Those that it names after "under", which are what it changes only if it names no other.
    under: list[str] = field(default_factory=list)


def references_in(sentence: str) -> References:
    found = References()
    sentence = _with_runs(sentence)
    for match in _REFERENCE.finditer(sentence):
        before, numbers = sentence[max(match.start() - 60, 0) : match.start()], list(_numbers(match))
        if _OF_AN_AMENDMENT.match(sentence, match.end()):
            found.earlier.extend(numbers)
        elif new := _NEW.search(before):
            found.new.extend([""] if new["beside"] else numbers)
        elif passing := _IN_PASSING.search(before):
            found.under.extend(numbers if passing["under"] else ())
        elif not _ITS_OWN.match(sentence, match.end()):
            found.changed.extend(numbers)
    return found


def clauses_named(sentence: str) -> tuple[str, ...]:
    return tuple(number for match in _REFERENCE.finditer(_with_runs(sentence)) for number in _numbers(match))


def _with_runs(sentence: str) -> str:
    return _DASHED_RUN.sub(r"\1 to ", sentence)


def _numbers(match: re.Match[str]) -> Iterator[str]:
    if match["schedule"]:
        yield from (f"{match['schedule']} {each}" for each in re.split(r", | and ", match["labels"]))
        return
    outer = match["outer"] or match["within"]
    for first, last in _RUN.findall(match["numbers"]):
        yield from (f"{outer}, {number}" if outer else number for number in _run(first, last))


def _run(first: str, last: str) -> list[str]:
    """Spells out "4.1 to 4.3". One that crosses sections may name clauses that the agreement lacks."""
    (stem, dot, low), (other, _, high) = first.rpartition("."), last.rpartition(".")
    if all(map(str.isdecimal, (stem, low, other, high))) and int(stem) < int(other):
        between = _run(stem, other)[1:-1]
        return [
            *_run(first, f"{stem}.{int(low) + _A_SECTION}"),
            *between,
            *dict.fromkeys(_run(f"{other}.1", last)),
        ]
    if low.isdecimal() and high.isdecimal() and 0 < int(high) - int(low) < _LONGEST_RUN:
        return [f"{stem}{dot}{number}" for number in range(int(low), int(high) + 1)]
    return [first, last] if last else [first]

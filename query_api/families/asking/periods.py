"""Reads the time that a question asks about, as in "what was the rent in 2024?"."""

import calendar
import re

from processors.text.language.dates import dates_in
from processors.text.language.spans import Span
from query_api.families.order import eve

Period = tuple[str, str]

_LEAD = re.compile(
    r"""\b(?:back\ )?(?P<word>in|during|on|as\ (?:of|at)|from|after|before|for|starting)\ (?:the\ )?
        (?:(?:early|late|mid|end\ of|start\ of)[ -])?$""",
    re.IGNORECASE | re.VERBOSE,
)
_YEAR = re.compile(r"(?i)\b(?:(?:19|20)\d\d\b(?![-/])|(?<!to )(?<!from )(?P<near>last|next) year\b(?!'))")
# The time then tells which document is meant, or when something happened to the asker.
_OF_A_DOCUMENT = re.compile(
    r"(?i)\b(?:signed|dated|made|entered|executed|agreed|issued|sent|joined|started|hired|filed)(?: \w+){0,3} $"
)
_BEFORE_A_DOCUMENT = re.compile(
    r"(?i) (?:\w+ ){0,2}(?:policy|handbook|manual|agreement|contract|lease|edition|version)"
)
_TELLS = re.compile(r"(?i)\W*(?:i|we|my|our|he|she|they|a|an|one of)\b")
_PAST = re.compile(r"(?i)\b(?:was|were|did|had|could|used to|back in|paid|applied|as (?:of|at))\b")
_PRESENT = re.compile(r"(?i)\b(?:is|are|am|do|does|can|must|should|what'?s|will|when'?s)\b")
_CLAUSE_END = re.compile(r"[.;?!]\s|,\s(?!\d{4})|\s(?:but|so|and)\s")


def period_asked(question: str, as_of: str) -> tuple[Period, Span] | None:
    """Returns the first and the last day, and where the question names them."""
    times = [(each.start, each.end, each.iso) for each in dates_in(question)]
    for year in _YEAR.finditer(question):
        near = {"last": -1, "next": 1}.get((year["near"] or "").lower())
        times.append((*year.span(), f"{min(max(int(as_of[:4]) + near, 1), 9999):04}" if near else year[0]))
    for start, end, iso in times:
        lead, is_relative = _LEAD.search(question[:start]), question[start:end].lower().endswith("year")
        start = lead.start() if lead else start
        if (
            not (lead or is_relative)
            or _OF_A_DOCUMENT.search(question[:start])
            or _BEFORE_A_DOCUMENT.match(question, end)
        ):
            continue
        first, last = _days(iso, lead["word"].lower() if lead else "")
        if _is_asked_about(question, start, first > as_of, is_relative) and not (
            is_relative and iso == as_of[:4]
        ):
            return (first, min(last, as_of) if first <= as_of else last), (start, end)
    return None


def _is_asked_about(question: str, at: int, is_to_come: bool, is_relative: bool) -> bool:
    """A time that has passed is asked about in the past tense. "The volume for 2024" may be a row of today's table."""
    if is_to_come:
        return not is_relative or " will " in f" {question.lower()} "
    before, after = _CLAUSE_END.split(question[:at]), _CLAUSE_END.split(question[at:])
    own, others = before[-1] + after[0], " ".join([*before[:-1], *after[1:]])
    if _TELLS.match(own) and _PRESENT.search(others):
        return False
    return bool(_PAST.search(question)) or not (
        _PRESENT.search(question) or question[at:].lower().startswith("for")
    )


def _days(iso: str, word: str) -> Period:
    year, month, day = (*iso.split("-"), "", "")[:3]
    first = f"{year}-{month or '01'}-{day or '01'}"
    last = f"{year}-{month or 12}-{day or calendar.monthrange(int(year), int(month or 12))[1]}"
    return (
        (eve(first),) * 2
        if word == "before"
        else (last, last)
        if word in ("from", "after", "starting")
        else (first, last)
    )

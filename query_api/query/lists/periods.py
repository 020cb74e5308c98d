"""Reads the times that a list is asked for by, as in "signed before 2022" or "ending in the next six months"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from processors.text.language.dates import dates_in, writes_day_first
from processors.text.language.durations import durations_in, last_day, later, next_day
from query_api.families.order import eve
from query_api.register.where import Range

_FLAGS = re.IGNORECASE | re.VERBOSE
_NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_YEAR = re.compile(
    rf"""\b(?:(?:the\ )?(?P<nth>{"|".join(_NTH)}|last)\ (?P<part>half|quarter)\ of[ ]
            |(?P<letter>[QH])(?P<n>[1-4])\ (?:of\ )?)?
        (?:(?:the\ )?(?:calendar\ )?year\ |the\ (?=\d+0'?s))?(?P<year>(?:19|20)\d\d)(?P<decade>'?s)?\b""",
    _FLAGS,
)
_NEAR = re.compile(
    r"\b(?:the\ )?(this|next|last|current)\ (?:calendar\ )?(year|month|quarter)\b|\b(year)[ -]end", _FLAGS
)
_WITHIN = re.compile(
    r"(?i)\b(?:(?:with)?in |over |during )?(?:the )?(next|coming|following|last|past|within) $"
)
_MONTH_ALONE = re.compile(
    r"""(?:\b\d\d?(?:st|nd|rd|th)?\ )?\b(?:january|february|march|april|(?-i:(?<=\w\ )May)|june|july|august
            |september|october
        |november|december)\b(?:\ \d\d?(?:st|nd|rd|th)?\b)?(?!,?\ \d)""",
    _FLAGS,
)
_IS_PAST = re.compile(r"(?i)\b(?:did|was|were|since|signed|expired|started|began)\b")
_MOST_TIMES = 24
_MONTHS = {"year": 12, "half": 6, "h": 6, "quarter": 3, "q": 3, "month": 1}
_JOINS = re.compile(r"(?i) ?(?:and|to|through|thru|until|till|[-–]) ?(?:the )?(?:end of )?")
_LEAD = re.compile(
    r"""\b(?:(?P<by>on\ or\ before|(?:in\ or\ before)|no\ later\ than|by|until|up\ to|through)
        |(?P<since>(?:on|in)\ or\ after|no\ earlier\ than|since|from|as\ of)
        |(?P<before>before|prior\ to|earlier\ than|pre|older\ than)
        |(?P<after>after|past|beyond|later\ than|post)|in|during|on|at|for|of)?[ -]?
        (?:the\ )?(?P<edge>(?:end|start|beginning)\ of\ )?$""",
    _FLAGS,
)
_TRAILS = re.compile(
    r"(?i),? (?:(?:or|and) (?:(?P<since>later|after|beyond)|(?P<by>earlier|before))|(?P<on>onwards?))\b"
)


@dataclass(frozen=True)
class AskedPeriod:
    start: int
    end: int
    days: Range
    # It is counted from today, as "next year" is.
    is_relative: bool = False


def periods_in(question: str, as_of: str) -> list[AskedPeriod]:
    times = list[AskedPeriod]()
    for each in sorted(
        islice(_times(question, as_of), _MOST_TIMES), key=lambda each: (each.start, -each.end)
    ):
        if not times or each.start >= times[-1].end:
            times.append(each)
    periods = list[AskedPeriod]()
    while times:
        one = times.pop(0)
        between = question[one.end : times[0].start] if times else ""
        opens = re.search(r"(?i)\b(?:between|from) (?:the )?(?:start of )?$", question[: one.start])
        if _JOINS.fullmatch(between) and (opens or "and" not in between.lower()):
            other = times.pop(0)
            start, low, high = opens.start() if opens else one.start, str(one.days.low), str(other.days.high)
            if low > high:
                # "Between October and March" runs over a New Year.
                low, high = (low, later(high, "P1Y")) if other.is_relative else (later(low, "P1Y", -1), high)
            periods.append(AskedPeriod(start, other.end, Range(low, high), one.is_relative))
        else:
            periods.append(_bounded(question, one))
    return periods


def _bounded(question: str, time: AskedPeriod) -> AskedPeriod:
    first, last = str(time.days.low), str(time.days.high)
    lead, trail = _LEAD.search(question, 0, time.start), _TRAILS.match(question, time.end)
    words = {name for each in (lead, trail) if each for name, said in each.groupdict().items() if said}
    if lead and lead["edge"] and words != {"edge"}:
        first, last = (
            (next_day(last), last) if lead["edge"].lower().startswith("end") else (first, eve(first))
        )
    bounds = {
        "by": Range(None, last),
        "since": Range(first),
        "on": Range(first),
        "before": Range(None, eve(first)),
        "after": Range(next_day(last)),
    }
    days = next((each for name, each in bounds.items() if name in words), time.days)
    return AskedPeriod(
        lead.start() if lead else time.start, trail.end() if trail else time.end, days, time.is_relative
    )


def _times(question: str, as_of: str) -> Iterator[AskedPeriod]:
    for day in dates_in(question, writes_day_first(question)):
        last = day.iso if day.has_day else last_day(day.first_day, "P1M")
        yield AskedPeriod(day.start, day.end, Range(day.first_day, last))
    for month in _MONTH_ALONE.finditer(question):
        # "Between April and August 2027" gives the year once, and "by the end of May" not at all.
        given = re.search(r"\b(?:19|20)\d\d\b", question[month.end() :])
        for day in dates_in(f"{month[0]} {given[0] if given else as_of[:4]}"):
            last = day.iso if day.has_day else last_day(day.first_day, "P1M")
            is_past = bool(_IS_PAST.search(question))
            years = 0 if given else -(day.first_day > as_of) if is_past else int(last < as_of)
            yield AskedPeriod(
                *month.span(), Range(later(day.first_day, "P1Y", years), later(last, "P1Y", years)), not given
            )
    for year in _YEAR.finditer(question):
        months = _MONTHS[(year["part"] or year["letter"] or "year").lower()]
        nth = int(year["n"] or _NTH.get((year["nth"] or "first").lower(), 12 // months))
        first = later(f"{year['year']}-01-01", f"P{months}M", nth - 1)
        yield AskedPeriod(
            *year.span(), Range(first, last_day(first, f"P{months}M", 10 if year["decade"] else 1))
        )
    for near in _NEAR.finditer(question):
        months, step = (
            _MONTHS[(near[2] or near[3]).lower()],
            {"next": 1, "last": -1}.get((near[1] or "").lower(), 0),
        )
        if (
            step
            and re.search(r"(?i)\b(?:(?:with)?in|over) $", question[: near.start()])
            and near[0].lower()[:4] == "the "
        ):
            days = Range(*sorted((as_of, later(as_of, f"P{months}M", step))))
        else:
            first = later(f"{as_of[:4]}-01-01", f"P{months}M", (int(as_of[5:7]) - 1) // months + step)
            days = Range(first, last_day(first, f"P{months}M"))
        yield AskedPeriod(*near.span(), days, True)
    for length in durations_in(question):
        if length.iso and (within := _WITHIN.search(question, 0, length.start)):
            is_past = within[1].lower() in ("last", "past")
            ends = (later(as_of, length.iso, -1), as_of) if is_past else (as_of, later(as_of, length.iso))
            yield AskedPeriod(within.start(), length.end, Range(*ends), True)
    for today in re.finditer(r"(?i)\b(?:today|now)\b(?<!right now)", question):
        if re.search(r"(?i)\b(?:between|from|before|after|by) $", question[: today.start()]):
            yield AskedPeriod(*today.span(), Range(as_of, as_of), True)

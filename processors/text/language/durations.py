"""Reads lengths of time as people write them, and counts with them. They are spelt as in ISO 8601, such as P90D."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

from processors.text.language.numerals import ORDINAL_WORDS
from processors.text.language.quantities import SPELT_NUMBER, spelt_value
from processors.text.language.words import words_of

_ORDINAL = rf"(?a:{'|'.join(ORDINAL_WORDS)})"
_BETWEEN = (
    r"(?:(?:full|whole|clear|calendar|consecutive|successive|additional|further|more|contract|or)[\s-]+)*"
)
_WRITTEN = re.compile(
    rf"""(?:(?:(?P<words>(?a:{SPELT_NUMBER}))(?:[\s-]*\(\s?\w{{1,4}}\s?\))?|(?<![\d.,/])\(?\b(?P<digits>\d{{1,3}})\s?\)?
                (?:\s?\([a-z\s-]{{3,40}}\))?|\b(?P<one>an?|another))
            [\s~-]*{_BETWEEN}(?P<working>(?:business|working)[\s-]+)?(?P<unit>(?a:day|week|month|year))s?\b
            (?P<yearly>\s+anniversary)?
            (?:(?<=years)\ and\ (?P<months>\d\d?|(?a:{SPELT_NUMBER}))\ months?\b(?!['’]))?
      | \b(?:(?P<nth>{_ORDINAL})(?:\s?\([\w ]{{1,5}}\))?|(?P<th>\d\d?)(?:st|nd|rd|th))\s+(?:year\s+
            |annual\s+)?anniversary)
    """,
    re.IGNORECASE | re.VERBOSE,
)
ISO_DURATION = re.compile(r"P(?=\d)(?:([0-9]{1,4})Y)?(?:([0-9]{1,4})M)?(?:([0-9]{1,4})W)?(?:([0-9]{1,5})D)?")
_UNITS = {"year": 360, "month": 30, "week": 7, "day": 1}


@dataclass(frozen=True, slots=True)
class WrittenDuration:
    start: int
    end: int
    # Business days have no length in the calendar, and so have none.
    iso: str | None
    # It names the day that ends it, as "the third anniversary" does.
    is_anniversary: bool = False


def durations_in(text: str) -> Iterator[WrittenDuration]:
    for match in _WRITTEN.finditer(text):
        if match["nth"]:
            count = ORDINAL_WORDS[match["nth"].lower()]
        else:
            digits = match["digits"] or match["th"]
            count = spelt_value(words_of(match["words"])) if match["words"] else int(digits or 1)
        iso = f"P{count}{(match['unit'] or 'year')[0].upper()}"
        if months := match["months"]:
            more = int(months) if months.isdecimal() else spelt_value(words_of(months))
            iso, count = f"{iso}{more}M", max(count, more)
        if 0 < count < 1000:
            yield WrittenDuration(
                *match.span(), None if match["working"] else iso, bool(match["yearly"] or not match["unit"])
            )


def later(day: str, duration: str, times: int = 1, days: int = 0) -> str:
    """Returns the day that comes so many durations and days after this one, within the years 1 to 9999."""
    years, months, weeks, more = (count * times for count in _counts(duration))
    try:
        step = relativedelta(years=years, months=months, weeks=weeks, days=more + days)
        return (date.fromisoformat(day) + step).isoformat()
    except (ValueError, OverflowError):
        return (date.max if times > 0 else date.min).isoformat()


def last_day(first: str, duration: str, times: int = 1) -> str:
    """Returns the last day of so many periods, of which the earliest begins on the `first`."""
    return later(first, duration, times, -1)


def next_day(day: str) -> str:
    return later(day, "P1D")


def rough_days(duration: str) -> int:
    """Returns a length by which to compare durations, in which P3M equals P90D and P1Y equals P12M."""
    return sum(count * days for count, days in zip(_counts(duration), _UNITS.values(), strict=True))


def duration_in_words(duration: str) -> str:
    parts = zip(_counts(duration), _UNITS, strict=True)
    return " and ".join(f"{count} {unit}{'s' * (count > 1)}" for count, unit in parts if count) or "no time"


def _counts(duration: str) -> list[int]:
    if not (match := ISO_DURATION.fullmatch(duration)):
        raise ValueError(f"{duration[:40]!r} is not an ISO duration, such as P90D")
    return [int(each or 0) for each in match.groups()]

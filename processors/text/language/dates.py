"""Reads dates as people write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from processors.text.language.numerals import ORDINAL_WORDS

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"""jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?
    |oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"""
_DAY_IN_WORDS = rf"(?a:{'|'.join(ORDINAL_WORDS)})(?=\s(?:day\s)?of)"
# Text from a PDF may have a space inside a raised "th".
_TH = r"(?:s\ ?t|n\ ?d|r\ ?d|t\ ?h)?"
_DATE = re.compile(
    rf"""(?:\b|(?<=\bof))(?:(?:(?P<d1>\d\d?)\ ?{_TH}|(?P<words>{_DAY_IN_WORDS}))[\s-]++(?:day\s++)?(?:of\s++)?
                (?P<m1>{_MONTH})\.?\ ?,?[\s-]++(?P<y1>\d{{4}})
          | (?P<m2>{_MONTH})\.?\s++(?P<d2>\d\d?){_TH}(?:\ of)?\ ?,?\s*+(?P<y2>\d{{4}})
          | (?P<y3>\d{{4}})[-/年](?P<m3>\d\d?)[-/月](?P<d3>\d\d?)
          | (?P<d4>\d\d?)[-/.](?P<m4>\d\d?)[-/.](?P<y4>\d{{4}})
          | (?<![-/.])(?P<d6>\d\d?)(?P<mark>[-/])(?P<m6>\d\d?)(?P=mark)(?P<y6>\d\d)(?![-/])
          | (?P<m5>{_MONTH})\.?,?\s++(?P<y5>\d{{4}}))(?!\d)""",
    re.IGNORECASE | re.VERBOSE,
)
# A year of two figures is in the 1900s from this one on, as POSIX has it.
_LAST_CENTURY = 69
_DAY_FIRST = re.compile(r"[£€]|\b(?:Pty|Pte|GST|VAT|Rs|GmbH|Private Limited|organisation|authorised)\b")
_MONTH_FIRST = re.compile(r"\b(?:LLC\b|[A-Z]{2} \d{5}|State of [A-Z])")


@dataclass(frozen=True, slots=True)
class WrittenDate:
    start: int
    end: int
    # Such as 2024-03-01, or 2024-03 when only the month is given.
    iso: str

    @property
    def has_day(self) -> bool:
        return len(self.iso) == len("2024-03-01")

    @property
    def first_day(self) -> str:
        return self.iso if self.has_day else f"{self.iso}-01"


def dates_in(text: str, day_first: bool | None = None) -> Iterator[WrittenDate]:
    """Yields the dates in order. 3/4/2020 is in March or in April, so it is left out unless `day_first` says."""
    for match in _DATE.finditer(text):
        if iso := _iso(match, day_first):
            yield WrittenDate(*match.span(), iso)


def writes_day_first(text: str) -> bool | None:
    """Tells a document's habit from figures that can be read only one way, its country, or its other dates."""
    written = _DATE.finditer(text)
    figures = [(int(each[f"d{n}"]), int(each[f"m{n}"])) for each in written for n in "46" if each[f"d{n}"]]
    if not figures:
        return None
    by_dates = {first > 12 for first, second in figures if max(first, second) > 12}
    by_country = {habit for habit, sign in ((True, _DAY_FIRST), (False, _MONTH_FIRST)) if sign.search(text)}
    by_words = {not each["m2"] for each in _DATE.finditer(text) if each["m1"] or each["m2"]}
    habits = by_dates or (by_country if len(by_country) == 1 else by_words)
    return habits.pop() if len(habits) == 1 else None


def in_words(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {day:%B %Y}"


def _iso(match: re.Match[str], day_first: bool | None) -> str | None:
    form = next(digit for digit in "123456" if match[f"y{digit}"])
    year, written = int(match[f"y{form}"]), match[f"m{form}"].casefold()[:3]
    month = int(written) if written.isdecimal() else _MONTHS.index(written) + 1
    if form == "6":
        year += 1900 if year >= _LAST_CENTURY else 2000
    if not 1800 < year < 2200:
        return None
    if form == "5":
        return f"{year}-{month:02}"
    day = ORDINAL_WORDS[match["words"].casefold()] if match["words"] else int(match[f"d{form}"])
    if form in "46" and day != month and day <= 12:
        if month <= 12 and day_first is None:
            return None
        if month > 12 or not day_first:
            day, month = month, day
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None

"""Finds the date that a document gives for itself."""

import re
from datetime import date

from processors.text.language.spans import preceding

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"""jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?
    |oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"""
_DATE = re.compile(
    rf"""\b(?:(?P<d1>\d\d?)\ ?(?:st|nd|rd|th)?\ (?:day\ )?(?:of\ )?(?P<m1>{_MONTH})\.?\ ?,?\ (?P<y1>\d{{4}})
          | (?P<m2>{_MONTH})\.?\ (?P<d2>\d\d?)(?:st|nd|rd|th)?\ ?,?\ ?(?P<y2>\d{{4}})
          | (?P<y3>\d{{4}})[-年](?P<m3>\d\d?)[-月](?P<d3>\d\d?)
          | (?P<d4>\d\d?)[/.](?P<m4>\d\d?)[/.](?P<y4>\d{{4}}))(?!\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_ANNOUNCED = re.compile(
    r"(?i)\b(?:dated?|as of|made|entered|effective|updated|revised|executed)\b[^.]{0,40}$"
)
_NEAR_THE_TOP = 600


def find_date(*passages: str) -> str | None:
    """Searches single-spaced passages, the likeliest first. An announced date beats an earlier one."""
    found = [(match, iso) for text in passages for match in _DATE.finditer(text) if (iso := _iso(match))]
    for match, iso in found:
        before = preceding(match.string, match.start(), 60)
        if match.start() < 4 * _NEAR_THE_TOP and _ANNOUNCED.search(before):
            return iso
    return next((iso for match, iso in found if match.start() < _NEAR_THE_TOP), None)


def _iso(match: re.Match[str]) -> str | None:
    form = next(digit for digit in "1234" if match[f"y{digit}"])
    year, day, written = int(match[f"y{form}"]), int(match[f"d{form}"]), match[f"m{form}"].casefold()[:3]
    month = int(written) if written.isdecimal() else _MONTHS.index(written) + 1
    if form == "4" and day != month and max(day, month) <= 12:
        # 3/4/2020 is in March or in April, depending on who wrote it.
        return None
    if form == "4" and month > 12:
        day, month = month, day
    try:
        return date(year, month, day).isoformat() if 1800 < year < 2200 else None
    except ValueError:
        return None

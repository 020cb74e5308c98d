"""Reads the day and the time that a mailer writes above a message, in each mailer's language."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

_MONTH_NAMES = (
    "january januar jänner janvier enero januari gennaio",
    "february februar février febrero februari febbraio",
    "march märz mrz mars marzo maart mrt",
    "april avril abril aprile",
    "may mai mayo mei maggio",
    "june juni juin junio giugno",
    "july juli juillet julio luglio",
    "august août agosto augustus",
    "september septembre septiembre settembre",
    "october oktober octobre octubre ottobre",
    "november novembre noviembre",
    "december dezember décembre diciembre dicembre",
)
_DAY_NAMES = (
    "monday montag mo lundi lunes maandag ma lunedì 月",
    "tuesday dienstag di mardi martes dinsdag martedì 火",
    "wednesday mittwoch mi mercredi miércoles woensdag wo mercoledì 水",
    "thursday donnerstag do jeudi jueves donderdag giovedì 木",
    "friday freitag fr vendredi viernes vrijdag vr venerdì 金",
    "saturday samstag sa samedi sábado zaterdag za sabato 土",
    "sunday sonntag so dimanche domingo zondag zo domenica 日",
)


def _numbered(rows: tuple[str, ...]) -> dict[str, int]:
    names = ((name, number) for number, row in enumerate(rows, 1) for name in row.split())
    return {name[:length]: number for name, number in names for length in (3, 4, 5, None)}


_MONTHS, _WEEKDAYS = _numbered(_MONTH_NAMES), _numbered(_DAY_NAMES)
_MONTH, _WEEKDAY = ("|".join(sorted(names, key=len, reverse=True)) for names in (_MONTHS, _WEEKDAYS))
_STAMP = re.compile(
    rf"""(?<![\w/])(?:(?P<weekday>{_WEEKDAY})\.?,?\ (?:den\ )?)?
      (?: (?P<d1>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de\ )?(?P<m1>{_MONTH})\.?,?[ -](?:del?\ )?(?P<y1>\d{{4}}|\d\d(?!:))
        | (?P<m2>{_MONTH})\.?\ (?P<d2>\d\d?)(?:st|nd|rd|th)?,?\ (?P<y2>\d{{4}})
        | (?P<y3>\d{{4}})[-/.年]\ ?(?P<m3>\d\d?)[-/.月]\ ?(?P<d3>\d\d?)日?
        | (?P<d4>\d\d?)(?P<mark>[-/.])(?P<m4>\d\d?)(?P=mark)(?P<y4>\d{{4}}|\d\d))(?!\d)
      (?:\ ?[(（].{{1,3}}[)）]|\ ?.曜日)?
      (?P<time>,?\ ?(?:(?:at|um|à|a\ las?|om|alle(?:\ ore)?|ore|-)\ )?(?:午[前後]\ ?)?\d\d?[:.h]\d\d(?::\d\d)?
        (?:\ ?[ap]\.?\ ?m\b\.?|\ uhr\b)?
        (?:\ ?(?-i:\(?(?:GMT|UTC)?\ ?[+-]\d\d?:?(?:\d\d)?\)?|\(?(?:GMT|UTC|[A-Z]{{1,2}}[SD]T|CET)\b\)?)){{0,2}})?""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Stamp:
    start: int
    end: int
    # 3/4/2025 has two readings, unless its weekday fits only one.
    readings: frozenset[date]
    has_time: bool

    def day(self, latest: date | None = None) -> date | None:
        """Returns the day, if only one reading is left that is no later than the message that quotes it."""
        days = [each for each in self.readings if len(self.readings) == 1 or each <= (latest or each)]
        return days[0] if len(days) == 1 else None


def find_stamp(words: str) -> Stamp | None:
    """Takes words with single spaces between them."""
    match = _STAMP.search(words)
    if match is None:
        return None
    form = next(digit for digit in "1234" if match[f"y{digit}"])
    day, name, year = int(match[f"d{form}"]), match[f"m{form}"].lower(), int(match[f"y{form}"])
    month = int(name) if name.isdecimal() else _MONTHS.get(name, 0)
    year += 0 if year > 99 else 1900 if year > 68 else 2000
    readings = set()
    # No mailer puts the month first in 03.04.2025.
    for each in ((month, day), (day, month))[: 2 if match["mark"] in ("/", "-") else 1]:
        with suppress(ValueError):
            readings.add(date(year, *each))
    weekday = _WEEKDAYS.get((match["weekday"] or "").lower())
    fitting = {each for each in readings if each.isoweekday() == weekday}
    return Stamp(*match.span(), frozenset(fitting or readings), bool(match["time"]))

"""Applies Excel's number formats, so that a rate reads "7.5%" and not "0.075"."""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from more_itertools import split_at

from processors.parsing.appearance.colours import read_colour
from processors.parsing.appearance.fonts import Font
from processors.parsing.appearance.runs import look_on

SHOWS_NOTHING = ";;;"

_TOKEN = re.compile(r'(?i)"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|y+|m+|d+|h+|s+|[#0?,.]*[#0?][#0?,.]*|.')
# These follow the locale of whoever opens the file, so no order of day and month is the right one.
_LOCAL_DATES = {"mm-dd-yy", "m/d/yy", "m/d/yy h:mm", "general", ""}
_COLOUR = re.compile(r"(?i)\[(black|white|red|green|blue|yellow|cyan|magenta|color ?\d+)\]")
_CONDITION = re.compile(r"\[[<>=]")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def format_cell(value: object, pattern: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(Decimal(f"{value:.15g}"), pattern)
        case datetime():
            return _datetime(value, pattern)
        case date():
            return _datetime(datetime.combine(value, time()), pattern)
        case time():
            return _datetime(datetime.combine(date.min, value), pattern or "hh:mm:ss")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if "s" in pattern else "")
    return str(value)


def in_format_colour(font: Font, value: object, pattern: str) -> Font:
    """Gives unreadable words the colour that their format names. One that whites out zeros covers nothing."""
    if not look_on(font.ink, font.ground) or not _COLOUR.search(pattern):
        return font
    if _CONDITION.search(pattern):
        return replace(font, ink=None)
    sections = _sections(pattern)
    if isinstance(value, str):
        is_for_text = len(sections) > 3 or "@" in sections[-1] or "general" in map(str.lower, sections[-1])
        tokens = sections[-1] if is_for_text else []
    else:
        tokens = sections[_chosen(value, len(sections)) if isinstance(value, int | float) else 0]
    named = next(filter(None, map(_COLOUR.fullmatch, tokens)), None)
    return replace(font, ink=read_colour(named[1].lower())) if named else font


def _chosen(number: float | Decimal, sections: int) -> int:
    return 1 if number < 0 and sections > 1 else 2 if number == 0 and sections > 2 else 0


@lru_cache(maxsize=256)
def _sections(pattern: str) -> list[list[str]]:
    return list(split_at(_TOKEN.findall(pattern), lambda token: token == ";"))


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token.strip('"') if token[0] == '"' else token.removeprefix("\\")


def _number(number: Decimal, pattern: str) -> str:
    sections = _sections(pattern)
    chosen = _chosen(number, len(sections))
    tokens = sections[chosen]
    digits = [token for token in tokens if not token.strip("#0?,.") and token.strip(",.")]
    # Fractions, exponents, telephone numbers and conditions keep their plain value.
    if len(digits) > 1 or (not digits and chosen != 2) or _CONDITION.search(pattern):
        return f"{number:f}"
    size = abs(number) * 100 ** tokens.count("%")
    text = "".join(_digits(size, token) if token in digits else _literal(token) for token in tokens)
    return ("-" if number < 0 and chosen == 0 else "") + text.strip()


def _digits(size: Decimal, token: str) -> str:
    pattern = token.rstrip(",")
    whole, _, fraction = pattern.partition(".")
    size /= 1000 ** (len(token) - len(pattern))
    rounded = size.quantize(Decimal(1).scaleb(-len(fraction)), context=_EXACT)
    units, _, decimals = f"{rounded:{',' if ',' in whole else ''}f}".partition(".")
    decimals = decimals.rstrip("0").ljust(fraction.count("0"), "0")
    return units.lstrip("0").zfill(whole.count("0")) + (f".{decimals}" if decimals else "")


def _datetime(moment: datetime, pattern: str) -> str:
    if pattern.lower() in _LOCAL_DATES:
        return moment.isoformat(" ", "minutes").removesuffix(" 00:00")
    tokens = _sections(pattern)[0]
    hour = (moment.hour % 12 or 12) if "am/pm" in pattern.lower() else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    names = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
    text = ""
    for index, token in enumerate(tokens):
        code = token.lower()
        if code in names:
            text += moment.strftime(names[code])
        elif code[0] in numbers:
            minutes = code[0] == "m" and ":" in tokens[max(index - 1, 0) : index + 2]
            text += str(moment.minute if minutes else numbers[code[0]]).zfill(min(len(code), 2))
        else:
            text += _literal(token)
    return text

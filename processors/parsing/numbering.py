"""Matches and formats the numbers of clauses, list items, footnotes and pages."""

import re

BULLET = "•"
FOOTNOTE_PREFIX = "[fn "

_COUNT = r"\d{1,3}(?:[A-Z]{1,2})?"
_ORDINAL = r"(?:\d{1,3}(?:Z[A-Z]|[A-Za-z])?|[A-Za-z]|(?:aa|bb|cc|dd|ee|ff|gg|hh)|[ivxl]{2,7}|[IVXL]{2,7})"
# An item that was put in between two others may be (ba), (iia), (a-1) or (1AA).
_ITEM = rf"\((?:{_ORDINAL}|{_COUNT}|(?:[a-z]|[ivx]{{2,5}})(?:z?[a-d]|-\d))\)"
_DOTTED = rf"(?:{_COUNT}|[A-Z])(?:\.{_COUNT})+\.?"
# Codes write 1983, 78j, 14-103, 240.10b-5 and 12A:2-201.
_STEP = r"\d{1,5}(?:[A-Za-z]{1,4}\d{0,2})?"
_NAMED = rf"(?:(?i:article|section|clause|sec\.|§)|R(?:ule|ULE))\s?(?:{_STEP}(?:[-–.:]{_STEP}){{0,5}}|[IVXL]{{1,7}})\.?"
_BARE_SECTION = rf"(?:\d{{4,5}}\.\d{{1,3}}|{_COUNT}:{_COUNT}-\d{{1,4}}(?:\.\d{{1,2}})?)\."
_NUMBER = rf"(?:{_DOTTED}(?:{_ITEM})*|(?:{_ITEM})+|{_ORDINAL}[.)]|{_NAMED}|{_BARE_SECTION})"
_BULLETS = r"[•●○◦▪■□·‣➢✓☐☒*–—\-\uf000-\uf0ff]"

CLAUSE_NUMBER = re.compile(rf"{_NUMBER}(?=\s|$)")
LIST_LABEL = re.compile(rf"(?:{_NUMBER}|{_BULLETS})(?=\s|$)")
PAGE_NUMBER = re.compile(
    r"(?i)[-–—\[ ]{0,3}(?:(?:page|seite|página|p\.) ?)?(?:(?:[a-z]-)?\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:of|/|von|de|sur) ?\d{1,4})?[-–—\] ]{0,3}"
)

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc")),
    *((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_UNITS = (
    *("", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR |= {"nine": "ninth", "twelve": "twelfth"}
_KANJI = "〇一二三四五六七八九"


def footnote_mark(number: int | str) -> str:
    # A bare number would read as a clause or an amount, and "[1]" as one of an answer's citations.
    return f"{FOOTNOTE_PREFIX}{number}]"


def format_counter(count: int, style: str) -> str:
    """Spells `count` in one of Word's number formats, or in digits if `style` is unknown."""
    if not 0 < count < 4000:
        return str(count)
    match style:
        case "lowerLetter":
            return chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
        case "lowerRoman":
            return _roman(count)
        case "upperLetter" | "upperRoman":
            return format_counter(count, style.replace("upper", "lower")).upper()
        case "decimalZero":
            return f"{count:02}"
        case "ordinal":
            endings = {} if 10 < count % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
            return f"{count}{endings.get(count % 10, 'th')}"
        case "cardinalText" if count < 100:
            return _words(count).capitalize()
        case "ordinalText" if count < 100:
            head, dash, last = _words(count).rpartition("-")
            return (head + dash + _IRREGULAR.get(last, re.sub("y$", "ie", last) + "th")).capitalize()
        case "decimalFullWidth":
            return "".join(chr(ord("０") + int(digit)) for digit in str(count))
        case "decimalEnclosedCircle" if count <= 20:
            return chr(ord("①") + count - 1)
        case "japaneseCounting" | "chineseCounting" | "chineseCountingThousand" if count < 100:
            tens, units = divmod(count, 10)
            return _KANJI[tens] * (tens > 1) + "十" * (tens > 0) + _KANJI[units] * (units > 0)
    return str(count)


def _roman(count: int) -> str:
    letters = ""
    for value, letter in _ROMAN:
        times, count = divmod(count, value)
        letters += letter * times
    return letters


def _words(count: int) -> str:
    return _UNITS[count] if count < 20 else f"{_TENS[count // 10]}-{_UNITS[count % 10]}".rstrip("-")

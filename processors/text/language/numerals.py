"""Reads the numerals that clauses are numbered in."""

import re
from functools import lru_cache

_CJK_DIGITS = "〇一二三四五六七八九"
_CJK_UNITS = {"十": 10, "百": 100, "千": 1000}
IROHA = "イロハニホヘトチリヌルヲワカヨタレソツネナラム"
_WORDS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty"""
NUMBER_WORDS = {word: value for value, word in enumerate(_WORDS.split(), 1)}
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first twenty-second twenty-third
    twenty-fourth twenty-fifth twenty-sixth twenty-seventh twenty-eighth twenty-ninth thirtieth thirty-first"""
ORDINAL_WORDS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
ROMAN = {"c" * (n // 100) + _TENS[n // 10 % 10] + _ONES[n % 10]: n for n in range(1, 300)}
_INSERTED = re.compile(r"(\d{1,3})(?:[A-Z]{1,2}|[a-z]|[-.]\d\d?)|([a-z]|[ivx]{2,5})(?:z?[a-h]|-\d\d?)")


def value_of(numeral: str) -> int | None:
    """Reads 12, XII, twelve and 十二."""
    if numeral.isdecimal():
        return int(numeral)
    return ROMAN.get(numeral.lower()) or NUMBER_WORDS.get(numeral.lower()) or _cjk(numeral)


@lru_cache(maxsize=1024)
def ordinals(label: str) -> dict[str, int]:
    """Returns the label's position in each series that has it: "i" is the ninth letter or roman one."""
    if label.isdecimal():
        return {"1": int(label)}
    if label in IROHA:
        return {"イ": IROHA.index(label) + 1}
    if not label.isascii():
        return {"一": _cjk(label) or 0}
    found: dict[str, int] = {}
    lower = label.lower()
    if label in (lower, label.upper()):
        if len(set(lower)) == 1:
            found["a" if label == lower else "A"] = 26 * (len(lower) - 1) + ord(lower[0]) - ord("a") + 1
        if lower in ROMAN:
            found["i" if label == lower else "I"] = ROMAN[lower]
    return found


def inserted_after(label: str) -> str | None:
    """Returns the item that an inserted one follows: "a" for "aa" and "a-1", and "1" for "1A"."""
    match = _INSERTED.fullmatch(label)
    return match and (match[1] or match[2])


def _cjk(numeral: str) -> int | None:
    total = digit = 0
    for character in numeral.replace("零", "〇"):
        if character in _CJK_UNITS:
            total, digit = total + (digit or 1) * _CJK_UNITS[character], 0
        elif character in _CJK_DIGITS:
            digit = digit * 10 + _CJK_DIGITS.index(character)
        else:
            return None
    return total + digit or None

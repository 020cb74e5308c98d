"""Reads the figures, units and months of a text, spelt so that "£4.2 million" equals "4,200,000 pounds"."""

import re
from decimal import Decimal

from processors.text.language.words import singular, words_of

_NUMBER = re.compile(r"(\d+(?:[.,]\d+)*)(?:\s?(k|m|mn|bn|thousand|million|billion)\b)?", re.IGNORECASE)
_POWERS = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "bn": 9, "billion": 9}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_MEASURES = """hundred thousand million billion half double twice triple fortnight dozen
    january february march april june july august september october november december"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth fifteenth twentieth
    thirtieth"""
_MEASURE_WORDS, _ORDINAL_WORDS = frozenset(_MEASURES.split()), frozenset(_ORDINALS.split())
_SPELLINGS = {
    "minute": "minute",
    "hour": "hour hourly",
    "day": "day daily diem",
    "week": "week weekly",
    "month": "month monthly",
    "quarter": "quarter quarterly",
    "year": "year yearly annual annually annum anniversary",
    "$": "dollar usd aud cad",
    "£": "pound gbp sterling",
    "€": "euro eur",
    "%": "percent",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
_SIGNS = re.compile(r"[$£€¥%]")


def quantities(text: str, strictly: bool = False) -> set[str]:
    """With `strictly`, "one" and "first" count only before a unit, since a writer uses them for much else."""
    found = {_value(*match) for match in _NUMBER.findall(text)} | set(_SIGNS.findall(text))
    said = words_of(re.sub(r"(?i)per cent", "percent", _NUMBER.sub(" 0 ", text)))
    for at, word in enumerate(said):
        before = _VALUES.get(said[at - 1], 0) if at else 0
        after = _VALUES.get("".join(said[at + 1 : at + 2]), 0)
        counts = not strictly or any(singular(each) in _UNITS for each in said[at + 1 : at + 3])
        if word in _VALUES and not (before >= 20 and 0 < _VALUES[word] < 10) and (word != "one" or counts):
            found.add(str(_VALUES[word] + (after if _VALUES[word] >= 20 and after < 10 else 0)))
        elif singular(word) in _UNITS:
            found.add(_UNITS[singular(word)])
        elif singular(word) in _MEASURE_WORDS or (word in _ORDINAL_WORDS and counts):
            found.add(singular(word))
    return found


def _value(figure: str, scale: str) -> str:
    figure = figure.replace(",", "")
    if figure.count(".") > 1:
        return figure
    return f"{Decimal(figure).scaleb(_POWERS.get(scale.lower(), 0)).normalize():f}"

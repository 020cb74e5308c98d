"""Reads the figures, units and months of a text, spelt so that "£4.2 million" equals "4,200,000 pounds"."""

import re
from decimal import Decimal

from processors.text.language.note_marks import blank_note_marks
from processors.text.language.words import singular, words_of

_NUMBER = re.compile(r"(\d+(?:[.,]\d+)*)(?:\s?(k|m|mn|bn|thousand|million|billion)\b)?", re.IGNORECASE)
_POWERS = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "bn": 9, "billion": 9}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_MEASURES = """half double twice triple fortnight dozen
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
_SCALE = "(?:hundred|thousand|million|billion)"
_BELOW_100 = r"(?:(?:{})(?:[- ](?:{}))?|{})\b".format(
    *map("|".join, (_TENS.split(), _SMALL.split()[1:10], _SMALL.split()))
)
SPELT_NUMBER = rf"\b(?:{_BELOW_100}|{_SCALE})(?:\s+{_SCALE}(?:(?:\s+and)?\s+{_BELOW_100})?)*"
_SPELT = re.compile(SPELT_NUMBER, re.IGNORECASE)
_PRONOUN = re.compile(
    r"\b(?:one (?:of|that|which|who|version|edition)"
    r"|(?:no|the|any|each|which|that|this|new|different|similar|separate) one)\b",
    re.IGNORECASE,
)
_SIGNS = re.compile(r"[$£€¥%]")


def quantities(text: str, strictly: bool = False) -> set[str]:
    """With `strictly`, "one of" and an ordinal without a unit do not count, since a writer uses them for much else."""
    text = blank_note_marks(text)
    found = {figure_value(*match) for match in _NUMBER.findall(text)} | set(_SIGNS.findall(text))
    text = re.sub(r"(?i)per cent", "percent", _NUMBER.sub(" 0 ", text))
    text = _PRONOUN.sub(" ", text) if strictly else text
    found |= {str(spelt_value(words_of(each))) for each in _SPELT.findall(text)}
    said = [singular(word) for word in words_of(text)]
    for at, word in enumerate(said):
        counts = not strictly or any(each in _UNITS for each in said[at + 1 : at + 3])
        if word in _UNITS or word in _MEASURE_WORDS or (word in _ORDINAL_WORDS and counts):
            found.add(_UNITS.get(word, word))
    return found


def spelt_value(words: list[str]) -> int:
    total = group = 0
    for word in words:
        if word in _POWERS:
            total, group = total + max(group, 1) * 10 ** _POWERS[word], 0
        else:
            group = max(group, 1) * 100 if word == "hundred" else group + _VALUES.get(word, 0)
    return total + group


def figure_value(figure: str, scale: str) -> str:
    figure = figure.replace(",", "")
    if figure.count(".") > 1:
        return figure
    return f"{Decimal(figure).scaleb(_POWERS.get(scale.lower(), 0)).normalize():f}"

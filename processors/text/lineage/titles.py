"""Reduces a title to the words and the number by which two documents can be compared."""

import re
from collections.abc import Collection

from processors.text.language.numerals import ORDINAL_WORDS, value_of
from processors.text.language.words import singular, words_of
from processors.text.lineage.references import AMENDMENT_NOUN

_EMPTY = """the a an of and to for on in from our your their its that certain s agreement contract deed letter deal
    arrangement document amended restated original principal existing prior previous current underlying main fully
    executed signed draft final edition version issue revision rev revised updated no number new dated said form ltd
    limited inc llc llp pty pte plc corp corporation co company"""
_EMPTY_WORDS = frozenset((*_EMPTY.split(), *ORDINAL_WORDS))
_SPELLINGS = {"licence": "license", "msa": "master service", "sow": "statement work", "tenancy": "lease"}
_AMENDMENT = re.compile(rf"\b{AMENDMENT_NOUN}", re.IGNORECASE | re.VERBOSE)
_COUNTED = re.compile(
    rf"""\b(?P<ordinal>(?a:{"|".join(ORDINAL_WORDS)})|\d(?=st|nd|rd|th))(?:st|nd|rd|th)?
        \ (?:\w+\ ){{0,2}}?(?:{AMENDMENT_NOUN}|deed|edition)
      | \b(?:{AMENDMENT_NOUN}|edition|version|issue|revision|rev|v(?=\d))(?:\ agreement)?
        [\s:|.]*+(?:(?:no|number|n°)\.?\ ?|\#)?
        (?P<number>\d{{1,2}}(?:\.\d{{1,2}})?|one|two|three|four|five|(?-i:[IVX]{{1,3}}|[A-H]))\b
        (?![/-]|\ (?:jan|feb|mar|apr|may|ju|aug|sep|oct|nov|dec))""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE = re.compile(
    r"""(?<![\w-])(?-i:[A-Z]{1,5}[-/](?:[A-Z]{1,4}[-/])*\d[\dA-Z]*+(?:[-/]\d+)*)
      | \b(?:agreement|contract|policy|lease)\ (?:no\.?|number|\#)[\s:]*+(?P<number>\d[\d/-]{3,})""",
    re.IGNORECASE | re.VERBOSE,
)
_MOST_CODES, _TOP = 8, 700


def subject_of(title: str, names: Collection[str] = ()) -> tuple[str, ...]:
    """Leaves out the `names` of the parties too."""
    words = (singular(word) for word in words_of(_CODE.sub(" ", title)) if word not in _EMPTY_WORDS)
    spelt = (each for word in words if word.isalpha() for each in _SPELLINGS.get(word, word).split())
    return tuple(sorted({each for each in spelt if each not in names and len(each) > 1}))


def names_an_amendment(title: str) -> bool:
    return bool(_AMENDMENT.search(title))


def number_in(words: str) -> tuple[int, ...]:
    """Returns (2,) for "Second Amendment" or "Rev B", and (1, 4) for "Version 1.4"."""
    if not (match := _COUNTED.search(words)):
        return ()
    if ordinal := match["ordinal"]:
        return (ORDINAL_WORDS.get(ordinal.lower()) or int(ordinal),)
    parts = match["number"].removesuffix(".0").split(".")
    return tuple(ord(part) - ord("A") + 1 if part in "ABCDEFGH" else value_of(part) or 0 for part in parts)


def edition_number(text: str) -> tuple[int, ...]:
    """Returns the number that a document gives itself at its top, and not that of one that it replaces."""
    return number_in(re.sub(r"(?i)\b(?:replac|supersed)[^.|\n]*(?:\|[^|\n]*)?", " ", text[:_TOP]))


def codes_in(text: str) -> tuple[str, ...]:
    found = ((match["number"] or match[0]).lower() for match in _CODE.finditer(text))
    return tuple(dict.fromkeys(each for each in found if not each.startswith(("ex-", "s-1", "covid"))))[
        :_MOST_CODES
    ]

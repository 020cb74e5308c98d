"""Finds the documents' own words for the asker's: a "no-shop" is headed "No Solicitation", and MFA is spelt out."""

from collections import defaultdict
from functools import cache
from importlib.resources import files

from more_itertools import interleave_longest

from processors.text.language.words import singular, words_of

_FILES = ("thesaurus.txt", "everyday.txt")
_MOST, _LONGEST_TERM = 16, 6


def synonyms(question: str) -> tuple[str, ...]:
    """Returns the likeliest synonym of each term that the question has, then the second of each, and so on."""
    words, entries = _key(question), _entries()
    terms = (
        words[at : at + size] for size in range(_LONGEST_TERM, 0, -1) for at in range(len(words) - size + 1)
    )
    return tuple(dict.fromkeys(interleave_longest(*(entries[each] for each in terms if each in entries))))[
        :_MOST
    ]


@cache
def _entries() -> dict[tuple[str, ...], list[str]]:
    entries = defaultdict[tuple[str, ...], list[str]](list)
    for name in _FILES:
        for line in files(__package__).joinpath(name).read_text("utf-8").splitlines():
            terms, _, drafted = line.partition(" = ")
            for term in terms.split(", ") if drafted and not line.startswith("#") else ():
                entries[_key(term)] += drafted.split(", ")
    return dict(entries)


def _key(text: str) -> tuple[str, ...]:
    # In a word as short as "SMS", the s is no plural.
    return tuple(singular(word) if len(word) > 3 else word for word in words_of(text))

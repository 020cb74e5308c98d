"""Knows the places whose law may govern a contract, by their names, adjectives and abbreviations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import DamerauLevenshtein

from processors.text.language.words import WORD, folded, words_of

_LONGEST_NAME, _SHORTEST_MISSPELT = 5, 5
# These are everyday words too, and so count only in capitals.
_ABBREVIATIONS = frozenset(("us", "hi", "id", "ma", "pa", "la", "co", "de", "al", "ms", "mo", "mi", "ne"))


@dataclass(frozen=True, slots=True)
class WrittenPlace:
    start: int
    end: int
    name: str


def _read() -> tuple[dict[tuple[str, ...], str], dict[str, str]]:
    names, countries, country = dict[tuple[str, ...], str](), dict[str, str](), ""
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines()[1:]:
        name, _, others = line.strip().partition(": ")
        names |= {tuple(words_of(each)): name for each in (name, *others.split(", ")) if each}
        country = countries[name] = country if line.startswith(" ") else name
    return names, countries


_NAMES, _COUNTRIES = _read()


def places_in(text: str) -> Iterator[WrittenPlace]:
    """Yields the places in order, each by its longest name."""
    words, at = list(WORD.finditer(text)), 0
    keys = [folded(each[0]) for each in words]
    while at < len(words):
        sizes = range(min(_LONGEST_NAME, len(words) - at), 0, -1)
        size = next((size for size in sizes if tuple(keys[at : at + size]) in _NAMES), 0)
        if size and (keys[at] not in _ABBREVIATIONS or words[at][0].isupper()):
            yield WrittenPlace(words[at].start(), words[at + size - 1].end(), _NAMES[*keys[at : at + size],])
        at += size or 1


def place_named(words: str) -> str:
    """Returns the usual name for "NSW" or "the State of New York", and any other name as it is given."""
    bare = re.sub(
        r"(?i)^(?:the )?(?:laws? of )?(?:the )?(?:\w+(?:['’]s \w+)? of )?| laws?$", "", words.strip()
    )
    spellings = (tuple(words_of(each.replace("&", "and"))) for each in (words, bare))
    return next((_NAMES[each] for each in spellings if each in _NAMES), words.strip())


def misspelt_place(words: str) -> str | None:
    """Returns the place whose name is one letter away, unless the words name a place themselves."""
    if place_named(words) in _COUNTRIES or len(spelt := " ".join(words_of(words))) < _SHORTEST_MISSPELT:
        return None
    return next(
        (name for each, name in _NAMES.items() if DamerauLevenshtein.distance(spelt, " ".join(each)) == 1),
        None,
    )


def is_a_part(place: str) -> bool:
    """Returns whether it is a state or a province."""
    return _COUNTRIES.get(place, place) != place


def with_its_parts(place: str) -> set[str]:
    return {place, *(part for part, country in _COUNTRIES.items() if country == place)}

"""Finds contracts' own words for lawyers' terms of art: a "no-shop" is headed "No Solicitation"."""

from functools import cache
from importlib.resources import files

from processors.text.language.words import singular, words_of

_MOST = 16


def synonyms(question: str) -> tuple[str, ...]:
    asked = _spaced(question)
    found = (
        each for terms, drafted in _entries() if any(term in asked for term in terms) for each in drafted
    )
    return tuple(dict.fromkeys(found))[:_MOST]


@cache
def _entries() -> list[tuple[list[str], list[str]]]:
    lines = files(__package__).joinpath("thesaurus.txt").read_text("utf-8").splitlines()
    sides = [line.split(" = ") for line in lines if line and not line.startswith("#")]
    return [(list(map(_spaced, terms.split(", "))), drafted.split(", ")) for terms, drafted in sides]


def _spaced(text: str) -> str:
    return f" {' '.join(map(singular, words_of(text)))} "

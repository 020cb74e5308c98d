"""Normalises clause numbers for look-up: "Section 8.1 (a)" is `8.1(a)`."""

import re
from collections.abc import Iterable

_FIGURES = r"\d{1,5}+(?:[A-Za-z]{1,4}+\d{0,2}+)?+"
# As codes number their sections: 1983, 78j, 14-103, 5-1.2, 240.10b-5 and 12A:2-201.
CODE_NUMBER = rf"{_FIGURES}(?:[-–‑.:](?:{_FIGURES}|(?<=-)[a-z]\b)){{0,5}}+"

_DASHES = str.maketrans("–‑‐", "---")
_KIND = re.compile(r"^(?:articles?|art\.?|sections?|sec\.?|clauses?|cl\.?|paragraphs?|para\.?|rules?|§+)\s*")
_STEP = re.compile(r"[.(,]")
# Section 240.10b-5 of the federal regulations is known as Rule 10b-5.
_RULE = re.compile(r"\d{3}\.(\d+[a-z]+\d*-\d.*)")
_LEADING_ZERO = re.compile(r"(?<=\.)0(?=\d)")


def clause_key(number: str) -> str:
    return _LEADING_ZERO.sub(
        "", "".join(_KIND.sub("", number.lower().translate(_DASHES)).split()).rstrip(".")
    )


def clause_keys(numbers: Iterable[str | None]) -> tuple[str, ...]:
    """Returns the keys of the clauses and of every clause above them."""
    keys = {clause_key(number) for number in numbers if number}
    keys |= {rule[1] for rule in map(_RULE.fullmatch, keys) if rule}
    return tuple(sorted(keys | {key[: step.start()] for key in keys for step in _STEP.finditer(key, 1)}))

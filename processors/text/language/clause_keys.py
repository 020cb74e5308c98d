"""Normalises clause numbers for look-up: "Section 8.1 (a)" is `8.1(a)`."""

import re
from collections.abc import Iterable

_KIND = re.compile(r"^(?:articles?|art\.?|sections?|sec\.?|clauses?|cl\.?|paragraphs?|para\.?|rules?|§+)\s*")
_STEP = re.compile(r"[.(,]")
_LEADING_ZERO = re.compile(r"(?<=\.)0(?=\d)")


def clause_key(number: str) -> str:
    return _LEADING_ZERO.sub("", "".join(_KIND.sub("", number.lower()).split()).rstrip("."))


def clause_keys(numbers: Iterable[str | None]) -> tuple[str, ...]:
    """Returns the keys of the clauses and of every clause above them."""
    keys = {clause_key(number) for number in numbers if number}
    return tuple(sorted(keys | {key[: step.start()] for key in keys for step in _STEP.finditer(key, 1)}))

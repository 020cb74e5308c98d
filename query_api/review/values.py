"""Reads a cell's value from the words that answer it, for a question that is about no known term."""

import re
from collections.abc import Sequence

from processors.text.language.amounts import amounts_in
from processors.text.language.dates import dates_in, writes_day_first
from processors.text.language.durations import durations_in
from processors.text.language.spans import Span, squeezed
from processors.text.terms.linear import hashes_of
from query_api.query.parse.directions import ALLOWS, FORBIDS, NEGATION, REQUIRES, direction_of
from query_api.query.parse.words import split_words
from schemas.model.citations import Citation
from schemas.model.terms import ValueType

_PARTS = re.compile(r"[;\n]|(?<=[a-z)])\. |, (?!\d{4})| (?:and|but|or) (?![^ ]+ (?:months|hundred))")
_REPLACES = re.compile(
    r"(?i)\b(?:replaced|changed|increase[ds]|reduced|raised|lowered|amended|extended|becomes)\b"
)
_REFUSES = re.compile(r"(?i)\b(?:(?:may|must|shall|will|can) ?not|neither\b.{0,30}\b(?:may|shall))\b")


def value_in(question: str, kind: ValueType, citations: Sequence[Citation]) -> bool | str | None:
    """Takes the citations of a sure answer. It gives None where they leave a choice."""
    first = citations[0]
    if first.validity in ("deleted", "draft", "superseded") or kind == "text":
        return None
    # A list's lead-in is cited before its item.
    pieces = citations[: 1 + first.text.rstrip().endswith(":")]
    words = "\n".join(squeezed(each.text) for each in pieces)
    return (
        _yes_or_no(question, words) if kind == "yes_no" else _figure(question, words, _figures(words, kind))
    )


def _figures(words: str, kind: ValueType) -> dict[Span, str | None]:
    if kind == "date":
        return {(e.start, e.end): e.iso for e in dates_in(words, writes_day_first(words)) if e.has_day}
    if kind == "amount":
        return {(each.start, each.end): each.value for each in amounts_in(words)}
    return {(each.start, each.end): each.iso for each in durations_in(words) if words[each.start] != "a"}


def _figure(question: str, words: str, figures: dict[Span, str | None]) -> str | None:
    """Of several, it takes the one whose own part of the sentence has most of the question's words."""
    values = list(dict.fromkeys(figures.values()))
    if len(values) < 2:
        return next(iter(values), None)
    (_, first_end), (second_start, _) = list(figures)[:2]
    is_a_pair = len(values) == 2 and re.search(
        r"(?i)\b(?:to|by|with)\W*(?:the \w+\W*)?$", words[first_end:second_start]
    )
    if is_a_pair and _REPLACES.search(words):
        return values[1]
    asked = {one for each in split_words(question) if each.has_content for one in hashes_of(each.key)}
    cuts = [
        0,
        *(e.end() for e in _PARTS.finditer(words) if not any(a < e.end() < b for a, b in figures)),
        len(words),
    ]

    def shared(span: Span) -> int:
        start, end = max(at for at in cuts if at <= span[0]), min(at for at in cuts if at >= span[1])
        return len(asked.intersection(hashes_of(words[start:end])))

    most = max(map(shared, figures))
    best = {value for span, value in figures.items() if shared(span) == most}
    return best.pop() if len(best) == 1 else None


def _yes_or_no(question: str, words: str) -> bool | None:
    asked, is_negated = direction_of(question), bool(NEGATION.search(words))
    if asked == "has":
        return None if is_negated else True
    forbids = bool(_REFUSES.search(words) or (FORBIDS.search(words) and not is_negated))
    allows = bool(ALLOWS.search(_REFUSES.sub("", words))) and (forbids or not is_negated)
    if asked in ("allows", "forbids") and forbids != allows:
        return allows == (asked == "allows")
    return True if asked == "requires" and REQUIRES.search(words) and not (is_negated or allows) else None

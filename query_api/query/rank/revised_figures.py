"""Tells when a terse reply puts a figure in the place of an earlier message's, without saying of what."""

import re

from processors.text.language.amounts import amounts_in
from processors.text.language.dates import dates_in
from processors.text.language.durations import durations_in
from processors.text.language.sentences import sentences
from query_api.query.parse.words import split_words
from query_api.query.rank.signs import roots_of

_REVISES = re.compile(
    r"""\b(?:now|instead|make\ (?:it|that)|revis\w+|increas\w+|reduc\w+|rais\w+|lower\w*|counter\w*|final
        |only|best|(?:go|went|gone|come|came|up|down|mov\w+|stretch\w*|chang\w+)\ to
        |(?:approved|agreed?|settle|meet\ you)\ at)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# A sentence with no more words of substance than this has no subject of its own.
_FEW_WORDS = 1
_OF_A_RATE = re.compile(r"(?i)\b(?:an?|per|each) (?:hour|day|week|month|year)\b")
_KINDS_ASKED = (
    (re.compile(r"(?i)\bhow long\b"), {"duration"}),
    (re.compile(r"(?i)\bwhen\b"), {"duration", "date"}),
    (re.compile(r"(?i)\bhow much\b"), {"money", "percent", "duration"}),
    (
        re.compile(r"(?i)\b(?:where|who|whom|whose|why)\b|^(?:is|are|do|does|did|can|must|will|has)\b"),
        set[str](),
    ),
)


def revises_a_figure(question: str, point: set[str], reply: str, earlier: str) -> bool:
    """`point` is the roots of the question's ordinary words. Of two earlier figures of a kind, it may be either."""
    said = [earlier[start:end] for start, end in sentences(earlier)]
    asked = max(said, key=lambda each: len(point & roots_of(each)), default="")
    if not point & roots_of(asked):
        return False
    before, kinds = _figures(earlier), {kind for kind, _ in _figures(asked)}
    kinds &= next((some for pattern, some in _KINDS_ASKED if pattern.search(question)), kinds)
    kinds = {kind for kind in kinds if sum(kind == each for each, _ in before) == 1}
    for sentence in (reply[start:end] for start, end in sentences(reply)):
        is_terse = (
            sum(word.has_content and word.key.isalpha() for word in split_words(sentence)) <= _FEW_WORDS
        )
        if any(kind in kinds for kind, _ in _figures(sentence) - before) and (
            is_terse or _REVISES.search(sentence)
        ):
            return True
    return False


def _figures(text: str) -> set[tuple[str, str | None]]:
    return {
        *(("percent" if "%" in each.value else "money", each.value) for each in amounts_in(text)),
        *(("duration", each.iso) for each in durations_in(_OF_A_RATE.sub("", text))),
        *(("date", each.iso) for each in dates_in(text)),
    }

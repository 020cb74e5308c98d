"""Reads from when, and until when, an amendment or one of its changes applies."""

import re

from processors.text.cards.dates import is_cited, takes_effect
from processors.text.language.dates import dates_in
from processors.text.language.spans import preceding, squeezed
from processors.text.lineage.sentences import has_a_figure

_UNTIL = (" to ", " until ", " through ", " ending ", " ending on ")
_FROM = (" from ", " on or after ", " starting ", " starting on ", " beginning ", " beginning on ")
# "The date is moved from 1 May" says nothing of when that applies.
_MOVED = re.compile(r"(?:chang|mov|extend)\w+ from $")
_OF_THE_CHANGES = re.compile(
    r"""^\W*(?:\w+\ ){0,3}?(?:changes?|variations?|amendments?|revisions?|modifications?|presents|this|these|they|it|all
        |(?:clause|section|paragraph|item|part)s?\ \w)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_EXPIRES = re.compile(
    r"""\bthis\ (?:\w+\ )?(?:amendment|addendum|variation|letter|deed)\b[^.]{0,120}
        \b(?:expires?|lapses?|ceases?\ to\ \w+\ ?\w*)\ (?:on|after)$""",
    re.IGNORECASE | re.VERBOSE,
)


def period_of(words: str, day_first: bool | None) -> tuple[str | None, str | None]:
    """Returns the days from and until which a sentence says that it applies."""
    since = None
    for each in dates_in(words, day_first):
        before = words[: each.start].lower()
        if since and each.has_day and before.endswith(_UNTIL):
            return since, each.iso
        is_a_start = takes_effect(words, each) or before.endswith(_FROM)
        if not since and is_a_start and not is_cited(words, each) and not _MOVED.search(before):
            since = each.first_day
    return since, None


def only_tells_when(words: str, day_first: bool | None) -> bool:
    """Returns True for "the changes below apply from 1 July"."""
    is_general = _OF_THE_CHANGES.match(words) and not has_a_figure(words) and '"X' not in words
    return bool(is_general and period_of(words, day_first)[0])


def last_day(text: str, day_first: bool | None) -> str | None:
    """Returns the day on which an amendment says that it ends."""
    ends = (
        each
        for each in dates_in(text, day_first)
        if _EXPIRES.search(squeezed(preceding(text, each.start, 200)))
    )
    return next((each.iso for each in ends if each.has_day), None)

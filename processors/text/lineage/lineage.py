"""Builds a document's lineage from its text and its card."""

import re

from more_itertools import unique_everseen

from processors.text.cards.dates import find_last_signed, is_cited
from processors.text.cards.kinds import is_correspondence
from processors.text.cards.parties import find_former_names, find_organisations, in_lines
from processors.text.language.dates import dates_in, writes_day_first
from processors.text.language.proper_names import is_distinctive
from processors.text.language.words import WORD, folded, singular, words_of
from processors.text.lineage.changes import Amendment
from processors.text.lineage.drafts import is_draft, is_undated, is_withdrawn
from processors.text.lineage.mentions import MentionFinder
from processors.text.lineage.roles import as_an_amendment, has_editions, is_a_letter, restates
from processors.text.lineage.titles import codes_in, edition_number, number_in, subject_of
from schemas.model.lineage import Lineage, Role
from schemas.model.text import Card

_TOP, _FRONT, _END, _LONG = 700, 2000, 1200, 15_000
_MOST_MENTIONS, _MOST_DATES, _MOST_NAMES = 24, 8, 4


def build_lineage(written: str, text: str, card: Card) -> Lineage:
    """Takes the text as `written`, and with its typesetting blanked."""
    amendment, day_first = as_an_amendment(text, card), writes_day_first(text[:_LONG])
    role: Role = "amendment" if amendment else "edition" if has_editions(text, card) else "original"
    is_restated = not amendment and restates(text, card)
    parties = [*card.parties, *find_former_names(in_lines(text[: 2 * _FRONT]))]
    if amendment and len(card.parties) < 2:
        # An email has no preamble.
        parties += list(find_organisations(in_lines(text[:_LONG])))[:_MOST_NAMES]
    # Only first words, so that "Acme Supply Ltd" does not take "supply" out of a title.
    names = tuple(dict.fromkeys(filter(None, map(_first_word, parties))))
    title = re.sub("|".join(map(re.escape, card.parties)) or "$", " ", card.title, flags=re.IGNORECASE)
    finder = MentionFinder(text, names, day_first)
    mentions = finder.of_an_amendment(amendment) if amendment else finder.of_a_successor(is_restated)
    return Lineage(
        role=role,
        is_draft=not is_correspondence(text) and is_draft(written, bool(card.signed_by)),
        is_undated=is_undated(written) and not card.signed_by,
        is_withdrawn=is_withdrawn(written),
        restates=is_restated,
        is_a_letter=is_a_letter(text[:_LONG]),
        number=number_in(card.title) or (edition_number(text) if role == "edition" else ()),
        since=_since(card, amendment, role == "edition" or is_restated)
        or (_day_made(text, day_first) if role != "original" else None),
        until=amendment.until if amendment else None,
        dates=_dates(text, card, day_first),
        subject=subject_of(title, names),
        names=names,
        letterhead=_letterhead(text[: _TOP // 2 if role == "edition" else _TOP], parties),
        codes=codes_in(text[: _FRONT if amendment or is_restated else _TOP]),
        mentions=tuple(unique_everseen(mentions))[:_MOST_MENTIONS],
    )


def _since(card: Card, amendment: Amendment | None, replaces: bool) -> str | None:
    if amendment:
        days = [each.since for each in amendment.changes if each.instructs] or [
            each.since for each in amendment.changes
        ]
        return amendment.since or (min(filter(None, days), default=None) if all(days) else None) or card.date
    if replaces:
        return card.effective or card.date
    # A contract binds from its date, though its term may begin later.
    return min(filter(None, (card.date, card.effective)), default=None)


def _day_made(text: str, day_first: bool | None) -> str | None:
    """Takes a text that gives no day at its top. It applies from its last signature, or else from its month."""
    months = (each.first_day for each in dates_in(text[:_TOP]) if not (each.has_day or is_cited(text, each)))
    return find_last_signed(text[-_END:], day_first) or next(months, None)


def _first_word(name: str) -> str:
    words = [word for word in words_of(name) if len(word) > 2 and is_distinctive(word)]
    return singular(next(iter(words or words_of(name)), ""))


def _letterhead(top: str, parties: list[str]) -> tuple[str, ...]:
    capitalised = (folded(word) for word in WORD.findall(top) if word[0].isupper())
    return tuple(sorted({singular(word) for word in (*capitalised, *words_of(" ".join(parties)))}))


def _dates(text: str, card: Card, day_first: bool | None) -> tuple[str, ...]:
    near = (
        each.iso
        for part in (text[:_TOP], text[-_END:])
        for each in dates_in(part, day_first)
        if each.has_day and not is_cited(part, each)
    )
    return tuple(dict.fromkeys(filter(None, (card.date, card.effective, *near))))[:_MOST_DATES]

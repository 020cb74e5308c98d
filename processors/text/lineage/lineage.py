"""Builds a document's lineage from its text and its card."""

import re
from collections.abc import Iterator

from more_itertools import unique_everseen

from processors.text.cards.dates import is_cited
from processors.text.cards.kinds import is_correspondence, is_rules
from processors.text.cards.parties import find_former_names, find_organisations, in_lines
from processors.text.language.dates import dates_in, writes_day_first
from processors.text.language.proper_names import is_distinctive
from processors.text.language.sentences import sentences
from processors.text.language.spans import squeezed
from processors.text.language.words import WORD, folded, singular, words_of
from processors.text.lineage.changes import Amendment, read_amendment
from processors.text.lineage.drafts import is_draft, is_undated, is_withdrawn
from processors.text.lineage.mentions import mentions_in, speaks_of_replacing
from processors.text.lineage.titles import codes_in, names_an_amendment, number_in, subject_of
from schemas.model.lineage import Lineage, Mention, Role
from schemas.model.text import Card

_RESTATED = re.compile(r"(?i)\b(?:restated|restatement|replacement|consolidated)\b")
_RESTATES_ITSELF = re.compile(r"(?i)\bthis (?:\w+ ){1,3}?(?:hereby )?amends,? (?:and )?restates\b")
_HAS_EDITIONS = re.compile(
    r"(?i)\b(?:polic(?:y|ies)|handbook|manual|procedures?|code|guid\w+|standards?|rules|terms|notice|statement|plan|charter"
    r"|protocol|framework|by-?laws|list|tariff|card|schedule|matrix|program(?:me)?|scheme)\b"
)
_COUNTERSIGNED = re.compile(
    r"(?i)\b(?:counter-?sign|sign (?:below|and return|the enclosed|at the)|(?:agreed|accepted|acknowledged)\b[\w ]{0,25}(?:for|by|:))"
)
_AGREES_TO_AMEND = re.compile(
    r"(?i)\b(?:agreed?s?|wish|desire) to (?:amend|vary|modify|extend) (?:the|their|our|that)\b[^.]{0,60}"
    r"\b(?:agreement|contract|lease|licen[cs]e)|\b(?:this|hereby) (?:\w+ )?(?:amends|varies|modifies) (?:the|our|that)\b"
)
_LETTER = re.compile(
    r"\n\s*(?:Dear |Hi \w+,|Yours (?:faithfully|sincerely|truly)|Sincerely,|(?:Kind|Warm|Best) regards)"
)
_ACCEPTED = re.compile(
    r"(?i)\b(?:agreed|accepted|confirm(?:ed)?|accept|agree)\b[^.]{0,20}\b(?:on behalf of|for) [A-Z]|\bwe accept\b"
)
_DEPARTS = re.compile(
    r"(?i)\b(?:notwithstanding|instead|from now|from today|no longer|going forward|despite|amend|vary|extend|waive|change)"
)
# A title and its date may stand on two lines, or in two cells.
_DATE_BELOW = re.compile(
    r"(?i)(?<=agreement|.contract|....lease)\W{0,3}\n(?=[| ]*(?:dated|\(?\d|original|(?:agreement|contract) date))"
)
_ORDERS_A_CHANGE = re.compile(
    r"(?i)\b(?:amend|replac|delet|substitut|insert|struck|strike|varied|added|removed|reads?\b)"
)
_TOP, _FRONT, _END = 700, 2000, 1200
# An amendment that is not called one is never longer than this.
_SHORT = 15_000
_MOST_MENTIONS, _MOST_DATES, _MOST_NAMES, _MOST_REPLACING = 24, 8, 4, 40


def build_lineage(written: str, text: str, card: Card) -> Lineage:
    """Takes the text as `written`, and with its typesetting blanked."""
    day_first, is_a_note = writes_day_first(text[:_SHORT]), is_correspondence(text)
    is_titled = names_an_amendment(card.title) and not is_a_note and not _restates(card.title)
    amendment = read_amendment(text) if is_titled or len(text) < _SHORT else Amendment()
    role = _role(text, card, amendment, is_titled, is_a_note)
    former = find_former_names(in_lines(text[: 2 * _FRONT]))
    if role == "amendment" and len(card.parties) < 2:
        # An email has no preamble.
        former += tuple(find_organisations(in_lines(text[:_SHORT])))[:_MOST_NAMES]
    party_words = {singular(word) for name in (*card.parties, *former) for word in words_of(name)}
    # "Acme Supply Ltd" must not take "supply" out of a title.
    names = tuple(dict.fromkeys(filter(None, map(_first_word, (*card.parties, *former)))))
    title = re.sub("|".join(map(re.escape, card.parties)) or "$", " ", card.title, flags=re.IGNORECASE)
    restates = role != "amendment" and (
        _restates(card.title) or bool(_RESTATES_ITSELF.search(text, 0, 3 * _FRONT))
    )
    mentions = _mentions(text, names, day_first, amendment if role == "amendment" else None, restates)
    return Lineage(
        role=role,
        is_draft=not is_a_note and is_draft(written, bool(card.signed_by)),
        is_undated=is_undated(written) and not card.signed_by,
        is_withdrawn=is_withdrawn(written),
        restates=restates,
        number=number_in(card.title) or (number_in(_own_top(text)) if role == "edition" else ()),
        since=_since(card, role, restates, amendment),
        until=amendment.until if role == "amendment" else None,
        dates=_dates(text, card, day_first),
        subject=subject_of(title, names),
        names=names,
        letterhead=tuple(
            sorted(
                party_words
                | {
                    singular(folded(w))
                    for w in WORD.findall(text[: _TOP // (1 + (role == "edition"))])
                    if w[0].isupper()
                }
            )
        ),
        codes=codes_in(text[: _FRONT if role == "amendment" or restates else _TOP]),
        mentions=tuple(unique_everseen(mentions))[:_MOST_MENTIONS],
    )


def _restates(title: str) -> bool:
    """Returns False for an amendment to a restated agreement."""
    restated = _RESTATED.search(title)
    return bool(
        restated
        and (
            title[restated.start() :].lower().startswith("restatement")
            or not names_an_amendment(title[: restated.start()])
        )
        and not names_an_amendment(title[restated.end() :])
    )


def _amends(text: str, card: Card, amendment: Amendment, is_a_note: bool) -> bool:
    """Returns whether a document that is not called an amendment reads as one."""
    aimed = sum(
        each.instruction.is_aimed and bool(_ORDERS_A_CHANGE.search(each.words)) for each in amendment.changes
    )
    is_brief = len(text) < _SHORT / 4 and bool(_DEPARTS.search(text))
    is_countersigned = bool(_LETTER.search(text) and _COUNTERSIGNED.search(text))
    says_so = amendment.keeps_the_rest and (aimed or is_countersigned)
    if is_a_note:
        is_accepted = _ACCEPTED.search(text) and any(each.instructs for each in amendment.changes)
        return bool(says_so or is_accepted or aimed > 1)
    return bool(
        says_so
        or aimed > max(1, len(amendment.changes) / 3)
        or (is_brief and (is_countersigned or (amendment.keeps_the_rest and not is_rules(card.kind))))
        or (amendment.changes and _AGREES_TO_AMEND.search(squeezed(text[:_FRONT])))
    )


def _role(text: str, card: Card, amendment: Amendment, is_titled: bool, is_a_note: bool) -> Role:
    # A policy on supplementary pay amends nothing.
    is_titled &= (
        amendment.keeps_the_rest
        or any(each.instructs for each in amendment.changes)
        or not is_rules(card.kind)
    )
    if is_titled or (not _restates(card.title) and _amends(text, card, amendment, is_a_note)):
        return "amendment"
    has_editions = _HAS_EDITIONS.search(card.title) or number_in(_own_top(text)) or not card.kind
    is_a_contract = len(card.parties) > 1 or "agreement" in card.title.lower()
    return (
        "edition" if has_editions and not (is_a_contract or is_a_note or _LETTER.search(text)) else "original"
    )


def _own_top(text: str) -> str:
    return re.sub(r"(?i)\b(?:replac|supersed)[^.|\n]*(?:\|[^|\n]*)?", " ", text[:_TOP])


def _since(card: Card, role: Role, restates: bool, amendment: Amendment) -> str | None:
    if role == "amendment":
        days = {each.since for each in amendment.changes if each.instructs}
        days = days or {each.since for each in amendment.changes}
        return (
            amendment.since or (None if None in days else min(filter(None, days), default=None)) or card.date
        )
    if role == "edition" or restates:
        return card.effective or card.date
    # A contract binds from its date, though its term may begin later.
    return min(filter(None, (card.date, card.effective)), default=None)


def _first_word(name: str) -> str:
    words = [word for word in words_of(name) if len(word) > 2 and is_distinctive(word)]
    return singular(next(iter(words or words_of(name)), ""))


def _dates(text: str, card: Card, day_first: bool | None) -> tuple[str, ...]:
    near = (
        each.iso
        for part in (text[:_TOP], text[-_END:])
        for each in dates_in(part, day_first)
        if each.has_day and not is_cited(part, each)
    )
    return tuple(dict.fromkeys(filter(None, (card.date, card.effective, *near))))[:_MOST_DATES]


def _mentions(
    text: str, names: tuple[str, ...], day_first: bool | None, amendment: Amendment | None, restates: bool
) -> Iterator[Mention]:
    if amendment or restates:
        front = text[: _SHORT if amendment else 3 * _FRONT]
        changing = [each for each in (amendment.changes if amendment else ()) if each.instructs]
        opening = in_lines(front[: changing[0].start if changing and changing[0].start > _TOP else None])
        for line in _DATE_BELOW.sub(" ", opening).split("\n"):
            yield from mentions_in(line, names, day_first, False)
        for each in changing:
            yield from (
                m for m in mentions_in(each.words, names, day_first, True) if m.is_an_amendment or m.date
            )
    if not amendment:
        for at in list(speaks_of_replacing(text))[:_MOST_REPLACING]:
            around = squeezed(text[max(at - 300, 0) : at + 400])
            middle = len(squeezed(text[max(at - 300, 0) : at + 1])) - 1
            sentence = next((around[a:b] for a, b in sentences(around) if a <= middle < b), "")
            yield from (m for m in mentions_in(sentence, names, day_first, False) if m.is_replaced)

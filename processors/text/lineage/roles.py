"""Tells an amendment, a restated agreement and a policy that may have editions from any other document."""

import re

from processors.text.cards.kinds import is_correspondence, is_rules
from processors.text.language.spans import squeezed
from processors.text.lineage.changes import Amendment, read_amendment
from processors.text.lineage.threads import ACCEPTED
from processors.text.lineage.titles import edition_number, names_an_amendment
from schemas.model.text import Card

_FLAGS = re.IGNORECASE | re.VERBOSE
_RESTATED = re.compile(r"(?i)\b(?:restated|(?P<noun>restatement)|replacement|consolidated)\b")
_RESTATES_ITSELF = re.compile(r"(?i)\bthis (?:\w+ ){1,3}?(?:hereby )?amends,? (?:and )?restates\b")
_HAS_EDITIONS = re.compile(
    r"""\b(?:polic(?:y|ies)|handbook|manual|procedures?|code|guid\w+|standards?|rules|terms|notice|statement|plan
        |charter|protocol|framework|by-?laws|list|tariff|card|schedule|matrix|program(?:me)?|scheme)\b""",
    _FLAGS,
)
# Each of these is about its own occasion, whatever it is called.
_OF_AN_OCCASION = re.compile(
    r"""\b(?:agreement|minutes|agenda|report|invoice|order|certificate|opinion|statement\ of\ (?:work|claim|account)
        |(?:witness|bank|financial)\ statement|notice\ (?:of|to)|judgment|advice)s?\b""",
    _FLAGS,
)
_LETTER = re.compile(
    r"\n[^\S\n]*+(?:Dear |Hi \w+,|Yours (?:faithfully|sincerely|truly)|Sincerely,|(?:Kind|Warm|Best) regards)"
)
_COUNTERSIGNED = re.compile(
    r"""\b(?:counter-?sign|sign\ (?:below|and\ return|the\ enclosed|at\ the)
        |(?:agreed|accepted|acknowledged)\b[\w ]{0,25}(?:for|by|:))""",
    _FLAGS,
)
_AGREES_TO_AMEND = re.compile(
    r"""\b(?:agreed?s?|wish|desire)\ to\ (?:amend|vary|modify|extend)\ (?:the|their|our|that)\b[^.]{0,60}
            \b(?:agreement|contract|lease|licen[cs]e)
      | \b(?:this|hereby)\ (?:\w+\ )?(?:amends|varies|modifies)\ (?:the|our|that)\b""",
    _FLAGS,
)
_DEPARTS = re.compile(
    r"""\b(?:notwithstanding|instead|from\ now|from\ today|no\ longer|going\ forward|despite|amend|vary|extend|waive
        |change)""",
    _FLAGS,
)
_ANOTHER = re.compile(
    r"(?i)\b(?:the|our|your|that|its|their) (?:[\w'’-]+ ){0,5}?"
    r"(?<!this )(?:agreement|contract|lease|licen[cs]e|terms|order|deal|arrangement|facility|letter|msa|sow|deed)s?\b"
)
_ORDERS_A_CHANGE = re.compile(
    r"(?i)\b(?:amend|replac|delet|substitut|insert|struck|strike|varied|added|removed|reads?\b)"
)
# An amendment that is not called one is never longer than the first, nor one that only hints at it than the second.
_SHORT, _BRIEF = 15_000, 3750
_FRONT = 2000


def as_an_amendment(text: str, card: Card) -> Amendment | None:
    """Returns the document's changes if it is an amendment, and otherwise None."""
    is_a_note = is_correspondence(text)
    is_titled = names_an_amendment(card.title) and not is_a_note
    if _is_titled_restated(card.title) or not (is_titled or len(text) < _SHORT):
        return None
    amendment = read_amendment(text)
    # A policy on supplementary pay amends nothing.
    has_signs = amendment.keeps_the_rest or any(each.instruction.is_aimed for each in amendment.changes)
    is_titled &= has_signs or not is_rules(card.kind)
    return amendment if is_titled or _reads_as_one(text, card, amendment, is_a_note) else None


def restates(text: str, card: Card) -> bool:
    return _is_titled_restated(card.title) or bool(_RESTATES_ITSELF.search(text, 0, 3 * _FRONT))


def is_a_letter(text: str) -> bool:
    return bool(_LETTER.search(text))


def has_editions(text: str, card: Card) -> bool:
    if len(card.parties) > 1 or (_OF_AN_OCCASION.search(card.title) and not is_rules(card.kind)):
        return False
    is_of_the_kind = _HAS_EDITIONS.search(card.title) or edition_number(text) or not card.kind
    return bool(is_of_the_kind) and not (is_correspondence(text) or is_a_letter(text))


def _is_titled_restated(title: str) -> bool:
    """Returns False for an amendment to a restated agreement."""
    found = _RESTATED.search(title)
    if not found or names_an_amendment(title[found.end() :]):
        return False
    return bool(found["noun"]) or not names_an_amendment(title[: found.start()])


def _reads_as_one(text: str, card: Card, amendment: Amendment, is_a_note: bool) -> bool:
    changes = amendment.changes
    aimed = sum(each.instruction.is_aimed and bool(_ORDERS_A_CHANGE.search(each.words)) for each in changes)
    is_countersigned = is_a_letter(text) and bool(_COUNTERSIGNED.search(text))
    if amendment.keeps_the_rest and (aimed or is_countersigned):
        return True
    if is_a_note:
        # An email that only proposes changes makes none.
        return bool(ACCEPTED.search(text)) and any(each.instructs for each in changes)
    hints = len(text) < _BRIEF and bool(_DEPARTS.search(text)) and bool(_ANOTHER.search(text))
    return (
        aimed > max(1, len(changes) / 3)
        or (hints and (is_countersigned or (amendment.keeps_the_rest and not is_rules(card.kind))))
        or bool(changes and _AGREES_TO_AMEND.search(squeezed(text[:_FRONT])))
    )

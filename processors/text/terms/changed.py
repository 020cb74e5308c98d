"""Reads the new value that one change of an amendment gives a term."""

import re

from processors.text.cards.dates import is_cited, takes_effect
from processors.text.language.dates import dates_in, writes_day_first
from processors.text.language.durations import durations_in, last_day, next_day, rough_days
from processors.text.language.places import places_in
from processors.text.language.spans import preceding
from processors.text.terms.expiry import ENDS_ON, HAS_NO_END, IS_A_NOTICE
from processors.text.terms.law import law_in
from processors.text.terms.renewal import notice_in, renewal_length, renews_by_itself
from schemas.model.terms import PERPETUAL

_FLAGS = re.IGNORECASE | re.VERBOSE
_THE_TERM = re.compile(
    r"""\b(?:term|agreement|contract|(?:sub)?lease|tenancy|facility|subscription|arrangements?|deal|engagement
            |appointment|sow|(?:initial|first|hire|licen[cs]e|contract)\ period)\b["”)]*
        (?:\ (?:of|under)\ (?:the|this|our)\ [\w ]{0,40}?)?,?
        \ (?:(?:is|are|shall|will|be|hereby|now|further|accordingly|instead|has|been|therefore|to),?\ )*
        (?:extended|renewed|prolonged|shortened|expires?|ends?|terminates?|continues?|runs?|remains?|carr(?:y|ies))\b
      | \b(?:extend|renew|prolong)\ (?:the|our|its|that)\ (?:\w+\ ){0,3}?(?:term|agreement|contract|lease|licen[cs]e)
      | \b(?:expiry|expiration|end|termination|maturity)\ date\b""",
    _FLAGS,
)
_ADDS_TIME = re.compile(
    r"(?i)\b(?:(?:for|by) an? (?:further|additional)|another"
    r"|(?:exten|prolong|renew|shorten|reduc)\w*(?: \w+){0,5} (?:by|for))"
    r"(?: an?)?(?: (?:further|additional))?(?: (?:period|term) of)? $"
)
_SHORTENS = re.compile(r"(?i)\b(?:shorten|reduc)")
_LASTS = re.compile(
    r"(?i)\b(?:(?:term|period) (?:of|is|shall be|to)|(?:continues?|runs?|lasts?|effect|force) for)(?: an?)? $"
)
_ABOUT_RENEWAL = re.compile(r"(?i)\b(?:non-?)?renew|\broll")


def changed_expiry(words: str, old: str | None, start: str | None, is_aimed: bool) -> str | None:
    """Takes the day from which the `old` expiry was counted, and whether the change is to the words that gave it."""
    days = [each for each in dates_in(words, writes_day_first(words)) if each.has_day]
    names_the_old = any(each.iso == old for each in days)
    if not (is_aimed or _THE_TERM.search(words)):
        return None
    new = [
        each
        for each in days
        if each.iso != old and not takes_effect(words, each)
        if ENDS_ON.search(preceding(words, each.start, 70)) or (names_the_old and not is_cited(words, each))
    ]
    if new:
        return new[-1].iso if names_the_old else max(each.iso for each in new)
    lengths = [each for each in durations_in(words) if each.iso and not IS_A_NOTICE.match(words, each.end)]
    former = [each for each in lengths if start and each.iso and last_day(start, each.iso) == old]
    if not (other := next((each for each in lengths if each not in former), lengths[0] if lengths else None)):
        return PERPETUAL if HAS_NO_END.search(words) else None
    before, length = preceding(words, other.start, 60), str(other.iso)
    if _ADDS_TIME.search(before) and not (former and other not in former):
        times = -1 if _SHORTENS.search(before) else 1
        return last_day(next_day(old), length, times) if old and old[0].isdigit() else None
    is_the_term = other not in former and (former or _LASTS.search(before))
    return last_day(start, length) if start and is_the_term and not renews_by_itself(words) else None


def changed_start(words: str, old: str | None, is_aimed: bool) -> str | None:
    days = [each.iso for each in dates_in(words, writes_day_first(words)) if each.has_day]
    is_named = re.search(
        r"(?i)\b(?:commencement|start) date\b[^.]{0,40}\b(?:changed|moved|postponed|amended|now)", words
    )
    new = [each for each in days if each != old]
    return new[-1] if new and (is_named or (is_aimed and old in days and len(days) == 2)) else None


def changed_renewal(words: str, name: str, old: str | None, is_aimed: bool) -> str | None:
    """Takes `renewal_term` or `renewal_notice`."""
    lengths = [each.iso for each in durations_in(words) if each.iso]
    others = [each for each in lengths if not old or rough_days(each) != rough_days(old)]
    if is_aimed and len(others) == 1 < len(lengths) and not renews_by_itself(words):
        return others[0]
    if name == "renewal_term":
        return renewal_length(words) if renews_by_itself(words) or (is_aimed and "enewal" in words) else None
    is_about_it = _ABOUT_RENEWAL.search(words) or (is_aimed and not re.search(r"(?i)\bterminat", words))
    notice = notice_in(words) or (others[-1] if others and "notice" in words.lower() else None)
    return (others[-1] if others and notice == old else notice) if is_about_it else None


def changed_law(words: str, old: str | None, is_aimed: bool) -> str | None:
    others = [each.name for each in places_in(words) if each.name != old and words[each.start].isupper()]
    is_about_it = is_aimed or re.search(r"(?i)\bgovern(?:ed|ing law|s)\b", words)
    named = law_in(words)
    if not is_about_it or (named is None and not any(each.name == old for each in places_in(words))):
        return None
    return named if named not in (old, None) else next(iter(others), named)

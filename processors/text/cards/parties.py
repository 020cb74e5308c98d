"""Finds a document's parties, and gives none before a wrong one. Every passage given here is from `in_lines`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from processors.text.language.proper_names import (
    distinct_names,
    find_names,
    is_company,
    is_distinctive,
    is_organisation,
)
from processors.text.language.sentences import sentences
from processors.text.language.spans import preceding
from processors.text.language.words import singular

_NUMBER = r"(?:\((?:\w|[ivx]{2,3})\)|\d[.)])"
_BETWEEN = re.compile(
    rf"""(?i)\b(?:between|among|amongst|parties(?=:|\ \(1\)))[: ]*+(?:{_NUMBER}\ )?
        (?:the\ |(?-i:(?:[a-z]+\ ){{0,2}}[a-z]+,\ ))?$""",
    re.VERBOSE,
)
_LISTS_PARTIES = re.compile(r"(?i)\b(?:between|among|amongst|parties:)")
_AND = re.compile(rf"(?i)(?:\band|&|{_NUMBER}|\)[;,])[ :,-]*+(?:{_NUMBER} )?(?:the )?$")
_ROLES = """landlord tenant lessor lessee licensor licensee supplier buyer seller purchaser vendor customer client
    contractor consultant employer employee lender borrower provider distributor owner operator company
    carrier charterer"""
_LABELLED = re.compile(
    rf"(?im)^[| ]*+(?:the )?(?:{'|'.join(_ROLES.split())})s?\s?[:|\n]\s*+\Z|\bparty [a-d](?: \(\w+\))?:\s*+\Z"
)
_DESCRIBED = re.compile(
    r""",?\ ?(?:\(?an?\ (?:[\w.-]++\ ){0,6}?
            (?i:corporation|company|partnership|individual|trust|bank|association|entity|society|institution)\b
      | (?:having|with)\ (?:its|an?|offices)|whose\ (?:registered|principal|address)
      | (?:incorporated|registered|located|organi[sz]ed|residing|hereinafter)\ )""",
    re.VERBOSE,
)
_IN_A_ROLE = re.compile(rf"(?i),? +(?:\((?:the )?[\"“]?|as )(?:{'|'.join(_ROLES.split())})s?\b")
_NICKNAMED = re.compile(r""",? ?\((?:the |here|["“'])""")
_PLACED = re.compile(r"(?i)(?:\b(?:an?|of|at|in|this|each|its|such|any)|\d,?|[\"“'‘]) ?(?:the )?$")
_FORMERLY = r"""formerly(?:\ (?:known\ as|called|named))?|f/?k/?a|previously\ (?:known\ as|called|named)
    |known\ until\ [\w ,]{0,24}\ as|then\ (?:known\ as|called|named)|name\ from|,\ called|successor[\w -]{0,20}\ to"""
# What follows these words describes a party, and is not one.
_DESCRIBES = re.compile(
    rf"""(?:(?:\b|(?=,))(?:{_FORMERLY}|[ad]/?[kb]/?a|(?:trading|business)\ as|c/o|laws?\ of|listed\ on
            |(?:represented|insured|issued|regulated|owned|managed)\ by|by:|source:|attention:
            |(?:division|subsidiary|affiliate|unit|member|part)\ of|(?:agent|administrator|counsel)\ for)
        |(?-i:\b(?:an?(?:\ [a-z]+ed)?|as))|(?:located|offices?)\ (?:at|in)\ \w+\ and|["“])[,:]?\ ?(?:the\ )?$""",
    re.IGNORECASE | re.VERBOSE,
)
_WAS_CALLED = re.compile(rf"(?:\b|(?=,))(?:{_FORMERLY})[ ,:\"“]*+$", re.IGNORECASE | re.VERBOSE)
_NO_PARTY = re.compile(
    r"""(?i:(?:state|commonwealth|province|(?:people.?s\ )?republic|kingdom|sultanate)\ of\b|united\ (?:kingdom|states)$
        |.*\b(?:street|avenue|ave|road|suite|plaza|floor|act(?! ltd)|code|officer|boulevard|manual|policy|xxx+)\b)
      | (?:An?|[a-z]+|DBA|Near)\ [A-Za-z]{2}
      | .*(?:\ limited$|\ \d[A-Z][A-Z\d]$|\ Department$|,\ CO$|\ \d{5}
          |\b(?:19|20)\d\d\ (?!(?i:limited|ltd|llc|plc|inc)\b))""",
    re.VERBOSE,
)
_ADVISERS = re.compile(r"(?i),?\s(?:solicitors|advocates|barristers|attorneys|lawyers)")
_GOES_ON = re.compile(rf"(?i)and\b|{_NUMBER}|- and")
_SHORT_NAME = re.compile(r"""["“]\s?([A-Z0-9][^"“”]{1,30}?)[,.]?\s?["”]""")
_PROPER = re.compile(r"(?<=[a-z,] )(?:[A-Z][A-Za-z]{2,20}+|\d{1,3}[a-z]{1,5}[A-Z][a-z]++)\b(?! [A-Z])")
_AFTER_A_PARTY = re.compile(rf"(?i)(?:\)[,;]? and|{_NUMBER}) $")
_CALLED = re.compile(r"""\([^()]{0,90}["“”']|\((?:the )?[A-Z]\w++\)|(?i:herein|referred to|hereafter)""")
_IN_A_ROW = re.compile(r"(?:, an? [^,;]{1,60})?[,;/ ]*+(?:and )?")
# A signer's office or name may run on into the company's.
_OFFICE = re.compile(
    r"""^(?:(?i:.*\b(?:president|ceo|cfo|director|secretary|individual)|(?:(?:approved|accepted|agreed)\ )?for)
            \ (?=\w+\ \w)
      | (?:[A-Z][a-z]+|(?:[A-Z]\.)+)\ [A-Z][a-z]+\ (?=(?:[A-Z]{3,}\ ){2}[A-Z]{2}))""",
    re.VERBOSE,
)
_MOST = 10


@dataclass(frozen=True, slots=True)
class _Named:
    name: str
    start: int
    end: int
    # It stands where only a party does, as after "between".
    is_listed: bool = False


def in_lines(text: str) -> str:
    """Returns the text with single spaces, and a line end only where its author ended a line or a column."""
    # Filings underline words with a line of dashes, which has been blanked.
    text = re.sub(r"(?<=[^\n]{55})\n {3,}\n", "\n", text)
    lines = (
        part for start, end in sentences(text) for part in re.split(r"(?<=\S) {5,}(?=\S)", text[start:end])
    )
    return "\n".join(" ".join(line.split()) for line in lines)


def find_parties(preamble: str, cover: str, signatures: str) -> tuple[str, ...]:
    """Returns the parties in the preamble's spelling, since covers are set in capitals."""
    if _LISTS_PARTIES.search(cover) and not _LISTS_PARTIES.search(preamble):
        preamble, cover = cover, preamble
    found = distinct_names(_introduced(preamble), _MOST)
    if len(found) < 2:
        found = distinct_names([*found, *_introduced(cover)], _MOST)
    if len(found) < 2:
        found = distinct_names([*found, *find_organisations(signatures)], _MOST)
    # A lone name that is no organisation's is more often a heading than a party.
    return found if len(found) > 1 or any(map(is_organisation, found)) else ()


def find_former_names(text: str) -> tuple[str, ...]:
    flat = text.replace("\n", " ")
    names = (name for name, start, _ in find_names(text) if _WAS_CALLED.search(preceding(flat, start, 50)))
    return distinct_names(names, _MOST)


def find_aliases(preamble: str, found: Sequence[str]) -> tuple[str, ...]:
    """Returns the short names that follow a party's full name and are made from it, or are initials."""
    shorts: list[str] = []
    for name in found:
        at = preamble.lower().find(name.lower())
        short = _SHORT_NAME.search(preamble, at, at + len(name) + 300) if at >= 0 else None
        if short and is_distinctive(short[1]) and short[1] not in found:
            initials = short[1].isupper() and len(short[1]) <= 6
            if initials or short[1][:3].lower() in name.lower():
                shorts.append(short[1])
    return tuple(dict.fromkeys(shorts))


def find_issuers(text: str, *, policy: bool) -> tuple[str, ...]:
    """Finds who a policy or a form may be from: it has no preamble, but keeps naming its company."""
    lower = Counter(re.findall(r"\b[a-z]{3,}+\b", text))
    # In a contract, a capitalised word in quotation marks is a defined term.
    terms = set() if policy else {word for term in _SHORT_NAME.findall(text) for word in term.split()}
    scores = Counter[str]()
    for word, count in Counter(_PROPER.findall(text)).items():
        if is_distinctive(word) and not terms & {word, singular(word), word + "s"}:
            scores[word] = count - 3 * (lower[word.lower()] + lower[singular(word.lower())])
    best = scores.most_common(2)
    frequent = [word for word, score in best if score >= max(3, best[0][1] / 2)]
    companies = list(find_organisations(text))
    full = [name for word in frequent for name in companies if name.lower().startswith(word.lower())]
    return distinct_names([*full, *frequent, *(name for name in companies[:1] if not full)], 4)


def _introduced(passage: str) -> list[str]:
    """Returns the names that the passage brings in as parties, up to the end of the sentence that lists them."""
    flat, found, between_at = passage.replace("\n", " "), list[_Named](), None
    for name, start, end in _names(passage):
        before, gap = preceding(flat, start, 24), passage[found[-1].end if found else 0 : start]
        is_first = bool(_BETWEEN.search(preceding(flat, start, 48)))
        is_labelled = bool(_LABELLED.search(preceding(passage, start, 40)) or _IN_A_ROLE.match(flat, end))
        is_enough = len(distinct_names((each.name for each in found), _MOST)) > 1
        # A signature block labels people with the roles of those that they sign for.
        is_labelled &= is_organisation(name) or not passage.startswith(",", end)
        # An address may stand between a party and its role.
        is_labelled &= is_organisation(name) or not re.search(r"\d,? $", before)
        goes_on = (is_first and between_at is None) or (is_labelled and is_organisation(name))
        if is_enough and not goes_on and _has_ended(gap):
            break
        is_joined = bool(found and _AND.search(before))
        is_described = bool(_DESCRIBED.match(flat, end) or _NICKNAMED.match(flat, end))
        if is_first and between_at is None:
            # A letterhead or a title named them first, and less exactly.
            found, between_at = [], end
        elif not (is_company(name) or (is_labelled and " " in name)):
            if _PLACED.search(before) and "behalf of" not in before:
                continue
            follows_a_party = start - (between_at or -10) < 10 or (
                " " in name and _AFTER_A_PARTY.search(before)
            )
            # One word after a comma is more often the end of an address.
            stands_alone = " " in name or (flat.startswith(", a", end) and not before.endswith(", "))
            is_one = is_organisation(name) or (stands_alone and _DESCRIBED.match(flat, end))
            if not (is_one or (is_joined and (follows_a_party or is_described))):
                continue
        found.append(_Named(name, start, end, is_first or is_labelled or (is_joined and " " in name)))
    return _without_bystanders(found, flat)


def _without_bystanders(found: list[_Named], passage: str) -> list[str]:
    """Where parties are given short names, drops a name that has none and that nothing else makes a party."""
    after = [
        passage[a.end : min(b.start, a.end + 450)] for a, b in pairwise([*found, _Named("", len(passage), 0)])
    ]
    listed = [each.is_listed or bool(_CALLED.search(words)) for each, words in zip(found, after, strict=True)]
    for at in reversed(range(len(found) - 1)):
        # Several in a row may share one short name.
        listed[at] |= listed[at + 1] and is_company(found[at].name) and bool(_IN_A_ROW.fullmatch(after[at]))
    kept = [each.name for each, is_listed in zip(found, listed, strict=True) if is_listed]
    return kept if len(distinct_names(kept, _MOST)) > 1 else [each.name for each in found]


def _has_ended(between: str) -> bool:
    """Takes the words between two names, and returns whether the list of parties ends there."""
    before, stop, after = between.rpartition(".\n")
    is_far = len(between) > 450 or bool(re.search("WHEREAS|RECITALS", between))
    return is_far or bool(stop and len(before) > 3 and not _GOES_ON.match(after))


def _names(passage: str) -> Iterator[tuple[str, int, int]]:
    flat = passage.replace("\n", " ")
    for name, start, end in find_names(passage):
        is_other = _DESCRIBES.search(preceding(flat, start, 50)) or _ADVISERS.match(flat, end)
        # What is left of a name that is partly blacked out is nobody's.
        is_cut = flat.endswith("[redacted] ", 0, start) or (
            flat.startswith(" [redacted]", end) and not is_company(name)
        )
        if not (is_other or is_cut or _NO_PARTY.match(name) or name.count(" ") > 8):
            yield _OFFICE.sub("", name), start, end


def find_organisations(passage: str) -> Iterator[str]:
    found = (name for name, _, _ in _names(passage) if is_organisation(name))
    # A blank signature form is full of labels such as "Signed Company".
    return (name for name in found if not name.endswith("Company") and name.count(" ") < 7)

"""Finds a document's parties. Every passage given here has single spaces."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from processors.text.language.proper_names import (
    distinct_names,
    find_names,
    is_company,
    is_distinctive,
    is_organisation,
)
from processors.text.language.spans import preceding
from processors.text.language.words import singular

_BETWEEN = re.compile(r"(?i)\b(?:between|among|amongst)[: ]++(?:\(\w\) |\d\. )?(?:the )?$")
_AND = re.compile(r"(?i)(?:\band|&|\(\w\)|\)[;,])[ :,-]*+(?:\(\w\) |\d\. )?(?:the )?$")
_DESCRIBED = re.compile(
    r""",?\ ?(?:\(?an?\ (?:[\w.-]++\ ){0,6}?
            (?i:corporation|company|partnership|individual|trust|bank|association|entity|society|institution)\b
      | (?:having|with)\ (?:its|an?|offices)|whose\ (?:registered|principal|address)
      | (?:incorporated|registered|located|organi[sz]ed|residing)\ )""",
    re.VERBOSE,
)
_NICKNAMED = re.compile(r""",? ?\((?:the |here|["“'])""")
_PLACED = re.compile(r"(?i)(?:\b(?:an?|of|at|in|this|each|its|such|any)|\d,?|[\"“'‘]) ?(?:the )?$")
_PLACE = re.compile(
    r"(?i)(?:state|commonwealth|province|republic) of |.*\b(?:street|avenue|ave|road|suite)\b"
)
_SHORT_NAME = re.compile(r"""["“]\s?([A-Z0-9][^"“”]{1,30}?)[,.]?\s?["”]""")
_PROPER = re.compile(r"(?<=[a-z,] )(?:[A-Z][A-Za-z]{2,20}+|\d{1,3}[a-z]{1,5}[A-Z][a-z]++)\b(?! [A-Z])")
_MOST = 10


def find_parties(preamble: str, cover: str, signatures: str) -> tuple[str, ...]:
    """Returns the parties in the preamble's spelling, since covers are set in capitals."""
    found = distinct_names([*_introduced(preamble), *_introduced(cover)], _MOST)
    if sum(map(is_organisation, found)) < 2:
        found = distinct_names([*found, *_organisations(signatures)], _MOST)
    return found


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
    """Finds who a policy or a form is from: it has no preamble, but keeps naming its company."""
    lower = Counter(re.findall(r"\b[a-z]{3,}+\b", text))
    # In a contract, a capitalised word in quotation marks is a defined term.
    terms = set() if policy else {word for term in _SHORT_NAME.findall(text) for word in term.split()}
    scores = Counter[str]()
    for word, count in Counter(_PROPER.findall(text)).items():
        if is_distinctive(word) and not terms & {word, singular(word), word + "s"}:
            scores[word] = count - 3 * (lower[word.lower()] + lower[singular(word.lower())])
    best = scores.most_common(2)
    frequent = [word for word, score in best if score >= max(3, best[0][1] / 2)]
    companies = list(_organisations(text))
    full = [name for word in frequent for name in companies if name.lower().startswith(word.lower())]
    return distinct_names([*full, *frequent, *(name for name in companies[:1] if not full)], 4)


def _introduced(passage: str) -> Iterator[str]:
    first_ended = None
    for name, start, end in find_names(passage):
        before = preceding(passage, start, 24)
        if _BETWEEN.search(before):
            first_ended = end
            yield name
        elif is_company(name):
            yield name
        elif _PLACE.match(name) or (_PLACED.search(before) and "behalf of" not in before):
            continue
        elif is_organisation(name) or (" " in name and _DESCRIBED.match(passage, end)):
            yield name
        elif _AND.search(before):
            next_to_first = first_ended is not None and start - first_ended < 10
            after_a_party = " " in name and before.lower().endswith((") and ", "), and ", "); and "))
            described = _DESCRIBED.match(passage, end) or _NICKNAMED.match(passage, end)
            if next_to_first or after_a_party or described:
                yield name


def _organisations(passage: str) -> Iterator[str]:
    found = (name for name, _, _ in find_names(passage) if is_organisation(name) and not _PLACE.match(name))
    # A blank signature form is full of labels such as "Signed Company".
    return (name for name in found if not name.endswith("Company") and name.count(" ") < 7)

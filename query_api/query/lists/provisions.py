"""Reads the provisions that a list is asked for by, and how they are joined."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product

from more_itertools import split_before

from query_api.permitted_index import PermittedIndex
from query_api.query.lists.lacking import condition_on
from query_api.query.parse.asked_terms import FRAME_WORDS, AskedTerm, asked_term
from query_api.query.parse.words import split_words
from query_api.register.where import Condition, Either, Filter
from schemas.model.terms import NDA_POINTS, TERMS

_FILLER = """signed sign entered into hold holds held got granted exist file record place total altogether number count
    contracts agreements stand things already due also both either yet i.e e g ie eg share identify flag see know
    need formerly fka f k was ve ll re something
    whose containing having party side place back far involving due pls thanks lot use uses pick names fall construed
    interpreted according date dates year years ever anyone anybody tell see like would type
    province commonwealth only"""
FILLER_WORDS = FRAME_WORDS | frozenset(_FILLER.split())
_JOINED = re.compile(
    r"(?i),? (and(?: also)?|but(?: also)?|yet|as well as|plus|[+&]|w/|that also|while(?: also)?|n?or) "
    r"| (?=with\b|without\b|that\b)|([,;]) "
)
# A part with none of these is a bare name, and is had or lacked as the one before it is.
_STANDS_ALONE = re.compile(
    r"""(?:\b(?:no|not|non|without|w/o|with|that|is|are|do|does|can|must|may|also|ha(?:s|ve|ving)|lack\w*|missing|let)\b
        |n['’]t\b|\b(?:contain|includ|requir|allow|need|give|carr[yi]|impos|oblig|restrict|prohibit)(?!\w*ion))""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTRASTS = ("but", "yet", "while", "w/")
# These say whether a provision is wanted, and would only blur which.
_IS_ABSENT = re.compile(r"(?i)\b(?:missing|absent|lack\w*|do(?:es)?nt)\b")
# Each half of "exclusions and limitations of liability" is a little like a provision of its own.
_SURE_OF_A_PART, _MOST_JOINTS = 0.9, 6


@dataclass(frozen=True)
class AskedProvisions:
    conditions: list[Filter]
    is_plain: bool = True
    further_words: list[str] = field(default_factory=list)
    probability: float = 1


@dataclass(frozen=True)
class _Part:
    # The word or the comma that joins it to the part before.
    joint: str
    start: int
    name: str


def subject_words(words: str) -> list[str]:
    return [each.key for each in split_words(words) if each.has_content and each.key not in FILLER_WORDS]


async def provisions_in(
    words: str, index: PermittedIndex, of_ndas: bool = False, is_left_out: bool = False
) -> AskedProvisions | None:
    """Takes what is left of the question without its opening, dates, law and parties."""
    parts = await _parts(words, index, of_ndas)
    if len(parts) > 1:
        asked = await _joined(words, parts, index, of_ndas)
    elif found := await _provision(words, index, of_ndas):
        condition = condition_on(found.name, words)
        asked = AskedProvisions([condition], found.is_plain, _further_words(found), found.probability)
    else:
        return None
    return _all_but(asked) if is_left_out else asked


def _all_but(asked: AskedProvisions) -> AskedProvisions:
    choices = (each.options if isinstance(each, Either) else (each,) for each in asked.conditions)
    lacks = [tuple(replace(e, is_negated=not e.is_negated) for e in some) for some in product(*choices)]
    # "Leave out those with a cap and insurance" may mean those with both, or with either.
    is_plain = asked.is_plain and len(asked.conditions) == 1
    return replace(asked, conditions=[Either(e) if len(e) > 1 else e[0] for e in lacks], is_plain=is_plain)


async def _provision(words: str, index: PermittedIndex, of_ndas: bool) -> AskedTerm | None:
    found = await asked_term(_IS_ABSENT.sub("", words), index) if subject_words(words) else None
    if found and found.name == "no_license" and not of_ndas:
        return replace(found, name="license_grant")
    if found and TERMS[found.name].type != "yes_no":
        # "With no governing law clause" asks whether it is there at all.
        return found if found.is_plain and re.search(r"(?i)\b(?:clause|provision)", words) else None
    return found if found and (of_ndas or found.name not in NDA_POINTS) else None


async def _parts(words: str, index: PermittedIndex, of_ndas: bool) -> list[_Part]:
    """Begins a new part wherever the words up to the next joint are surely another provision."""
    if not (joints := list(islice(_JOINED.finditer(words), _MOST_JOINTS))):
        return []
    starts = [("", 0), *(((each[1] or each[2] or "").lower(), each.end()) for each in joints)]
    parts = list[_Part]()
    for (joint, start), end in zip(starts, (*(each.start() for each in joints), len(words)), strict=True):
        found = await _provision(words[start if parts else 0 : end], index, of_ndas)
        if found and found.probability >= _SURE_OF_A_PART and all(found.name != each.name for each in parts):
            parts.append(_Part(joint, start, found.name) if parts else _Part("", 0, found.name))
    return parts


async def _joined(words: str, parts: list[_Part], index: PermittedIndex, of_ndas: bool) -> AskedProvisions:
    joined, further, is_plain = list[tuple[str, Condition]](), list[str](), True
    for part, end in zip(parts, (*(each.start for each in parts[1:]), len(words)), strict=True):
        own = words[part.start : end]
        found, condition = await _provision(own, index, of_ndas), condition_on(part.name, own)
        is_bare = part.joint not in _CONTRASTS and not _STANDS_ALONE.search(own)
        if joined and joined[-1][1].is_negated and (is_bare or part.joint == "nor"):
            condition = replace(condition, is_negated=True)
            # "No cap or insurance" lacks both, and "no cap and insurance" may or may not.
            is_plain &= parts[-1].joint in ("or", "nor")
        is_plain &= bool(found and found.is_plain)
        further += _further_words(found) if found else ()
        joined.append((part.joint, condition))
    return AskedProvisions(list(_grouped(joined)), is_plain, further)


def _grouped(joined: list[tuple[str, Condition]]) -> Iterator[Filter]:
    """Makes one choice of "A, B or C"."""
    for run in split_before(joined, lambda each: each[0] not in (",", "or")):
        conditions = tuple(each for _, each in run)
        is_a_choice = any(joint == "or" for joint, _ in run) and not all(
            each.is_negated for each in conditions
        )
        yield from [Either(conditions)] if is_a_choice else conditions


def _further_words(found: AskedTerm) -> list[str]:
    return [each for each in found.further_words if each not in FILLER_WORDS]

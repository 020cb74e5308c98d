"""Reads the provisions that a list is asked for by, and whether the contracts are to have them or to lack them."""

import re
from dataclasses import dataclass, field, replace

from query_api.permitted_index import PermittedIndex
from query_api.query.parse.asked_terms import FRAME_WORDS, AskedTerm, asked_term
from query_api.query.parse.directions import ALLOWS, BANS, FORBIDS, NEGATION
from query_api.query.parse.words import split_words
from query_api.register.where import Condition, Either, Filter
from schemas.model.terms import NDA_POINTS, TERMS

_FLAGS = re.IGNORECASE | re.VERBOSE
_FILLER = """signed sign entered into hold holds held got granted exist file record place total altogether number count
    contracts agreements stand things already due also both either yet i.e e g ie eg share identify flag see know
    need formerly fka f k was ve ll re something
    whose containing having party side place back far involving due pls thanks lot use uses pick names fall construed
    interpreted according date dates year years ever anyone anybody tell see like would type
    province commonwealth"""
FILLER_WORDS = FRAME_WORDS | frozenset(_FILLER.split())
_JOINED = re.compile(
    r"(?i),? (?:and(?: also)?|but(?: also)?|yet|as well as|plus|[+&]|w/|that also|while(?: also)?|nor|(or)) "
    r"| (?=with\b|without\b|that\b)|[,;] "
)
_NOT = r"(?:\bnot\b|n['’]t\b|\b(?:do|does|is|are|ca|wo)nt\b|\b(?:cannot|never|nobody|nothing|neither|nor|no\ one)\b)"
_LACKS = re.compile(
    rf"""\b(?:lack|missing|omit|silent(?:\ (?:on|about|as))|absen|nothing\ (?:in\ \w+\ )?(?:on|about|to|that)
            |le(?:ave|ft)\ out
            |fail\ to|minus
            |free\ of|sans\b|forg[eo]t|zero\b|devoid|unencumbered|(?:nobody|no\ one)['’]s\ \w+\ is)
      | {_NOT}\ (?:\w+\ )?(?:have|has|got|contain(?:ing)?|includ(?:e|ing)|having|mention|come\ with
            |subject\ to|bound\ by|feature|address|appear|negotiated?|deal\ with|provide\ for|say\ anything)\b(?!\ to\b)
      | (?:(?<!\bfor\ )(?<!\bat\ )\bno(?!\ (?:one|party|side)\ (?:may|can|shall|is\ allowed))
          | (?:^\W*|\b(?:with|have|has|having|is|are|sign|signed|us|and|but|come|which|where|those|one)s?\ )
            (?:without|w/o|neither))
        \ (?!(?:a\ |any\ )?(?:cause|reason|fault|justification|less|fewer|more|later|having|needing|giving|longer
            |matter|strings|questions|breach))
      | ^\W*(?:other\ than|except|excluding)|\bno\W*$""",
    _FLAGS,
)
# These follow a "not" that denies the clause itself. In "cannot be assigned", the "not" is the clause.
_DENIES_THE_CLAUSE = re.compile(
    rf"""{_NOT}\ (?:(?:be|been|our|an?|we|they|is|side|party)\ )*(?:prohibit|forbid|prevent|restrict|ban|bar|stop
            |limit|cap
        |exclu|need|requir|oblig|commit|promis|give|grant|trigger|impose|set)""",
    _FLAGS,
)
# In "can be ended even if we do not say why", the "not" is beside the point.
_DENIES = re.compile(
    rf"^(?:(?!\b(?:if|unless|even|because|until|whether|that\ we)\b).)*?{_NOT}(?!.*\buntil\b)", _FLAGS
)
_SAID_WITH_A_NOT = frozenset(
    (*BANS, "exclusivity", "liability_cap", "minimum_commitment", "change_of_control")
)
_FREELY = re.compile(
    r"(?i)\bfree(?:ly)?\b|\bwithout (?:\w+ ){0,4}(?:consent|asking|permission|approval)|\bunrestricted"
)
_IS_ABSENT = re.compile(r"(?i)\b(?:missing|absent|lack\w*)\b")
_IS_VOID = re.compile(r"(?i)\b(?:void|invalid|ineffective|a breach)\b")
_ITS_OPPOSITE = {
    "exclusivity": re.compile(r"(?i)\bnon\W?exclusive"),
    "liability_cap": re.compile(
        r"(?i)\bun(?:limited|capped)|\b(?:no|without a) (?:upper |overall )?(?:cap|limit|ceiling)"
    ),
    "termination_for_convenience": re.compile(r"(?i)\bnon\W?cancell?able|\bno (?:way|right) to"),
}
# Each half of "exclusions and limitations of liability" is a little like a provision of its own.
_SURE_OF_A_HALF = 0.9


@dataclass(frozen=True)
class AskedProvisions:
    conditions: list[Filter]
    is_plain: bool = True
    further_words: list[str] = field(default_factory=list)
    probability: float = 1


def subject_words(words: str) -> list[str]:
    return [each.key for each in split_words(words) if each.has_content and each.key not in FILLER_WORDS]


async def provisions_in(
    words: str, index: PermittedIndex, of_ndas: bool = False, is_left_out: bool = False
) -> AskedProvisions | None:
    """Takes what is left of the question without its opening, dates, law and parties."""

    async def provision(some: str) -> AskedTerm | None:
        found = await asked_term(_IS_ABSENT.sub("", some), index) if subject_words(some) else None
        if found and found.name == "no_license" and not of_ndas:
            found = replace(found, name="license_grant")
        is_usable = found and TERMS[found.name].type == "yes_no" and (of_ndas or found.name not in NDA_POINTS)
        return found if is_usable else None

    for joint in list(_JOINED.finditer(words))[:4]:
        left, right = words[: joint.start()], words[joint.end() :]
        right = f"no {right}" if "nor" in joint[0] else right
        one, other = await provision(left), await provision(right)
        if (
            one
            and other
            and one.name != other.name
            and min(one.probability, other.probability) >= _SURE_OF_A_HALF
        ):
            first, rest = _condition(one, left), await provisions_in(right, index, of_ndas)
            second = _condition(other, right)
            if not joint[1]:
                return AskedProvisions(
                    [first, *(rest.conditions if rest else [second])], one.is_plain and other.is_plain
                )
            # "No cap or insurance clause" lacks both.
            both: list[Filter] = [first, Condition(second.name, second.values, True)]
            return AskedProvisions(both if first.is_negated else [Either((first, second))])
    if not (found := await provision(words)):
        return None
    further = [each for each in found.further_words if each not in FILLER_WORDS]
    condition = _condition(found, words)
    return AskedProvisions(
        [replace(condition, is_negated=condition.is_negated != is_left_out)],
        found.is_plain,
        further,
        found.probability,
    )


def _condition(found: AskedTerm, words: str) -> Condition:
    name, lacks, denied = found.name, bool(_LACKS.search(words)), _DENIES.match(words)
    if stances := TERMS[name].stances:
        does, forbids = stances[0].split()[0], bool(FORBIDS.search(words)) != bool(NEGATION.search(words))
        is_opposite = (
            forbids if does == "allows" else does == "forbids" and not forbids and ALLOWS.search(words)
        )
        is_negated = bool(denied) and does not in ("allows", "forbids")
        return Condition(name, (), True) if lacks else Condition(name, (not is_opposite,), is_negated)
    if (
        name == "uncapped_liability"
        and (lacks or denied)
        and not re.search(r"(?i)\bun(?:capped|limited)", words)
    ):
        return Condition("liability_cap", (True,), True)
    if denied:
        lacks |= name not in _SAID_WITH_A_NOT or bool(_DENIES_THE_CLAUSE.search(words))
    elif name in BANS or name == "exclusivity":
        lacks |= bool(_FREELY.search(words)) and not any(
            each.search(words) for each in (FORBIDS, NEGATION, _IS_VOID)
        )
    return Condition(
        name, (True,), lacks or bool(name in _ITS_OPPOSITE and _ITS_OPPOSITE[name].search(words))
    )

"""Tells whether the contracts of a list are to have a provision or to lack it."""

import re

from query_api.query.parse.directions import ALLOWS, BANS, FORBIDS, NEGATION
from query_api.register.where import Condition
from schemas.model.terms import TERMS

_FLAGS = re.IGNORECASE | re.VERBOSE
_NOT = r"(?:\bnot\b|n['’]t\b|\b(?:do|does|is|are|ca|wo)nt\b|\b(?:cannot|never|nobody|nothing|neither|nor|no\ one)\b)"
_LACKS = re.compile(
    rf"""\b(?:lack|missing|omit|silent(?:\ (?:on|about|as))|absen|nothing\ (?:in\ \w+\ )?(?:on|about|to|that)
            |le(?:ave|ft)\ out
            |fail\ to|minus
            |free\ of|sans\b|forg[eo]t|zero\b|devoid|unencumbered|(?:nobody|no\ one)['’]s\ \w+\ is)
      | {_NOT}\ (?:\w+\ )?(?:have|has|got|contain(?:ing)?|includ(?:e|ing)|having|mention|come\ with
            |subject\ to|bound\ by|feature|address|appear|negotiated?|deal\ with|provide\ for|say\ anything)\b(?!\ to\b)
      | (?:(?<!\bfor\ )(?<!\bat\ )(?<!\ba\ )(?<!\bsay\ )(?<!\bsays\ )(?<!\ballow\ )(?<!\bpermit\ )
            \bno(?!\ (?:one|party|side)\ (?:may|can|shall|is\ allowed))
          | (?:^\W*|\b(?:with|have|has|having|is|are|sign|signed|us|and|but|come|which|where|those|one)s?\ )
            (?:without|w/o|neither))
        \ (?!(?:a\ |any\ )?(?:cause|reason|fault|justification|less|fewer|more|later|having|needing|giving|longer
            |matter|strings|questions|breach))
      | ^\W*(?:other\ than|except|excluding)""",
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
_IS_VOID = re.compile(r"(?i)\b(?:void|invalid|ineffective|a breach)\b")
_ITS_OPPOSITE = {
    "exclusivity": re.compile(r"(?i)\bnon\W?exclusive"),
    "liability_cap": re.compile(
        r"(?i)\bun(?:limited|capped)|\b(?:no|without a) (?:upper |overall )?(?:cap|limit|ceiling)"
    ),
    "termination_for_convenience": re.compile(r"(?i)\bnon\W?cancell?able|\bno (?:way|right) to"),
}
_NOT_LACKING = re.compile(rf"(?i){_NOT} (?:missing|lack|without|silent|omit)")


def condition_on(name: str, words: str) -> Condition:
    if _NOT_LACKING.search(words):
        return Condition(name, (True,) * (not TERMS[name].stances))
    lacks, denied = bool(_LACKS.search(words)), _DENIES.match(words)
    if TERMS[name].type != "yes_no":
        return Condition(name, (), lacks or bool(denied))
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

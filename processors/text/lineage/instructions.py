"""Reads one sentence of an amendment: what it does, and to which clause. Its quotations are masked."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from processors.text.lineage.references import PART, SCHEDULE, references_in


class Act(Enum):
    DELETE = auto()
    REPLACE = auto()
    # It changes some of a clause's words.
    EDIT = auto()
    ADD = auto()
    # It brings in a clause of its own, and changes none.
    INSERT = auto()
    THROUGHOUT = auto()
    # It undoes earlier changes, and brings back the agreement's own words.
    RESTORE = auto()
    # It moves the end of the term, and names no clause.
    EXTEND = auto()
    # It only states a term, which may or may not take the place of one.
    STATE = auto()


@dataclass(frozen=True, slots=True)
class Instruction:
    act: Act
    # The clauses of the agreement that it changes, and those of an earlier amendment.
    clauses: tuple[str, ...] = ()
    earlier_clauses: tuple[str, ...] = ()
    # False when it names a clause with no verb that is known to change one.
    is_explicit: bool = True

    @property
    def is_aimed(self) -> bool:
        return bool(self.clauses or self.earlier_clauses)


RENAMES = re.compile(
    r"(?i:\b(?:chang\w+ (?:of |its )name from|substituted for|references? (?:in the \w+ )?to)) (?:the )?(?=[A-Z])"
)

_FLAGS = re.IGNORECASE | re.VERBOSE
_IS = r"""(?:\b(?:is|are|(?<!may\ )be|(?:has|have)\ been|stands?)
    \ (?:(?:hereby|now|further|each|also|both|\w+ly)\ )*)"""
_DELETES = re.compile(
    rf"""{_IS}(?:deleted|removed|struck|stricken|omitted|revoked|repealed|rescinded|withdrawn|cancell?ed|waived
            |suspended|retired|dropped|abolished|discontinued|eliminated|terminated|void|taken\ out)
      | \b(?:delet|remov|strik)(?:e|ing)\b|\bomit(?:ting)?\b|\bceases?\ to\ (?:apply|have)|\bfalls?\ away
      | \bno\ longer\ (?:appl|ha[sv]|form|be\ )|\b(?:shall|will|does)\ not\ apply|\bof\ no\ further""",
    _FLAGS,
)
_REPLACES = re.compile(
    rf"""(?:{_IS}|\band\ )(?:replaced|substituted|superseded|restated|rewritten|(?:re)?worded)|\breads?\b|\bbecomes?\b
      | \b(?:replac|substitut)(?:e|es|ing)\b|\b(?:its|their|in)\ place\b|\binstead\b|\bin\ lieu\b|\bgives?\ way""",
    _FLAGS,
)
_ADDS = re.compile(
    rf"""(?:{_IS}|\band\ )(?:added|inserted|supplemented|appended|included|widened|expanded)
      | \b(?:add|insert)(?:ing)?\b|\bto\ include\b|\baddition\ of""",
    _FLAGS,
)
_CHANGES = re.compile(
    rf"""{_IS}(?:amended|varied|modified|revised|changed|updated|corrected|extended|increased|reduced|decreased|raised
            |lowered|shortened|adjusted|renamed|enhanced|construed\ as|deemed)
      | \b(?:amend|change|vary)\ (?:the|section|clause|")
      | \b(?:goes|rises|falls|drops|changes)\ (?:up\ |down\ )?(?:from|to)""",
    _FLAGS,
)
_RESTORES = re.compile(
    rf"{_IS}(?:reinstated|restored|revived)\b|\breverts?\ to\ (?:its|the)\ original|\bappl(?:y|ies)\ again",
    _FLAGS,
)
_NOTHING_IN_ITS_PLACE = re.compile(
    r"""\b(?:is\ |are\ |shall\ be\ |will\ )?(?:not|without)\ (?:be\ |being\ )?
            (?:replac|substitut|renumber|chang|amend|var)\w*
      | \breplaced\ (?:by|with)\ (?:the\ words?\ |the\ following)?\W*(?:reserved|intentionally\ \w+|not\ used)\W*$""",
    _FLAGS,
)
_SOME_WORDS = re.compile(
    rf"""(?:^|,\ )in\ (?:the\ )?{SCHEDULE}|\bin\ {PART}|\b(?:first|second|third|last|final)\ paragraph
      | \b(?:so|such)\ that\b
      | \b(?:words?|figures?|sentences?|phrase|number|amount|sum|date|references?|definitions?|row|line|entry
            |term|bullet|proviso|portion)\b""",
    _FLAGS,
)
_NEW_WORDS = re.compile(
    r"(?i)(?:with|by) the following.*|with effect from.{0,22}|\bthe (?:clause|section) (?:headed|titled) \S+"
)
# One quotation before a verb, or after "deleting", is the dead words.
_DEAD_WORDS = re.compile(r'(?<!headed )(?<!titled )"X*\.?" (?:is|are|shall)|ing "X')
_THROUGHOUT = re.compile(
    r"""\b(?:(?:all|every|each|any)\ (?:references?|occurrences?|instances?|mentions?)|throughout|wherever|everywhere
        |references\ (?:in\ .{0,40})?to)\b""",
    _FLAGS,
)
_EXTENDS = re.compile(
    r"""\b(?:term|agreement|contract|(?:sub)?lease|tenancy|facility|subscription|licen[cs]e|arrangements?|deal|period
            |engagement|appointment|sow|it)\b[^.]{0,90}?
        \b(?:extended|renewed|prolonged|(?:now|instead)\ (?:expire|end|terminate)
          | (?:carr(?:y|ies)|run(?:s|ning)?|continues?|go|goes|lasts?|(?:remain|stay)s?\ in\ \w+)\ (?:on\ )?
            (?:in\ [\w ]{0,25})?(?:until|through|till|to\ \d|for\ a))
      | \b(?:extend|renew|prolong)\ (?:the|our|it|its|that)\b|\b(?:new|revised)\ (?:expiry|expiration|end)\ date
      | \b(?:expiry|expiration|end|termination)\ date\b[^.]{0,40}\b(?:changed|extended|moved|now|becomes|amended)""",
    _FLAGS,
)
_RECITES = re.compile(
    r"""^\W*whereas\b|\b(?:wish(?:es)?|desires?|wants?|like)\ to\b
      | \bmay\ (?:only\ |not\ )?be\ (?:amended|varied|changed|modified)
      | \b(?:varied|amended)\ (?:by|as\ (?:set\ out|shown)\ in)\ the\ schedule
      | \bin\ the\ event\ of\ (?:any\ |a\ )?(?:conflict|inconsis)""",
    _FLAGS,
)
# These mostly recite too, unless a clause is plainly changed.
_QUALIFIED = re.compile(
    r"(?i)^\W*(?:(?P<but>except|save|other than|apart from)|subject to)\b[^,]*,?|(?=.*\bentered into\b)"
)
_LEAVES_ALONE = re.compile(
    r"(?i)\b(?:un(?:changed|affected|altered)|remains?|continues? to|still"
    r"|not (?:be )?(?:affect|chang|amend|alter)|survive)"
)
_A_PART = re.compile(rf"\b(?:{SCHEDULE}|{PART}|table|list|card)\b", _FLAGS)
_FEWEST_WORDS = 4


def read_instruction(sentence: str) -> Instruction | None:
    """Takes the sentence with single spaces, and without its own number."""
    if _RECITES.search(sentence):
        return None
    if not (qualified := _QUALIFIED.match(sentence)):
        return _read(sentence)
    rest = sentence[qualified.end() :].lstrip()
    found = None if _LEAVES_ALONE.search(rest) or " been " in rest else _read(rest)
    if not (found and found.is_aimed and found.is_explicit):
        return None
    return (
        replace(found, act=Act.EDIT) if qualified["but"] and found.act in (Act.DELETE, Act.REPLACE) else found
    )


def _read(sentence: str) -> Instruction | None:
    words, named = _NOTHING_IN_ITS_PLACE.sub("", sentence), references_in(sentence)
    deletes, replaces, adds, changes = (
        bool(each.search(words)) for each in (_DELETES, _REPLACES, _ADDS, _CHANGES)
    )
    has_a_verb = deletes or replaces or adds or changes
    changed, earlier = tuple(named.changed or named.under * has_a_verb), tuple(named.earlier)
    if changed and _RESTORES.search(words) and not re.search(r':|"X|\b(?:but|except|save|subject)\b', words):
        return Instruction(Act.RESTORE, changed, earlier)
    if not (changed or earlier):
        if _EXTENDS.search(sentence):
            return Instruction(Act.EXTEND)
        if (has_a_verb and _THROUGHOUT.search(sentence)) or (
            RENAMES.search(sentence) and "eference" not in sentence
        ):
            return Instruction(Act.THROUGHOUT)
    if not has_a_verb:
        # Drafters have more verbs than any list. An amendment seldom names a clause but to change it.
        is_a_change = (
            (changed or earlier)
            and len(re.findall(r"\b[a-z]+", sentence)) >= _FEWEST_WORDS
            and not _LEAVES_ALONE.search(sentence)
        )
        return Instruction(Act.EDIT, changed, earlier, is_explicit=False) if is_a_change else None
    is_new = named.new or re.search(r"(?i)\bnew (?:sub)?(?:section|clause)", sentence)
    if adds and is_new and not (deletes or (replaces and changed)):
        return Instruction(Act.INSERT, tuple(named.new))
    # "The right in 'Ice Age' shall become non-exclusive" quotes no dead words.
    has_quotes = sentence.count('"X') > ("become" in sentence)
    if not (changed or earlier or has_quotes or _A_PART.search(sentence)):
        return None
    if adds and not (deletes or replaces):
        return Instruction(Act.ADD, changed, earlier)
    if _is_in_part(words) or not (deletes or replaces):
        return Instruction(Act.EDIT, changed, earlier)
    return Instruction(
        Act.REPLACE if replaces or adds or sentence.endswith(":") else Act.DELETE, changed, earlier
    )


def _is_in_part(words: str) -> bool:
    """Two quotations are the dead words and the new ones."""
    has_two = len(re.findall(r'(?<!\()(?<!headed )(?<!titled )"X', words)) > 1
    return has_two or bool(_DEAD_WORDS.search(words) or _SOME_WORDS.search(_NEW_WORDS.sub("", words)))

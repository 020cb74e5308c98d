"""Reads one sentence of an amendment: what it does, and to which clause. Its quotations are masked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto


class Act(Enum):
    DELETE = auto()
    REPLACE = auto()
    # It changes some of a clause's words.
    EDIT = auto()
    ADD = auto()
    # It brings in a clause of its own, and changes none.
    INSERT = auto()
    THROUGHOUT = auto()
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


AMENDMENT_NOUN = r"""(?:amendment|amending\ (?:agreement|deed|letter)|addend(?:um|a)|variation|supplement(?:al|ary)?\b
    |side\ (?:letter|agreement)|modification|extension|change\ (?:order|note|notice|request|control)|rider\b
    |(?:first|second|third|fourth)\ (?:deed|letter))"""
_NUMBER = r"(?:\d{1,3}[A-Z]?(?:\.\d{1,3}[A-Z]?)*+|(?-i:[IVX]{1,5}|[A-Z]\d{0,2}(?:\.\d+)*)(?![\w]))(?:\ ?\(\w{1,4}\))*+"
_LABEL = r"(?:No\.\ ?)?(?:\d{1,2}[A-Z]?|(?-i:[IVX]{1,4}|[A-Z]))(?:-\d)?(?![\w])"
_PART = r"(?:(?:sub-?\ ?)?(?:section|clause|paragraph|para\.?)|article|item|rule|part|§)"
_SCHEDULE = r"(?:schedule|exhibit|annex(?:ure)?|appendix|attachment)"
_REFERENCE = re.compile(
    rf"""(?<!\w)(?:(?P<outer>{_SCHEDULE}\ {_LABEL}|(?:article|section|clause|part)\ (?:\d{{1,2}}|(?-i:[IVX]{{1,5}}))),\ )?
        {_PART}s?\ ?(?P<numbers>(?:{_NUMBER}|\(\w{{1,3}}\))(?:(?:,\ |,?\ (?:and|&|to|through)\ ){_NUMBER})*)
        (?:\ \([^()]{{3,50}}\))?
        (?:\ (?:of|in)\ (?P<within>{_SCHEDULE}\ {_LABEL}|(?:article|section|clause|part)\ {_NUMBER}))?
      | (?<!\w)(?P<schedule>{_SCHEDULE})s?\ (?P<labels>{_LABEL}(?:(?:,\ |\ and\ ){_LABEL})*)""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_AN_AMENDMENT = re.compile(
    rf",?\ (?:of|to|in)\ (?:the\ schedule\ to\ )?(?:the\ |our\ )?(?:[\w-]+\ ){{0,3}}?{AMENDMENT_NOUN}",
    re.IGNORECASE | re.VERBOSE,
)
_ITS_OWN = re.compile(r"(?i) (?:of this\b|below|above|hereto)")
_IN_PASSING = re.compile(
    r"(?i)\b(?:defined in|with|pursuant to|under|subject to|by|for the purposes? of|referred to in|and not)"
    r" (?:the |a )?(?:new |attached |following |revised )?$"
)
_NEW = re.compile(r"(?i)\b(?:new|as|after|before|following|between)(?: (?:section|clause),?)? (?:the )?$")
_IS = r"(?:\b(?:is|are|shall\ be|will\ be|(?<!may\ )be|(?:has|have)\ been)\ (?:(?:hereby|now|further|each|also|both|\w+ly)\ )*)"
_TAKES_OUT = r"deleted|removed|struck|stricken|omitted|revoked|repealed|rescinded|withdrawn|cancell?ed|waived|suspended"
_PUTS_IN = r"added|inserted|supplemented|appended|included"
_ALTERS = r"""amended|varied|modified|revised|changed|updated|corrected|extended|increased|reduced|decreased|raised
    |lowered|shortened|adjusted|renamed|read\ as|construed\ as|deemed"""
_SUBSTITUTES = r"replaced|substituted|superseded|restated|rewritten|reworded"
_DELETES = re.compile(
    rf"""{_IS}(?:{_TAKES_OUT})|\b(?:delet|remov|strik)(?:e|ing)\b|\bomit(?:ting)?\b|\bceases?\ to\ (?:apply|have)
      | \bno\ longer\ (?:appl|ha[sv]|form|be\ )|\b(?:shall|will|does)\ not\ apply|\bof\ no\ further|\bfalls?\ away""",
    re.IGNORECASE | re.VERBOSE,
)
_REPLACES = re.compile(
    rf"""(?:{_IS}|\band\ )(?:{_SUBSTITUTES})|\b(?:replac|substitut)(?:e|es|ing)\b|\breads?\b|\bbecomes?\b
      | \b(?:its|their|in)\ place\b|\binstead\b|\bin\ lieu\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ADDS = re.compile(
    rf"(?:{_IS}|\band\ )(?:{_PUTS_IN})|\b(?:add|insert)(?:ing)?\b|\bto\ include\b|\baddition\ of",
    re.IGNORECASE | re.VERBOSE,
)
_CHANGES = re.compile(
    rf"{_IS}(?:{_ALTERS})|\b(?:amend|change|vary)\b|\b(?:goes|rises|falls|drops|changes)\ (?:up\ |down\ )?(?:from|to)",
    re.IGNORECASE | re.VERBOSE,
)
_NOTHING_IN_ITS_PLACE = re.compile(
    r"(?i)\b(?:is |are |shall be |will )?(?:not|without) (?:be |being )?(?:replac|substitut|renumber|chang|amend|var)\w*"
    r"|\breplaced (?:by|with) (?:the words? |the following)?\W*(?:reserved|intentionally \w+|not used)\W*$"
)
_SOME_WORDS = re.compile(
    r"""(?:^|,\ )in\ (?:the\ |sub)?(?:section|clause|paragraph|article|item|schedule|exhibit)|\b(?:words?|figures?|sentences?
      |phrase|number|amount|sum|date|references?|definitions?|row|line|entry|term|bullet|proviso|portion)\b(?!\ of\ the\ \w+\ is\ ext)
      |\b(?:first|second|third|last|final)\ paragraph|\b(?:so|such)\ that\b|\bin\ (?:section|clause|paragraph)""",
    re.IGNORECASE | re.VERBOSE,
)
_THROUGHOUT = re.compile(
    r"(?i)\b(?:(?:all|every|each|any) (?:references?|occurrences?|instances?|mentions?)|throughout|wherever|everywhere"
    r"|references (?:in .{0,40})?to)\b"
)
RENAMES = re.compile(r"(?i:\b(?:chang\w+ (?:of |its )name from|substituted for)) (?:the )?(?=[A-Z])")
_EXTENDS = re.compile(
    r"""\b(?:term|agreement|contract|(?:sub)?lease|tenancy|facility|subscription|licen[cs]e|arrangements?|deal|period|engagement|appointment|it)\b
        [^.]{0,90}?\b(?:extended|renewed|(?:carry|carries|runs?|continues?|go|goes|last|remains?\ in\ \w+)\ (?:on\ )?
            (?:in\ [\w ]{0,25})?(?:until|through|to\ \d|for\ a)|(?:now|instead)\ (?:expire|end|terminate))
      | \b(?:extend|renew|prolong)\ (?:the|our|it|its|that)\b|\b(?:new|revised)\ (?:expiry|expiration|end)\ date
      | \b(?:expiry|expiration|end|termination)\ date\b[^.]{0,40}\b(?:changed|extended|moved|now|becomes|amended)""",
    re.IGNORECASE | re.VERBOSE,
)
_RECITES = re.compile(
    r"(?i)^\W*(?:whereas|except|save|other than|apart from|subject to)\b|\b(?:wish(?:es)?|desires?|wants?|would like) to\b"
    r"|\bmay (?:only |not )?be (?:amended|varied|changed|modified)|\bin the event of (?:any |a )?(?:conflict|inconsis)"
)


def read_instruction(sentence: str) -> Instruction | None:
    """Takes the sentence with single spaces, and without its own number."""
    if _RECITES.search(sentence):
        return None
    words = _NOTHING_IN_ITS_PLACE.sub("", sentence)
    deletes, replaces, adds, changes = (
        bool(each.search(words)) for each in (_DELETES, _REPLACES, _ADDS, _CHANGES)
    )
    changed, earlier, new = _references(sentence)
    quotes = bool(re.search(r'"X', sentence))
    if not (changed or earlier) and _EXTENDS.search(sentence):
        return Instruction(Act.EXTEND)
    if not (changed or earlier) and RENAMES.search(sentence):
        return Instruction(Act.THROUGHOUT)
    if not (deletes or replaces or adds or changes):
        return None
    if _THROUGHOUT.search(sentence) and not (changed or earlier):
        return Instruction(Act.THROUGHOUT)
    if (
        adds
        and not (deletes or (replaces and changed))
        and (new or re.search(r"(?i)\bnew (?:sub)?(?:section|clause)", sentence))
    ):
        return Instruction(Act.INSERT, tuple(new))
    in_part = bool(
        _SOME_WORDS.search(re.sub(r"(?i)(?:with|by) the following.*|with effect from.{0,22}", "", sentence))
    )
    # Two quotations are the dead words and the new ones. One after "deleting" is the dead words alone.
    in_part = (
        in_part
        or len(re.findall(r'(?<!\()"X', words)) > 1
        or bool(re.search(r'"X*\.?" (?:is|are|shall)|ing "X', words))
    )
    if adds and not (deletes or replaces):
        act = Act.ADD
    elif in_part or not (deletes or replaces):
        act = Act.EDIT
    else:
        act = Act.REPLACE if replaces or adds or sentence.endswith(":") else Act.DELETE
    is_aimed = (
        changed or earlier or quotes or re.search(rf"(?i)\b(?:{_SCHEDULE}|{_PART}|table|list)\b", sentence)
    )
    return Instruction(act, tuple(changed), tuple(earlier)) if is_aimed else None


def clauses_named(sentence: str) -> tuple[str, ...]:
    return tuple(number for match in _REFERENCE.finditer(sentence) for number in _numbers(match))


def _references(sentence: str) -> tuple[list[str], list[str], list[str]]:
    """Returns the agreement's clauses that it changes, an earlier amendment's, and those that it brings in."""
    changed, earlier, new = list[str](), list[str](), list[str]()
    for match in _REFERENCE.finditer(sentence):
        before = sentence[: match.start()]
        if _OF_AN_AMENDMENT.match(sentence, match.end()):
            earlier += _numbers(match)
        elif _NEW.search(before):
            new += _numbers(match) if not re.search(r"(?i)(?:after|before|following) $", before) else [""]
        elif not (_IN_PASSING.search(before) or _ITS_OWN.match(sentence, match.end())):
            changed += _numbers(match)
    return changed, earlier, new


def _numbers(match: re.Match[str]) -> Iterator[str]:
    if match["schedule"]:
        yield from (f"{match['schedule']} {each}" for each in re.split(r", | and ", match["labels"]))
        return
    outer = match["outer"] or match["within"]
    for first, last in re.findall(
        rf"({_NUMBER}|\(\w+\))(?:\ (?:to|through)\ ({_NUMBER}))?", match["numbers"], re.VERBOSE
    ):
        yield from (f"{outer}, {number}" if outer else number for number in _run(first, last))


def _run(first: str, last: str) -> list[str]:
    """Spells out "4.1 to 4.3"."""
    (stem, dot, low), high = first.rpartition("."), last.rpartition(".")[2]
    if low.isdecimal() and high.isdecimal():
        return [f"{stem}{dot}{number}" for number in range(int(low), int(high) + 1)]
    return [first, last] if last else [first]

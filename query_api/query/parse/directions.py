"""Tells which way a yes-or-no question runs, so that a clause can be turned into a yes or a no."""

import re
from typing import Literal

from query_api.query.parse.words import QUESTION_WORDS, split_words
from schemas.model.terms import TERMS

Direction = Literal["has", "allows", "forbids", "requires", "covers"]

_FLAGS = re.IGNORECASE | re.VERBOSE
NEGATION = re.compile(
    r"\b(?:not|no|never|nothing|neither|nor|none|cannot|dont|doesnt|cant)\b|n['’]t\b", _FLAGS
)
FORBIDS = re.compile(
    r"\b(?:prohibit|forbid|prevent|restrict|preclud|ban(?:s|ned)?\b|bar(?:s|red)?\b|stop(?:s|ped)?\b|block)",
    _FLAGS,
)
ALLOWS = re.compile(
    r"\b(?:may|can|could|allow|permit|permissible|free(?:ly)?\b|entitled|lets?\b|able\b|ok(?:ay)?\b)", _FLAGS
)
REQUIRES = re.compile(
    r"\b(?:must|requir|oblig(?:ed|ated|e)s?\b|ha(?:s|ve)\ to\b|needs?\ to\b|shall\b)", _FLAGS
)
_COVERS = re.compile(r"(?i)\b(?:cover|protect|includ|count as|surviv|continue|outl[ia])")
_HAS = re.compile(
    r"""\W*(?:(?:is|are)\ there|any\b|do(?:es)?\ (?:it|we|(?:th(?:e|is)|our)\ \w+)\ (?:have|include|contain
            |provide\ for)
        \ an?y?\b)""",
    _FLAGS,
)
# With any of these, a yes may mean the opposite of what the verb suggests.
_TWISTED = re.compile(
    r"""\b(?:without|only|unless|regardless|even|instead|still|exempt|except|exclu(?:ded?s?|sions?)|carve|outside|silent
        |un(?:limited|capped|restricted|marked|labell?ed|insured)|non-?exclusive|refuse|skip|ignore|avoid|whether\ or
        |lack\w*|free\ from|non-(?!compet|solicit|dispar|transfer)\w+|chance|confined|limit\ (?:who|the|what|where)
            |our\ ok)\b""",
    _FLAGS,
)
_WITHOUT_CONSENT = re.compile(r"(?i)without (?:[\w'’]+ ){0,4}(?:consent|permission|approval)")
_AUTOMATIC = re.compile(r"(?i)\bauto|\bevergreen|\broll over|\bitself")
_LONGEST_LABEL = 5
_ABOUT_A_BAN = """anti_assignment covenant_not_to_sue no_solicit_of_customers no_solicit_of_employees non_compete
    non_disparagement non_transferable_license"""
BANS = frozenset(_ABOUT_A_BAN.split())
_OTHERS: dict[str, Direction] = {
    "audit_rights": "allows",
    "insurance": "requires",
    "minimum_commitment": "requires",
    "revenue_share": "requires",
    "termination_for_convenience": "allows",
}


def direction_of(question: str) -> Direction | None:
    """Returns None when it is in any doubt, since a wrong yes is worse than none."""
    words = split_words(question)
    if (
        not words
        or NEGATION.search(question)
        or _TWISTED.search(re.sub(r"(?i)without (?:a )?(?:cause|reason)", "", question))
    ):
        return None
    is_a_label = len(words) <= _LONGEST_LABEL and words[0].key not in {*QUESTION_WORDS, "will"}
    if _HAS.match(question) or (is_a_label and not ALLOWS.search(question)):
        return "has"
    if words[0].key in ("what", "which", "who", "when", "where", "why", "how"):
        return None
    verbs: dict[Direction, re.Pattern[str]] = {"allows": ALLOWS, "forbids": FORBIDS, "requires": REQUIRES}
    found = [name for name, verb in verbs.items() if verb.search(question)]
    return found[0] if len(found) == 1 else "covers" if not found and _COVERS.search(question) else None


def yes_or_no(question: str, name: str, value: bool | None) -> bool | None:
    """Answers from a term's value, which is None when the agreement lacks it. Silence allows and forbids nothing."""
    stances = TERMS[name].stances
    asked = direction_of(_WITHOUT_CONSENT.sub("", question) if name == "anti_assignment" else question)
    if name == "renews_automatically" and _AUTOMATIC.search(question) and not NEGATION.search(question):
        asked = "has"
    if asked == "has" and not stances:
        return bool(value)
    does = stances[0].split()[0] if stances else "forbids" if name in BANS else _OTHERS.get(name)
    if does in ("covers", "keeps", "grants"):
        return (
            bool(value) if asked in ("has", "covers") and name in ("oral_information", "survival") else None
        )
    if asked == "has":
        # "Is there a ban on copying?" is about the ban, and "is there a clause on copying?" about either.
        asked = "forbids" if FORBIDS.search(question) else None
        if not asked:
            return False if value is None else value or None
    if (
        asked in (None, "covers")
        or does not in ("allows", "forbids", "requires")
        or (asked == "requires") != (does == "requires")
    ):
        return None
    if value is None:
        return False if asked == does != "allows" else None
    return value == (asked == does)

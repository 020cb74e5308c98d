"""A mark is a place where the structure may turn, with how much its surroundings look like a beginning."""

import re
from dataclasses import dataclass
from enum import Enum, IntEnum, auto


class Kind(Enum):
    DOCUMENT = auto()
    CONTENTS = auto()
    PART = auto()  # Schedule 2, Exhibit A
    RECITALS = auto()
    ENACTMENT = auto()  # "NOW, THEREFORE", which ends the recitals
    SIGNATURES = auto()
    DIVISION = auto()  # Chapter II: it groups clauses and is not part of their citation
    ARTICLE = auto()
    SECTION = auto()  # 8, 8.1, 8.1.2
    ITEM = auto()  # (a), (iv), B.
    ENTRY = auto()  # a definition with no number
    HEADING = auto()  # a heading with no number
    TAIL = auto()  # the parent's text, going on after its list


class Footing(IntEnum):
    MID_SENTENCE = 0
    UNCLEAR = 1  # after a capitalised word or a figure, which may be the end of a heading
    AFTER_STOP = 2
    NEW_PARAGRAPH = 3


@dataclass(slots=True)
class Mark:
    start: int
    end: int
    kind: Kind
    footing: Footing = Footing.NEW_PARAGRAPH
    label: str = ""
    number: tuple[int, ...] = ()
    # How the number is dressed: "section", ".", "()". One series keeps one dress.
    form: str = ""
    # Whether a capital, a quotation mark or another mark follows.
    capital: bool = True
    level: int = 0


_CLOSED = re.compile(r"(?:[.:;!?。：；—–|\]][\"'”’)\]]{0,3}|:-|[;,]\s++(?:and/or|and|or|plus|but))$")
_REFERRING = re.compile(
    r"""(?:\b(?:(?:sub-?)?(?:sections?|clauses?|paragraphs?)|articles?|rules?|exhibits?|schedules?|annex|items?
        |appendix|chapters?|parts?|(?:(?-i:[Ss]ecs?)|arts?|nos?|paras?|cl|vol|pp?)\.|suite|page|version|see|the|this|in|of
        |to|under|with|by|at|on|for|from|than|and|or|through|per)|[,§$&(/])$""",
    re.IGNORECASE | re.VERBOSE,
)
_FOLLOWING = re.compile(
    r"[\s|]{0,200}+(?:[-–—:][\s|]{0,20}+)?(\(\s?\w{1,5}\s?\)|\d++[a-z]++ [A-Z]|[a-z][A-Z]|.)?"
)
_REACH = 160


def footing(text: str, start: int) -> Footing:
    window = text[max(0, start - _REACH) : start]
    before = window.rstrip()
    if not before:
        return Footing.NEW_PARAGRAPH
    gap = window[len(before) :]
    tail = before[-16:]
    referring = _REFERRING.search(tail)
    if _CLOSED.search(tail) and not (referring and tail[-1] == "."):
        return Footing.NEW_PARAGRAPH if len(gap) > 1 or gap in "\n\t" else Footing.AFTER_STOP
    if "\n" not in gap:
        if referring or (len(gap) < 2 and _is_word(before.rsplit(None, 1)[-1])):
            return Footing.MID_SENTENCE
        return Footing.AFTER_STOP if len(gap) > 2 else Footing.UNCLEAR
    line = before.rpartition("\n")[2].strip()
    # A heading may well end in a word such as "rules".
    if referring and not (gap.count("\n") > 1 and len(line) < 55 and line[0].isupper() and tail[-1] == "s"):
        # Some lists part their items with commas alone.
        return Footing.UNCLEAR if tail.endswith((",", "and", "or")) else Footing.MID_SENTENCE
    ended = gap.count("\n") > 1 or len(line) < 55 or line.isupper()
    return Footing.NEW_PARAGRAPH if ended else Footing.AFTER_STOP


def _is_word(token: str) -> bool:
    """A lower-case word of a sentence, as opposed to the address that often ends a notices clause."""
    return token.islower() and "@" not in token and ".com" not in token


def capital_follows(text: str, end: int) -> bool:
    match = _FOLLOWING.match(text, end)
    following = match[1] if match else None
    if following is None or len(following) > 1:
        return True
    return following in "\"“‘'[*" or (following.isalpha() and not following.islower())

"""Defines the marker: a number, heading or phrase at which a clause may begin."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from processors.text.language.options import BOXES
from processors.text.language.spans import Span, preceding

# The style of a section of a code, whose `number` is only its place among them.
CODE_STYLE = "code"


class Kind(Enum):
    DOCUMENT = auto()
    CONTENTS = auto()
    SCHEDULE = auto()  # Schedule 2, Exhibit A
    RECITALS = auto()
    OPERATIVE = auto()  # "NOW, THEREFORE", which ends the recitals
    MAIN_TERMS = auto()  # what follows the annexes of a cover page
    SIGNATURES = auto()
    DIVISION = auto()  # Chapter II: it groups clauses and is not part of their citation
    ARTICLE = auto()
    SECTION = auto()  # 8, 8.1, 8.1.2
    ITEM = auto()  # (a), (iv), B.
    ENTRY = auto()  # a definition with no number
    HEADING = auto()  # a heading with no number
    QUOTED = auto()  # an earlier message in an email
    TAIL = auto()  # the parent's text, going on after its list


class Boundary(IntEnum):
    """Says what ends just before a marker. The higher it is, the likelier a clause begins there."""

    NONE = 0
    UNCLEAR = 1  # after a capitalised word or a figure, which may be the end of a heading
    SENTENCE = 2
    PARAGRAPH = 3


@dataclass(slots=True)
class Marker:
    start: int
    end: int
    kind: Kind
    boundary: Boundary = Boundary.PARAGRAPH
    label: str = ""
    # The letter of an inserted clause is a fraction, so 2.2A lies between (2, 2) and (2, 3).
    number: tuple[float, ...] = ()
    # How the number is written: "§", ".", "()". One series keeps one style.
    style: str = ""
    # Whether a capital, a quotation mark or another marker follows.
    capital: bool = True
    level: int = 0

    @property
    def span(self) -> Span:
        return self.start, self.end


_CLOSED = re.compile(r"(?:[.:;!?。：；؟—–|\]][\"'”’)\]]{0,3}|:-|[;,]\s++(?:and/or|and|or|plus|but))$")
_REFERRING = re.compile(
    r"""(?:\b(?:(?:sub-?)?(?:sections?|clauses?|paragraphs?)|articles?|rules?|exhibits?|schedules?|annex|items?
        |appendix|chapters?|parts?|(?:(?-i:[Ss]ecs?)|arts?|nos?|paras?|cl|vol|pp?)\.|suite|page|version|see|the|this|in|of
        |to|under|with|by|at|on|for|from|than|and|or|through|per)|[,§$&(/])$""",
    re.IGNORECASE | re.VERBOSE,
)


def boundary_at(text: str, start: int) -> Boundary:
    window = preceding(text, start, 160)
    if (boxed := window.rstrip(" \t")).endswith(tuple(BOXES)) and boxed[:-1].rstrip(" \t")[-1:] in "\n":
        return Boundary.PARAGRAPH
    before = window.rstrip()
    if not before:
        return Boundary.PARAGRAPH
    gap = window[len(before) :]
    tail = before[-16:]
    referring = _REFERRING.search(tail)
    if _CLOSED.search(tail) and not (referring and tail[-1] == "."):
        return Boundary.PARAGRAPH if len(gap) > 1 or gap in "\n\t" else Boundary.SENTENCE
    if "\n" not in gap:
        last = before.rsplit(None, 1)[-1]
        # A lower-case word is part of a sentence, unless it is the address that often ends a notices clause.
        if referring or (len(gap) < 2 and last.islower() and "@" not in last and ".com" not in last):
            return Boundary.NONE
        return Boundary.SENTENCE if len(gap) > 2 else Boundary.UNCLEAR
    line = before.rpartition("\n")[2].strip()
    # A heading may well end in a word such as "rules".
    if referring and not (gap.count("\n") > 1 and len(line) < 55 and line[0].isupper() and tail[-1] == "s"):
        # Some lists part their items with commas alone.
        return Boundary.UNCLEAR if tail.endswith((",", "and", "or")) else Boundary.NONE
    ended = gap.count("\n") > 1 or len(line) < 55 or line.isupper()
    return Boundary.PARAGRAPH if ended else Boundary.SENTENCE


def in_order(*groups: Iterable[Marker]) -> list[Marker]:
    return sorted((marker for group in groups for marker in group), key=lambda marker: marker.start)


def outside(markers: Iterable[Marker], spans: Sequence[Span]) -> list[Marker]:
    """Returns the markers that start in none of the sorted spans."""
    edges = [edge for span in spans for edge in span]
    return [marker for marker in markers if bisect_right(edges, marker.start) % 2 == 0]

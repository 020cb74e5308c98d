"""Finds the terms that a document defines, by the wording around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from processors.text.language.spans import preceding, squeezed
from processors.text.structure.markers import Boundary, boundary_at

_QUOTED = r"""(?:["“]\s{0,3}+[^\W_][^"“”]{0,79}+["”]|[‘'](?<!\w.)\w(?:[^'‘’\n]|['’](?=\w)){0,79}+['’])"""
_MEANS = r"""(?:(?:shall|will)\s++)?(?:means?\b|ha(?:s|ve)\s++the\s++(?:same\s++|respective\s++)?meaning
    |refers?\s++to\b|(?:is|are|be)\s++defined\b)"""
_QUOTED_TERM = re.compile(_QUOTED)
_DEFINES = re.compile(
    rf"""(?:\s*+(?:,|or\b|and\b|or\ the\b)\s*+{_QUOTED}){{0,4}}+
        (?:(?P<means>(?:[^.;"“”]{{0,90}}?\s)??[\s,:]*+{_MEANS})
          |(?P<loosely>\s*+(?:[:|–—\t]|-\s|(?:shall\s++)?includes?\b|is\b|are\b|shall\ be\b)))""",
    re.VERBOSE,
)
_NAMES = re.compile(
    r"""(?:\(|\b(?:the|an?|this|each|as|collectively|together|individually|jointly|called|herein(?:after)?
        |hereafter|or|and)|,)[\s,]*+$""",
    re.VERBOSE | re.IGNORECASE,
)
_CALLED = re.compile(r"(?:referred\s+to|known)\s+(?:\w+\s+){0,3}as\s+(?:the\s+|an?\s+)?$")
_TERM_WORDS = r"[A-Z][\w&/'’-]*+(?:[ ](?:(?:of|and|in|for|to|the)[ ])?[A-Z][\w&/'’-]*+){0,6}+"
_UNQUOTED = re.compile(
    rf"""^[ \t|]*+(?:\(?\w{{1,4}}[.)][ \t]++|\d[\d.]{{1,9}}+[ \t]++)?(?P<term>{_TERM_WORDS})
        (?:[ \t]*+[:|.–—-]?[ \t]*+(?P<means>{_MEANS})|[ ]*+(?:[:|\t–—]|-\ |\.\ )[ \t]*+(?=\S))""",
    re.VERBOSE | re.MULTILINE,
)
_CJK = re.compile(r"[「“]([^「」“”\n]{1,30})[」”](?:(とは|は、|是指|，是指|指)|という。?）|）)")
_POINTER = re.compile(r"meanings?\b[^.;]{0,60}?\b(?:in|on)\b|defined\s++in\b")
_NOT_TERMS = frozenset(("This", "It", "That", "Which", "The", "Term", "Terms", "Note", "Definitions"))


@dataclass(frozen=True, slots=True)
class Term:
    """Holds a term at the place where it is defined."""

    name: str
    start: int
    end: int
    # Its meaning comes after it, as opposed to `Acme Inc. (the "Seller")`.
    leads: bool
    # It has only a colon or a cell's edge after it, so it is a term only inside a definitions clause.
    doubtful: bool = False
    # The definition only says where the meaning is given.
    is_pointer: bool = False


def find_terms(text: str) -> list[Term]:
    found = [*_quoted(text), *_unquoted(text)]
    if not text.isascii():
        cjk = (match for match in _CJK.finditer(text) if not match[1].isascii())
        found += (Term(match[1], *match.span(), bool(match[2])) for match in cjk)
    return sorted(found, key=lambda term: term.start)


def _quoted(text: str) -> Iterator[Term]:
    for match in _QUOTED_TERM.finditer(text):
        start, end = match.span()
        name = squeezed(match[0][1:-1]).strip(",.;: ")
        if len(name) < 2 or name.count(" ") > 8:
            continue
        before = preceding(text, start, 200)
        enclosed = before.rfind("(") > before.rfind(")")
        defines = _DEFINES.match(text, end)
        if enclosed and not name.islower() and _NAMES.search(before[-20:]):
            yield Term(name, start, end, leads=False)
        elif defines and defines["means"]:
            yield Term(name, start, end, leads=True, is_pointer=_is_pointer(text, defines.end()))
        elif defines and boundary_at(text, start) > Boundary.NONE:
            yield Term(name, start, end, leads=True, doubtful=name.islower())
        elif _CALLED.search(before[-60:]) or (enclosed and before.endswith(") ")):
            yield Term(name, start, end, leads=False)


def _unquoted(text: str) -> Iterator[Term]:
    for match in _UNQUOTED.finditer(text):
        start, end = match.span("term")
        means = bool(match["means"])
        wrapped = not text[match.start() : start].strip()
        if match["term"] in _NOT_TERMS or len(match["term"]) < 2:
            continue
        if not wrapped or boundary_at(text, start) >= Boundary.SENTENCE:
            is_pointer = means and _is_pointer(text, match.end())
            yield Term(match["term"], start, end, leads=True, doubtful=not means, is_pointer=is_pointer)


def _is_pointer(text: str, verb_end: int) -> bool:
    return bool(_POINTER.match(text, max(0, verb_end - len("meaning")), verb_end + 80))

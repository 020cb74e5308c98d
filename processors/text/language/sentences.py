"""Finds sentence boundaries in legal text, where most full stops and most line ends end nothing."""

import re
from bisect import bisect_right

from processors.text.language.note_marks import NOTE_MARK
from processors.text.language.options import BOXES, options_in
from processors.text.language.spans import Span, preceding, trimmed

# Words that lead into a name or a number, so a sentence never ends on them.
_LEADS = """mr mrs ms messrs dr prof hon st no nos art arts sec secs sect para paras cl ch pt sch vol pp
    fig reg regs stat pub fed treas rev proc civ supp del cal cf v vs viz approx attn tel ext ste ref
    subsec subpara seq ex jan feb mar apr jun jul aug sep sept oct nov dec e.g i.e"""
# Words that close a name or a list, and so may close the sentence too.
_CLOSES = "inc ltd co corp cos bros jr sr esq etc al pty pte bhd ave blvd rd dept app"
_OPENS = """The This That These Those Each Any All No If In It Its For Such Neither Either Upon We You
    Notwithstanding Except Unless Subject Nothing As At On When Where There A An However They Our Your"""
_LEADING, _CLOSING, _OPENERS = (frozenset(words.split()) for words in (_LEADS, _CLOSES, _OPENS))
ABBREVIATIONS = _LEADING | _CLOSING

_CANDIDATE = re.compile(
    rf"""(?P<stop>[.!?؟۔]["'”’)\]*]{{0,3}}+(?:\ ?{NOTE_MARK}){{0,4}}(?=\s))
      | (?P<wide>[。！？]++[」』）”]{{0,2}}+) | (?P<line>\n\s*+)""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"\s*+(\S{1,20})")
_INITIALS = re.compile(r"(?:[A-Za-z]\.)++[A-Za-z]|[A-Z]")
_NUMBER = re.compile(
    r"[#*\s]*+(?:(?i:section|article|clause|item)\s++)?(?:\d[\d.]*+|[IVXivx]{1,6}|[A-Za-z])\**+"
)
_ITEM = re.compile(r"\(\w{1,5}\)\s|\w{1,3}[.)]\s|\d{1,3}\.\d[\d.]*+\s++[A-Z“\"]|[-•●▪◦*#|]|第.{1,8}[条條章]")
_CLOSES_LINE = re.compile(rf"(?:[.:;!?][\"'”’)*]*+|[;,] (?:and|or))(?: ?{NOTE_MARK})?$")
_JOINING = re.compile(
    r"(?:,|\b(?:the|of|and|or|to|a|an|in|by|for|with|any|such|that|this|(?i:section|clause|article)s?))$"
)
# A line shorter than this was ended by its author, and one longer than the other by no word processor.
_WRAP_WIDTHS = range(45, 200)


def sentences(text: str) -> list[Span]:
    """Returns the sentences' spans, in order. Together they hold everything but white space."""
    spans = []
    start = 0
    # An option is one statement, or its later sentences would be quoted without their box.
    edges = [edge for option in options_in(text) for edge in (option.start, option.end)]
    for match in _CANDIDATE.finditer(text):
        if edges and (at := bisect_right(edges, match.start())) % 2 and match.end() < edges[at]:
            continue
        if match.lastgroup == "line":
            ends = _line_ends_sentence(text, *match.span())
        else:
            ends = match.lastgroup == "wide" or _stop_ends_sentence(text, start, *match.span())
        if ends:
            spans.append(trimmed(text, start, match.end()))
            start = match.end()
    spans.append(trimmed(text, start, len(text)))
    return [(start, end) for start, end in spans if start < end]


def sentences_in(text: str, start: int, end: int) -> list[Span]:
    return [(start + first, start + last) for first, last in sentences(text[start:end])]


def _stop_ends_sentence(text: str, start: int, stop: int, after: int) -> bool:
    following = _NEXT_WORD.match(text, after)
    if following is None:
        return True
    next_word = following[1]
    if next_word[0].islower() and not _ITEM.match(text, following.start(1)):
        return False
    if text[stop] != ".":
        return True
    if stop - start < 40 and _NUMBER.fullmatch(text, start, stop):
        return False
    before = text[max(start, stop - 16) : stop].split()
    word = before[-1].lstrip('(“"[') if before else ""
    if word.lower() in _LEADING:
        return False
    if word.lower() in _CLOSING or _INITIALS.fullmatch(word):
        return next_word.rstrip(",") in _OPENERS
    return True


def _line_ends_sentence(text: str, newline: int, after: int) -> bool:
    if after == len(text) or text[after] in BOXES:
        return True
    line = preceding(text, newline, _WRAP_WIDTHS.stop).rpartition("\n")[2].strip()
    if line.endswith(tuple(BOXES)):
        return True
    blank = text.count("\n", newline, after) > 1
    if _CLOSES_LINE.search(line[-18:]) and (blank or _ITEM.match(text, after)):
        return True
    # A page break may fall anywhere, so even a blank line does not stop a sentence that plainly goes on.
    if _JOINING.search(line[-12:]) or (text[after].islower() and not _ITEM.match(text, after)):
        return False
    if blank or "\t" in line or " | " in line or line.startswith("#"):
        return True
    if line[-1:] >= "\u3000" and text[after] >= "\u3000":
        return len(line) < 30 or bool(_ITEM.match(text, after))
    return len(line) not in _WRAP_WIDTHS or text[after] in "•●▪◦#|"

"""Finds a document's title."""

import re

from processors.text.language.spans import squeezed
from processors.text.structure.headings import is_title
from schemas.model.text import ParsedText

_NOUNS = """agreement contract policy notice statement amendment addendum deed lease licence license
    memorandum letter undertaking terms conditions rules rulebook regulations regulation directive act
    guidance plan order indenture charter bylaws guaranty guarantee note code certificate manual procedure"""
_NOUN = "|".join(f"{noun.title()}|{noun.upper()}" for noun in _NOUNS.split()) + "|NDA"
DOCUMENT_NOUN = re.compile(rf"\b(?:{_NOUN})\b", re.IGNORECASE)
_WORD = r"(?:[A-Z][\w&/'’-]{0,30}+,?|and|of|to|for|&|No\.|\d{1,2})"
_SELF_NAMED = re.compile(
    rf"\b(?:This|THIS|this|These|THESE) ((?:{_WORD} ){{1,12}}?(?:{_NOUN})\b"
    r"(?: (?i:and plan of|of) [A-Z][A-Za-z]++(?i: and reorgani[sz]ation)?)?"
    r"|(?i:agreement and plan of \w++|privacy (?:policy|notice|statement)))"
)
# Filings have lost their line ends, and show them as runs of spaces.
_LINE = re.compile(r"\S(?:\S|[ ]{1,2}+(?=\S))*+")
_SHOUTED = re.compile(r"(?:[A-Z][A-Z&/'’-]{1,30}+,? ){1,10}?(?:AGREEMENT|CONTRACT|POLICY)\b")
_NOT_A_TITLE = re.compile(
    r"""this\ |the\ following|source:|pursuant|confidential\ treatment|certain\ |portions|table\ of|page\ \d
      | article\ |section\ |whereas|[\d(\[]|(?:contract|agreement)\ (?:no\b|number|\#)
      | .*\b(?:rule\ \d|regulation\ s-k|securities\ (?:exchange\ )?act
            |omitted|redacted|please|you|is|are)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_TRIMMINGS = re.compile(
    r"""^(?:(?:exhibits?|ex-)\ ?[\d.]++\S*+\ ?|(?:execution\ (?:version|copy)|re:|subject:)\ ?)++
      | (?<=[a-z]{3}),?\ (?:by\ and\ )?(?:between|among|dated)\b.*""",
    re.IGNORECASE | re.VERBOSE,
)
_JUNK = re.compile(r"(?i)microsoft word|untitled|\.\w{2,4}$|^(?:document|ex|exhibit)[\W\d]*$|^\W*$")
_CONTINUED = re.compile(r"(?i)\b(?:and|of|to|for)$|[,&]$")
_HEAD = 3000


def find_title(parsed: ParsedText, text: str, opening: str) -> str:
    """Returns the title, or "". `opening` is the start of the prose, past any cover and contents."""
    lines = [_TRIMMINGS.sub("", squeezed(line)) for line in _LINE.findall(text[:_HEAD])]
    named = _SELF_NAMED.search(opening)
    own_name = named[1].title() if named and named[1].islower() else named[1] if named else ""
    given = squeezed(parsed.title or "")[:300]
    given = "" if _JUNK.search(given) else given
    written = _title_line(lines)
    shorter = len(written) < len(own_name) and written.lower() in own_name.lower()
    if named and named.start() < 600 and (" " not in written or shorter):
        written = own_name
    if written or DOCUMENT_NOUN.search(given):
        return written or given
    shouted = _SHOUTED.search(squeezed(text[:600]))
    marked = next((squeezed(text[h.start : h.end])[:200] for h in parsed.headings[:1] if h.start < 300), "")
    first = next((line for line in lines[:3] if _could_be_title(line)), "")
    return shouted[0] if shouted else given or marked or own_name or first


def _title_line(lines: list[str]) -> str:
    for position, line in enumerate(lines[:40]):
        if len(line) > 600:
            break
        if DOCUMENT_NOUN.search(line) and len(line) < 160 and is_title(line) and not _NOT_A_TITLE.match(line):
            above = lines[position - 1] if position else ""
            broken = _CONTINUED.search(above) or (" " not in line and above.isupper() == line.isupper())
            joined = broken and is_title(above) and not _NOT_A_TITLE.match(above)
            return (f"{above} {line}" if joined else line).strip(" .:")
    return ""


def _could_be_title(line: str) -> bool:
    if not 2 < len(line) < 100 or line[-1] in ".,;:。号" or _NOT_A_TITLE.match(line):
        return False
    return is_title(line) or line[0] >= "\u3000"

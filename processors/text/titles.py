"""A document's title and kind."""

import re
from pathlib import PurePosixPath

from processors.text.headings import is_title
from processors.text.layout import squeezed
from schemas.text import ParsedText

_NOUNS = """agreement contract policy notice statement amendment addendum deed lease licence license
    memorandum letter undertaking terms conditions rules rulebook regulations regulation directive act guidance
    plan order indenture charter bylaws guaranty guarantee note code certificate manual procedure"""
_NOUN = "|".join(f"{noun.title()}|{noun.upper()}" for noun in _NOUNS.split()) + "|NDA"
_HAS_NOUN = re.compile(rf"\b(?:{_NOUN})\b", re.IGNORECASE)
_WORD = r"(?:[A-Z][\w&/'’-]{0,30}+,?|and|of|to|for|&|No\.|\d{1,2})"
_SELF_NAMED = re.compile(
    rf"\b(?:This|THIS|this|These|THESE)\s++((?:{_WORD}\s++){{1,12}}?(?:{_NOUN})\b"
    rf"(?:\s++(?i:and\s++plan\s++of|of|and)\s++[A-Z][A-Za-z]++(?:\s++(?i:and\s++reorgani[sz]ation))?)?"
    r"|(?i:agreement\s++and\s++plan\s++of\s++\w++|privacy\s++(?:policy|notice|statement)))"
)
_LINE = re.compile(r"\S(?:[^\s]|[ ]{1,2}+(?=\S))*+")
_SHOUTED = re.compile(rf"(?:[A-Z][A-Z&/'’-]{{1,30}}+,? ){{1,10}}?(?:AGREEMENT|CONTRACT|POLICY)\b")
_NOT_A_TITLE = re.compile(
    r"(?i:this |the following|source:|pursuant|confidential treatment|certain |portions|table of|page \d|article |"
    r"section |whereas|[\d(\[])|.*(?:\bRule \d|Regulation S-K|(?i:securities (?:exchange )?act|omitted|redacted))"
)
_PREFIX = re.compile(
    r"^(?:(?i:exhibit|ex-)\s*+[\d.]++\S*+\s*+|(?i:execution (?:version|copy)|re:|subject:)\s*+)++"
)
_JUNK = re.compile(r"(?i)microsoft word|untitled|\.\w{2,4}$|^(?:document|ex|exhibit)[\W\d]*$|^\W*$")
_CONTINUED = re.compile(r"(?i)\b(?:and|of|to|for)$|[,&]$")
_KINDS = {
    "non-disclosure agreement": r"non[- ]?disclosure|confidential(?:ity)?\b.*(?:agreement|undertaking)|\bm?nda\b|secrecy|秘密保持|保密",
    "merger agreement": r"\bmerger\b",
    "privacy policy": r"privacy|data protection (?:policy|notice)",
    "terms of service": r"terms (?:of (?:service|use)|(?:and|&) conditions)|\bterms\b",
    "regulation": r"^(?:commission |council )?regulation\b|\bregulations\b",
    "rulebook": r"\brule(?:book|s)\b",
    "statute": r"\bact\b|法$|法律",
}
_GENERIC = re.compile(r"((?:[\w-]++ ){0,2}?)(agreement|contract|policy)\b")
_FILLER = frozenset(("and", "of", "to", "the", "this", "restated", "amended", "mutual", "master", "form"))
_HEAD = 3000


def title(parsed: ParsedText, text: str, opening: str, name: str) -> str:
    """`opening` is the start of the document's prose, past any cover and table of contents."""
    lines = [_PREFIX.sub("", squeezed(line)) for line in _LINE.findall(text[:_HEAD])]
    named = _SELF_NAMED.search(opening)
    own_name = squeezed(named[1]) if named else ""
    given = parsed.title.strip() if parsed.title and not _JUNK.search(parsed.title) else ""
    marked = next((squeezed(text[h.start : h.end]) for h in parsed.headings[:1] if h.start < 300), "")
    shouted = _SHOUTED.search(squeezed(text[:600]))
    written = _title_line(lines)
    if own_name and (" " not in written or written.lower() in own_name.lower()[1:]):
        written = own_name
    first = next((line for line in lines[:3] if _could_be_title(line)), "")
    stem = PurePosixPath(name.replace("\\", "/")).stem
    if given and _HAS_NOUN.search(given) and not written:
        return given
    return written or (shouted[0] if shouted else "") or given or own_name or marked[:200] or first or stem


def _title_line(lines: list[str]) -> str:
    for position, line in enumerate(lines[:40]):
        if len(line) > 400:
            break
        if _HAS_NOUN.search(line) and len(line) < 160 and is_title(line) and not _NOT_A_TITLE.match(line):
            above = lines[position - 1] if position else ""
            broken = _CONTINUED.search(above) or (" " not in line and above.isupper() == line.isupper())
            joined = broken and is_title(above) and not _NOT_A_TITLE.match(above)
            return (f"{above} {line}" if joined else line).strip(" .:")
    return ""


def _could_be_title(line: str) -> bool:
    if not 2 < len(line) < 100 or line[-1] in ".,;:。号" or _NOT_A_TITLE.match(line):
        return False
    return is_title(line) or line[0] >= "\u3000"


def kind(title: str, opening: str) -> str | None:
    lowered = title.lower()
    for name, pattern in _KINDS.items():
        if re.search(pattern, lowered) and ("agreement" in name or "agreement" not in lowered):
            return name
    if generic := _GENERIC.search(lowered):
        words = generic[1].split()
        while set(words) & _FILLER:
            del words[0]
        if words:
            return " ".join([*words, generic[2]])
    prose = opening.lower()
    if re.search(r"(?:this|our) privacy (?:policy|notice|statement)", prose):
        return "privacy policy"
    if prose.count("confidential information") + prose.count("evaluation material") >= 4:
        return "non-disclosure agreement"
    noun = _HAS_NOUN.search(lowered)
    return noun[0] if noun else None

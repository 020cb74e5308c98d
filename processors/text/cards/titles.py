"""Finds a document's title."""

import re

from processors.text.language.dates import dates_in
from processors.text.language.proper_names import is_company, is_organisation
from processors.text.language.spans import squeezed
from processors.text.structure.headings import is_title
from schemas.model.text import ParsedText

_NOUNS = """agreement contract policy notice statement amendment addendum deed lease licence license
    memorandum letter undertaking terms conditions rules rulebook regulations regulation directive act
    guidance plan order indenture charter bylaws guaranty guarantee note code certificate manual procedure
    handbook guidelines circular variation modification"""
_NOUN = "|".join(f"{noun.title()}|{noun.upper()}" for noun in _NOUNS.split()) + "|NDA"
DOCUMENT_NOUN = re.compile(rf"\b(?:{_NOUN})\b", re.IGNORECASE)
_WORD = r"(?:[A-Z][\w&/'’-]{0,30}+,?|and|of|to|for|&|No\.|\d{1,2})"
_SELF_NAMED = re.compile(
    rf"\b(?:This|THIS|this|These|THESE) ((?:{_WORD} ){{1,12}}?(?:{_NOUN})\b"
    r"(?: (?i:and plan of|of) [A-Z][A-Za-z]++(?i: and reorgani[sz]ation)?| (?i:no)\. ?\d\d?\b)?"
    r"|(?i:(?:amendment|addendum) no\. ?\d\d?\b|agreement and plan of \w++|privacy (?:policy|notice|statement)))"
)
# Filings have lost their line ends, and show them as runs of spaces.
_LINE = re.compile(r"[^\s|](?:[^\s|]|[ ]{1,2}+(?=[^\s|]))*+")
_SHOUTED = re.compile(r"(?:[A-Z][A-Z&/'’-]{1,30}+,? ){1,10}?(?:AGREEMENT|CONTRACT|POLICY)\b")
_IN_PROSE = re.compile(rf"(?!This |The )[A-Z][\w-]++ (?:{_WORD} (?:the )?){{0,8}}?(?:Agreement|Contract)\b")
_NOT_A_TITLE = re.compile(
    r"""this\ |licen[sc]e?or:|the\ following|source:|ref:|pursuant|confidential\ treatment
      | certain\ |portions|table\ of|page\ \d
      | article\ |section\ |whereas|[\d(\[]|(?:contract|agreement)\ (?:no\b|number|\#)
      | .*\b(?:rule\ \d|regulation\ s-k|securities\ (?:exchange\ )?act
            |omitted|redacted|please|you|is|are)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_TRIMMINGS = re.compile(
    r"""^(?:(?:exhibits?|ex-)\ ?[\d.]++\S*+\ ?|(?:execution\ (?:version|copy)|re:|subject:|[☑☒])\ ?)++
      | (?<=[a-z]{2}[a-z)]),?\ (?:(?:by\ and\ )?(?:between|among|dated|this)\b|[-–—]\ as\ amended|contract\ no\b).*
      | \ \((?:the\ ["“]|this\ |execution|agreement\ no).*
      | (?<=agreement)\ agreement.*
      | (?<=agreement)\ [\w ]{3,30}:.*""",
    re.IGNORECASE | re.VERBOSE,
)
_JUNK = re.compile(r"(?i)microsoft word|untitled|\.\w{2,4}$|^(?:document|ex|exhibit)[\W\d]*$|^\W*$")
_CONTINUED = re.compile(r"(?i)\b(?:and|of|to|for|restated)$|[,&]$")
_LABELLED = re.compile(
    r"(?im)^[|\s]*+(?:(?:document |policy )?title|subject)(?::| +\|)[ |]*+([^|\n]*?\w[^|\n]*?)(?: {3}|\||$)"
)
# "Policy Library" and "Agreement L-18" head a page, and are not what it is called.
_ENDS_WELL = re.compile(
    rf"\b(?:{_NOUN})(?:s?\W*$|\s*+[(:,#]| (?i:to|of|for|on|and|no|relating)\b| [\dIVA-C]{{1,4}}\b)"
)
_OF_WHAT = re.compile(
    rf"(?i:to)\s++(?:the\s)?(?:{_WORD}\s){{0,10}}?(?:{_NOUN})\b(?:\s(?i:of)\s[A-Z][A-Za-z]++\b(?!\s\d))?"
)
_SALUTED = re.compile(
    r"\b(?:Dear|Respected) [^\n]{1,40}\n\s*+(?:(?i:re|sub|subject):\s)?([^\n]{3,90}[^\n.,:;]\n(?=\s*\n))?"
)
_AMENDS = re.compile(r"(?i)\b(?:amend|addendum|variation)")
_SPACED = re.compile(r"(?:[A-Z] ){3,}[A-Z]")
_HEAD, _LABELS = 3000, 500


def find_title(parsed: ParsedText, text: str, opening: str) -> str:
    """Returns the title, or "". `opening` is the start of the prose, past any cover and contents."""
    labelled = _LABELLED.search(text[:_LABELS])
    if labelled and labelled[0].count("|") < 2 + (":" in labelled[0]):
        return squeezed(labelled[1])[:200]
    lines = [_TRIMMINGS.sub("", squeezed(line)) for line in _LINE.findall(text[:_HEAD])]
    lines = [line.replace(" ", "") if _SPACED.fullmatch(line) else line for line in lines]
    named = _SELF_NAMED.search(opening)
    own_name = named[1].title() if named and named[1].islower() else named[1] if named else ""
    given = squeezed(parsed.title or "")[:300]
    given = "" if _JUNK.search(given) else given
    written = _title_line(lines)
    shorter = len(written) < len(own_name) and written.lower() in own_name.lower()
    # Where a line repeats the name that it calls itself by, any other line is a running header or a subtitle.
    repeated = (
        " " in own_name
        and own_name.lower() in map(str.lower, lines)
        and own_name.lower() not in written.lower()
    )
    with_a_party = written.lower().startswith(own_name.lower()) and is_company(written) and " " in own_name
    # A heading that is cut short, or one left over from the exhibit before, would hide that it is an amendment.
    hides_it = _AMENDS.search(own_name) and not _AMENDS.search(written)
    if (
        named
        and named.start() < 600
        and (" " not in written or shorter or repeated or with_a_party or hides_it)
    ):
        written = own_name
    if written or DOCUMENT_NOUN.search(given):
        return _with_its_base(written, text) or given
    if letter := _SALUTED.search(text, 0, _HEAD // 3):
        return squeezed(letter[1] or "") or f"Letter from {lines[0]}" * is_organisation(lines[0]) or "Letter"
    shouted = _SHOUTED.search(squeezed(text[:600]))
    marked = next((squeezed(text[h.start : h.end])[:200] for h in parsed.headings[:1] if h.start < 300), "")
    first = next((line for line in lines[:3] if _could_be_title(line)), "")
    bare = re.match(rf"(?:This|THIS) (?!(?i:agreement))({_NOUN})\b", opening)
    in_prose = _IN_PROSE.search(squeezed(text[:300]))
    last = bare[1].title() if bare else first or (in_prose[0] if in_prose else "")
    return shouted[0] if shouted else given or marked or own_name or last


def _title_line(lines: list[str]) -> str:
    found = dict[int, str]()
    for position, line in enumerate(lines[:40]):
        if len(line) > 600 or line.startswith("WHEREAS") or position > min(found, default=40) + 5:
            break
        if DOCUMENT_NOUN.search(line) and len(line) < 160 and is_title(line) and not _NOT_A_TITLE.match(line):
            above = lines[position - 1] if position else ""
            alone = " " not in line and above.isupper() == line.isupper() and not is_company(above)
            if " " not in line and found:
                # It is a label, as in a table's "Contract | L-18".
                continue
            alone &= not any(dates_in(above))
            joined = (_CONTINUED.search(above) or alone) and is_title(above) and not _NOT_A_TITLE.match(above)
            below = lines[position + 1 : position + 2] if _CONTINUED.search(line) else []
            words = " ".join([*[above] * bool(joined), line, *filter(is_title, below)]).strip(" .:")
            # A running header may stand right before the title.
            found[position] = re.sub(r"^(.+) \1$", r"\1", words)
    return next((each for each in found.values() if _stands_out(each)), next(iter(found.values()), ""))


def _stands_out(line: str) -> bool:
    """Returns False for a letterhead such as "Acme Hospitals - Policy Manual" too."""
    is_a_letterhead = " - " in line and not DOCUMENT_NOUN.search(line.partition(" - ")[0])
    return bool(_ENDS_WELL.search(line)) and not is_a_letterhead


def _with_its_base(title: str, text: str) -> str:
    """Adds "to the Lease" from the line below "Amendment No. 1"."""
    head = squeezed(text[:_HEAD])
    more = _OF_WHAT.match(head, head.find(title) + len(title) + 1) if title and title in head else None
    return f"{title} {more[0]}" if more and " to " not in title.lower() else title


def _could_be_title(line: str) -> bool:
    if not 2 < len(line) < 100 or line[-1] in ".,;:。号" or _NOT_A_TITLE.match(line) or is_company(line):
        return False
    if any(each.end - each.start == len(line) for each in dates_in(line)):
        return False
    is_named = line[0].isupper() and line.count(" ") < 10 and DOCUMENT_NOUN.search(line)
    return bool(is_named) or is_title(line) or line[0] >= "\u3000" or line.startswith("Minutes of")

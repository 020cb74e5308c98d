"""Finds the dates that a document gives for itself: when it was made, and when it takes effect."""

import re
from collections.abc import Iterator

from processors.text.language.dates import WrittenDate, dates_in
from processors.text.language.spans import preceding, squeezed

_ANNOUNCED = re.compile(
    r"(?i)\b(?:dated?|as of|made|entered|effective|updated|revised|executed|signed|agreed)\b[^.]{0,40}$"
)
_TAKES_EFFECT = re.compile(
    r"""(?:\beffective|\b(?:with|takes?|taking|ha(?:s|ve)|into|in)\ (?:full\ )?(?:effect|force|operation)
      | \b(?:appl(?:y|ies)|applicable|operates?|operative|valid|starts?|begins?|commences?)\ (?:on\ and\ )?(?:from|on)
      | \b(?:starts|commences|begins|start(?=:)|w\.e\.f|restatement\ date|starting|beginning|commencing)
      | \bappl(?:y|ies|icable)\ (?:only\ )?to\ (?:[\w-]+,?\ ){1,7}(?:from|on\ or\ after|after)
      | \bon\ and\ (?:from|after)|\b(?:start|commencement)\ date|\bcommencement:|\bas\ from
      | \b(?:var(?:y|ied)|amend(?:ed)?)\ (?:\w+\ ){0,3}from|^from)
    (?:[\s:|.,(”"’)-]|\b(?:date|as|at|of|on|from|and|after|the|this|is|shall|be|only|starting|beginning|day)\b)*$""",
    re.IGNORECASE | re.VERBOSE,
)
_NAMED_EFFECTIVE = re.compile(r"""(?i),? ?\((?:the )?["“‘']?(?:\w+ ){0,3}(?:effective|restatement) date""")
_INSTRUMENT = r"""agreement|contract|lease|sublease|deed|licen[cs]e|letter|amendment|addendum|variation|policy
    |handbook|manual|edition|version|issue|order|terms|deal|msa|sow|schedule|note|charter|facility"""
# "The Lease dated 3 June 2022" gives another document's date, and "this Lease dated" its own.
_CITED = re.compile(
    rf"""\b(?:the|an?|our|your|their|its|certain|to|into|replaces|supersedes|by)\ (?:(?!this\b)[^\s:;]+\ ){{0,9}}?
        (?:{_INSTRUMENT})\b(?:(?!\b(?:this|is|are|shall|will|takes?|from|until|agree)\b|[a-z]{{3}}\.\ |:\ ).){{0,150}}?
        (?:\b(?:dated|of|on|in|effective|made)(?:\ the)?\ |[,(]\ ?)$""",
    re.IGNORECASE | re.VERBOSE,
)
_NAMES_ITSELF = re.compile(r""",?\s*\(this\s+["“]""")
_NOT_ITS_OWN = re.compile(
    r"(?i)\b(?:until|through|expir\w+|end(?:s|ing)|review\w*|name|replaces|supersedes|previous\w*|original\w*"
    r"|as amended)\b[^.|\n]{0,45}$|(?:underlying|(?:original|principal) (?:agreement|contract)\s*[:|])[^\n]*$"
)
_SIGNED = re.compile(r"(?i)\b(?:signed|signing|signature|dated|made|agreed|executed|entered)\b[^.\n]{0,30}$")
_STARTS = re.compile(
    r"(?i)\b(?:start|begin|commenc|appl|effect|operat|live\b|from\b|force|implement|kicks? in"
    r"|(?:change|variation|amendment|transition|changeover) date)[^.\n]{0,40}$"
)
_NEAR_THE_TOP, _FRONT = 600, 6000


def find_date(*passages: str, day_first: bool | None = None) -> str | None:
    """Searches passages from `in_lines`, the likeliest first. An announced date beats an earlier one."""
    apart = [text.replace("\n", "\n\n") for text in passages]
    found = [(text, each) for text in apart for each in _own_dates(text, day_first) if each.has_day]
    for text, each in found:
        heads_a_letter = text.startswith("\n", each.end) and "\nDear " in text[each.end : each.end + 400]
        is_announced = heads_a_letter or _ANNOUNCED.search(preceding(text, each.start, 60))
        if is_announced and each.start < 4 * _NEAR_THE_TOP:
            return each.iso
    return next((each.iso for _, each in found if each.start < _NEAR_THE_TOP), None)


def find_effective(text: str, day_first: bool | None) -> str | None:
    """Returns the first date from which the text says that it applies."""
    text = text[:_FRONT]
    for each in _own_dates(text, day_first):
        if takes_effect(text, each) or takes_effect_by_column(text, each):
            # A table of editions has a date in each row, and the last is this edition's.
            rows = [other for other in dates_in(text, day_first) if takes_effect_by_column(text, other)]
            return max(other.first_day for other in rows) if each in rows else each.first_day
    return None


def find_later_start(text: str, day_first: bool | None) -> str | None:
    """Takes an amendment without its changes. A day there that is after it was signed can only be when it starts."""
    own = [(each, preceding(text, each.start, 60)) for each in _own_dates(text, day_first) if each.has_day]
    signed = max(
        (each.iso for each, before in own if _SIGNED.search(before)), default=own[0][0].iso if own else ""
    )
    return min(
        (each.iso for each, before in own if each.iso > signed and _STARTS.search(before)), default=None
    )


def find_last_signed(ending: str, day_first: bool | None) -> str | None:
    """Takes the end of a document, and returns the latest day that stands as the date of a signature."""
    days = (each for each in dates_in(ending, day_first) if each.has_day)
    return max(
        (e.iso for e in days if re.search(r"(?i)\bdated?:[\s_|]*$", preceding(ending, e.start, 20))),
        default=None,
    )


def takes_effect(text: str, written: WrittenDate) -> bool:
    before = re.split(
        r"(?<=[a-z)]\.)\s+(?=[A-Z])|(?:^|\n)\s*\(?\w{1,3}[.)]\s", preceding(text, written.start, 90)
    )
    return bool(_TAKES_EFFECT.search(squeezed(before[-1])) or _NAMED_EFFECTIVE.match(text, written.end))


def takes_effect_by_column(text: str, written: WrittenDate) -> bool:
    *above, row = text[: written.start].split("\n")
    header = row
    while above and "|" in above[-1]:
        header = above.pop()
    cells = header.split("|")
    return header != row and row.count("|") < len(cells) and bool(_TAKES_EFFECT.search(cells[row.count("|")]))


def is_cited(text: str, written: WrittenDate) -> bool:
    """Returns whether it is the date of some other document."""
    before = squeezed(preceding(text, written.start, 240).rpartition("\n\n")[2])
    return bool(_CITED.search(f"{before} ")) and not _NAMES_ITSELF.match(text, written.end)


def _own_dates(text: str, day_first: bool | None) -> Iterator[WrittenDate]:
    for each in dates_in(text, day_first):
        if not (is_cited(text, each) or _NOT_ITS_OWN.search(preceding(text, each.start, 90))):
            yield each

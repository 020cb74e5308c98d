"""Finds the parts around a document's body: recitals, the words of agreement, signatures and schedules."""

import re
from collections.abc import Iterator

from processors.text.structure.headings import is_title
from processors.text.structure.markers import Boundary, Kind, Marker, boundary_at

_WORDS = ("Schedule", "Exhibit", "Annexure", "Annex", "Appendix", "Attachment", "Addendum")
_SCHEDULE = re.compile(
    rf"""(?P<word>{"|".join(f"{word}|{word.upper()}" for word in _WORDS)})
        (?:[ ]{{1,8}}(?:N[Oo]\.\ ?)?["“]?
           (?P<label>(?:\d{{1,3}}+[A-Z]?|[IVX]{{1,5}}+|[A-Z]{{1,2}}+)(?:[.-]\d{{1,3}}+)*+(?:\([a-z]\))?)["”]?(?![\w,])
         | (?=[ ]*+\n))
      | (?P<cjk>附[ \u3000]?[則则]|別表第?[一二三四五六七八九十\d]{{0,3}}|別紙\d{{0,2}})(?=[\s（])""",
    re.VERBOSE,
)
# A schedule that has a name in place of a number counts only when its own clause 1 follows.
_NAMED_SCHEDULE = re.compile(r"\n((?:[A-Z][\w-]{1,20}+ ){1,3}(?:Addendum|Schedule|Annex)) *+\n(?=\s*+1\.?\s)")
_TITLE = re.compile(r"[ \t]*+(?P<dash>[-–—:.]?)[ \t]*+(?P<title>[^\n]{0,120}?)(?:\n|\s{3}|\Z|(?<=.{120}))")
_SET_PHRASE = re.compile(
    r"""(?P<RECITALS>RECITALS?\b|Recitals(?=\s*+[:\n])|R\ E\ C\ I\ T\ A\ L\ S|WHEREAS\b|Whereas\b|WITNESSETH
            |BACKGROUND(?=\s*+[:\n])|Background(?=\s*+[:\n])|PREAMBLE|Preamble(?=\s*+[:\n]))
      | (?P<OPERATIVE>NOW,?\s{1,3}(?:THEREFORE|IT\ IS|THIS)|Now,?\s{1,3}[Tt]herefore|HA(?:VE|S)\ ADOPTED\ TH
            |HAVE\ AGREED|IT\ IS\ (?:HEREBY\ )?AGREED|It\ is\ (?:hereby\ )?agreed\ as\ follows|AGREED\ TERMS
            |Agreed\ [Tt]erms|OPERATIVE\ PROVISIONS|THE\ PARTIES\ AGREE|The\ [Pp]arties\ agree\ as\ follows)
      | (?P<SIGNATURES>IN\s{1,3}WITNESS\s{1,3}(?i:WHEREOF|THEREOF|OF)|In\ [Ww]itness\ [Ww]hereof|AS\ WITNESS
            |[\[(](?i:signatures?\ (?:pages?\ )?(?:to\ )?follows?)
            |Done\ at\ (?=[A-Z])|Very\ truly\ yours|Yours\ (?:sincerely|faithfully|truly)|Sincerely,
            |(?:SIGNED|EXECUTED|Signed|Executed)\ (?:by|BY|for\ and|as\ a\ [Dd]eed|AS\ A\ DEED)
            |This\ [Aa]greement\ has\ been\ entered\ into\ on\ the\ date)""",
    re.VERBOSE,
)
# Filings put their own exhibit number above the title, and that is not a part of the contract.
_COVER = 400
_FRONT_MATTER = 3000


def find_set_phrases(text: str) -> Iterator[Marker]:
    for match in _SET_PHRASE.finditer(text):
        boundary = boundary_at(text, match.start())
        # These words open a paragraph even when the one before ended in a comma, as EU preambles do.
        opens = text.startswith(("\nWhereas", "\nWHEREAS"), match.start() - 1)
        if match.lastgroup and (boundary >= Boundary.SENTENCE or opens or match[0].startswith(("NOW", "IN"))):
            yield Marker(*match.span(), Kind[match.lastgroup], boundary)


def find_schedules(text: str) -> Iterator[Marker]:
    for match in _NAMED_SCHEDULE.finditer(text, _FRONT_MATTER):
        yield Marker(*match.span(1), Kind.SCHEDULE, label=match[1])
    for match in _SCHEDULE.finditer(text):
        start, label = match.start(), match["label"] or ""
        if start and not text[start - 1].isspace():
            continue
        filing = start < _COVER and (label[:1].isdecimal() and match["word"].lower() == "exhibit")
        boundary = boundary_at(text, start)
        rest = _TITLE.match(text, match.end())
        if filing or boundary < Boundary.SENTENCE or rest is None:
            continue
        title, dashed = rest["title"].strip(), rest["dash"] not in ("", ".")
        if match["cjk"]:
            yield Marker(start, match.end(), Kind.SCHEDULE, boundary, "".join(match["cjk"].split()))
        elif _heads_a_schedule(match["word"], title, dashed, boundary) and (label or match["word"].isupper()):
            name = f"{match['word'].title()} {label}".strip()
            yield Marker(start, match.end(), Kind.SCHEDULE, boundary, name)


def _heads_a_schedule(word: str, title: str, dashed: bool, boundary: Boundary) -> bool:
    if word.isupper() and (title[:1].isupper() or title[:3] == "to "):
        return True
    if boundary is not Boundary.PARAGRAPH:
        return word.isupper() and not title
    if title.endswith((".", ";", ",")):
        return False
    return not title or is_title(title) or (title[0].isupper() and (dashed or len(title) < 50))

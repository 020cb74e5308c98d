"""Reads which version of a document a question asks for, or which time. Most ask for neither."""

import calendar
import re
from dataclasses import dataclass
from typing import Literal

from processors.text.language.dates import dates_in
from processors.text.language.spans import Span, blanked, squeezed
from processors.text.lineage.titles import number_in

VersionKind = Literal["draft", "earlier", "original", "later", "edition", "amendment", "all"]

_DOCUMENT = r"""(?:polic(?:y|ies)|handbook|manual|agreement|contract|lease|licen[cs]e|version|edition|deal|terms|rules?|procedure|code
    |wording|one|msa|sop|standard|guidelines?|document)\b"""
_WORDS = r"(?:(?!(?:to|for|in|on|is|do|does|and|under|say|said|was|of|the)\b)[\w&'’-]+\ )"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NTH = r"(?:first|second|third|fourth|fifth|sixth|\d(?:st|nd|rd|th)|latest|last|most\ recent)"
_SURELY_AN_AMENDMENT = r"""(?:amendment|addendum|side\ letter|deed\ of\ (?:variation|amendment)|amending\ agreement
    |variation\ (?:agreement|deed|letter)|supplemental(?:\ (?:deed|letter|agreement))?|change\ (?:order|note))"""
_PERHAPS_AN_AMENDMENT = r"(?:variation|letter|extension|modification|supplement|deed|rider)"
_NUMBER = r"(?:\ (?:no\.?\ ?|number\ |\#)?(?:\d{1,2}|one|two|three|(?-i:[A-D]|I{2,3}))\b)"
_AMENDMENT = re.compile(
    rf"""\b(?:(?:(?:the|our|that)\ |(?=\w+['’]s\ ))(?P<before>{_WORDS}{{0,4}}?))?(?P<nth>{_NTH}\ )?(?P<when>(?:{_MONTH}\ )?(?:19|20)\d\d\ )?
        (?:(?P<sure>{_SURELY_AN_AMENDMENT})|(?P<perhaps>{_PERHAPS_AN_AMENDMENT}))\b(?P<number>{_NUMBER})?""",
    re.IGNORECASE | re.VERBOSE,
)
_KINDS: tuple[tuple[VersionKind, str], ...] = (
    (
        "all",
        r"\b(?:compar\w+|differ\w*|versus|vs|ha(?:s|ve)\ [\w ]{0,40}changed|what(?:'s|\ has)?\ changed|change[ds]?\ between|history)\b",
    ),
    (
        "draft",
        rf"(?<!\bto\ )(?<!\bi\ )(?<!\bwe\ )(?<!bank\ )\b(?:drafts?|unsigned|mark-?up\ of|redline)\b(?!\ (?:an?|my)\b)|\bproposed(?=\ {_WORDS}{{0,3}}(?:{_DOCUMENT}|amendment))",
    ),
    (
        "original",
        rf"\boriginally\b|\boriginal(?=\ {_WORDS}{{0,4}}{_DOCUMENT})|\b(?:was|were)\ the\ original\b",
    ),
    (
        "earlier",
        rf"""\b(?:old|older|previous|prior|earlier|former|superseded|outdated)(?=\ {_WORDS}{{0,4}}{_DOCUMENT})|\bpreviously\b
              | \b(?:it|that|we|they|there|i)\ used?\ to\b|\bused?\ to\ be\b|\b(?:was|were)\ the\ (?:old|previous)\b
              | \bbefore\ (?:the|it\ was|that\ was|they)\ (?:\w+\ ){{0,2}}?(?:amend|var|chang|addend|restat|updat|side\ letter|new\ {_DOCUMENT})\w*""",
    ),
    (
        "later",
        rf"\b(?:new|upcoming|future|next|incoming|forthcoming|revised)(?=\ {_WORDS}{{0,4}}{_DOCUMENT})(?<!a\ new)",
    ),
)
_ASKS_FOR = {kind: re.compile(pattern, re.IGNORECASE | re.VERBOSE) for kind, pattern in _KINDS}
_EDITION = re.compile(
    rf"\b(?:(?:version|edition|issue|rev|revision)\ |v)\d{{1,2}}(?:\.\d)?\b|\b{_NTH}\ edition|\b(?P<year>(?:19|20)\d\d)(?=\ {_WORDS}{{0,4}}{_DOCUMENT})",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_FOR_CHANGES = re.compile(
    r"(?i)\b(?:chang\w+|do(?:es)? to|do\W*$|alter\w*|amend(?:ed|s)?|var(?:y|ied)|effect|add(?:ed)?|delet\w+|agreed?|say|summar\w+|in)\b"
)
_ABOUT = re.compile(
    r"(?i)\b(?:change[ds]?|do|say|alter|agreed?)\b.*?\b(?:about|to|on|regarding|in|for|with) (?=\w)"
)
_BEFORE_A_TIME = re.compile(
    r"(?i)\b(?:back )?(?P<word>in|during|on|as (?:of|at)|from|after|before|for|starting) (?:the )?(?:(?:early|late|mid|end of|start of)[ -])?$"
)
_OF_A_DOCUMENT = re.compile(
    r"(?i)\b(?:signed|dated|made|entered|executed|agreed|issued|sent|joined|started|hired|filed|agreement|contract|letter)(?: into)? $"
)
_PAST = re.compile(r"(?i)\b(?:was|were|did|had|could|used to|back in|paid|applied|as (?:of|at))\b")
_YEAR = re.compile(r"(?i)\b(?:(?:19|20)\d\d\b(?![-/])|(?P<near>last|next) year\b)")


@dataclass(frozen=True)
class AskedVersion:
    # The first and the last day of a time that it names.
    period: tuple[str, str] | None = None
    kind: VersionKind | None = None
    # What it says of the amendment or the edition: a number, a year or a month, and a word such as "addendum".
    number: tuple[int, ...] = ()
    date: str = ""
    noun: str = ""
    is_the_latest: bool = False
    asks_for_changes: bool = False
    # The words that said so, and that say nothing of the clause that is wanted.
    phrases: tuple[str, ...] = ()

    def without_its_phrases(self, text: str) -> str:
        for phrase in self.phrases:
            text = text.replace(
                phrase, "the agreement" if self.kind == "amendment" and phrase == self.phrases[0] else " "
            )
        return squeezed(text)

    def subject_of(self, text: str) -> str:
        """Returns what is left to look for, once the family and its member are chosen."""
        about = _ABOUT.search(text) if self.asks_for_changes else None
        return text[about.end() :] if about else self.without_its_phrases(text)


def asked_version(question: str, as_of: str) -> AskedVersion:
    earlier = _ASKS_FOR["earlier"].search(question)
    for match in () if earlier or _ASKS_FOR["draft"].search(question) else _AMENDMENT.finditer(question):
        if asked := _amendment(question, match):
            return asked
    period, span = _period(question, as_of)
    phrases = (question[slice(*span)],) if period else ()
    rest = blanked(question, [span])
    for kind, pattern in _ASKS_FOR.items():
        if (found := pattern.search(rest)) and not (period and kind != "draft"):
            return AskedVersion(period, kind, phrases=(*phrases, *[found[0]] * (kind != "all")))
    if edition := _EDITION.search(rest):
        return AskedVersion(period, "edition", number_in(edition[0]), edition["year"] or "", phrases=phrases)
    return AskedVersion(period, phrases=phrases)


def _amendment(question: str, match: re.Match[str]) -> AskedVersion | None:
    is_singled_out = match["nth"] or match["when"] or match["number"]
    is_the_subject = bool(
        re.search(
            r"(?i)\bwhat(?:'s| did| does| has| will| is| was| changed| changes)?(?: \w+){0,2} $",
            question[: match.start()],
        )
    )
    is_definite = match["before"] is not None
    asks = (
        bool(_ASKS_FOR_CHANGES.search(f"{question[: match.start()][-12:]} {question[match.end() :]}"))
        and is_the_subject
    )
    is_one = (is_singled_out and (match["sure"] or is_definite or match["number"])) or (
        is_definite and (match["sure"] or asks)
    )
    if not is_one or re.match(
        r"(?i) (?:clause|process|procedure|fee|provision|of credit)", question[match.end() :]
    ):
        return None
    when = match["when"] or ""
    start = match.start() if not match["before"] else match.end("before")
    return AskedVersion(
        kind="amendment",
        number=number_in(match[0].replace(match["perhaps"] or "\0", "amendment")),
        date=next((each.iso for each in dates_in(when)), when.strip()),
        noun=(match["sure"] or match["perhaps"]).lower(),
        is_the_latest=(match["nth"] or "").lower().startswith(("la", "most")),
        asks_for_changes=asks,
        phrases=(question[start : match.end()],),
    )


def _period(question: str, as_of: str) -> tuple[tuple[str, str] | None, Span]:
    times = [(each.start, each.end, each.iso) for each in dates_in(question)]
    for year in _YEAR.finditer(question):
        near = {"last": -1, "next": 1}.get((year["near"] or "").lower())
        times.append((*year.span(), str(int(as_of[:4]) + near) if near else year[0]))
    for start, end, iso in times:
        lead = _BEFORE_A_TIME.search(question[:start])
        is_relative = question[start:end].lower().endswith("year")
        if not (lead or is_relative) or re.match(
            rf"(?ix)(?:'s)?\ {_WORDS}{{0,2}}{_DOCUMENT}", question[end:]
        ):
            continue
        start = lead.start() if lead else start
        first, last = _days(iso)
        word = lead["word"].lower() if lead else ""
        if word == "before":
            first = last = _days(str(int(iso) - 1))[1] if len(iso) == 4 else first
        elif word in ("from", "after", "starting"):
            first = last
        # A time that has passed is asked about in the past tense. "The volume for 2024" may be a row of today's table.
        if not _OF_A_DOCUMENT.search(question[:start]) and (
            first > as_of
            or _PAST.search(question)
            or (word == "in" and first[:4] < as_of[:4] and not _is_present(question))
        ):
            return (first, min(last, as_of) if first <= as_of else last), (start, end)
    return None, (0, 0)


def _is_present(question: str) -> bool:
    return bool(re.search(r"(?i)\b(?:is|are|do|does|can|must|should|what'?s)\b", question))


def _days(iso: str) -> tuple[str, str]:
    year, month, day = (*iso.split("-"), "", "")[:3]
    last = day or calendar.monthrange(int(year), int(month or 12))[1]
    return f"{year}-{month or '01'}-{day or '01'}", f"{year}-{month or 12}-{last}"

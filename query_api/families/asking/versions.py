"""Reads which version of a document a question asks for, or which time. Most ask for neither."""

import re
from dataclasses import dataclass
from typing import Literal

from processors.text.language.dates import dates_in
from processors.text.language.spans import squeezed
from processors.text.lineage.titles import number_in
from query_api.families.asking.periods import Period, period_asked

# With `all` it asks what has changed, and so wants every version that was ever in force.
VersionKind = Literal["draft", "earlier", "original", "later", "edition", "amendment", "all"]

_FLAGS = re.IGNORECASE | re.VERBOSE
_DOCUMENT = r"""(?:polic(?:y|ies)|handbook|manual|agreement|contract|lease|licen[cs]e|version|edition|deal|terms|rules?
    |procedure|code|wording|one|msa|sop|standard|guidelines?|document)\b"""
_WORD = r"(?:(?!(?:to|for|in|on|is|do|does|and|under|say|said|was|of|the)\b)[\w&'’-]+\ )"
_BEFORE_A_DOCUMENT = rf"(?=\ {_WORD}{{0,4}}{_DOCUMENT})"
_DEFINITE = r"(?:(?<=\bthe\ )|(?<=\bour\ )|^)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NTH = r"(?:first|second|third|fourth|fifth|sixth|\d(?:st|nd|rd|th)|latest|last|most\ recent)"
_AMENDMENT = re.compile(
    rf"""\b(?:(?:(?:the|our|that)\ |(?=\w+['’]s\ ))(?P<before>{_WORD}{{0,4}}?))?
        (?P<nth>{_NTH}\ )?(?P<when>(?:{_MONTH}\ )?(?:19|20)\d\d\ )?
        (?:(?P<sure>amendment|addendum|side\ letter|deed\ of\ (?:variation|amendment)|amending\ agreement
                |variation\ (?:agreement|deed|letter)|supplemental\ (?:deed|letter|agreement)|change\ (?:order|note))
          | (?P<perhaps>variation|letter|extension|modification|supplement(?:al)?|deed|rider|circular))\b
        (?P<number>\ (?:no\.?\ ?|number\ |\#)?(?:\d{{1,2}}|one|two|three|(?-i:[A-D]|I{{2,3}}))\b)?
        (?!\ (?:clause|process|procedure|fee|provision|of\ credit))""",
    _FLAGS,
)
# "Who must approve a draft contract?" asks about drafts, and not for one.
_DRAFT = re.compile(
    rf"""(?<!\bto\ )(?<!\bi\ )(?<!\bwe\ )(?<!bank\ )(?:(?<!\ba\ )(?<!\ban\ )(?<!\bany\ )|(?<=there\ a\ ))
        \b(?:draft|unsigned|mark-?up\ of|redline)\b(?!\ (?:an?|my|contracts|agreements|documents|policies)\b)
      | (?<=\bthe\ )drafts\b
      | \bproposed(?=\ {_WORD}{{0,3}}(?:{_DOCUMENT}|amendment))""",
    _FLAGS,
)
_EARLIER = re.compile(
    rf"""{_DEFINITE}(?:(?:old|older|previous|earlier|former|superseded|outdated){_BEFORE_A_DOCUMENT}
        |prior(?=\ {_DOCUMENT}))
      | \b(?:last\ year's){_BEFORE_A_DOCUMENT}|(?:(?<=was\ the\ )|(?<=were\ the\ ))(?:old|previous)\b
      | \bbefore\ (?:the|it\ was|that\ was|they)\ (?:\w+\ ){{0,2}}?
            (?:amend|vari|chang|addend|restat|updat|side\ letter|new\ {_DOCUMENT})\w*""",
    _FLAGS,
)
_ORIGINAL = re.compile(
    rf"{_DEFINITE}original{_BEFORE_A_DOCUMENT}|(?:(?<=was\ the\ )|(?<=were\ the\ ))original\b", _FLAGS
)
# "I previously worked here" asks for no old edition, so these count only in a question about the past.
_FORMERLY = re.compile(
    r"(?i)^(?:what|how|when|who|did|was|were)\b[^.,]*?\b(?P<words>previously|originally|used? to)\b"
)
_LATER = re.compile(
    rf"""{_DEFINITE}(?:new|upcoming|future|next|incoming|forthcoming)
        (?!\ (?:starter|hire|joiner|employee|parent|staff|customer|supplier|vendor|account)){_BEFORE_A_DOCUMENT}""",
    _FLAGS,
)
_WHAT_CHANGED = re.compile(
    r"(?i)\bwhat(?:'s| has| is)? changed|^(?:how )?(?:has|have|did) (?!i\b)[\w ']{0,50}change|\bchanges? between"
)
_COMPARES = re.compile(r"(?i)\b(?:compar\w+|differ\w*|versus|vs)\b")
_VERSIONS = re.compile(r"(?i)\b(?:versions?|editions?|old|previous|drafts?|signed|original|(?:19|20)\d\d)\b")
_EDITION = re.compile(
    rf"""\b(?:(?:version|edition|issue|rev|revision)\ |v)\d{{1,2}}(?:\.\d)?\b|\b{_NTH}\ edition
      | \b(?P<year>(?:19|20)\d\d){_BEFORE_A_DOCUMENT}""",
    _FLAGS,
)
_WHAT = re.compile(
    r"(?i)\b(?:what(?:'s| did| does| has| will| is| was| changed| changes)?|summari[sz]e)(?: \w+){0,2} $"
)
_DOES = re.compile(
    r"(?i)\b(?:chang\w+|do|alter\w*|amend\w*|var\w+|effect|add|added|delet\w+|agreed?|say|summar\w+|in)\b"
)
_ABOUT = re.compile(
    r"(?i)\b(?:change[ds]?|do|say|alter|agreed?)\b.*?\b(?:about|to|on|regarding|in|for|with) (?=\w)"
)


@dataclass(frozen=True)
class AskedVersion:
    period: Period | None = None
    kind: VersionKind | None = None
    # What it says of the amendment or the edition: a number, a year or a month, and a word such as "addendum".
    number: tuple[int, ...] = ()
    date: str = ""
    noun: str = ""
    is_the_latest: bool = False
    asks_for_changes: bool = False
    # As in "what does it say about rent?".
    is_on_a_point: bool = False
    # The words that said so, and that say nothing of the clause that is wanted.
    phrases: tuple[str, ...] = ()

    def without_its_phrases(self, text: str) -> str:
        for phrase in self.phrases:
            text = text.replace(phrase, "the agreement" if self.kind == "amendment" else " ")
        return squeezed(text)

    def subject_of(self, text: str) -> str:
        """Returns what is left to look for, once the family and its member are chosen."""
        about = _ABOUT.search(text) if self.asks_for_changes else None
        return text[about.end() :] if about else self.without_its_phrases(text)


def asked_version(question: str, as_of: str) -> AskedVersion:
    draft, earlier = _DRAFT.search(question), _EARLIER.search(question)
    for match in () if draft or earlier else _AMENDMENT.finditer(question):
        if asked := _amendment(question, match):
            return asked
    if _WHAT_CHANGED.search(question) or (_COMPARES.search(question) and _VERSIONS.search(question)):
        return AskedVersion(kind="all", noun="draft" if draft else "")
    period, span = period_asked(question, as_of) or (None, (0, 0))
    phrases = (question[slice(*span)],) if period else ()
    if draft:
        return AskedVersion(period, "draft", phrases=(*phrases, draft[0]))
    if period:
        return AskedVersion(period, phrases=phrases)
    kinds: tuple[tuple[VersionKind, re.Match[str] | None], ...] = (
        ("original", _ORIGINAL.search(question)),
        ("earlier", earlier),
        ("later", _LATER.search(question)),
    )
    for kind, found in kinds:
        if found:
            return AskedVersion(kind=kind, phrases=(found[0],))
    if (formerly := _FORMERLY.match(question)) and not re.search(
        r"(?i)\b(?:is|are|be|can|do) .*use", formerly[0]
    ):
        words = formerly["words"]
        return AskedVersion(kind="original" if words.lower() == "originally" else "earlier", phrases=(words,))
    edition = _EDITION.search(question)
    return (
        AskedVersion(None, "edition", number_in(edition[0]), edition["year"] or "")
        if edition
        else AskedVersion()
    )


def _amendment(question: str, match: re.Match[str]) -> AskedVersion | None:
    """Returns None for "can I get an extension?", which speaks of no document."""
    before, is_definite = question[: match.start()], match["before"] is not None
    asks = bool(_WHAT.search(before) and _DOES.search(f"{before[-12:]} {question[match.end() :]}"))
    is_singled_out = match["number"] or ((match["nth"] or match["when"]) and (match["sure"] or is_definite))
    if not (is_singled_out or (is_definite and (match["sure"] or asks))):
        return None
    when = match["when"] or ""
    return AskedVersion(
        kind="amendment",
        number=number_in(match[0].replace(match["perhaps"], "amendment") if match["perhaps"] else match[0]),
        date=next((each.iso for each in dates_in(when)), when.strip()),
        noun=(match["sure"] or match["perhaps"]).lower(),
        is_the_latest=(match["nth"] or "").lower().startswith(("la", "most")),
        asks_for_changes=asks,
        is_on_a_point=bool(re.search(r"(?i)\b(?:about|regarding)\b", question[match.end() :])),
        phrases=(question[match.end("before") if match["before"] else match.start() : match.end()],),
    )

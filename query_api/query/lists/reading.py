"""Turns a question that asks which contracts, or how many, into conditions on the register."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from more_itertools import split_when

from processors.text.cards.search_words import KIND_OF
from processors.text.language.spans import Span, blanked, squeezed
from processors.text.language.words import singular
from query_api.permitted_index import PermittedIndex
from query_api.query.lists.provisions import FILLER_WORDS, has_a_subject, provisions_in
from query_api.query.lists.values import values_in
from query_api.query.parse.question import ParsedQuestion, parse
from query_api.query.parse.references import COMPANY_FORMS, PLURAL
from query_api.query.parse.tasks import says_this_contract
from query_api.query.parse.words import STOP_WORDS, Word, split_words
from query_api.register.where import PARTY, Condition, Filter
from schemas.model.conversations import Turn

_FLAGS = re.IGNORECASE | re.VERBOSE
_ANY_KIND = "contracts|agreements|deals|arrangements"
_A_KIND = "ndas|mndas|leases|subleases|tenancies|licen[cs]es|msas|sows|spas|letters|deeds|statements of work"
_ROLES = """suppliers vendors customers clients counterparties partners landlords tenants licensees licensors
    distributors resellers agents agencies contractors subcontractors consultants manufacturers providers carriers sponsors
    franchisees subscriptions partnerships distributorships ones"""
_OTHERS = "|".join(_ROLES.split())
_MODIFIERS = r"(?P<modifiers>(?:[\w'’&./-]+\ ){0,6}?)"
_WHICH = re.compile(
    rf"""(?:\b(?:which|what|how\ many|list|show|find|pull|give\ me|identify|flag|count|name|number\ of|get\ me
            |schedule\ of)\b
            |\b(?:are\ there|do\ we\ have|have\ we(?:\ got)?|do|does|have|has|are|is\ there|^)\ ?any\b|^\W*all\b)
        [:,]?\ {_MODIFIERS}(?P<head>{_ANY_KIND}|{_A_KIND}|{_OTHERS}|documents|policies|files
            |(?:(?<=any\ )|(?<=every\ )|(?<=each\ ))(?:contract|agreement|nda|lease|deal)
            |(?<=of\ )(?:those|these|them))\b""",
    _FLAGS,
)
_LABEL = re.compile(rf"^\W*{_MODIFIERS}(?P<head>{_ANY_KIND}|{_A_KIND})\b", _FLAGS)
_BARE = re.compile(
    r"""^\W*(?P<modifiers>)(?:(?:list|show\ me|have\ we|do\ we\ have|is\ there)\ )?
        (?P<head>(?:any|every)thing|what(?:['’]s|\ is)\ (?=due|coming|up|exp)|what\ (?:have|do)\ we
            |what(?=\ (?:expires|renews|ends))
            |where(?=\ (?:do|does|can|is|are|have|did|must|may)(?:n?['’]t)?\ ))""",
    _FLAGS,
)
_OF_THOSE, _THEN = re.compile(r"(?i)\b(?:which|how many|any) of (?:those|these|them)\W*\b(?!\w+s\b)"), " → "
_WE_HAVE = re.compile(r"(?i)\bdo(?:es)? (?:the |our )(?:(?!not )\w+ ){1,3}?(?:have|hold)\b(?! to\b)")
_DESCRIBES = re.compile(r"evergreen|renew|rolling|exclusive|uncapped|assignable|terminable|cancell?able")
_NO_KIND = """of our the my all every each any those these us me up out there vendor vendors supplier suppliers customer
    customers client clients commercial signed executed existing current active live other material third party firm
    company s mutual legal many total are is do a list i to see know which in under we have got for need"""
_NO_KIND_WORDS = frozenset(_NO_KIND.split())
_BEFORE_A_PARTY = frozenset(("with", "between", "involving", "from", "by", "against"))
_OTHER_NAME = re.compile(r"(?i)[\s(,]*(?:/|or|and|f/?k/?a|formerly(?: known as)?|was|now|aka)[\s(]*")


@dataclass
class ListQuestion:
    # With those of the earlier lists that it narrows.
    text: str
    # It says "which contracts" or the like in so many words, and so is a list even if no term fits.
    is_explicit: bool
    of_agreements: bool = True
    conditions: list[Filter] = field(default_factory=list)
    # Words before the noun that may give a kind, as in "equipment hire agreements".
    kinds: list[str] = field(default_factory=list)
    # A noun that is itself a kind, such as "lease".
    noun: str = ""
    # What is asked for and is no term. The documents must be searched for it.
    subject: str = ""
    # Words that narrow a provision, and that no filter can apply.
    further_words: list[str] = field(default_factory=list)
    is_plain: bool = True

    def narrow(self, earlier: "ListQuestion") -> None:
        self.text = f"{earlier.text}{_THEN}{self.text}"
        self.conditions, self.kinds = [*earlier.conditions, *self.conditions], self.kinds or earlier.kinds
        self.noun = self.noun or earlier.noun
        self.subject, self.is_plain = self.subject or earlier.subject, self.is_plain and earlier.is_plain


async def read_list(
    question: ParsedQuestion, index: PermittedIndex, as_of: str, last_turn: Turn | None = None
) -> ListQuestion | None:
    if not question.interpret or len(index.filters.documents or ()) == 1:
        return None
    if not (last_turn and _OF_THOSE.search(question.text)):
        return await _read(question, index, as_of)
    parts = [await parse(each, index) for each in last_turn.topic.split(_THEN)]
    *earlier, asked = [await _read(each, index, as_of) for each in (*parts, question)]
    if not asked or not all(earlier):
        return None
    for each in filter(None, reversed(earlier)):
        asked.narrow(each)
    return asked


async def _read(question: ParsedQuestion, index: PermittedIndex, as_of: str) -> ListQuestion | None:
    text = blanked(question.text, _exclusions(question))
    # In "hire agreements, which ones have we got?", the label says more than the question.
    which, label = _WHICH.search(text), _LABEL.search(text)
    asking = (label if label and which and which["head"] == "ones" else which) or label or _BARE.search(text)
    if not asking or _is_about_one(question, asking):
        return None
    head = squeezed(asking["head"].lower())
    is_a_noun = bool(
        re.fullmatch(f"{_ANY_KIND}|{_A_KIND}", head) or re.fullmatch(_ANY_KIND + "|ndas|leases", f"{head}s")
    )
    asked = ListQuestion(
        question.text, asking.re is _WHICH and is_a_noun, head not in ("documents", "policies", "files")
    )
    taken = values_in(text, as_of) if asked.of_agreements else []
    spans = [span for some, _ in taken for span in some]
    spans += (each.span() for each in _WE_HAVE.finditer(text) if each.start() >= asking.end() - 1)
    parties = list(_parties(question, blanked(text, spans), asking))
    asked.conditions += (condition for _, condition in (*taken, *parties))
    left = blanked(text, [*spans, *(span for span, _ in parties)])
    modifiers = [
        e.key for e in split_words(left[slice(*asking.span("modifiers"))]) if e.key not in _NO_KIND_WORDS
    ]
    if not STOP_WORDS.isdisjoint(set(modifiers) - {"and", "or", "how"}):
        return None
    described = (
        await provisions_in(" ".join(modifiers), index) if _DESCRIBES.search(" ".join(modifiers)) else None
    )
    asked.conditions += described.conditions if described else ()
    asked.kinds = [] if described else modifiers
    if re.fullmatch(_A_KIND, head) or head in ("nda", "lease"):
        asked.noun = "sow" if "of" in head else singular(head).replace("mnda", "nda")
    rest = squeezed(blanked(left, [asking.span()]))
    if asked.of_agreements and (
        found := await provisions_in(rest, index, "nda" in (asked.noun, *asked.kinds))
    ):
        asked.conditions += (each for each in found.conditions if each not in asked.conditions)
        asked.is_plain, asked.further_words = found.is_plain, found.further_words
    elif has_a_subject(rest):
        asked.subject = rest
    if not asked.of_agreements:
        return asked if re.search(r"(?i)\b(?:mention|refer|contain|cite|talk|discuss)", text) else None
    is_a_label = asking.re is _LABEL and split_words(text)[0].key not in (
        "how",
        "why",
        "when",
        "who",
        "can",
        "do",
        "is",
    )
    has_terms = asked.conditions and not asked.subject and (is_a_label or asking.re is not _LABEL)
    is_a_kind = is_a_label and (asked.kinds or asked.noun) and re.search(r"(?i)\bwhich\b", text)
    return asked if asked.is_explicit or has_terms or is_a_kind else None


def _exclusions(question: ParsedQuestion) -> Iterator[Span]:
    """Yields the words of "other than the Bosch NDA", which resolving applies."""
    for each in filter(question.excludes, question.references):
        opening = re.search(
            r"(?i)(?:other than|apart from|but not|\w+)\s+$", question.text[: each.words[0].start]
        )
        yield opening.start() if opening else each.words[0].start, each.words[-1].end


def _is_about_one(question: ParsedQuestion, asking: re.Match[str]) -> bool:
    """Returns True for "which licences does the Zix deal grant?", whose plural is a subject of one contract."""
    named = (
        each
        for each in question.references
        if each.noun.key not in PLURAL and each.words[0].key in ("the", "our", "this")
        if not question.excludes(each) and not asking.start() <= each.noun.start < asking.end()
    )
    is_a_subject = not re.fullmatch(r"(?i)contracts|agreements|deals|ndas", asking["head"])
    return (is_a_subject and says_this_contract(question.text)) or any(
        is_a_subject or any(word.capital for word in each.words) for each in named
    )


def _parties(question: ParsedQuestion, text: str, asking: re.Match[str]) -> Iterator[tuple[Span, Condition]]:
    """Yields each name that follows "with" or the like, or that stands before the noun."""

    def is_a_name(word: Word) -> bool:
        usage = question.word_usage.get(word.key)
        is_a_party = usage is not None and usage.as_party > 0
        if not word.has_content or word.key in FILLER_WORDS or word.key in KIND_OF:
            return False
        if word.capital and word.text[-1].islower():
            return is_a_party or usage is None or not usage.documents or usage.as_name * 2 > usage.documents
        return is_a_party and usage is not None and usage.as_name * 2 > usage.documents

    words = split_words(text)
    runs = split_when(
        words, lambda a, b: is_a_name(a) != is_a_name(b) or text[a.end : b.start].strip(" &.-'’") != ""
    )
    names, start, end = list[str](), 0, 0
    for run in (each for each in runs if is_a_name(each[0])):
        before = [each.key for each in words if each.end <= run[0].start and each.key != "the"][-1:]
        name = text[
            run[0].start : (next((w for w in reversed(run) if w.key not in COMPANY_FORMS), run[0])).end
        ]
        if names and _OTHER_NAME.fullmatch(text, end, run[0].start):
            names, end = [*names, name], run[-1].end
        elif not names and (_BEFORE_A_PARTY.intersection(before) or run[0].start < asking.end("modifiers")):
            names, start, end = [name], run[0].start, run[-1].end
    if names:
        is_both = re.search(r"(?i)\bbetween (?:the )?$", text[:start])
        for some in ([each] for each in names) if is_both else [names]:
            yield (start, end), Condition(PARTY, tuple(some))

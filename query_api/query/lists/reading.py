"""Turns a question that asks which contracts, or how many, into conditions on the register."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from processors.text.cards.search_words import KIND_OF
from processors.text.language.spans import Span, blanked, squeezed
from query_api.permitted_index import PermittedIndex
from query_api.query.lists.asking import Asking, find_asking, kinds_in
from query_api.query.lists.parties import parties_in
from query_api.query.lists.provisions import AskedProvisions, provisions_in, subject_words
from query_api.query.lists.values import values_in
from query_api.query.parse.question import ParsedQuestion, parse
from query_api.query.parse.references import PLURAL
from query_api.query.parse.tasks import says_this_contract
from query_api.register.where import Filter, names_in
from schemas.model.conversations import LONGEST_TOPIC, Turn
from schemas.model.terms import MAIN_PROVISIONS
from schemas.names import Address

_OF_THOSE = re.compile(r"(?i)\b(?:which|how many|any) of (?:those|these|them)\b(?! (?:contracts|agreements))")
_IS_DEFINITE = re.compile(r"(?i)\b(?:the|our|this)(?: [\w'’-]+)?$")
_BEYOND_DOUBT = 0.9
_THEN = " → "
_WE_HAVE = re.compile(r"(?i)\bdo(?:es)? (?:the |our )(?:(?!not )\w+ ){1,3}?(?:have|hold)\b(?! to\b)")
_SPEAKS_OF = re.compile(
    r"(?i)\b(?:mention|refer|contain|cite|talk|discuss|cover|includ|about|concern|relat|clause|provision|requir|allow)"
)
_ASKS_FOR_A_RULE = re.compile(
    r"(?i)\W*(?:compar\w+|summari[sz]e|who|why|when|should|must|how (?!many)"
    r"|(?:can|may) (?:i|we) (?!get|see|have)|(?:am i|are we) allowed)\b"
)
_QUOTES_WORDS = re.compile(r"(?i)^\W*(?:that )?(?:mention|refer|use the (?:word|phrase))")
_OF_ONESELF = re.compile(r"(?i)\b(?:i|me|my|to do)\b")
_LEAVES_OUT = re.compile(r"(?i)\b(?:except|other than|excluding|filter out|leave out)\b")


@dataclass
class ListQuestion:
    # With those of the earlier lists that it narrows.
    text: str
    # As `Asking` has them.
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
    # What the earlier lists left out by name.
    excluded: tuple[Address, ...] = ()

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
    if len(last_turn.topic) >= LONGEST_TOPIC:
        # Its first conditions have been cut off.
        return None
    parts = [await parse(each, index) for each in last_turn.topic.split(_THEN)]
    *earlier, asked = [await _read(each, index, as_of) for each in (*parts, question)]
    if not asked or not all(earlier):
        return None
    asked.excluded = last_turn.excluded
    for each in filter(None, reversed(earlier)):
        asked.narrow(each)
    return asked


async def _read(question: ParsedQuestion, index: PermittedIndex, as_of: str) -> ListQuestion | None:
    text = blanked(question.text, _exclusions(question))
    if not (asking := find_asking(text)) or _is_about_one(question, asking):
        return None
    asked = ListQuestion(question.text, asking.is_explicit, asking.of_agreements, noun=asking.kind)
    if not asking.of_agreements:
        asked.subject = squeezed(text[asking.noun[1] : asking.sentence[1]])
        return asked if _SPEAKS_OF.search(" ".join(asked.subject.split()[:2])) else None
    if not asking.has_a_noun:
        if _OF_ONESELF.search(text, asking.noun[1], asking.sentence[1]):
            return None
        # The other sentences may tell a story, whose days and names are no conditions.
        text = blanked(text, [(0, asking.sentence[0]), (asking.sentence[1], len(text))])
    text = blanked(text, (each.span() for each in _WE_HAVE.finditer(text, asking.noun[1])))
    taken = values_in(text, as_of)
    taken += parties_in(question, blanked(text, (span for spans, _ in taken for span in spans)), asking)
    asked.conditions += (condition for _, condition in taken)
    text = blanked(text, (span for spans, _ in taken for span in spans))
    await _read_provisions(text, asking, asked, index)
    # Any word that is left over may be what a question for one fact is about, as in "what do we pay Acme?".
    is_whole = not (asked.subject or (asking.is_bare and (asked.further_words or not asked.is_plain)))
    is_whole &= asked.is_plain or any(set(names_in([each])) for each in asked.conditions)
    is_a_list = (
        asked.conditions and is_whole and not _ASKS_FOR_A_RULE.match(question.text, asking.sentence[0])
    )
    # "English law contracts" can be nothing but a list.
    lead = text[asking.sentence[0] : asking.modifiers[0]].strip()
    is_a_label = asking.has_a_noun and not (asked.further_words or lead)
    asked.is_explicit |= bool(is_a_list and is_a_label)
    return asked if asked.is_explicit or is_a_list else None


async def _read_provisions(text: str, asking: Asking, asked: ListQuestion, index: PermittedIndex) -> None:
    """Looks before the noun, then after it, and only then in what else the asker says."""
    lead, modifiers, tail = (
        squeezed(text[start:end])
        for start, end in (
            (asking.sentence[0], asking.modifiers[0]),
            asking.modifiers,
            (asking.noun[1], asking.sentence[1]),
        )
    )
    asked.kinds = kinds_in(modifiers)
    of_ndas = "nda" in (asked.noun, *map(KIND_OF.get, asked.kinds))
    # A licence agreement is a kind, and an evergreen one has a provision.
    is_a_kind = any(each in KIND_OF or each == "insurance" for each in asked.kinds[-1:])
    described = None if is_a_kind or not asked.kinds else await provisions_in(modifiers, index)
    if described and described.is_plain:
        asked.conditions, asked.kinds = [*asked.conditions, *described.conditions], []
    found = await provisions_in(tail, index, of_ndas, bool(_LEAVES_OUT.search(lead)))
    if found and _QUOTES_WORDS.search(tail) and not set(names_in(found.conditions)) <= MAIN_PROVISIONS.keys():
        # "Which contracts mention escrow?" is not only about source code.
        found = None
    if found and asking.is_bare and found.probability < _BEYOND_DOUBT:
        found = None
    if not (found or subject_words(tail)) and asking.noun[0] > asking.sentence[0] and not asking.is_bare:
        found = await _plain(lead, index, of_ndas)
    if not found and (not asked.conditions or re.search(r"(?i)\bof those\b", text)):
        found = await _plain(squeezed(blanked(text, [asking.sentence])), index, of_ndas)
        found = found if len(subject_words(tail)) < 2 else None
    if found:
        asked.conditions += (each for each in found.conditions if each not in asked.conditions)
        asked.is_plain, asked.further_words = found.is_plain, found.further_words
    elif subject_words(tail) and (not asked.conditions or _SPEAKS_OF.search(tail)):
        asked.subject = tail
    elif subject_words(tail):
        asked.is_plain, asked.further_words = False, subject_words(tail)
    elif not (asked.conditions or asked.kinds or asked.noun) and not asking.is_explicit:
        asked.subject = lead


async def _plain(words: str, index: PermittedIndex, of_ndas: bool) -> AskedProvisions | None:
    found = await provisions_in(words, index, of_ndas)
    return found if found and found.is_plain else None


def _exclusions(question: ParsedQuestion) -> Iterator[Span]:
    """Yields the words of "other than the Bosch NDA", which resolving applies."""
    for each in filter(question.excludes, question.references):
        opening = re.search(
            r"(?i)(?:other than|apart from|but not|\w+)\s+$", question.text[: each.words[0].start]
        )
        yield opening.start() if opening else each.words[0].start, each.words[-1].end


def _is_about_one(question: ParsedQuestion, asking: Asking) -> bool:
    """Returns True for "which licences does the Zix deal grant?", whose plural is a subject of one contract."""
    named = (
        each
        for each in question.references
        if each.noun.key not in PLURAL and _IS_DEFINITE.search(question.text, 0, each.words[0].end)
        if not question.excludes(each) and each.noun.start != asking.noun[0]
        if asking.sentence[0] <= each.noun.start < asking.sentence[1]
    )
    if re.search(r"(?i)\banything in (?:the|our|this) ", question.text):
        return not re.match(r"(?i)\w+s$", question.text[slice(*asking.noun)])
    is_a_subject = not re.match(r"(?i)contract|agreement|deal|nda", question.text[slice(*asking.noun)])
    return (is_a_subject and says_this_contract(question.text)) or any(
        (is_a_subject and (each.names or each.kinds)) or any(word.capital for word in each.words)
        for each in named
    )

"""Reads the conditions of a question, given the words by which it asks for a list."""

import re

from processors.text.cards.search_words import KIND_OF
from processors.text.language.spans import blanked, squeezed
from query_api.permitted_index import PermittedIndex
from query_api.query.lists.asking import Asking, Cue, kinds_in
from query_api.query.lists.list_question import ListQuestion
from query_api.query.lists.parties import parties_in
from query_api.query.lists.provisions import provisions_in, subject_words
from query_api.query.lists.values import values_in
from query_api.query.parse.asked_terms import asked_term
from query_api.query.parse.question import ParsedQuestion
from query_api.register.where import names_in
from schemas.model.terms import MAIN_PROVISIONS, TERMS

_BEYOND_DOUBT = 0.9
_OF_EACH = re.compile(r"(?i)\b(?:each|every|all)(?: one)?(?: of)?(?: the| our| my)? |\band their\b")
_ASKS_FOR_A_VALUE = re.compile(
    r"(?i)^\W*(?:when|what|which law|how long)\b|\b(?:and|with) their\b|\b(?:of|for) (?:each|every|all)\b"
)
# In "when does each contract without insurance expire?", this is "without insurance".
_NARROWS = re.compile(
    r"(?i)\s+(?:with|without|that|which|having|have|has|lack\w*)\b(?! their).*?(?= (?:expire|end|start|renew)\W*$|$)"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:one|it|that|this|those|these)\W*$")
_BEFORE_ITS_LACK = re.compile(r"(?i)\b(?:no|without|zero)$")
_WE_HAVE = re.compile(r"(?i)\bdo(?:es)? (?:the |our )(?:(?!not )\w+ ){1,3}?(?:have|hold)\b(?! to\b)")
_SPEAKS_OF = re.compile(
    r"(?i)\b(?:mention|refer|contain|cite|talk|discuss|cover|includ|about|concern|relat|clause|provision|requir|allow)"
)
_ASKS_FOR_A_RULE = re.compile(
    r"(?i)\W*(?:is it|do(?:es)? (?:all|every|each) (?:\w+ ){1,3}need|compar\w+|summari[sz]e"
    r"|who|why|when|should|must|how (?!many)"
    r"|(?:can|may) (?:i|we) (?!get|see|have)|(?:am i|are we) allowed)\b"
)
_QUOTES_WORDS = re.compile(r"(?i)^\W*(?:that )?(?:mention|refer|use the (?:word|phrase))")
_OF_ONESELF = re.compile(r"(?i)\b(?:i|me|my|to do)\b")
_LEAVES_OUT = re.compile(r"(?i)\b(?:except|other than|excluding|filter out|leave out)\b")


async def read_conditions(
    asking: Asking, question: ParsedQuestion, text: str, index: PermittedIndex, as_of: str
) -> ListQuestion | None:
    asked = ListQuestion(
        question.text,
        asking.is_explicit,
        asking.of_agreements,
        noun=asking.kind,
        is_faint=asking.cue <= Cue.PLURAL,
    )
    if not asking.of_agreements:
        asked.subject = squeezed(text[asking.noun[1] : asking.sentence[1]])
        return asked if _SPEAKS_OF.search(" ".join(asked.subject.split()[:2])) else None
    if asking.cue < Cue.NOUN:
        if _OF_ONESELF.search(text, asking.noun[1], asking.sentence[1]):
            return None
        # The other sentences may tell a story, whose days and names are no conditions.
        text = blanked(text, [(0, asking.sentence[0]), (asking.sentence[1], len(text))])
    text = blanked(text, (each.span() for each in _WE_HAVE.finditer(text, asking.noun[1])))
    taken = values_in(text, as_of)
    if asking.cue > Cue.FRAGMENT:
        # "Acme liability cap" asks for one fact.
        taken += parties_in(question, blanked(text, (span for spans, _ in taken for span in spans)), asking)
    asked.conditions += (condition for _, condition in taken)
    text = blanked(text, (span for spans, _ in taken for span in spans))
    if asking.cue is Cue.NOUN:
        asked.shown, text = await _value_of_each(text, asking, index)
        asked.is_explicit |= bool(asked.shown)
    await _read_provisions(text, asking, asked, index)
    # Any word that is left over may be what a question for one fact is about, as in "what do we pay Acme?".
    is_whole = not (asked.subject or (asking.cue <= Cue.BARE and (asked.further_words or not asked.is_plain)))
    is_whole &= asked.is_plain or (asking.cue > Cue.PLURAL and bool(names_in(asked.conditions)))
    is_a_list = (
        asked.conditions and is_whole and not _ASKS_FOR_A_RULE.match(question.text, asking.sentence[0])
    )
    # "English law contracts" can be nothing but a list.
    lead = text[asking.sentence[0] : asking.modifiers[0]].strip()
    is_a_label = asking.cue is Cue.NOUN and not (asked.further_words or lead)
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
    described = (
        None
        if is_a_kind or not asked.kinds
        else await provisions_in(modifiers, index, is_left_out=bool(_BEFORE_ITS_LACK.search(lead)))
    )
    if described and described.is_plain:
        asked.conditions, asked.kinds = [*asked.conditions, *described.conditions], []
    found = await provisions_in(
        tail, index, of_ndas, bool(_LEAVES_OUT.search(text, asking.sentence[0], asking.noun[1]))
    )
    if found and _QUOTES_WORDS.search(tail) and not set(names_in(found.conditions)) <= MAIN_PROVISIONS.keys():
        # "Which contracts mention escrow?" is not only about source code.
        found = None
    if found and asking.cue <= Cue.BARE and found.probability < _BEYOND_DOUBT:
        found = None
    if not (found or subject_words(tail)) and asking.noun[0] > asking.sentence[0] and asking.cue > Cue.BARE:
        found = await provisions_in(lead, index, of_ndas)
        found = found if found and found.is_plain else None
    others = squeezed(blanked(text, [asking.sentence]))
    is_all = not (asked.conditions or asked.kinds or asked.noun or subject_words(tail))
    if not found and (not asked.conditions or re.search(r"(?i)\b(?:of|only) those\b", text)):
        found = await provisions_in(others, index, of_ndas)
        # "List the deals." must not give all of them with confidence, after a sentence that says which.
        found = found if found and (found.is_plain or is_all) and len(subject_words(tail)) < 2 else None
    if found:
        asked.conditions += (each for each in found.conditions if each not in asked.conditions)
        asked.is_plain, asked.further_words = found.is_plain, found.further_words
    elif subject_words(tail) and (not asked.conditions or _SPEAKS_OF.search(tail)):
        asked.subject = tail
    elif subject_words(tail):
        asked.is_plain, asked.further_words = False, subject_words(tail)
    elif is_all and not asking.is_explicit:
        asked.subject = lead
    elif is_all and _POINTS_BACK.search(tail) and subject_words(others):
        asked.subject = others


async def _value_of_each(text: str, asking: Asking, index: PermittedIndex) -> tuple[str | None, str]:
    """Returns the term that is asked of each contract, if one is, and the text without the words that ask it."""
    if not (_OF_EACH.search(text) and _ASKS_FOR_A_VALUE.search(text)):
        return None, text
    narrows = _NARROWS.match(text, asking.noun[1])
    start, end = asking.modifiers[0], narrows.end() if narrows else asking.noun[1]
    found = await asked_term(_OF_EACH.sub(" ", blanked(text, [(start, end)])), index)
    if found and found.is_plain and TERMS[found.name].type != "yes_no":
        return found.name, blanked(text, [(0, start), (end, len(text))])
    return None, text

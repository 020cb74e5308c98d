"""Tells a question about one contract from a list, where both have a plural."""

import re

from query_api.query.lists.asking import Asking, Cue
from query_api.query.parse.question import ParsedQuestion
from query_api.query.parse.references import PLURAL, DocumentReference
from query_api.query.parse.tasks import says_this_contract
from query_api.query.resolve.documents import ResolvedDocuments

# Unlike a reference's own list, this has no "that", which in "contracts that license" points at nothing.
_DEFINITE = frozenset(("the", "our", "this", "my"))
_IS_DEFINITE = re.compile(r"(?i)\b(?:the|our|this)(?: [\w'’-]+)?$")
_UNDER_THE_CONTRACT = re.compile(
    r"(?i)\b(?:under|by|does|did) the (?:contract|agreement)\b(?! (?:with|between)\b)"
)


def is_about_one(question: ParsedQuestion, asking: Asking) -> bool:
    """Returns True for "which licences does the Zix deal grant?", whose plural is a subject of one contract."""
    noun = question.text[slice(*asking.noun)]
    # Statements of work may fall under one agreement, and are still agreements.
    may_lie_within = asking.cue < Cue.NOUN or not asking.of_agreements or asking.kind.startswith("licen")

    def is_definite(each: DocumentReference) -> bool:
        is_placed = may_lie_within and any(word.key in _DEFINITE for word in each.words[:2])
        return is_placed or bool(_IS_DEFINITE.search(question.text, 0, each.words[0].end))

    named = (
        each
        for each in question.references
        if each.noun.key not in PLURAL and is_definite(each)
        if not question.excludes(each) and each.noun.start != asking.noun[0]
        if asking.sentence[0] <= each.noun.start < asking.sentence[1]
    )
    if re.search(r"(?i)\banything in (?:the|our|this) ", question.text):
        return not re.match(r"(?i)\w+s$", noun)
    is_a_subject = not re.match(r"(?i)contract|agreement|deal|nda", noun)
    points_back = says_this_contract(question.text) or (
        may_lie_within and _UNDER_THE_CONTRACT.search(question.text)
    )
    return bool(is_a_subject and points_back) or any(
        (is_a_subject and (each.names or each.kinds)) or any(word.capital for word in each.words)
        for each in named
    )


def names_one(documents: ResolvedDocuments) -> bool:
    """Returns False for the bare "license" of "contracts that license software", which some title may have."""
    for each in (each for each in documents.found if each.singular):
        keys = {word.key for word in each.words}
        if each.certain or not keys or (keys & _DEFINITE and not keys & PLURAL):
            return True
    return False

"""Reads the parties that a list is asked for by."""

import re
from collections.abc import Iterator

from more_itertools import split_when

from processors.text.cards.search_words import KIND_OF
from query_api.query.lists.asking import Asking
from query_api.query.lists.provisions import FILLER_WORDS
from query_api.query.lists.values import Taken
from query_api.query.parse.question import ParsedQuestion
from query_api.query.parse.references import COMPANY_FORMS
from query_api.query.parse.words import Word, split_words
from query_api.register.where import PARTY, Condition

_BEFORE_A_PARTY = frozenset(("with", "w", "between", "involving", "from", "by", "against"))
_OTHER_NAME = re.compile(r"(?i)[\s(,]*(?:/|or|and|f/?k/?a|formerly(?: known as)?|was|now|aka)[\s(]*")


def parties_in(question: ParsedQuestion, text: str, asking: Asking) -> Iterator[Taken]:
    """Takes the text without the words of other conditions. A name that no document has must stand as a party does."""
    words, usage = split_words(text), question.word_usage

    def is_a_party(word: Word) -> bool:
        used = usage.get(word.key)
        return used is not None and used.as_party > 0 and (word.capital or 2 * used.as_name > used.documents)

    def is_a_name(word: Word) -> bool:
        if not word.has_content or word.key in FILLER_WORDS or word.key in KIND_OF:
            return False
        used = usage.get(word.key)
        is_unknown = used is None or 2 * used.as_name >= used.documents
        return is_a_party(word) or (word.capital and word.text.istitle() and is_unknown)

    def are_apart(one: Word, other: Word) -> bool:
        return is_a_name(one) != is_a_name(other) or bool(text[one.end : other.start].strip(" &.-'’"))

    names, start, end = list[str](), 0, 0
    for run in (
        each
        for each in split_when(words, are_apart)
        if is_a_name(each[0]) and each[0].key not in COMPANY_FORMS
    ):
        before = [each.key for each in words if each.end <= run[0].start][-2:]
        is_placed = _BEFORE_A_PARTY.intersection([each for each in before if each != "the"][-1:]) or (
            asking.modifiers[0] <= run[0].start < asking.modifiers[1]
        )
        name = text[run[0].start : next((w for w in reversed(run) if w.key not in COMPANY_FORMS), run[0]).end]
        if names and _OTHER_NAME.fullmatch(text, end, run[0].start):
            names, end = [*names, name], run[-1].end
        elif not names and (is_placed or (is_a_party(run[0]) and before[-1:] != ["the"])):
            names, start, end = [name], run[0].start, run[-1].end
    is_both = re.search(r"(?i)\bbetween (?:the )?$", text[:start])
    is_negated = bool(re.search(r"(?i)(?:\bnot|n['’]t) with (?:the )?$", text[:start]))
    for some in filter(None, [[each] for each in names] if is_both else [names]):
        yield [(start, end)], Condition(PARTY, tuple(some), is_negated)

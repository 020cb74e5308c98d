"""Tells which words of a question are names, from how they are written and how the documents use them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from more_itertools import locate

from processors.text.language.words import folded
from query_api.candidates import CardMatch
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.question import ParsedQuestion
from query_api.query.parse.references import COMPANY_ENDINGS, COMPANY_FORMS, DocumentReference
from query_api.query.parse.tasks import takes_up_a_document
from query_api.query.parse.typos import is_ordinary
from query_api.query.parse.words import Word
from schemas.model.index import MAX_COUNTED, WordUsage

_WIDELY_USED = 100
# With no noun beside it, a word is a name when this share of the documents that use it have it as a party.
_PARTY_SHARE = 0.3


@dataclass(frozen=True)
class NameWords:
    question: ParsedQuestion
    index: PermittedIndex

    def whole_name(self, reference: DocumentReference, cards: Sequence[CardMatch]) -> list[Word]:
        """Returns its one name from the first word on, which in "the 2024 Zix hosting contract" is "Zix"."""
        if not reference.is_one_whole_name:
            return []
        name = [word for word in reference.names[0] if not word.key.isdigit()]
        # Every contract has the initials of "j p morgan", as the letters of its clauses. "p&g" has no more.
        name = [word for word in name if len(word.key) > 1 or word.capital] or name
        if name and takes_up_a_document(name[0]):
            name = name[1:]
        opening = {folded(word) for card in cards for word in card.document.short_parties}

        def starts(word: Word) -> bool:
            # A capital after a sentence's first word may go on its name: "Harbour Instruments", but "Take Zix".
            if word.capital and not name[0].opens_part:
                return True
            if word.key in COMPANY_ENDINGS:
                return False
            if word.key in opening:
                return word.text[0].isupper() or self._is_only_a_party(word)
            return self.is_coined(word) or (word.capital and not self.is_ordinary(word))

        return name[next(locate(name, starts), 0) :]

    def certain(self, name: list[Word], reference: DocumentReference, whole: list[Word]) -> list[Word]:
        """Returns the words that are surely part of a name, if there are any."""
        if capitals := [word for word in name if word.capital or word.quoted]:
            return [word for word in name if word in capitals or (word in whole[:1] and word.opens_part)]
        # Of several unused words before a noun, only the last is its name: the others may be the topic.
        unused = [word for word in name[-1:] if self.is_coined(word) and word.start < reference.noun.start]
        parties = [w for w in reference.parties if not self._usage(w).documents or self.is_only_a_name(w)]
        sure = {*unused, *parties, *reference.surely_a_name, *filter(self.is_coined, whole)}
        return [word for word in name if word in sure or self._is_only_a_party(word)]

    def is_a_companys(self, reference: DocumentReference) -> bool:
        """Returns whether a name in it ends as only a company's does, however it is written."""
        return any(
            after.key in COMPANY_FORMS and any(word in name for name in reference.names)
            for word, after in pairwise(reference.words)
        )

    def goes_on_a_name(self, word: Word) -> bool:
        """Returns False for the "laptop" of "the Zix laptop contract", which only describes it."""
        return word.capital or self.is_party(word)

    def is_party(self, word: Word) -> bool:
        usage = self._usage(word)
        return len(word.key) > 2 and usage.as_party >= max(_PARTY_SHARE * usage.documents, 1)

    def is_coined(self, word: Word) -> bool:
        """Returns whether it was typed as neither the documents nor the language have it."""
        return word.key in self.question.mended or (self.is_unused(word) and not self.is_ordinary(word))

    def is_only_a_name(self, word: Word) -> bool:
        """Returns whether it is no ordinary word, or one that the documents use only for a party."""
        usage = self._usage(word)
        return not self.is_ordinary(word) or 0 < usage.documents == usage.as_party

    def is_ordinary(self, word: Word) -> bool:
        return is_ordinary(word.key, self.index)

    def is_unused(self, word: Word) -> bool:
        return not self._usage(word).documents

    def is_rare(self, word: Word) -> bool:
        return self._usage(word).documents <= _WIDELY_USED

    def rarity(self, word: Word) -> float:
        return math.log(1 + MAX_COUNTED / max(self._usage(word).documents, 1))

    def _is_only_a_party(self, word: Word) -> bool:
        return self.is_party(word) and self.is_only_a_name(word)

    def _usage(self, word: Word) -> WordUsage:
        return self.question.word_usage.get(word.key, WordUsage())

"""Finds the documents that a question names, among those that the asker may read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from processors.text.cards.search_words import kinds_of
from processors.text.language.words import both_numbers
from query_api.candidates import CardMatch
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.question import ParsedQuestion
from query_api.query.parse.references import COLLECTIVE, GENERIC, PLURAL, DocumentReference
from query_api.query.parse.tasks import task_of
from query_api.query.parse.thesaurus import synonyms
from query_api.query.parse.typos import is_ordinary
from query_api.query.parse.words import Word
from query_api.query.resolve.documents import MOST_ANSWERED_APART, ResolvedName
from schemas.model.index import MAX_COUNTED, ChunkKey, WordUsage

# What a word is worth in each field of a card, as a share of its rarity.
_FIELDS = {"parties": 1.0, "file": 0.9, "title": 0.85, "proper": 0.6, "vocabulary": 0.15}
_IN_NAMES = ("parties", "file", "title")
_PAIRS = {"title": 1.5, "parties": 1.0}
_KIND_WORTH, _TITLE_WORTH, _AMENDMENT = 1.5, 0.7, 0.9
_MOST_WORDS = 60
# A card that scores this share of the best is as likely to be the one meant.
_TIE = 0.97
# A contract that scores this share may be its amendment.
_NEAR = 0.85
# A name that fits more than the first number is looked up again, and covers at most the second.
_FEW_DOCUMENTS, _MOST_DOCUMENTS = 24, 200
_WIDELY_USED = 100
# With no noun beside it, a word is a name when this share of the documents that use it have it as a party.
_PARTY_SHARE = 0.3


@dataclass(frozen=True)
class NameMatcher:
    question: ParsedQuestion
    index: PermittedIndex

    async def by_reference(self, reference: DocumentReference) -> list[ResolvedName]:
        """Returns what the reference names: nothing, if it is an ordinary phrase such as "the client agreement"."""
        named = await self._resolve(reference, reference.names)
        if len(reference.names) > 1 and reference.noun.key in PLURAL and not (named and named.addresses):
            return [each for name in reference.names if (each := await self._resolve(reference, [name]))]
        return [named] if named else []

    async def by_party(self) -> list[ResolvedName]:
        """Returns the documents of the parties that a question only mentions, as in "What must Bosch return?"."""
        left = [word for word in self.question.words if word.key not in GENERIC and self._is_party(word)]
        # A party's name may have "Fuel" or "Office" in it, and the question's word is then just that word.
        left = left if any(word.capital or self._is_only_a_name(word) for word in left) else []
        found = []
        while left and (best := _tied(cards := await self._match_cards(left, set()))):
            if not (matched := [word for word in left if ("parties", word.key) in best[0].found]):
                break
            names = [word for word in matched if word.capital or self._is_only_a_name(word)]
            # A policy has no parties, whatever its card took for one.
            if names and (best := [card for card in best if card.document.is_contract]):
                about = [card for card in cards if any(_is_prominent(card, word) for word in names)]
                found.append(_resolved(" ".join(word.text for word in matched), best, names, False, about))
            left = [word for word in left if word not in matched]
        return found

    async def by_subject(self, words: Sequence[Word]) -> ResolvedName | None:
        """Returns what "summarise the handbook" is about, or with no words, the documents that a filter chose."""
        if not words:
            chosen = (
                (await self.index.list_documents(_FEW_DOCUMENTS))[0] if self.index.filters.documents else []
            )
            return (
                ResolvedName("the filter", tuple(each.revision.address for each in chosen))
                if chosen
                else None
            )
        worth = {form: {"title": 1.0, "proper": 0.5} for word in words for form in both_numbers(word.key)}
        fields = (
            ("title", "proper")
            if any(each.is_to_a_contract for each in self.question.references)
            else ("title",)
        )
        fitting = [
            card
            for card in await self.index.match_cards(worth, _FEW_DOCUMENTS)
            if all(any(card.has(name, w.key) for name in fields) for w in words)
        ]
        return (
            _resolved(" ".join(word.text for word in words), _tied(fitting), (), False) if fitting else None
        )

    async def closest(self) -> list[CardMatch]:
        """Returns every likely card, for someone who is looking for documents and will choose among them."""
        words = [word for word in self.question.words if word.has_content]
        cards = await self._match_cards(words, kinds_of([word.key for word in words]))
        names = [word for word in words if word.key not in GENERIC]
        return [
            card
            for card in cards
            if card.score > 0.3 * cards[0].score
            and (not names or any(("vocabulary", w.key) in card.found for w in names))
        ]

    async def _resolve(self, reference: DocumentReference, names: list[list[Word]]) -> ResolvedName | None:
        words, kinds = [word for name in names for word in name], reference.kinds
        if not words:
            return await self._by_kind(reference)
        description = self.question.description if len(self.question.references) == 1 else ()
        hints = [word for word in (*reference.words, *description) if word.has_content]
        typed = reference.as_typed(self.question.text)
        if names != reference.names:
            hints = [word for word in hints if word.key in GENERIC]
            typed = " ".join(word.text for word in (*words, reference.noun))
        needed = [sure for name in names if (sure := self._certain(name, reference))]
        cards = [c for c in await self._match_cards([*words, *hints], kinds) if _is_of_kind(c, kinds)]
        if is_whole := len(whole := self._whole_name(reference)) > 1:
            # "The harbour industries agreement" is no other firm's that has "Industries" in its name.
            cards = [card for card in cards if self._accounts_for(card, whole)]
        fitting = [card for card in cards if self._is_about(card, words, needed)]
        coined = reference.noun.key != "policy" and any(self._is_coined(w) for name in needed for w in name)
        certain = bool(needed) and not reference.is_legislation and (reference.has_an_owner or coined)
        if not fitting:
            missing = ResolvedName(
                typed, words=reference.words, kinds=frozenset(kinds or {reference.noun.key})
            )
            if certain:
                return missing
            # One of a few leases may be "the office lease" without saying so. Of many, there is none to choose.
            by_kind = await self._by_kind(reference)
            if by_kind and is_whole and not cards and len(by_kind.addresses) > MOST_ANSWERED_APART:
                return replace(missing, words=(), certain=False)
            return by_kind
        best = _tied(fitting, 0.75 if reference.noun.key in COLLECTIVE else _TIE)
        titled = [card for card in fitting if all(("title", word.key) in card.found for word in words)]
        if titled and not any(map(self._is_party, words)):
            # "The agency agreement" fits every one of that title equally, whatever their parties are called.
            best = titled
        if not self._is_singled_out(best[0], words, reference):
            return await self._by_kind(reference)
        topical = [
            word for word in words if not (word.capital or word.quoted or _is_prominent(best[0], word))
        ]
        near = [
            card for card in fitting if card.score >= _NEAR * best[0].score or not card.document.is_contract
        ]
        naming = [word for word in reference.words if word not in topical]
        return _resolved(typed, best, naming, certain, near, reference.noun.key not in COLLECTIVE)

    async def _by_kind(self, reference: DocumentReference) -> ResolvedName | None:
        """Returns the contracts of the kind that "the lease" or "our supply agreement" names."""
        if not (kinds := reference.kinds - {"policy"}) or any(word.key == "my" for word in reference.words):
            return None
        typed, words = reference.as_typed(self.question.text), [w for w in reference.words if w.has_content]
        cards = await self._match_cards(words, kinds)
        if not (fitting := [card for card in cards if card.kinds & kinds and card.document.is_contract]):
            return ResolvedName(typed, certain=False) if reference.is_to_a_contract else None
        naming = [word for word in reference.words if not any(word in name for name in reference.names)]
        return _resolved(
            typed, _tied(fitting, _NEAR), naming, False, fitting, reference.noun.key not in PLURAL
        )

    def _is_singled_out(self, card: CardMatch, words: list[Word], reference: DocumentReference) -> bool:
        """Returns False for "the AML rules", where hundreds of documents speak of AML and one is titled so."""
        if reference.is_legislation and not all(
            _is_prominent(card, word, ("file", "title")) for word in words
        ):
            return False
        as_party = not reference.is_legislation and any(("parties", word.key) in card.found for word in words)
        titled = reference.noun.key == "agreement" and ("title", f"{words[-1].key}agreement") in card.found
        return as_party or titled or min(self._usage(word).documents for word in words) <= _WIDELY_USED

    def _certain(self, name: list[Word], reference: DocumentReference) -> list[Word]:
        """Returns the words that are surely part of a name, if there are any."""
        if capitals := [word for word in name if word.capital or word.quoted]:
            return capitals
        # Of several unused words before a noun, only the last is its name: the others may be the topic.
        unused = [word for word in name[-1:] if self._is_coined(word) and word.start < reference.noun.start]
        parties = [w for w in reference.parties if not self._usage(w).documents or self._is_only_a_name(w)]
        sure = {*unused, *parties, *reference.surely_a_name}
        sure |= set(filter(self._is_coined, self._whole_name(reference)))
        return [
            word for word in name if word in sure or (self._is_party(word) and self._is_only_a_name(word))
        ]

    def _is_about(self, card: CardMatch, words: list[Word], needed: list[list[Word]]) -> bool:
        """Returns whether the document has every name, and is about them rather than mentioning them."""
        for name in needed:
            has = sum(self._rarity(word) for word in name if ("vocabulary", word.key) in card.found)
            if has < 0.5 * sum(map(self._rarity, name)):
                return False
        if not needed:
            return all(_is_prominent(card, word, _IN_NAMES) for word in words[-2:]) or any(
                _is_prominent(card, word, ("parties",)) and ("proper", word.key) in card.found
                for word in words
            )
        # Firms share their later words, such as "Biosciences", so a name on its own must fit by its first.
        capitals = [word for word in needed[0] if word.capital] or needed[0]
        if len(needed) == 1 and len(capitals) > 1 and not self._stands_out(card, capitals[0]):
            return False
        prominent = [
            name
            for name in needed
            if sum(self._rarity(w) for w in name if self._stands_out(card, w))
            >= 0.6 * sum(map(self._rarity, name))
        ]
        if len(needed) > 1 and len(prominent) < 2:
            return False
        rarest = max(
            self._rarity(word) for name in needed for word in name if ("vocabulary", word.key) in card.found
        )
        return any(
            _is_prominent(card, word) and self._rarity(word) > 0.7 * rarest
            for name in needed
            for word in name
        )

    def _stands_out(self, card: CardMatch, word: Word) -> bool:
        """Returns False for the "Data" of a party's name in a document that only capitalises it, as hundreds do."""
        is_rare = self._usage(word).documents <= _WIDELY_USED
        return _is_prominent(card, word) if is_rare else _is_prominent(card, word, _IN_NAMES)

    async def _match_cards(self, words: Sequence[Word], kinds: set[str]) -> list[CardMatch]:
        words = sorted(set(words), key=lambda word: word.start)[:_MOST_WORDS]
        worth = {first.key + second.key: _PAIRS for first, second in pairwise(words)}
        for word in words:
            rare = {name: share * self._rarity(word) for name, share in _FIELDS.items()}
            worth[word.key] = {"title": _TITLE_WORTH} if word.key in GENERIC else rare
        # An amendment is meant only when the question says so.
        worth["amendment"] = {"title": 3 * _TITLE_WORTH if "amendment" in worth else 0}
        for kind in kinds:
            worth[kind] = worth.get(kind, {}) | {"kinds": _KIND_WORTH}
        cards = await self.index.match_cards(worth, _FEW_DOCUMENTS + 1)
        if len(_tied(cards, _NEAR)) > _FEW_DOCUMENTS:
            cards = (await self.index.match_cards(worth, _MOST_DOCUMENTS))[:_MOST_DOCUMENTS]
        if not worth["amendment"]["title"]:
            cards = [
                replace(c, score=c.score * _AMENDMENT) if ("title", "amendment") in c.found else c
                for c in cards
            ]
        return sorted(cards, key=lambda card: -card.score)

    def _is_party(self, word: Word) -> bool:
        usage = self._usage(word)
        return len(word.key) > 2 and usage.as_party >= max(_PARTY_SHARE * usage.documents, 1)

    def _is_coined(self, word: Word) -> bool:
        return not self._usage(word).documents and not is_ordinary(word.key, self.index)

    def _whole_name(self, reference: DocumentReference) -> list[Word]:
        """Leaves out the first word of "Take Zix's lease" and of "summarise zix lease"."""
        if not reference.is_one_whole_name:
            return []
        first, *rest = reference.names[0]
        is_a_verb = task_of(first.key)[0] != "fact" or (
            is_ordinary(first.key, self.index) and any(word.capital for word in rest)
        )
        return rest if first.opens_part and is_a_verb else [first, *rest]

    def _accounts_for(self, card: CardMatch, words: Sequence[Word]) -> bool:
        """Returns whether it has every word. Beside a name that it has, an ordinary one only describes it."""
        names = [word for word in words if word.capital or not is_ordinary(word.key, self.index)]
        is_named = any(_is_prominent(card, word) for word in names)
        return all(
            card.has("vocabulary", word.key) or _is_prominent(card, word) or synonyms(word.key)
            for word in (names if is_named else words)
        )

    def _is_only_a_name(self, word: Word) -> bool:
        """Returns whether it is no ordinary word, or one that the documents use only for a party."""
        usage = self._usage(word)
        return not is_ordinary(word.key, self.index) or 0 < usage.documents == usage.as_party

    def _rarity(self, word: Word) -> float:
        return math.log(1 + MAX_COUNTED / max(self._usage(word).documents, 1))

    def _usage(self, word: Word) -> WordUsage:
        return self.question.word_usage.get(word.key, WordUsage())


def _resolved(
    name: str,
    cards: Sequence[CardMatch],
    words: Sequence[Word],
    certain: bool,
    near: Sequence[CardMatch] = (),
    singular: bool = False,
) -> ResolvedName:
    revisions = [card.document.revision for card in cards]
    addresses = tuple(each.address for each in revisions)
    return ResolvedName(
        name,
        addresses,
        tuple(ChunkKey(each.key, each.order, 0) for each in revisions),
        words,
        tuple(address for card in near if (address := card.document.revision.address) not in addresses),
        certain,
        all(card.document.is_contract for card in cards),
        singular,
        frozenset(kind for card in cards for kind in card.document.kinds),
    )


def _tied(cards: Sequence[CardMatch], share: float = _TIE) -> list[CardMatch]:
    return [card for card in cards if card.score >= share * cards[0].score]


def _is_prominent(
    card: CardMatch, word: Word, fields: Sequence[str] = ("parties", "file", "title", "proper")
) -> bool:
    return any((name, word.key) in card.found for name in fields)


def _is_of_kind(card: CardMatch, kinds: set[str]) -> bool:
    """Takes a card of no known kind for any kind, except that an NDA is never titled as some other agreement."""
    if kinds and card.kinds:
        return not kinds.isdisjoint(card.kinds)
    return kinds != {"nda"} or not any(each.endswith(" agreement") for each in card.document.kinds)

"""Finds the documents that a question names, among those that the asker may read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from processors.text.cards.search_words import kinds_of
from processors.text.language.words import both_numbers
from query_api.candidates import CardMatch
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.question import ParsedQuestion
from query_api.query.parse.references import COLLECTIVE, GENERIC, PLURAL, DocumentReference
from query_api.query.parse.words import Word
from query_api.query.resolve.card_fit import CardFit, is_of_kind, is_prominent
from query_api.query.resolve.documents import MOST_ANSWERED_APART, ResolvedName
from query_api.query.resolve.name_words import NameWords
from schemas.model.index import ChunkKey

# What a word is worth in each field of a card, as a share of its rarity.
_FIELDS = {"parties": 1.0, "file": 0.9, "title": 0.85, "proper": 0.6, "vocabulary": 0.15}
_IN_A_SUBJECT = {"title": 1.0, "proper": 0.5, "vocabulary": 0.1}
_PAIRS = {"title": 1.5, "parties": 1.0}
_KIND_WORTH, _TITLE_WORTH, _AMENDMENT = 1.5, 0.7, 0.9
_MOST_WORDS = 60
# A card that scores this share of the best is as likely to be the one meant.
_TIE = 0.97
# A contract that scores this share may be its amendment.
_NEAR = 0.85
# A name that fits more than the first number is looked up again, and covers at most the second.
_FEW_DOCUMENTS, _MOST_DOCUMENTS = 24, 200


@dataclass(frozen=True)
class NameMatcher:
    question: ParsedQuestion
    index: PermittedIndex

    @cached_property
    def _words(self) -> NameWords:
        return NameWords(self.question, self.index)

    async def by_reference(self, reference: DocumentReference) -> list[ResolvedName]:
        """Returns what the reference names: nothing, if it is an ordinary phrase such as "the client agreement"."""
        named = await self._resolve(reference, reference.names)
        if len(reference.names) > 1 and reference.noun.key in PLURAL and not (named and named.addresses):
            return [each for name in reference.names if (each := await self._resolve(reference, [name]))]
        return [named] if named else []

    async def by_party(self) -> list[ResolvedName]:
        """Returns the documents of the parties that a question only mentions, as in "What must Bosch return?"."""
        left = [
            word for word in self.question.words if word.key not in GENERIC and self._words.is_party(word)
        ]
        # A party's name may have "Fuel" or "Office" in it, and the question's word is then just that word.
        left = left if any(word.capital or self._words.is_only_a_name(word) for word in left) else []
        found, text = [], self.question.text
        following = {
            a: b for a, b in pairwise(self.question.words) if a in left and text[a.end : b.start] == " "
        }
        while left and (best := _tied(cards := await self._match_cards(left, set(), following.values()))):
            if not (matched := [word for word in left if ("parties", word.key) in best[0].found]):
                break
            left = [word for word in left if word not in matched]
            names = [word for word in matched if word.capital or self._words.is_only_a_name(word)]
            # A policy has no parties, whatever its card took for one.
            if not (names and (best := [card for card in best if card.document.is_contract])):
                continue
            after = following.get(matched[-1])
            if after and all(CardFit(self._words).is_another_partys(card, after) for card in best):
                typed = self.question.unmended(" ".join(word.text for word in (*matched, after)))
                return [ResolvedName(typed, words=[*matched, after], is_unknown=True)]
            about = [card for card in cards if all(is_prominent(card, word) for word in names)]
            found.append(_resolved(" ".join(word.text for word in matched), best, names, False, about))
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
        is_a_contract = any(each.is_to_a_contract for each in self.question.references)
        worth = {form: _IN_A_SUBJECT for word in words for form in both_numbers(word.key)}
        cards = await self.index.match_cards(worth, _FEW_DOCUMENTS)

        def having(*fields: str) -> list[CardMatch]:
            return [
                card for card in cards if all(any(card.has(name, w.key) for name in fields) for w in words)
            ]

        fitting = having("title", "proper") if is_a_contract else having("title")
        if is_a_contract and not fitting:
            # "The flour contract" is the one that speaks of flour, if only one does.
            speaking = [card for card in having("vocabulary") if card.document.is_contract]
            fitting = speaking if len(speaking) == 1 else []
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
        words, kinds, fit = [word for name in names for word in name], reference.kinds, CardFit(self._words)
        if not words:
            return await self._by_kind(reference)
        description = self.question.description if len(self.question.references) == 1 else ()
        hints = [word for word in (*reference.words, *description) if word.has_content]
        typed = reference.as_typed(self.question.text)
        if names != reference.names:
            hints = [word for word in hints if word.key in GENERIC]
            typed = " ".join(word.text for word in (*words, reference.noun))
        cards = [c for c in await self._match_cards([*words, *hints], kinds) if is_of_kind(c, kinds)]
        whole = self._words.whole_name(reference, cards)
        needed = [sure for name in names if (sure := self._words.certain(name, reference, whole))]
        cards = await fit.having_whole(whole, cards)
        fitting = [card for card in cards if fit.is_about(card, words, needed)]
        coined = reference.noun.key != "policy" and any(self._words.is_coined(w) for n in needed for w in n)
        certain = bool(needed) and not reference.is_legislation and (reference.has_an_owner or coined)
        if not fitting:
            described = [card for card in cards if len(whole) != 1 or card.has("vocabulary", whole[0].key)]
            if certain or (whole and not described and self._words.is_a_companys(reference)):
                return self._unknown(reference, typed)
            return await (
                self._by_description(reference, whole, described) if whole else self._by_kind(reference)
            )
        best = _tied(fitting, 0.75 if reference.noun.key in COLLECTIVE else _TIE)
        titled = [card for card in fitting if all(("title", word.key) in card.found for word in words)]
        if titled and not any(map(self._words.is_party, words)):
            # "The agency agreement" fits every one of that title equally, whatever their parties are called.
            best = titled
        if not fit.is_singled_out(best[0], words, reference):
            # Hundreds of contracts capitalise "Target", and none of them is "our agreement with Target".
            is_missing = certain and bool(reference.parties)
            return self._unknown(reference, typed) if is_missing else await self._by_kind(reference)
        topical = [word for word in words if not (word.capital or word.quoted or is_prominent(best[0], word))]
        near = [
            card for card in fitting if card.score >= _NEAR * best[0].score or not card.document.is_contract
        ]
        naming = [word for word in reference.words if word not in topical]
        return _resolved(typed, best, naming, certain, near, reference.noun.key not in COLLECTIVE)

    def _unknown(self, reference: DocumentReference, typed: str) -> ResolvedName:
        kinds = frozenset(reference.kinds or {reference.noun.key})
        return ResolvedName(
            self.question.unmended(typed), words=reference.words, kinds=kinds, is_unknown=True
        )

    async def _by_description(
        self, reference: DocumentReference, words: list[Word], described: list[CardMatch]
    ) -> ResolvedName | None:
        """Takes the ordinary words of "the printer paper contract", and the documents that have them together."""
        typed, by_kind = reference.as_typed(self.question.text), await self._by_kind(reference)
        unknown = self._unknown(reference, typed)
        if not reference.has_a_bare_party:
            unknown = replace(unknown, words=(), certain=False)
        if by_kind is None:
            # "The staff canteen contract" may be the asker's words for any contract.
            return None if described else replace(unknown, of_a_contract=False)
        of_the_kind = (*by_kind.addresses, *by_kind.related)
        is_few = len(of_the_kind) <= MOST_ANSWERED_APART
        if described := [card for card in described if card.kinds & by_kind.kinds]:
            found = _resolved(typed, described, by_kind.words, False, (), by_kind.singular)
            return replace(
                found, related=tuple(each for each in of_the_kind if is_few and each not in found.addresses)
            )
        # One of a few leases may be "the office lease" without saying so.
        if not of_the_kind or (is_few and (len(words) == 1 or not any(map(self._words.is_unused, words)))):
            return by_kind
        # The closest of the kind is offered with a doubt. Of very many, there is none to choose.
        return replace(unknown, related=of_the_kind if len(of_the_kind) <= _FEW_DOCUMENTS else ())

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

    async def _match_cards(
        self, words: Sequence[Word], kinds: set[str], unscored: Iterable[Word] = ()
    ) -> list[CardMatch]:
        """Returns the best cards for the words and kinds. Each also tells whether it has the `unscored` words."""
        words = sorted(set(words), key=lambda word: word.start)[:_MOST_WORDS]
        worth = {first.key + second.key: _PAIRS for first, second in pairwise(words)}
        for word in words:
            rare = {name: share * self._words.rarity(word) for name, share in _FIELDS.items()}
            worth[word.key] = {"title": _TITLE_WORTH} if word.key in GENERIC else rare
        for word in (*words, *unscored):
            for form in both_numbers(word.key):
                worth.setdefault(form, {"vocabulary": 0})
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

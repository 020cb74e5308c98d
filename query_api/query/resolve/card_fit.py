"""Judges whether a document's card fits a name, or only shares some of its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from query_api.candidates import CardMatch
from query_api.query.parse.references import COMPANY_ENDINGS, COMPANY_FORMS, GENERIC, DocumentReference
from query_api.query.parse.thesaurus import synonyms
from query_api.query.parse.words import Word
from query_api.query.resolve.name_words import NameWords

_IN_NAMES = ("parties", "file", "title")


@dataclass(frozen=True)
class CardFit:
    words: NameWords

    async def having_whole(self, name: Sequence[Word], cards: Sequence[CardMatch]) -> list[CardMatch]:
        """Returns those that have the name as one, since "Harbour Industries" is no other firm's "Industries"."""
        if len(name) < 2:
            return list(cards)
        cards = [card for card in cards if self._has_each_word(card, name)]
        in_doubt = [card.document for card in cards if not self._has_the_start(card, *name[:2])]
        saying = await self.words.index.saying(f"{name[0].text} {name[1].text}", in_doubt)
        return [card for card in cards if card.document not in in_doubt or card.document in saying]

    def is_about(self, card: CardMatch, words: list[Word], needed: list[list[Word]]) -> bool:
        """Returns whether the document has every name, and is about them rather than mentioning them."""
        if not needed:
            return (
                all(is_prominent(card, word, _IN_NAMES) for word in words[-2:])
                or any(self._is_its_own_name(card, word) for word in words)
                or any(_has_as_party(card, pair) for pair in pairwise(words))
            )
        in_text = [word for name in needed for word in name if ("vocabulary", word.key) in card.found]
        standing_out = [word for name in needed for word in name if self._stands_out(card, word)]
        # "Radial Spark" is the party "RadialSpark".
        others = [name for name in needed if not _has_as_party(card, name)]
        if any(self._share(in_text, name) < 0.5 for name in others):
            return False
        if len(needed) > 1:
            return sum(name not in others or self._share(standing_out, name) >= 0.6 for name in needed) > 1
        # Firms share their later words, such as "Biosciences", so a name on its own must fit by its first.
        name = [word for word in needed[0] if word.capital or not word.quoted] or needed[0]
        # Some street or signatory is a letter away from most names, so a typo is mended only into a party.
        if name[0].key in self.words.question.mended and not is_prominent(card, name[0], _IN_NAMES):
            return False
        return not others or (
            is_prominent(card, name[0])
            and is_prominent(
                card, max((w for w in name if w in in_text), key=self.words.rarity, default=name[0])
            )
        )

    def is_another_partys(self, card: CardMatch, after: Word) -> bool:
        """Takes the word after a name that the card has, such as the "Energy" of a sister company."""
        could_be = after.key in COMPANY_ENDINGS or (after.capital and not after.text.isupper())
        return could_be and after.key not in GENERIC and not card.has("vocabulary", after.key)

    def is_singled_out(self, card: CardMatch, words: list[Word], reference: DocumentReference) -> bool:
        """Returns False for "the AML rules", where hundreds of documents speak of AML and one is titled so."""
        is_rare = any(map(self.words.is_rare, words))
        if reference.is_legislation:
            return is_rare and all(is_prominent(card, word, ("file", "title")) for word in words)
        # A rulebook's "Fund" or "Regulator" is no party, whatever its card took for one.
        has_parties = card.document.is_contract or any(word.key == "privacy" for word in reference.words)
        as_party = has_parties and any(("parties", word.key) in card.found for word in words)
        titled = reference.noun.key == "agreement" and ("title", f"{words[-1].key}agreement") in card.found
        filed = bool(reference.parties) and all(is_prominent(card, word, ("file",)) for word in words)
        return is_rare or as_party or titled or filed

    def _has_each_word(self, card: CardMatch, name: Sequence[Word]) -> bool:
        """Beside a name that it has, an ordinary word only describes it, and may be the asker's own."""
        names = [word for word in name if word.capital or not self.words.is_ordinary(word)]
        is_named = any(is_prominent(card, word) for word in names) or _has_as_party(card, name[:2])
        # What describes comes after the name, and so never before one of the party's own words.
        last = max((at for at, word in enumerate(name) if ("parties", word.key) in card.found), default=0)
        names += [*name[:last], *(word for word in name if word.key in COMPANY_ENDINGS)]
        return all(
            card.has("vocabulary", word.key) or is_prominent(card, word) or synonyms(word.key)
            for word in (names if is_named else name)
        )

    def _has_the_start(self, card: CardMatch, first: Word, second: Word) -> bool:
        """Returns whether the card alone shows that the name's first two words are its own."""
        if any((field, first.key + second.key) in card.found for field in _IN_NAMES):
            return True
        if is_prominent(card, first, ("file",)) and is_prominent(card, second, ("file",)):
            return True
        if is_prominent(card, second, ("title",)):
            return is_prominent(card, first, _IN_NAMES) or self._is_its_own_name(card, first)
        # The second may be the other party, as in "the Zix BMW deal".
        is_its_own = is_prominent(card, second, _IN_NAMES) or self._stands_out(card, second)
        if second.key in COMPANY_ENDINGS or (self.words.goes_on_a_name(second) and not is_its_own):
            return False
        is_distinct = first.capital or self.words.is_rare(first)
        return (is_distinct and is_prominent(card, first, _IN_NAMES)) or self._is_its_own_name(card, first)

    def _is_its_own_name(self, card: CardMatch, word: Word) -> bool:
        """Returns whether the document writes a rare word as a name, and has it as a party or for nothing else."""
        is_a_name = ("parties", word.key) in card.found or not self.words.is_ordinary(word)
        return is_a_name and self.words.is_rare(word) and ("proper", word.key) in card.found

    def _stands_out(self, card: CardMatch, word: Word) -> bool:
        """Returns False for the "Data" of a party's name in a document that only capitalises it, as hundreds do."""
        return is_prominent(card, word) if self.words.is_rare(word) else is_prominent(card, word, _IN_NAMES)

    def _share(self, found: Sequence[Word], name: Sequence[Word]) -> float:
        own = [word for word in name if word.key not in COMPANY_FORMS] or name
        return sum(self.words.rarity(w) for w in own if w in found) / sum(map(self.words.rarity, own))


def is_prominent(card: CardMatch, word: Word, fields: Sequence[str] = (*_IN_NAMES, "proper")) -> bool:
    return any((name, word.key) in card.found for name in fields)


def _has_as_party(card: CardMatch, words: Sequence[Word]) -> bool:
    return ("parties", "".join(word.key for word in words)) in card.found


def is_of_kind(card: CardMatch, kinds: set[str]) -> bool:
    """Takes a card of no known kind for any kind, except that an NDA is never titled as some other agreement."""
    if kinds and card.kinds:
        return not kinds.isdisjoint(card.kinds)
    return kinds != {"nda"} or not any(each.endswith(" agreement") for each in card.document.kinds)

"""Weighs each document by how much of the question its card accounts for, whether or not anything names it."""

from collections.abc import Sequence

from processors.text.language.words import both_numbers
from query_api.candidates import CardMatch
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.question import ParsedQuestion
from query_api.query.parse.references import NOUNS
from query_api.query.parse.words import Word
from query_api.query.resolve.documents import DocumentWeight
from schemas.names import Address

_FIELDS = {"parties": 1.0, "title": 1.0, "proper": 0.6, "vocabulary": 0.3}
_MOST_CARDS, _MOST_WORDS = 20, 24


async def weigh_documents(
    question: ParsedQuestion, description: Sequence[Word], index: PermittedIndex
) -> dict[Address, DocumentWeight]:
    """Returns the weights of the closest documents, the closest first."""
    usage = question.word_usage
    rarity = {
        word.key: max(usage[word.key].documents, 1) ** -0.5
        for word in question.words
        if word.has_content and word.key in usage and word.key not in NOUNS
    }
    rarest = sorted(rarity, key=lambda key: -rarity[key])[:_MOST_WORDS]
    worth = {
        form: {name: share * rarity[key] for name, share in _FIELDS.items()}
        for key in rarest
        for form in both_numbers(key)
    }

    def weight(card: CardMatch) -> DocumentWeight:
        found = {name: sum(rarity[key] for key in rarest if card.has(name, key)) for name in _FIELDS}
        return DocumentWeight(
            min(found["title"], 1),
            min(found["parties"], 1),
            min(found["proper"], 1),
            found["vocabulary"] / sum(rarity.values()),
            sum(card.has("vocabulary", word.key) for word in description) / max(len(description), 1),
        )

    cards = await index.match_cards(worth, _MOST_CARDS) if worth else []
    return {card.document.revision.address: weight(card) for card in cards[:_MOST_CARDS]}

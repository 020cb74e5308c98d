"""Which documents a question is taken to name, alone and in a conversation."""

from dataclasses import asdict

import pytest
from rapidfuzz.distance import OSA

from processors.text.cards.search_words import card_words
from query_api.candidates import CardMatch, PermittedDocument
from query_api.query.conversations import new_turn
from query_api.query.parse.question import parse
from query_api.query.resolve.resolver import resolve
from schemas.events.documents import Revision
from schemas.model.index import Manifest, WordUsage
from tests.support.contracts import nda
from tests.unit.processors.text.drafting import read

TEXTS = {
    "voltaris": nda("Voltaris", 3),
    "quenby": nda("Quenby", 7),
    "quenby-lease": nda("Quenby", 9).replace("MUTUAL NON-DISCLOSURE AGREEMENT", "LEASE AGREEMENT"),
}
CARDS = {name: read(text).card for name, text in TEXTS.items()}


class Cards:
    """Answers for the permitted index from the real cards of the texts, of which some are `forbidden`."""

    def __init__(self, forbidden=()):
        self.cards = {}
        for name in TEXTS.keys() - set(forbidden):
            card = CARDS[name]
            self.cards[name] = asdict(card_words(TEXTS[name], card, card.title, "1.txt", False))

    async def word_usage(self, words, _names):
        fields = ("vocabulary", "proper", "parties")
        return {
            w: WordUsage(*(sum(w in card[f] for card in self.cards.values()) for f in fields)) for w in words
        }

    async def similar_words(self, most_edits):
        known = {word for card in self.cards.values() for word in card["vocabulary"]}
        return {
            typo: await self.word_usage([word for word in known if OSA.distance(typo, word) <= edits], ())
            for typo, edits in most_edits.items()
        }

    def is_common_word(self, word):
        return word in ("last", "long", "about", "signed", "other", "take")

    async def match_cards(self, weights, _limit):
        matches = []
        for name, card in sorted(self.cards.items()):
            found = {(field, word) for word in weights for field in weights[word] if word in card[field]}
            score = sum(max((weights[w][f] for f, w in found if w == word), default=0) for word in weights)
            document = self._document(name)
            matches += [CardMatch(document, score, frozenset(found), frozenset(card["kinds"]))] * bool(found)
        return matches

    async def saying(self, words, documents):
        return [each for each in documents if words.lower() in TEXTS[each.revision.document].lower()]

    async def documents(self, addresses):
        return {address: self._document(address[1]) for address in addresses}

    def _document(self, name):
        return PermittedDocument(Manifest(revision=Revision("north", name, 1, 0), card=CARDS[name]), None)

    def may_read(self, addresses):
        return all(name in self.cards for _, name in addresses)


async def resolved(question, after=None, forbidden=(), interpret=True):
    index, turn = Cards(forbidden), after and new_turn(await resolved(after), [], 60)
    return await resolve(await parse(question, index, interpret), index, turn)


def named(documents):
    return [sorted(name for _, name in each.addresses) for each in documents.names]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How long does our NDA with Voltaris last?", [["voltaris"]]),
        ("Take Voltaris's NDA; how long does it last?", [["voltaris"]]),
        ("voltaris nda governing law", [["voltaris"]]),
        ("How long does our NDA with Voltarsi last?", [["voltaris"]]),
        ("What must Voltaris not copy?", [["voltaris"]]),
        ("Which law governs the Quenby lease?", [["quenby-lease"]]),
        ("Which law governs the Quenby NDA?", [["quenby"]]),
        ("What must Quenby not copy?", [["quenby", "quenby-lease"]]),
        ("Which law governs the Voltaris and Quenby NDAs?", [["voltaris"], ["quenby"]]),
        ("How long do trade secrets stay protected?", []),
        ("Voltaris", []),
    ],
)
async def test_a_name_and_a_kind_lead_to_their_documents(question, expected):
    assert named(await resolved(question)) == expected


async def test_the_words_that_name_a_document_leave_the_topic():
    assert (await resolved("The Voltaris NDA: which law applies?")).topic == "which law applies?"


@pytest.mark.parametrize(
    "question", ["Which law governs our NDA with Bosch?", "Which law governs the Voltaris lease?"]
)
async def test_a_document_that_is_not_there_is_never_taken_for_a_look_alike(question):
    documents = await resolved(question)
    assert named(documents) == [[]] and "No document that you can read matches" in documents.notes[0]


async def test_a_forbidden_document_resolves_as_a_missing_one_does():
    forbidden = await resolved("Which law governs our NDA with Voltaris?", forbidden=["voltaris"])
    missing = await resolved("Which law governs our NDA with Zenorith?")
    assert named(forbidden) == named(missing) == [[]]
    assert [note.replace("Voltaris", "Zenorith") for note in forbidden.notes] == missing.notes


async def test_what_is_said_not_to_exist_names_no_document():
    assert named(await resolved("We have no NDA with Bosch. May I show them a prototype?")) == []


async def test_an_exception_leaves_its_document_out_and_asks_all_the_others():
    documents = await resolved("Which law governs, other than the Voltaris NDA?")
    assert (documents.names, documents.excluded, documents.across) == ([], [("north", "voltaris")], True)


async def test_without_interpreting_a_name_is_only_words():
    documents = await resolved(question := "our NDA with Voltarsi", interpret=False)
    assert (named(documents), documents.topic) == ([], question)


FIRST = "The Voltaris NDA: which law applies?"


async def test_a_follow_up_keeps_the_document_or_else_the_topic():
    same_document = await resolved("And how long does it last?", after=FIRST)
    assert named(same_document) == [["voltaris"]]
    same_topic = await resolved("What about the Quenby NDA?", after=FIRST)
    assert (named(same_topic), same_topic.topic) == ([["quenby"]], "which law applies?")


async def test_a_follow_up_that_could_stand_alone_only_gives_the_last_document_weight():
    documents = await resolved("How long do trade secrets stay protected?", after=FIRST)
    assert (named(documents), documents.discussed) == ([], (("north", "voltaris"),))
    assert documents.look_alikes == {"nda"}


async def test_a_follow_up_keeps_what_was_left_out():
    documents = await resolved(
        "and how long does it last?", after="Which law governs, other than the Voltaris NDA?"
    )
    assert list(documents.excluded) == [("north", "voltaris")]


@pytest.mark.parametrize(
    "question",
    ["Is Christmas a working day?", "What is the ChatGPT policy?", "Can I email an Excel file to Amazon?"],
)
async def test_a_capitalised_word_alone_names_no_document(question):
    assert named(await resolved(question)) == []


async def test_a_kind_names_its_contracts_without_confining_the_search():
    documents = await resolved("Which law governs the lease?")
    assert named(documents) == [["quenby-lease"]] and not documents.is_confined


async def test_a_follow_up_on_a_document_that_was_taken_away_goes_to_no_other():
    documents = await resolved("And how long does it last?", after=FIRST, forbidden=["voltaris"])
    assert named(documents) == [[]] and "a document that you cannot read" in documents.notes[0]

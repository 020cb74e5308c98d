"""Defines what resolving gives: the weight of each document, and the topic to look for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property

from processors.text.language.words import words_of
from query_api.candidates import Candidate, PermittedDocument
from query_api.query.parse.tasks import Task, leans_on_the_last, split_parts
from query_api.query.parse.words import STOP_WORDS, Word
from query_api.query.resolve.strangers import Strangers
from schemas.model.index import ChunkKey
from schemas.names import Address

EARLIER = "the document of the earlier question"
MOST_ANSWERED_APART = 6
_LIKELY = 0.5
_GONE = "The earlier question was about a document that you cannot read. Name another, or start a new conversation."


@dataclass(frozen=True)
class ResolvedName:
    """Holds the documents that one name fits. With none, it names one that is missing or forbidden."""

    name: str
    addresses: tuple[Address, ...] = ()
    # The cards by which they were found.
    cards: tuple[ChunkKey, ...] = ()
    # The words that did the naming, and so say nothing of the clause that is wanted.
    words: Sequence[Word] = ()
    # Those that fit nearly as well.
    related: tuple[Address, ...] = ()
    # Only a certain name confines the search, or ends it.
    certain: bool = True
    # It names a contract, so that any other contract is a look-alike.
    of_a_contract: bool = True
    # It means one document, as "the lease" does. A party's name alone does not.
    singular: bool = False
    kinds: frozenset[str] = frozenset()
    # It gives more than a kind, and nothing fits it.
    is_unknown: bool = False
    # All of their families: the amendments, the drafts and the other editions.
    members: tuple[Address, ...] = ()

    @classmethod
    def either(cls, names: Sequence["ResolvedName"]) -> "ResolvedName":
        """Joins names that are not certain, where any one of them may be what the question is about."""
        # In "the harbour lights lease: does the licence survive?", the second is no way round the first.
        if names[0].is_unknown:
            return names[0]
        names = [each for each in names if each.addresses] or names[:1]
        return replace(
            names[0],
            addresses=tuple(dict.fromkeys(address for each in names for address in each.addresses)),
            cards=tuple(card for each in names for card in each.cards),
            related=tuple(address for each in names for address in each.related),
            of_a_contract=any(each.of_a_contract for each in names),
            singular=len(names) == 1 and names[0].singular,
        )

    def among(self, addresses: Collection[Address]) -> "ResolvedName":
        return replace(
            self,
            addresses=tuple(each for each in self.addresses if each in addresses),
            related=tuple(each for each in addresses if each not in self.addresses),
        )


@dataclass(frozen=True, slots=True)
class DocumentWeight:
    """Says how much of the question each part of a document's card accounts for."""

    title: float = 0
    parties: float = 0
    proper_names: float = 0
    vocabulary: float = 0
    # The share that it has of the words of a description, such as "the cleaning contract".
    description: float = 0

    def joined(self, other: "DocumentWeight") -> "DocumentWeight":
        return DocumentWeight(*map(max, astuple(self), astuple(other)))

    @property
    def is_likely(self) -> bool:
        return max(self.title, self.parties, self.description) >= _LIKELY


@dataclass(frozen=True)
class ResolvedDocuments:
    # The question without the words that name documents.
    topic: str
    # The question as the models read it. It keeps a name that is not certain.
    wording: str
    interpret: bool
    task: Task = "fact"
    names: Sequence[ResolvedName] = ()
    weights: Mapping[Address, DocumentWeight] = field(default_factory=dict)
    excluded: Sequence[Address] = ()
    across: bool = False
    # It is one side of a comparison, whose wording may have the other side's name.
    is_compared: bool = False
    # It describes a contract, and no card has those words in its title or parties.
    describes_a_contract: bool = False
    strangers: Strangers = field(default_factory=Strangers)
    # Each party that was taken for a typo, with the word as typed, which may as well be a forbidden party's name.
    mended: Mapping[str, str] = field(default_factory=dict)
    # The conversation's last question, and the same again if this one cannot stand without it.
    follows: str = ""
    earlier: str = ""
    # The documents that the conversation was on, and the kinds of contract that could be mistaken for them.
    discussed: tuple[Address, ...] = ()
    look_alikes: frozenset[str] = frozenset()
    # What the earlier turns of the conversation drew on.
    inherited: tuple[Address, ...] = ()

    @property
    def found(self) -> list[ResolvedName]:
        return [each for each in self.names if each.addresses]

    @property
    def missing(self) -> list[ResolvedName]:
        return [each for each in self.names if not each.addresses]

    @property
    def named(self) -> list[Address]:
        return [address for each in self.names for address in each.addresses]

    @property
    def members(self) -> list[Address]:
        """Returns the named documents with their families."""
        return [address for each in self.names for address in each.members or each.addresses]

    @property
    def related(self) -> list[Address]:
        return [address for each in self.names for address in each.related]

    @cached_property
    def pointed_to(self) -> frozenset[Address]:
        """Returns the documents that a name or the conversation points to."""
        return frozenset((*self.members, *self.related, *self.discussed))

    @property
    def follows_a_contract(self) -> bool:
        return bool(self.look_alikes)

    @property
    def is_confined(self) -> bool:
        return any(each.certain for each in self.found)

    @property
    def cards(self) -> list[ChunkKey]:
        return [key for each in self.names for key in each.cards]

    @property
    def notes(self) -> list[str]:
        missing = [
            _GONE if each.name == EARLIER else f"No document that you can read matches “{each.name}”."
            for each in self.missing
        ]
        return missing + [
            f"No document that you can read mentions “{typed}”. It was read as “{key.title()}”."
            for key, typed in self.mended.items()
            if self.found
        ]

    @property
    def lacks_a_name(self) -> bool:
        """Returns whether a party that it surely names is not there as typed, and so may be forbidden."""
        return bool(self.mended and self.found) or any(each.certain for each in self.missing)

    def may_be_about(self, candidate: Candidate) -> bool:
        """Returns False when a certain name is missing, unless the passage itself speaks of that name."""
        missing = [each.name for each in self.missing if each.certain and not self.found]
        speaks_of_it = all(_content(name) in _content(candidate.in_context) for name in missing)
        return speaks_of_it and not self._is_look_alike(candidate.document)

    def _is_look_alike(self, document: PermittedDocument) -> bool:
        """Returns whether it is a contract that would be taken for the one that is meant."""
        address = document.revision.address
        if not document.is_contract or address in self.pointed_to:
            return False
        rivals_a_name = any(each.of_a_contract for each in self.names if each.addresses or not each.certain)
        return rivals_a_name or bool(self.look_alikes and self.look_alikes & document.kinds)

    def is_unasked_for(self, document: PermittedDocument) -> bool:
        """Returns whether it is a contract that nothing points to, while something points away from it."""
        weight = self.weights.get(document.revision.address, DocumentWeight())
        if not self.found and any(each.is_unknown for each in self.names):
            return document.is_contract
        if self.describes_a_contract:
            # "The tyre supply contract" is not just any supply contract.
            return document.is_contract and not weight.description
        # "How much equipment must we order from Quenby?" is not about another party's Equipment Agreement.
        by_title = weight.title and not self.strangers.asks_about_a_name
        is_pointed_to = by_title or weight.parties or document.revision.address in self.pointed_to
        return (
            document.is_contract
            and bool(self.strangers.names or self.follows_a_contract)
            and not is_pointed_to
        )

    def points_to(self, document: PermittedDocument) -> bool:
        """Returns whether a name, the conversation, or a rare word of its title or parties does."""
        weight = self.weights.get(address := document.revision.address, DocumentWeight())
        return address in self.pointed_to or weight.is_likely

    def answers_apart(self, document: PermittedDocument) -> bool:
        """Returns whether it is one of several that the question may mean equally, so that each deserves an answer."""
        address = document.revision.address
        return self.across or any(
            len(each.addresses) > 1 and address in each.addresses for each in self.names
        )

    def enquiries(self, in_parts: bool = True) -> list["ResolvedDocuments"]:
        """Returns what is ranked apart: each name of a comparison, or each part of a question in parts."""
        topics, wordings = split_parts(self.topic), split_parts(self.wording)
        if len(self.found) == len(topics) == len(wordings) > 1:
            each_part = zip(self.found, topics, wordings, strict=True)
            return [
                replace(self, names=[name], topic=topic, wording=words) for name, topic, words in each_part
            ]
        if len(self.found) > 1:
            return [replace(self, names=[each], is_compared=True) for each in self.found]
        if len(topics) == 1 or not (self.interpret and in_parts):
            return [self]
        wordings = wordings if len(wordings) == len(topics) else topics
        return [
            replace(
                self,
                topic=topic,
                wording=wording,
                earlier=topics[0] if at and leans_on_the_last(topic) else self.earlier,
            )
            for at, (topic, wording) in enumerate(zip(topics, wordings, strict=True))
        ]

    def or_everywhere(self, query: str) -> "ResolvedDocuments":
        """Turns to all documents, with the whole query, if none of its names was found."""
        if self.found or not self.missing:
            return self
        names = [replace(each, certain=False, of_a_contract=False) for each in self.names]
        return replace(self, topic=query, wording=query, names=names, excluded=())


def _content(text: str) -> str:
    return f" {' '.join(word for word in words_of(text) if word not in STOP_WORDS)} "

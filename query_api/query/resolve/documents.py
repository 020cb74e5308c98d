"""Defines what resolving gives: the documents to look in, and the topic to look for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from query_api.query.parse.words import Word
from schemas.model.index import ChunkKey
from schemas.names import Address

EARLIER = "the document of the earlier question"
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


@dataclass(frozen=True)
class ResolvedDocuments:
    # The question without the words that name documents.
    topic: str
    interpret: bool
    names: Sequence[ResolvedName] = ()
    excluded: Sequence[Address] = ()
    across: bool = False
    # What the earlier turns of the conversation drew on.
    inherited: tuple[Address, ...] = ()
    # Where to look if these documents, which only the conversation suggests, have no answer.
    fallback: "ResolvedDocuments | None" = None
    is_fallback: bool = False

    @property
    def found(self) -> list[ResolvedName]:
        return [each for each in self.names if each.addresses]

    @property
    def missing(self) -> list[ResolvedName]:
        return [each for each in self.names if not each.addresses]

    @property
    def cards(self) -> list[ChunkKey]:
        return [key for each in self.names for key in each.cards]

    @property
    def notes(self) -> list[str]:
        return [
            _GONE if each.name == EARLIER else f"No document that you can read matches “{each.name}”."
            for each in self.missing
        ]

    def or_everywhere(self, query: str) -> "ResolvedDocuments":
        """Turns to all documents, with the whole query, if none of its names was found."""
        return replace(self, topic=query, excluded=()) if self.missing and not self.found else self

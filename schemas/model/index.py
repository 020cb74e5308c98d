"""Defines what the indexes hold about a document, and what they are asked."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from schemas.events.documents import Metadata, Revision
from schemas.model.access import AccessFields
from schemas.model.lineage import Lineage
from schemas.model.terms import Entry, Tag
from schemas.model.text import Analysis, Card, LeftOut, Quoted
from schemas.names import digest, hash63
from schemas.times import day_ordinal, parse_time

Facet = Literal["collection", "source", "tag", "owner"]
# What the chunker may store beside the text of a file with pages: where its words stand, and a PDF of pictures.
PageBlob = Literal["places", "pictures"]
# Counting the documents with a word stops here, since a word that common names nothing.
MAX_COUNTED = 1000


def facet_hash(tenant: str, facet: Facet, value: str) -> int:
    return hash63(tenant, facet, value)


def shard_hash(tenant: str, collection: str | None) -> int:
    return hash63(tenant, "shard", collection or "")


def revision_hash(key: str, order: str) -> int:
    return hash63(key, order)


def text_hash(revision: Revision, text: str) -> str:
    """Returns what citations give as their `revision`."""
    return digest(revision.key, text).hex()


@dataclass(frozen=True, slots=True, order=True)
class ChunkKey:
    """Names a chunk in both stores. No write can land on another revision's chunks."""

    document_key: str
    order: str
    ordinal: int

    def __str__(self) -> str:
        return f"{self.document_key}-{self.order}-{self.ordinal}"

    @classmethod
    def parse(cls, text: str) -> "ChunkKey":
        key, order, ordinal = text.split("-")
        return cls(key, order, int(ordinal))


@dataclass(frozen=True, slots=True)
class Hit:
    key: ChunkKey
    score: float
    # It is the clause, the definition or the very phrase that was asked for.
    exact: bool = False


@dataclass(frozen=True, slots=True)
class KeywordWeights:
    """Says what each kind of match is worth, where one of a keyword in the text is worth 1."""

    word_pairs: float
    headings: float
    # A chunk scores its best synonym in full, and this share of each other.
    further_synonyms: float
    # A keyword of the earlier question that this one leans on.
    earlier: float


@dataclass(frozen=True, slots=True)
class QueryTerms:
    """Says what a search looks for."""

    text: str
    # The text without its stop words.
    keywords: str
    # What the embedder and the cross-encoder read.
    for_models: str
    weights: KeywordWeights
    # Other words that contracts use for the same thing.
    synonyms: tuple[str, ...] = ()
    # The keywords of the earlier question that this one leans on.
    earlier: str = ""
    # A chunk that has one of these four is an exact hit.
    phrases: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()
    defined_terms: tuple[str, ...] = ()
    openings: tuple[str, ...] = ()
    # The question asks for an exact hit, and nothing about it.
    only_looks_up: bool = False


@dataclass(frozen=True, slots=True)
class WordUsage:
    """Counts the documents that use a word, up to `MAX_COUNTED`."""

    documents: int = 0
    as_name: int = 0
    # Of those that write it as a proper name, the ones that have it in a party's.
    as_party: int = 0


@dataclass(frozen=True, slots=True)
class CardWords:
    """Holds the words by which a question can name a document."""

    parties: list[str]
    file: list[str]
    title: list[str]
    # Those that it writes with a capital, and either often or where the parties are named.
    proper: list[str]
    vocabulary: list[str]
    kinds: list[str]
    # False for a fragment, such as one rule of a rulebook, which may mention a document but is not one.
    whole: bool
    # The keys by which its relatives are found.
    known_as: list[str] = field(default_factory=list)
    refers_to: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Part:
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class _Parts:
    chunks: tuple[_Part, ...]
    outline: tuple[_Part, ...]
    definitions: tuple[_Part, ...]


class EarlierReading(BaseModel, frozen=True):
    """Holds as much of the chunker's output as every release has written alike."""

    text: str
    analysis: _Parts
    left_out: LeftOut = LeftOut()


class ChunkedDocument(BaseModel, frozen=True):
    """Holds the chunker's output for one revision, kept in the blob store."""

    metadata: Metadata
    text: str
    page_starts: tuple[int, ...]
    analysis: Analysis
    # The blob that it was read from, unless the body came inline.
    original: str | None = None
    left_out: LeftOut = LeftOut()
    page_blobs: tuple[PageBlob, ...] = ()


class Manifest(BaseModel, frozen=True):
    """Names the one revision of a document that queries may see.

    One without a card shows none: it is a removal's tombstone, or that of a file which can no longer be read.
    """

    revision: Revision
    metadata: Metadata = Metadata()
    card: Card | None = None
    lineage: Lineage = Lineage()
    chunks: int = 0
    # A hash of the text that citations point into.
    text_hash: str = ""
    # By this, `publish` recognises an edited copy of a file that has vanished.
    sketch: str | None = None
    # The blob that it was read from, unless the body came inline.
    original: str | None = None
    page_blobs: tuple[PageBlob, ...] = ()
    # What its publisher should know of how it was read.
    notices: tuple[str, ...] = ()
    # The content of this version and of all below it has been ordered destroyed.
    purged_through: int = -1

    @property
    def title(self) -> str:
        return self.metadata.title or (self.card.title if self.card else self.revision.document)

    @property
    def date(self) -> str | None:
        return self.metadata.date or (self.card.date if self.card else None)

    @property
    def since(self) -> str | None:
        """Returns the day from which the text says that it applies, or else the publisher's date."""
        given = self.metadata.date
        return self.lineage.since or (parse_time(given).date().isoformat() if given else None)

    def chunk_keys(self) -> list[ChunkKey]:
        key, order = self.revision.key, self.revision.order
        return [ChunkKey(key, order, ordinal) for ordinal in range(self.chunks)]

    def filter_fields(self) -> dict[str, int | list[int]]:
        """Returns the filter fields that stay the same for as long as the revision lives."""
        revision, about = self.revision, self.metadata
        facets: list[tuple[Facet, str | None]] = [
            ("collection", about.collection),
            ("source", about.source),
            ("owner", about.owner),
        ]
        facets += [("tag", tag) for tag in about.tags]
        return {
            "document": hash63(revision.key),
            "revision": revision_hash(revision.key, revision.order),
            "shard": shard_hash(revision.tenant, about.collection),
            "day": day_ordinal(self.date),
            "facets": [facet_hash(revision.tenant, facet, value) for facet, value in facets if value],
        }


@dataclass(frozen=True, slots=True)
class LabelledRevision:
    """Pairs a revision with the access fields that its rows should carry."""

    manifest: Manifest
    access: AccessFields


# How many rows a store has for each (document key, revision order, access label).
RowCounts = Counter[tuple[str, str, int]]


@dataclass(frozen=True, slots=True)
class DefinedTerm:
    """Says where a term is defined, within the chunk `ordinal` of the same revision."""

    term: str
    ordinal: int
    start: int
    end: int
    clause: str | None
    page: int | None


@dataclass(frozen=True, slots=True)
class LeadIn:
    """Holds a list's lead-in or a table's header, from an earlier chunk."""

    start: int
    text: str
    ordinal: int


class StoredChunk(BaseModel, frozen=True):
    """Holds a chunk as Elasticsearch returns it, with all that a passage or a quotation needs."""

    text: str
    start: int
    end: int
    clause: str | None = None
    page: int | None = None
    headings: tuple[str, ...] = ()
    lead_in: LeadIn | None = None
    # Offsets at which a clause or a page begins inside the chunk.
    clauses: tuple[tuple[int, str], ...] = ()
    page_breaks: tuple[int, ...] = ()
    uses: tuple[DefinedTerm, ...] = ()
    # The terms whose definitions it holds or continues.
    defines: tuple[str, ...] = ()
    # Each clause that it lies in or holds, spelt as `clause_key` does.
    numbers: tuple[str, ...] = ()
    quoted: Quoted | None = None


@dataclass(frozen=True)
class Searchable:
    """Holds all that Elasticsearch is given of one revision."""

    words: CardWords
    entry: Entry
    tags: dict[str, list[Tag]]
    chunks: list[StoredChunk]

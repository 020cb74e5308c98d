"""Defines what the permitted index returns: documents, cards and chunks that have passed the gate."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from schemas.events.documents import Revision
from schemas.model.citations import Citation
from schemas.model.index import ChunkKey, Manifest, StoredChunk

_CONTRACTS = ("agreement", "contract", "lease", "deed", "licence", "license")


@dataclass(frozen=True, slots=True)
class PermittedDocument:
    manifest: Manifest
    matter: str | None

    @property
    def revision(self) -> Revision:
        return self.manifest.revision

    @property
    def is_contract(self) -> bool:
        card = self.manifest.card
        return card is not None and (len(card.parties) > 1 or (card.kind or "").endswith(_CONTRACTS))


@dataclass(frozen=True, slots=True)
class CardMatch:
    document: PermittedDocument
    score: float
    # The (field, word) pairs that the card has, among those asked for.
    found: frozenset[tuple[str, str]]
    kinds: frozenset[str]


@dataclass(frozen=True, slots=True)
class Candidate:
    """Holds a chunk that may be shown, with its scores so far."""

    key: ChunkKey
    document: PermittedDocument
    chunk: StoredChunk
    # From 0 to 1, and comparable only within one request.
    score: float
    exact: bool = False
    # The cross-encoder's logit, when it read the chunk.
    relevance: float | None = None
    # Chunks of other documents that have the same words.
    copies: tuple["Candidate", ...] = ()

    @property
    def in_context(self) -> str:
        chunk = self.chunk
        return " ".join([*chunk.headings[-1:], chunk.lead_in.text if chunk.lead_in else "", chunk.text])

    def citation_fields(self) -> dict[str, Any]:
        """Returns the fields that every citation of this chunk shares."""
        manifest, revision = self.document.manifest, self.document.revision
        return {
            "tenant": revision.tenant,
            "document": revision.document,
            "version": revision.version,
            "chunk_id": f"{revision.document}::{self.key.ordinal}::{revision.version}",
            "title": manifest.title,
            "matter": self.document.matter,
            "date": manifest.date,
            "url": manifest.metadata.url,
            "score": self.score,
        }

    def cite_whole(self) -> Citation:
        return self.cite(self.chunk.start, self.chunk.end)

    def cite(self, start: int, end: int) -> Citation:
        """Cites a span of the chunk, by offsets in the document, under the narrowest clause that holds all of it."""
        chunk = self.chunk
        opened = [number for offset, number in chunk.clauses if offset <= start]
        straddles = any(start < offset < end for offset, _ in chunk.clauses)
        return Citation(
            **self.citation_fields(),
            clause=opened[-1] if opened and not straddles else chunk.clause,
            page=chunk.page and chunk.page + bisect_right(chunk.page_breaks, start),
            start=start,
            end=end,
            text=chunk.text[start - chunk.start : end - chunk.start],
        )

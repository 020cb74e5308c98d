"""Defines what the permitted index returns: documents, cards and chunks that have passed the gate."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

from processors.text.cards.kinds import is_a_kind_of_contract, is_rules
from processors.text.cards.search_words import kinds_of
from processors.text.language.spans import squeezed
from processors.text.language.words import both_numbers, words_of
from query_api.standing import Standing
from schemas.events.documents import Revision
from schemas.model.citations import Citation
from schemas.model.index import ChunkKey, Manifest, StoredChunk
from schemas.model.terms import Entry, Tag

_LONGEST_TITLE = 60
# A link's target, a tag, or a rule: many tokens, and no meaning.
_MARKUP = re.compile(r"\]\([^()\s]*\)|</?[a-z][^<>]*>|[-_*#.=]{3,}|[*#\[]")


@dataclass(frozen=True, slots=True)
class PermittedDocument:
    manifest: Manifest
    matter: str | None
    # `Families` gives it.
    standing: Standing = field(default_factory=Standing, compare=False)

    @property
    def revision(self) -> Revision:
        return self.manifest.revision

    @property
    def is_contract(self) -> bool:
        if (card := self.manifest.card) is None or is_rules(card.kind):
            return False
        return len(card.parties) > 1 or is_a_kind_of_contract(card.kind)

    @property
    def kinds(self) -> frozenset[str]:
        """Returns the kinds of contract that it is, such as `lease`. Any other document has none."""
        kind = self.manifest.card.kind or "" if self.manifest.card else ""
        return frozenset(
            (kinds_of(words_of(f"{self.manifest.title} {kind}")) or {kind}) if self.is_contract else ()
        )

    @property
    def parties(self) -> tuple[str, ...]:
        """Returns a contract's parties. A policy has none, whatever its card took for one."""
        return self.manifest.card.parties if self.manifest.card and self.is_contract else ()

    @property
    def short_parties(self) -> list[str]:
        """Returns the first word of each party's name."""
        parties = self.manifest.card.parties if self.manifest.card else ()
        return [name for party in parties for name in party.removeprefix("The ").split()[:1]]

    @property
    def caption(self) -> str:
        """Returns its title, and a contract's first parties, for the cross-encoder to read."""
        # A party may have another name in an amendment.
        family = [PermittedDocument(each, None) for each in self.standing.family.values()]
        names = {name.casefold(): name for each in (self, *family) for name in each.short_parties}
        parties = list(names.values())[:3] if self.is_contract else ()
        return " ".join([self.manifest.title[:_LONGEST_TITLE], *parties])


@dataclass(slots=True)
class PermittedEntry:
    """Holds a document as the register reads it, with the tags that were asked for."""

    entry: Entry
    matter: str | None
    tags: dict[str, list[Tag]]
    # Only a document that has relatives, or that is not simply in force, is given one.
    standing: Standing | None = None

    def cite(self, tag: Tag, as_of: str) -> Citation:
        entry, standing = self.entry, self.standing
        is_to_come = (entry.is_plain_since or "") > as_of
        return Citation(
            tenant=entry.tenant,
            document=entry.document,
            version=entry.version,
            revision=entry.text_hash,
            chunk_id=f"{entry.document}::{tag.ordinal}::{entry.version}",
            title=entry.title,
            matter=self.matter,
            date=entry.date,
            url=entry.url,
            score=tag.probability,
            validity=standing.validity(tag.start, tag.end)
            if standing
            else "future"
            if is_to_come
            else "current",
            changed_by=standing.changed_by(tag.start, tag.end) if standing else (),
            clause=tag.clause,
            page=tag.page,
            start=tag.start,
            end=tag.end,
            text=tag.text,
        )


@dataclass(frozen=True, slots=True)
class CardMatch:
    document: PermittedDocument
    score: float
    # The (field, word) pairs that the card has, among those asked for.
    found: frozenset[tuple[str, str]]
    kinds: frozenset[str]

    def has(self, field: str, word: str) -> bool:
        """Returns whether the field has the word, in the singular or the plural."""
        return any((field, form) in self.found for form in both_numbers(word))


@dataclass(frozen=True, slots=True)
class Candidate:
    """Holds a chunk that may be shown, with its scores so far."""

    key: ChunkKey
    document: PermittedDocument
    chunk: StoredChunk
    # From 0 to 1, and comparable only within one request.
    score: float
    exact: bool = False
    # Each store's own score, when it was among that store's hits.
    bm25: float | None = None
    cosine: float | None = None
    # The cross-encoder's logit, when it read the chunk.
    relevance: float | None = None
    # Chunks of other documents that have the same words.
    copies: tuple["Candidate", ...] = ()
    # Taken off its score, since the question does not want such words.
    handicap: float = 0
    # The passage of the same email that answers in its place, as a reply does for what it quotes.
    gives_way_to: ChunkKey | None = None

    @property
    def is_wanted(self) -> bool:
        return self.document.standing.is_wanted(self.chunk.start, self.chunk.end)

    @property
    def in_context(self) -> str:
        chunk = self.chunk
        return " ".join([*chunk.headings[-1:], chunk.lead_in.text if chunk.lead_in else "", chunk.text])

    def captioned(self, words: str | None = None) -> str:
        """Returns the chunk, or these words of it, after its document and heading, as the cross-encoder reads it."""
        chunk, title = self.chunk, self.document.manifest.title
        words = words or f"{chunk.lead_in.text if chunk.lead_in else ''} {chunk.text}"
        headings = [each for each in chunk.headings[-1:] if each != title and each not in words[:100]]
        return squeezed(f"{' > '.join([self.document.caption, *headings])}: {_MARKUP.sub(' ', words)}")

    def cite_whole(self) -> Citation:
        return self.cite(self.chunk.start, self.chunk.end)

    def cite(self, start: int, end: int) -> Citation:
        """Cites a span of the chunk, by offsets in the document, under the narrowest clause that holds all of it."""
        chunk, manifest, standing = self.chunk, self.document.manifest, self.document.standing
        revision = manifest.revision
        opened = [number for offset, number in chunk.clauses if offset <= start]
        straddles = any(start < offset < end for offset, _ in chunk.clauses)
        return Citation(
            tenant=revision.tenant,
            document=revision.document,
            version=revision.version,
            revision=manifest.text_hash,
            chunk_id=f"{revision.document}::{self.key.ordinal}::{revision.version}",
            title=manifest.title,
            matter=self.document.matter,
            date=chunk.quoted.date if chunk.quoted else manifest.date,
            quoted=chunk.quoted,
            url=manifest.metadata.url,
            score=self.score,
            validity=standing.validity(start, end),
            changed_by=standing.changed_by(start, end),
            clause=opened[-1] if opened and not straddles else chunk.clause,
            page=chunk.page and chunk.page + bisect_right(chunk.page_breaks, start),
            start=start,
            end=end,
            text=chunk.text[start - chunk.start : end - chunk.start],
        )

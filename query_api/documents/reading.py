"""Opens one document or a part of it, through the same gate as a search."""

import difflib
from bisect import bisect_right
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from infra.blobs.prepared import PreparedBlobs
from infra.live import LiveIndexes
from infra.stores import Stores
from processors.access.gate import Gate
from processors.text.language.clause_keys import clause_key, clause_keys
from processors.text.language.words import words_of
from query_api.documents.models import DocumentReply, Excerpt, Outline
from query_api.errors import NotFoundError, OutdatedError, RefusalError
from query_api.query_log import QueryLog
from schemas.errors import NeedsOperatorError, UnusableDocumentError
from schemas.events.internal import Shown
from schemas.model.access import DEFAULT_SCOPES, WITH_PUBLIC, Asker, Clearance
from schemas.model.index import ChunkedDocument, Manifest
from schemas.names import PUBLIC_TENANT, Id, Tenant, document_key

# One wording for forbidden and for missing.
_NOT_FOUND = "There is no such document among those that you can read."


class DocumentRequest(BaseModel):
    document: Id
    version: int | None = Field(None, description="A 409 unless this is the current one.")
    tenant: Tenant | None = Field(None, description="The citation's. Yours comes first, then `public`.")


class TextRequest(DocumentRequest):
    clause: str | None = Field(None, max_length=100, description="Such as 8.1(a) or Article 33.")
    start: int | None = Field(None, ge=0)
    end: int | None = Field(None, ge=0)
    most: int = Field(20_000, ge=1, description="The most characters to return.")


class DefinitionRequest(DocumentRequest):
    term: str = Field(min_length=1, max_length=200)


@dataclass(frozen=True)
class _Open:
    clearance: Clearance
    manifest: Manifest
    matter: str | None
    content: ChunkedDocument

    def outline(self) -> dict[str, Any]:
        return {"outline": self.content.analysis.outline, "length": len(self.content.text)}

    def excerpt(self, start: int, end: int, **fields: Any) -> Excerpt:
        revision, pages = self.manifest.revision, self.content.page_starts
        return Excerpt(
            document=revision.document,
            version=revision.version,
            page=bisect_right(pages, start) or None,
            start=start,
            end=end,
            text=self.content.text[start:end],
            **fields,
        )


@dataclass(frozen=True)
class DocumentReader:
    gate: Gate
    live: LiveIndexes
    stores: Stores
    query_log: QueryLog

    async def whole(self, asker: Asker, wanted: DocumentRequest) -> DocumentReply:
        found = await self._open(asker, wanted)
        text, definitions = found.content.text, found.content.analysis.definitions
        await self._record(found, "document", [(0, len(text))])
        return DocumentReply.of(
            found.manifest, found.matter, text=text, definitions=definitions, **found.outline()
        )

    async def original(self, asker: Asker, wanted: DocumentRequest) -> tuple[str, bytes]:
        """The file's name and bytes. A body that came inline through Kafka is given as its text."""
        found = await self._open(asker, wanted)
        revision, content = found.manifest.revision, found.content
        name = (content.metadata.filename or revision.document).rpartition("/")[2]
        file = (f"{name}.txt", content.text.encode())
        if content.original is not None:
            async with self._needing_blob(found.manifest):
                file = (name, await self.stores.blobs.get(revision.key, revision.version, content.original))
        await self._record(found, "original", [(0, len(content.text))])
        return file

    async def outline(self, asker: Asker, wanted: DocumentRequest) -> Outline:
        found = await self._open(asker, wanted)
        await self._record(found, "outline", [(0, 0)])
        return Outline.of(found.manifest, found.matter, **found.outline())

    async def text(self, asker: Asker, wanted: TextRequest) -> Excerpt:
        found = await self._open(asker, wanted)
        length = len(found.content.text)
        start, end = _clause_span(found.content, wanted.clause) if wanted.clause else (0, length)
        start, end = max(start, wanted.start or 0), min(end, length if wanted.end is None else wanted.end)
        if start >= end:
            raise RefusalError(f"That range holds no text. The document has {length} characters.")
        stop = min(end, start + wanted.most)
        await self._record(found, "text", [(start, stop)])
        parent = (wanted.clause or "").rpartition("(")[0].strip() or None
        return found.excerpt(
            start, stop, clause=wanted.clause, part_of=parent, next=stop if stop < end else None
        )

    async def definition(self, asker: Asker, wanted: DefinitionRequest) -> Excerpt:
        found = await self._open(asker, wanted)
        by_term = {_term_key(each.term): each for each in found.content.analysis.definitions}
        key = _term_key(wanted.term)
        longer = [name for name in by_term if name.endswith(f" {key}")]
        if (definition := by_term.get(key if key in by_term or len(longer) != 1 else longer[0])) is None:
            near = [by_term[name].term for name in longer or difflib.get_close_matches(key, by_term, 5, 0.5)]
            await self._record(found, "definition", [(0, 0)])
            raise NotFoundError(
                f"It does not define that term. The nearest are: {', '.join(near) or 'none'}."
            )
        await self._record(found, "definition", [(definition.start, definition.end)])
        return found.excerpt(definition.start, definition.end, clause=definition.clause, term=definition.term)

    async def _open(self, asker: Asker, wanted: DocumentRequest) -> _Open:
        indexes = self.live.corpus.indexes
        for tenant in [wanted.tenant] if wanted.tenant else [asker.tenant, PUBLIC_TENANT]:
            # The asker's own documents do not wait for the public tenant's permissions.
            scopes = DEFAULT_SCOPES if tenant == asker.tenant else WITH_PUBLIC
            clearance, address = await self.gate.clearance(asker, scopes), (tenant, wanted.document)
            # Read whatever the gate says, so that an outage too looks the same for both.
            manifest = (await indexes.manifests.get([key := document_key(*address)])).get(key)
            readable = self.gate.admitted(clearance, [address])
            if readable and manifest and manifest.card:
                break
        else:
            raise NotFoundError(_NOT_FOUND)
        revision = manifest.revision
        if wanted.version not in (None, revision.version):
            raise OutdatedError(
                f"Version {wanted.version} is not the current one, which is {revision.version}."
            )
        async with self._needing_blob(manifest):
            content = await PreparedBlobs(self.stores.blobs, indexes.generation).chunks(revision)
        return _Open(clearance, manifest, readable[address], content)

    @asynccontextmanager
    async def _needing_blob(self, manifest: Manifest) -> AsyncIterator[None]:
        """A blob is gone after a purge a moment ago. Otherwise it is lost, which `status` must come to know."""
        try:
            yield
        except UnusableDocumentError:
            key = manifest.revision.key
            now = (await self.live.corpus.indexes.manifests.get([key])).get(key)
            if now is None or now.revision != manifest.revision:
                raise NotFoundError(_NOT_FOUND) from None
            await self.stores.note_loss(manifest)
            raise NeedsOperatorError(
                "The blob store has lost this document. `privity status` says what to do."
            ) from None

    async def _record(self, found: _Open, route: str, spans: Iterable[tuple[int, int]]) -> None:
        shown = (Shown.of(found.manifest.revision, start, end) for start, end in spans)
        await self.query_log.record(found.clearance, route, None, shown)


def _clause_span(content: ChunkedDocument, clause: str) -> tuple[int, int]:
    """From where the clause starts to where the next one that is no part of it starts."""
    key, start = clause_key(clause), None
    for chunk in content.analysis.chunks:
        for offset, number in chunk.clauses or [(chunk.start, chunk.clause or "")]:
            inside = key in clause_keys([number])
            if inside and start is None:
                start = offset
            elif start is not None and not inside:
                return start, start + len(content.text[start:offset].rstrip())
    if start is None:
        raise NotFoundError(f"It has no clause {clause}. Its outline lists those that it has.")
    return start, len(content.text)


def _term_key(term: str) -> str:
    return " ".join(word.removesuffix("s") for word in words_of(term))

"""Opens one document or a part of it, through the same gate as a search."""

import difflib
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

from processors.text.language.spans import Span
from processors.text.language.words import singular, words_of
from processors.text.structure.clause_spans import clause_span
from query_api.candidates import PermittedDocument
from query_api.documents.family import changed_clauses, relatives, sections, validity_fields
from query_api.documents.models import (
    DefinitionRequest,
    DocumentReply,
    DocumentRequest,
    Excerpt,
    Outline,
    Places,
    SpanRequest,
    TextRequest,
)
from query_api.documents.revisions import Revisions
from query_api.errors import NO_SUCH_DOCUMENT, NotFoundError, OutdatedError, RefusalError
from query_api.families.families import Families
from query_api.permitted_index import IndexGate, PermittedIndex
from query_api.query_log import QueryLog
from schemas.events.internal import Shown
from schemas.model.access import DEFAULT_SCOPES, WITH_PUBLIC, Asker
from schemas.model.index import ChunkedDocument
from schemas.model.places import boxes_of
from schemas.names import PUBLIC_TENANT

_MOST_PLACED = 50_000


@dataclass(frozen=True)
class _OpenDocument:
    index: PermittedIndex
    document: PermittedDocument
    content: ChunkedDocument
    families: Families

    def outline(self) -> dict[str, Any]:
        address, standing = self.document.revision.address, self.document.standing
        return {
            "revision": self.document.manifest.text_hash,
            "validity": self.families.of(address).validity(address),
            "relations": relatives(self.families, address),
            "changes": changed_clauses(standing, self.content),
            "outline": sections(standing, self.content),
            "length": len(self.content.text),
            "has_covered_words": bool(self.content.left_out.covered),
        }

    def excerpt(self, start: int, end: int, **fields: Any) -> Excerpt:
        revision, pages = self.document.revision, self.content.page_starts
        voices = {e.quoted for e in self.content.analysis.chunks if e.start < end and start < e.end}
        return Excerpt(
            document=revision.document,
            version=revision.version,
            revision=self.document.manifest.text_hash,
            quoted=voices.pop() if len(voices) == 1 else None,
            page=bisect_right(pages, start) or None,
            start=start,
            end=end,
            text=self.content.text[start:end],
            **validity_fields(self.document.standing, start, end),
            **fields,
        )


@dataclass(frozen=True)
class DocumentReader:
    gate: IndexGate
    query_log: QueryLog
    _revisions: Revisions = field(default_factory=Revisions)

    async def whole(self, asker: Asker, request: DocumentRequest) -> DocumentReply:
        found = await self._open(asker, request)
        text, definitions = found.content.text, found.content.analysis.definitions
        await self._record(found, "document", 0, len(text))
        return DocumentReply.of(found.document, text=text, definitions=definitions, **found.outline())

    async def original(self, asker: Asker, request: DocumentRequest) -> tuple[str, bytes]:
        """Returns the file's name and bytes. Where the file itself is not to be had, pictures or its text stand in."""
        found = await self._open(asker, request)
        revision, content = found.document.revision, found.content
        name = (content.metadata.filename or revision.document).rpartition("/")[2]
        if "pictures" in content.page_blobs:
            name += ".pdf" * (not name.lower().endswith(".pdf"))
            file = (name, await found.index.page_blob(found.document, "pictures"))
        elif (published := await found.index.original(found.document, content)) is not None:
            file = (name, published)
        else:
            file = (f"{name}.txt", content.text.encode())
        await self._record(found, "original", 0, len(content.text))
        return file

    async def outline(self, asker: Asker, request: DocumentRequest) -> Outline:
        found = await self._open(asker, request)
        await self._record(found, "outline")
        return Outline.of(found.document, **found.outline())

    async def text(self, asker: Asker, request: TextRequest) -> Excerpt:
        found = await self._open(asker, request)
        start, end = await self._span(found, request)
        stop = min(end, start + request.most)
        await self._record(found, "text", start, stop)
        parent = (request.clause or "").rpartition("(")[0].strip() or None
        return found.excerpt(
            start, stop, clause=request.clause, part_of=parent, next=stop if stop < end else None
        )

    async def places(self, asker: Asker, request: SpanRequest) -> Places:
        found = await self._open(asker, request)
        document, (start, end) = found.document, await self._span(found, request)
        has_places, stop = "places" in found.content.page_blobs, min(end, start + _MOST_PLACED)
        packed = await found.index.page_blob(document, "places") if has_places else b""
        await self._record(found, "places", start, stop)
        return Places(
            document=document.revision.document,
            version=document.revision.version,
            revision=document.manifest.text_hash,
            start=start,
            end=stop,
            boxes=boxes_of(packed, start, stop),
            next=stop if stop < end else None,
        )

    async def definition(self, asker: Asker, request: DefinitionRequest) -> Excerpt:
        found = await self._open(asker, request)
        by_term = {_term_key(each.term): each for each in found.content.analysis.definitions}
        key = _term_key(request.term)
        longer = [name for name in by_term if name.endswith(f" {key}")]
        if (definition := by_term.get(key if key in by_term or len(longer) != 1 else longer[0])) is None:
            near = [by_term[name].term for name in longer or difflib.get_close_matches(key, by_term, 5, 0.5)]
            await self._record(found, "definition")
            raise NotFoundError(
                f"It does not define that term. The nearest are: {', '.join(near) or 'none'}."
            )
        await self._record(found, "definition", definition.start, definition.end)
        return found.excerpt(definition.start, definition.end, clause=definition.clause, term=definition.term)

    async def _span(self, found: _OpenDocument, request: SpanRequest) -> Span:
        length = len(found.content.text)
        since, until = await self._revisions.span(found.index, found.document, found.content, request)
        start, end = _clause_span(found.content, request.clause) if request.clause else (0, length)
        start, end = max(start, since or 0), min(end, length if until is None else until)
        if start >= end:
            raise RefusalError(f"That range holds no text. The document has {length} characters.")
        return start, end

    async def _open(self, asker: Asker, request: DocumentRequest) -> _OpenDocument:
        for tenant in [request.tenant] if request.tenant else [asker.tenant, PUBLIC_TENANT]:
            # The asker's own documents do not wait for the public tenant's permissions.
            index = await self.gate.permitted_index(
                asker, DEFAULT_SCOPES if tenant == asker.tenant else WITH_PUBLIC
            )
            for document in (await index.documents([(tenant, request.document)])).values():
                if request.version not in (None, current := document.revision.version):
                    raise OutdatedError(
                        f"Version {request.version} is not the current one, which is {current}."
                    )
                if not isinstance(request, SpanRequest):
                    await self._revisions.check(index, document, request)
                families = Families(index, request.as_of.isoformat())
                await families.meet([document])
                content = await index.content(document)
                return _OpenDocument(
                    index, await families.judged(document.revision.address), content, families
                )
        raise NotFoundError(NO_SUCH_DOCUMENT)

    async def _record(self, found: _OpenDocument, route: str, start: int = 0, end: int = 0) -> None:
        """Also records the relatives that the reply may name."""
        revision, standing = found.document.revision, found.document.standing
        named = {each.address for each in standing.changes_to(start, end or len(found.content.text))}
        if route in ("document", "outline"):
            named |= {
                manifest.revision.address
                for _, manifest in found.families.of(revision.address).relations(revision.address)
            }
        others = (
            Shown.of(standing.family[each].revision)
            for each in sorted(named - {revision.address})
            if route not in ("original", "places")
        )
        own = Shown.of(revision, start, end, found.document.manifest.text_hash)
        await self.query_log.record(found.index.clearance, route, None, [own, *others])


def _clause_span(content: ChunkedDocument, clause: str) -> tuple[int, int]:
    if (span := clause_span(content.text, content.analysis.chunks, clause)) is None:
        raise NotFoundError(f"It has no clause {clause}. Its outline lists those that it has.")
    return span


def _term_key(term: str) -> str:
    return " ".join(map(singular, words_of(term)))

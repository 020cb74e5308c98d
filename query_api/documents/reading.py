"""Opens one document or a part of it, through the same gate as a search."""

import difflib
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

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
    TextRequest,
)
from query_api.errors import NO_SUCH_DOCUMENT, NotFoundError, OutdatedError, RefusalError
from query_api.families.families import Families
from query_api.permitted_index import IndexGate, PermittedIndex
from query_api.query_log import QueryLog
from schemas.events.internal import Shown
from schemas.model.access import DEFAULT_SCOPES, WITH_PUBLIC, Asker
from schemas.model.index import ChunkedDocument
from schemas.names import PUBLIC_TENANT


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
        }

    def excerpt(self, start: int, end: int, **fields: Any) -> Excerpt:
        revision, pages = self.document.revision, self.content.page_starts
        return Excerpt(
            document=revision.document,
            version=revision.version,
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

    async def whole(self, asker: Asker, request: DocumentRequest) -> DocumentReply:
        found = await self._open(asker, request)
        text, definitions = found.content.text, found.content.analysis.definitions
        await self._record(found, "document", 0, len(text))
        return DocumentReply.of(found.document, text=text, definitions=definitions, **found.outline())

    async def original(self, asker: Asker, request: DocumentRequest) -> tuple[str, bytes]:
        """Returns the file's name and bytes. A body that came inline through Kafka is given as its text."""
        found = await self._open(asker, request)
        revision, content = found.document.revision, found.content
        name = (content.metadata.filename or revision.document).rpartition("/")[2]
        file = (f"{name}.txt", content.text.encode())
        if content.original is not None:
            file = (name, await found.index.original(found.document, content.original))
        await self._record(found, "original", 0, len(content.text))
        return file

    async def outline(self, asker: Asker, request: DocumentRequest) -> Outline:
        found = await self._open(asker, request)
        await self._record(found, "outline")
        return Outline.of(found.document, **found.outline())

    async def text(self, asker: Asker, request: TextRequest) -> Excerpt:
        found = await self._open(asker, request)
        length = len(found.content.text)
        start, end = _clause_span(found.content, request.clause) if request.clause else (0, length)
        start, end = max(start, request.start or 0), min(end, length if request.end is None else request.end)
        if start >= end:
            raise RefusalError(f"That range holds no text. The document has {length} characters.")
        stop = min(end, start + request.most)
        await self._record(found, "text", start, stop)
        parent = (request.clause or "").rpartition("(")[0].strip() or None
        return found.excerpt(
            start, stop, clause=request.clause, part_of=parent, next=stop if stop < end else None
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
            if route != "original"
        )
        await self.query_log.record(
            found.index.clearance, route, None, [Shown.of(revision, start, end), *others]
        )


def _clause_span(content: ChunkedDocument, clause: str) -> tuple[int, int]:
    if (span := clause_span(content.text, content.analysis.chunks, clause)) is None:
        raise NotFoundError(f"It has no clause {clause}. Its outline lists those that it has.")
    return span


def _term_key(term: str) -> str:
    return " ".join(map(singular, words_of(term)))

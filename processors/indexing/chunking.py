"""Turns an upsert into text and chunks, kept in the blob store."""

import asyncio
from collections.abc import Callable

from infra.blobs.prepared import PreparedBlobs
from infra.blobs.store import BlobStore
from processors.parsing.parser import Parser
from processors.text.analysis import Window, analyse
from schemas.errors import UnusableDocumentError
from schemas.events.documents import DocumentChange
from schemas.model.catalog import Generation
from schemas.model.index import ChunkedDocument, PageBlob


class Chunker:
    def __init__(self, blobs: BlobStore, parser: Parser, window_of: Callable[[Generation], Window]) -> None:
        self._blobs, self._parser, self._window_of = blobs, parser, window_of

    async def chunk(self, event: DocumentChange, generation: Generation) -> None:
        prepared, revision = PreparedBlobs(self._blobs, generation), event.revision()
        has_chunks = await prepared.has_chunks(revision)
        if has_chunks and not await prepared.lacks_a_page_blob(revision):
            return
        body = event.text if event.text is not None else event.content
        if body is None:
            body = await self._blobs.get(revision.key, revision.version, str(event.blob))
            if event.blob_is_text:
                body = body.decode()
        # On a thread, so that a long parse does not stop the heartbeats that keep the stage's partitions.
        document, page_blobs = await asyncio.to_thread(self._read, event, body, generation)
        # These go first, since the chunks' blob says that they are there.
        for kind, content in page_blobs.items():
            await prepared.put_page_blob(revision, kind, content)
        if not has_chunks:
            await prepared.put_chunks(revision, document)

    def _read(
        self, event: DocumentChange, body: str | bytes, generation: Generation
    ) -> tuple[ChunkedDocument, dict[PageBlob, bytes]]:
        name = event.filename or event.document
        parsed = (
            self._parser.parse_text(body, name) if isinstance(body, str) else self._parser.parse(body, name)
        )
        analysis = analyse(parsed, self._window_of(generation), name)
        if not analysis.chunks:
            raise UnusableDocumentError(f"{name} has no text. Publish a copy that has some, or delete it.")
        made: dict[PageBlob, bytes] = {"places": parsed.places, "pictures": parsed.flattened}
        page_blobs = {kind: content for kind, content in made.items() if content}
        document = ChunkedDocument(
            metadata=event.metadata(),
            text=parsed.text,
            page_starts=parsed.page_starts,
            analysis=analysis,
            original=event.blob,
            left_out=parsed.left_out,
            page_blobs=tuple(page_blobs),
        )
        return document, page_blobs

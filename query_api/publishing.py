"""Takes document changes from publishers, and tells them what became of each."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from infra.stores.stores import Stores
from query_api.live import Live
from query_api.refusals import TooLargeError
from query_api.submissions import DocumentSubmission, as_event
from schemas.access import Asker
from schemas.documents import MAX_VERSION, DocumentChange, DocumentOp
from schemas.errors import UnavailableError
from schemas.index import Manifest
from schemas.names import document_key
from schemas.receipts import Receipt, Receipts
from topics.declarations import DOCUMENT_CHANGES
from topics.producer import Producer

State = Literal["pending", "indexed", "deleted", "purged", "superseded", "dead"]


class Ingest(BaseModel):
    document: str
    event_id: str | None
    version: int
    op: DocumentOp
    state: State
    cause: str | None = None
    actor: str | None = None
    origin: str | None = None
    trace: str = Field(description="Names the event in every stage's log lines.")
    fingerprint: str | None = Field(None, description="Equal for two events with the same body and metadata.")


class Ingests(BaseModel):
    events: list[Ingest]


@dataclass(frozen=True)
class Publishing:
    stores: Stores
    live: Live
    producer: Producer
    max_file_bytes: int

    async def publish(self, asker: Asker, submissions: Sequence[DocumentSubmission]) -> Ingests:
        events = await asyncio.gather(*map(self._stored, await self._versioned(asker, submissions)))
        await self.producer.send(DOCUMENT_CHANGES, events)
        # The indexer records them too. Doing it here keeps a document's next version above this one.
        with contextlib.suppress(UnavailableError):
            await self.stores.receipts.accept(events)
        return Ingests(events=[_ingest(Receipt.of(event), None) for event in events])

    async def ingests(self, asker: Asker, documents: Sequence[str]) -> Ingests:
        keys = [document_key(asker.tenant, document) for document in dict.fromkeys(documents)]
        receipts, manifests = await asyncio.gather(
            self.stores.receipts.get(keys), self.live.corpus.indexes.manifests.get(keys)
        )
        return Ingests(
            events=[
                _ingest(each, manifests.get(key))
                for key in keys
                for each in receipts.get(key, Receipts()).events
            ]
        )

    async def _versioned(
        self, asker: Asker, submissions: Sequence[DocumentSubmission]
    ) -> list[DocumentChange]:
        keys = [document_key(asker.tenant, submission.document) for submission in submissions]
        known = await self.stores.receipts.get(
            {k for k, s in zip(keys, submissions, strict=True) if s.version is None}
        )
        highest = {key: receipts.events[0].revision.version for key, receipts in known.items()}
        events = []
        for position, (key, submission) in enumerate(zip(keys, submissions, strict=True)):
            if len(submission.content or submission.text or "") > self.max_file_bytes:
                raise TooLargeError(
                    f"{submission.document} is over the limit of {self.max_file_bytes:,} bytes."
                )
            fields = dict(submission) | {"event_id": submission.event_id or uuid.uuid4().hex}
            if submission.version is None:
                fields["version"] = max(time.time_ns() // 1000, min(highest.get(key, 0) + 1, MAX_VERSION))
            event = as_event(DocumentChange, asker, position, fields)
            if submission.version is None and key in known:
                event = _as_first_sent(event, known[key])
            highest[key] = max(highest.get(key, 0), event.version)
            events.append(event)
        return events

    async def _stored(self, event: DocumentChange) -> DocumentChange:
        """Kafka keeps an event forever, so its body goes to the blob store, where a purge can erase it."""
        body = event.text.encode() if event.text is not None else event.content
        bodiless = {"text": None, "content": None}
        if body is None or event.op != "upsert":
            return event.model_copy(update=bodiless)
        name = str(event.body_hash())
        await self.stores.blobs.put(document_key(event.tenant, event.document), event.version, name, body)
        return event.model_copy(update=bodiless | {"blob": name, "blob_is_text": event.text is not None})


def _as_first_sent(event: DocumentChange, receipts: Receipts) -> DocumentChange:
    """A retry keeps its first version, or it would undo whatever was published in between."""
    first = receipts.first_version(Receipt.of(event).identity)
    return event if first is None else event.model_copy(update={"version": first})


def _ingest(receipt: Receipt, manifest: Manifest | None) -> Ingest:
    revision = receipt.revision
    state: State = "dead" if receipt.cause else "pending"
    if manifest and manifest.revision == revision:
        in_effect: dict[DocumentOp, State] = {"upsert": "indexed", "delete": "deleted", "purge": "purged"}
        erasing = receipt.op == "purge" and manifest.purged_through < revision.version
        state = "pending" if erasing else in_effect[receipt.op]
    elif manifest and manifest.revision > revision and not receipt.cause:
        state = "superseded"
    return Ingest(
        **receipt.model_dump(exclude={"revision", "cause"}),
        document=revision.document,
        version=revision.version,
        state=state,
        trace=revision.trace,
        cause=receipt.cause if state == "dead" else None,
    )

"""Takes document changes from publishers, and tells them what became of each."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from infra.live_indexes import LiveIndexes
from infra.stores import Stores
from query_api.changes.holds import HoldService
from query_api.changes.submissions import DocumentSubmission, as_event, check_authority
from query_api.changes.versions import VersionAssigner
from query_api.errors import TooLargeError
from schemas.errors import UnavailableError
from schemas.events.documents import DocumentChange, DocumentOp, Relation
from schemas.model.access import Asker
from schemas.model.index import Manifest
from schemas.model.receipts import PurgeProgress, Receipt, Receipts
from schemas.names import digest, document_key
from topics.declarations import DOCUMENT_CHANGES
from topics.producer import Producer

State = Literal["pending", "indexed", "deleted", "purged", "refused", "superseded", "dead"]


class Ingest(BaseModel):
    document: str
    event_id: str | None
    version: int
    op: DocumentOp
    state: State
    cause: str | None = Field(
        None, description="Why it is dead, or why a purge was refused or is still pending."
    )
    notices: tuple[str, ...] = Field(
        (), description="For an indexed file: that words in it are covered, or that most were left out."
    )
    actor: str | None = None
    origin: str | None = None
    relations: tuple[Relation, ...] | None = Field(None, description="The links that the event stated.")
    trace: str = Field(description="Names the event in every stage's log lines.")
    fingerprint: str | None = Field(None, description="Equal for two events with the same body and metadata.")
    renamed_to: list[str] = Field(
        [], description="The ids under which the document goes on, if it was renamed."
    )


class Ingests(BaseModel):
    events: list[Ingest]


@dataclass(frozen=True)
class DocumentChanges:
    stores: Stores
    live: LiveIndexes
    versions: VersionAssigner
    holds: HoldService
    producer: Producer
    max_file_bytes: int

    async def publish(self, asker: Asker, submissions: Sequence[DocumentSubmission]) -> Ingests:
        check_authority(asker, submissions, "publisher")
        checked = [self._event(asker, position, each) for position, each in enumerate(submissions)]
        unversioned = {position for position, each in enumerate(submissions) if each.version is None}
        versioned = await self.versions.given(checked, unversioned)
        await self.holds.refuse_held(asker, versioned)
        events = await asyncio.gather(*map(self._stored, versioned))
        events += await self._purges_of_former_ids(events)
        await self.producer.send(DOCUMENT_CHANGES, events)
        receipts, manifests, renamed = [Receipt.of(event) for event in events], {}, {}
        # The indexer records them too. Doing it here keeps a document's next version above this one.
        with contextlib.suppress(UnavailableError):
            known = await self.stores.receipts.accept(events)
            manifests = await self.live.indexes.manifests.get({each.revision.key for each in receipts})
            removed = {e.revision.key: known[e.revision.key] for e in receipts if e.op != "upsert"}
            renamed = await self.stores.receipts.renamed(asker.tenant, removed)
        # Only a late version is told its fate at once, since nothing else would draw its sender's eye to it.
        beaten = {
            each.revision: m
            for each in receipts
            if (m := manifests.get(each.revision.key)) and m.revision > each.revision
        }
        return Ingests(events=[_ingest(each, beaten.get(each.revision), None, renamed) for each in receipts])

    async def ingests(self, asker: Asker, documents: Sequence[str]) -> Ingests:
        keys = [document_key(asker.tenant, document) for document in dict.fromkeys(documents)]
        receipts, manifests, purges = await asyncio.gather(
            self.stores.receipts.get(keys),
            self.live.indexes.manifests.get(keys),
            self.stores.purges.get(keys),
        )
        renamed = await self.stores.receipts.renamed(asker.tenant, receipts)
        return Ingests(
            events=[
                _ingest(each, manifests.get(key), purges.get(key), renamed)
                for key in keys
                for each in receipts.get(key, Receipts()).events
            ]
        )

    def _event(self, asker: Asker, position: int, submission: DocumentSubmission) -> DocumentChange:
        if len(submission.content or submission.text or "") > self.max_file_bytes:
            raise TooLargeError(f"{submission.document} is over the limit of {self.max_file_bytes:,} bytes.")
        filled: dict[str, object] = {
            "event_id": submission.event_id or uuid.uuid4().hex,
            "version": submission.version or 0,
        }
        if submission.op == "purge" and submission.version is None:
            filled["erase_before"] = time.time_ns() // 10**6 + 1
        return as_event(DocumentChange, asker, position, dict(submission) | filled)

    async def _purges_of_former_ids(self, events: Sequence[DocumentChange]) -> list[DocumentChange]:
        """Returns purges of the former ids, under which earlier versions lie. What took an id later stays."""
        purges, added = [event for event in events if event.op == "purge"], list[DocumentChange]()
        reached = {purge.document: purge.version for purge in purges}
        while purges:
            known = await self.stores.receipts.get({purge.revision().key for purge in purges})
            found = []
            for purge in purges:
                for name, versions in known.get(purge.revision().key, Receipts()).former.items():
                    version = max((each for each in versions if each <= purge.version), default=-1)
                    if version > reached.get(name, -1):
                        reached[name] = version
                        fields = {"event_id": digest(purge.event_id, name).hex(), "erase_before": None}
                        found.append(purge.model_copy(update=fields | {"document": name, "version": version}))
            added += (purges := found)
        return added

    async def _stored(self, event: DocumentChange) -> DocumentChange:
        """Moves the body to the blob store, where a purge can erase it, since Kafka keeps an event forever."""
        body = event.text.encode() if event.text is not None else event.content
        bodiless = {"text": None, "content": None}
        if body is None or event.op != "upsert":
            return event.model_copy(update=bodiless)
        name = str(event.body_hash())
        await self.stores.blobs.put(document_key(*event.address), event.version, name, body)
        return event.model_copy(update=bodiless | {"blob": name, "blob_is_text": event.text is not None})


def _ingest(
    receipt: Receipt,
    manifest: Manifest | None,
    progress: PurgeProgress | None,
    renamed: Mapping[str, list[str]],
) -> Ingest:
    revision, state = receipt.revision, _state(receipt, manifest, progress)
    stuck = progress.cause if progress and (receipt.op, state) == ("purge", "pending") else None
    return Ingest(
        **receipt.model_dump(exclude={"revision", "cause", "refusal"}),
        document=revision.document,
        version=revision.version,
        state=state,
        trace=revision.trace,
        cause=receipt.cause if state == "dead" else receipt.refusal or stuck,
        notices=manifest.notices if manifest and state == "indexed" else (),
        renamed_to=renamed.get(revision.key, []),
    )


def _state(receipt: Receipt, manifest: Manifest | None, progress: PurgeProgress | None) -> State:
    revision = receipt.revision
    if receipt.refusal:
        return "refused"
    if manifest and manifest.revision == revision and receipt.op == "upsert":
        return "indexed" if manifest.card else "dead" if receipt.cause else "pending"
    if manifest is None or manifest.revision < revision:
        return "dead" if receipt.cause else "pending"
    if receipt.op == "upsert":
        return "dead" if receipt.cause else "superseded"
    if receipt.op == "purge" and not (progress and progress.done and progress.covers(revision)):
        return "pending"
    # Two removals may share a version, and then both are in effect.
    if manifest.revision.version > revision.version:
        return "superseded"
    return "purged" if receipt.op == "purge" else "deleted"

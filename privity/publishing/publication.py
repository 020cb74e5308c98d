"""Sends the files that changed, each after its permissions, and follows what becomes of them."""

import base64
import hashlib
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from pydantic import BaseModel
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential

from privity.client import Client, Json
from privity.publishing.files import File, Found, readable
from processors.parsing.formats import MAX_FILE_BYTES
from schemas.documents import Metadata, content_fingerprint
from schemas.errors import UnavailableError
from schemas.names import digest

T = TypeVar("T")
State = Literal["pending", "indexed", "unchanged", "superseded", "skipped", "failed"]

# An id can take 1,536 characters of a URL, which may have 64,000.
_FILES_A_REQUEST = 32
_BYTES_A_REQUEST = 8 * 2**20
_POLL_SECONDS = 0.25
# Every request here can safely be repeated, so a restart of the API or of a store is waited out.
_retried = Retrying(
    retry=retry_if_exception_type(UnavailableError),
    wait=wait_exponential(0.2, max=2),
    stop=stop_after_delay(60),
    reraise=True,
)


class Outcome(BaseModel):
    path: str
    document: str | None = None
    version: int | None = None
    state: State
    cause: str | None = None


class Report(BaseModel):
    files: list[Outcome] = []
    notes: list[str] = []
    # How many of the ids had never been published.
    new: int = 0

    def having(self, *states: State) -> list[Outcome]:
        return [outcome for outcome in self.files if outcome.state in states]


@dataclass(frozen=True)
class Options:
    allow: Sequence[str] = ()
    matter: str | None = None
    metadata: Metadata = field(default_factory=Metadata)
    replace: bool = False


class Publication:
    def __init__(self, client: Client, options: Options) -> None:
        self._client, self._options = client, options
        self.report = Report()

    def send(self, found: Found, advance: Callable[[int], None]) -> None:
        self.report.files += [
            Outcome(path=path, state="skipped", cause=why) for path, why in found.skipped.items()
        ]
        self.report.files += [
            Outcome(path=path, state="failed", cause=why) for path, why in found.failed.items()
        ]
        # Fails at once when the API is not there.
        self._client.get("/healthz")
        for files in _batches(found.files):
            self._send(files)
            advance(len(files))

    def wait(self, advance: Callable[[int], None]) -> None:
        while waiting := self.report.having("pending"):
            for outcomes in _batches(waiting):
                known = self._ingests([str(outcome.document) for outcome in outcomes])
                for outcome in outcomes:
                    _settle(outcome, known.get(str(outcome.document), []))
                settled = sum(outcome.state != "pending" for outcome in outcomes)
                advance(settled)
                if not settled:
                    time.sleep(_POLL_SECONDS)
                    break
        if self._options.allow or self._options.matter:
            while not _retried(self._client.get, "/v1/permissions/rechecks")["indexed"]:
                time.sleep(_POLL_SECONDS)

    def _send(self, files: list[File]) -> None:
        known, outcomes, events, size = self._ingests([file.document for file in files]), [], {}, 0
        for position, file in enumerate(files, 1):
            outcome, event = self._examine(file, known.get(file.document, []))
            outcomes.append(outcome)
            if event:
                events[file.document] = event
                size += len(event["content"])
            if size >= _BYTES_A_REQUEST or position == len(files):
                self._permit([str(outcome.document) for outcome in outcomes if outcome.state != "failed"])
                self._upload(outcomes, events)
                outcomes, events, size = [], {}, 0

    def _examine(self, file: File, known: list[Json]) -> tuple[Outcome, Json | None]:
        outcome = Outcome(path=readable(file.path), document=file.document, state="failed")
        try:
            if cause := self._objection(file, known):
                return outcome.model_copy(update={"cause": cause}), None
            content = file.path.read_bytes()
        except OSError as error:
            return outcome.model_copy(update={"cause": f"It cannot be read: {error.strerror}."}), None
        metadata = self._options.metadata.model_copy(update={"origin": file.origin})
        fingerprint = content_fingerprint(hashlib.sha256(content).hexdigest(), metadata)
        if known and known[0]["fingerprint"] == fingerprint and known[0]["state"] in ("indexed", "pending"):
            state = "unchanged" if known[0]["state"] == "indexed" else "pending"
            return outcome.model_copy(update={"state": state, "version": known[0]["version"]}), None
        if (
            known
            and (known[0]["fingerprint"], known[0]["state"]) == (fingerprint, "dead")
            and not self._options.replace
        ):
            # Sent again on every run, it would only pile up dead letters.
            cause = f"{known[0]['cause']} It is unchanged since it failed; --replace tries it again."
            return outcome.model_copy(update={"cause": cause}), None
        if known and known[0]["op"] == "delete":
            self.report.notes.append(f"{file.document} had been deleted, and is published again.")
        self.report.new += not known
        event = metadata.model_dump(exclude_defaults=True) | {
            "event_id": uuid.uuid4().hex,
            "document": file.document,
            "op": "upsert",
            "content": base64.b64encode(content).decode(),
        }
        return outcome.model_copy(update={"state": "pending"}), event

    def _objection(self, file: File, known: list[Json]) -> str | None:
        if (size := file.path.stat().st_size) > MAX_FILE_BYTES:
            return f"It has {size:,} bytes, over the limit of {MAX_FILE_BYTES:,}. Publish it in parts."
        if self._options.replace or not known:
            return None
        if next((event["op"] for event in known if event["op"] != "delete"), None) == "purge":
            return f"{file.document} was purged. To publish it all the same, add --replace."
        # Also after a delete or a failure: the id keeps its permissions, which were meant for the other file.
        if next((event["origin"] for event in known if event["op"] == "upsert"), file.origin) != file.origin:
            return (
                f"{file.document} was published from somewhere else. Give this file another id with "
                "--prefix, or add --replace, which keeps the other one's permissions."
            )
        return None

    def _permit(self, documents: list[str]) -> None:
        """The ids follow from the content, so a retry is harmless."""
        changes: list[Json] = [
            {"op": "grant", "principals": [principal]} for principal in self._options.allow
        ]
        if self._options.matter is not None:
            # First, so that the matter's walls stand before anyone is allowed.
            changes.insert(0, {"op": "move", "matter": self._options.matter})
        events = {
            f"publish-{digest(document, repr(change)).hex()}": change | {"target": f"document:{document}"}
            for document in documents
            for change in changes
        }
        if not events:
            return
        body = {"events": [event | {"event_id": id_, "reason": "publish"} for id_, event in events.items()]}
        reply = _retried(self._client.post, "/v1/permissions", body, keep_revocations=True)
        self.report.notes += [_kept(events[id_]) for id_ in reply["withheld"]]

    def _upload(self, outcomes: list[Outcome], events: dict[str, Json]) -> None:
        if events:
            reply = _retried(self._client.post, "/v1/documents", {"events": list(events.values())})
            versions = {event["document"]: event["version"] for event in reply["events"]}
            for outcome in outcomes:
                outcome.version = versions.get(outcome.document, outcome.version)
        self.report.files += outcomes

    def _ingests(self, documents: list[str]) -> dict[str, list[Json]]:
        known: dict[str, list[Json]] = {}
        for event in _retried(self._client.get, "/v1/ingest", document=documents)["events"]:
            known.setdefault(event["document"], []).append(event)
        return known


def _settle(outcome: Outcome, events: list[Json]) -> None:
    mine = next((event for event in events if event["version"] == outcome.version), None)
    if mine is None:
        # Only a document's latest events are kept.
        outcome.state = "superseded" if events and events[-1]["version"] > outcome.version else "pending"
    elif mine["state"] == "dead":
        outcome.state, outcome.cause = "failed", mine["cause"]
    elif mine["state"] != "pending":
        outcome.state = "indexed" if mine["state"] == "indexed" else "superseded"


def _kept(event: Json) -> str:
    if event["op"] == "move":
        return f"{event['target']} stays out of {event['matter']}, for an earlier move or a wall. See `privity move`."
    return f"{event['principals'][0]} was revoked from {event['target']}, and stays so. `privity grant` allows again."


def _batches(items: list[T]) -> Iterator[list[T]]:
    return (items[at : at + _FILES_A_REQUEST] for at in range(0, len(items), _FILES_A_REQUEST))

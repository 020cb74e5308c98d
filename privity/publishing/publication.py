"""Sends the files that changed, each after its permissions, and follows what becomes of them."""

import base64
import hashlib
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from more_itertools import chunked, map_reduce

from privity.client import Client, Json, with_retries
from privity.publishing.files import File, FoundFiles, printable
from privity.publishing.permissions import PermissionSender
from privity.publishing.renames import Predecessors, RenameDetector
from privity.publishing.report import FileOutcome, Report
from processors.parsing.formats import MAX_FILE_BYTES, Format, format_by_name
from processors.parsing.limits import Limits
from schemas.events.documents import MAX_FORMER_IDS, Metadata, content_fingerprint

# An id can take 1,536 characters of a URL, which may have 64,000.
_FILES_A_REQUEST = 32
_BYTES_A_REQUEST = 8 * 2**20
_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class PublishOptions:
    allow: Sequence[str] = ()
    matter: str | None = None
    metadata: Metadata = field(default_factory=Metadata)
    replace: bool = False
    # For reading a new file here, to tell whether it is an edited copy of one that has vanished.
    limits: Limits = field(default_factory=Limits)
    keeps_relations: bool = True


@dataclass(frozen=True)
class _Examined:
    outcome: FileOutcome
    event: Json | None = None
    predecessors: Predecessors = field(default_factory=Predecessors)


class Publication:
    def __init__(self, client: Client, options: PublishOptions) -> None:
        self._client, self._options = client, options
        self.report = Report()
        self._permitting = PermissionSender(client, options.allow, options.matter, self.report.notes)
        self._retired: list[str] = []

    def send(self, found: FoundFiles, advance: Callable[[int], None]) -> None:
        self.report.files += [
            FileOutcome(path=path, state="skipped", cause=why) for path, why in found.skipped.items()
        ]
        self.report.files += [
            FileOutcome(path=path, state="failed", cause=why) for path, why in found.failed.items()
        ]
        # Fails at once when the API is not there.
        self._client.get("/healthz")
        with closing(
            RenameDetector(self._client, found, self._options.matter, self._options.limits)
        ) as renames:
            for files in chunked(found.files, _FILES_A_REQUEST):
                self._send(files, renames)
                advance(len(files))

    def wait(self, advance: Callable[[int], None]) -> None:
        while waiting := self.report.having("pending"):
            for outcomes in chunked(waiting, _FILES_A_REQUEST):
                known = self._ingests([str(outcome.document) for outcome in outcomes])
                for outcome in outcomes:
                    outcome.settle(known.get(str(outcome.document), []))
                settled = sum(outcome.state != "pending" for outcome in outcomes)
                advance(settled)
                if not settled:
                    time.sleep(_POLL_SECONDS)
                    break
        for names in chunked(self._retired, _FILES_A_REQUEST):
            while any(
                (e[0]["op"], e[0]["state"]) == ("delete", "pending") for e in self._ingests(names).values()
            ):
                time.sleep(_POLL_SECONDS)
        while (
            self._permitting.has_changed
            and not with_retries(self._client.get, "/v1/permissions/rechecks")["indexed"]
        ):
            time.sleep(_POLL_SECONDS)

    def _send(self, files: list[File], renames: RenameDetector) -> None:
        known, batch, size = self._ingests([file.document for file in files]), [], 0
        for position, file in enumerate(files, 1):
            batch.append(examined := self._examine(file, known.get(file.document, []), renames))
            size += len(examined.event["content"]) if examined.event else 0
            if size >= _BYTES_A_REQUEST or position == len(files):
                self._permitting.carry([(each.outcome, each.predecessors) for each in batch])
                self._permitting.permit(
                    [str(each.outcome.document) for each in batch if each.outcome.state != "failed"]
                )
                self._upload(batch)
                batch, size = [], 0

    def _examine(self, file: File, known: list[Json], renames: RenameDetector) -> _Examined:
        def outcome(**fields: object) -> FileOutcome:
            is_picture = format_by_name(file.path.name) == Format.PICTURE
            is_searchable = any(each["state"] == "indexed" for each in known)
            fields["is_optional"] = is_picture and file.is_incidental and not is_searchable
            return FileOutcome.model_validate(
                {"path": printable(file.path), "document": file.document, "state": "failed"} | fields
            )

        try:
            if cause := self._objection(file, known):
                return _Examined(outcome(cause=cause))
            content = file.path.read_bytes()
        except OSError as error:
            return _Examined(outcome(cause=f"It cannot be read: {error.strerror}."))
        content_hash, last = hashlib.sha256(content).hexdigest(), known[0] if known else {}
        # Links are stated for one file, and publishing its folder again must not undo that.
        kept = {"relations": last.get("relations")} if self._options.keeps_relations else {}
        metadata = Metadata.model_validate(dict(self._options.metadata) | {"origin": file.origin} | kept)
        if last.get("fingerprint") == content_fingerprint(content_hash, metadata):
            if last["state"] in ("indexed", "pending"):
                state = "unchanged" if last["state"] == "indexed" else "pending"
                return _Examined(outcome(state=state, version=last["version"], notices=last["notices"]))
            if last["state"] == "dead" and not self._options.replace:
                # Sent again on every run, it would only pile up dead letters.
                again = outcome()
                again.fail(f"{last['cause']} It is unchanged since it failed; --replace tries it again.")
                return _Examined(again)
        before = renames.predecessors(file, content, content_hash, is_new=last.get("op") != "upsert")
        if cause := self._objection_to_rename(before):
            return _Examined(outcome(cause=cause))
        if last.get("op") == "delete" and not before.documents:
            self.report.notes.append(f"{file.document} had been deleted, and is published again.")
        self.report.new += not (known or before.documents)
        event = metadata.model_dump(exclude_defaults=True) | {
            "event_id": uuid.uuid4().hex,
            "document": file.document,
            "op": "upsert",
            "content": base64.b64encode(content).decode(),
            "renamed_from": before.names[:MAX_FORMER_IDS] if before.sure else [],
        }
        retired = [each.document for each in before.documents if before.sure and each.op == "upsert"]
        return _Examined(outcome(state="pending", renamed_from=retired), event, before)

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

    def _objection_to_rename(self, before: Predecessors) -> str | None:
        for each in before.documents:
            if each.op == "purge" and not self._options.replace:
                return f"It is {each.document}, which was purged. To publish it all the same, add --replace."
            if each.has_permissions and not self._permitting.may_carry:
                return (
                    f"It {'is' if before.sure else 'may be'} {each.document} under a new name, and carrying that "
                    "one's permissions over needs the role access-admin. Publish it with a token that has it."
                )
        return None

    def _upload(self, batch: list[_Examined]) -> None:
        outcomes = [each.outcome for each in batch]
        retired = list(dict.fromkeys(name for outcome in outcomes for name in outcome.renamed_from))
        # In one request, so that no old id goes without its successor, nor stays beside it.
        events = [each.event for each in batch if each.event]
        events += ({"event_id": uuid.uuid4().hex, "document": name, "op": "delete"} for name in retired)
        if events:
            reply = with_retries(self._client.post, "/v1/documents", {"events": events})
            versions = {event["document"]: event["version"] for event in reply["events"]}
            for outcome in outcomes:
                outcome.version = versions.get(outcome.document, outcome.version)
        self._retired += retired
        self.report.files += outcomes

    def _ingests(self, documents: list[str]) -> dict[str, list[Json]]:
        events = with_retries(self._client.get, "/v1/ingest", document=documents)["events"]
        return map_reduce(events, lambda event: event["document"])

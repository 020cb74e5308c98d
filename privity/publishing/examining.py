"""Works out, for one file, whether it is to be sent, and as which event."""

import uuid
from dataclasses import dataclass, field
from typing import cast

from privity.client.types import DocumentSubmission, Ingest, Published
from privity.publishing.catalog import Catalog
from privity.publishing.files import File
from privity.publishing.options import PublishOptions
from privity.publishing.permissions import PermissionSender
from privity.publishing.reading import FileReader, UnsettledError
from privity.publishing.renames.detector import RenameDetector
from privity.publishing.renames.predecessors import Predecessors
from privity.publishing.report import FileOutcome, Report, State
from privity.publishing.storage import printable
from processors.parsing.formats import MAX_FILE_BYTES, Format, format_by_name
from schemas.events.documents import MAX_FORMER_IDS, Metadata, content_fingerprint


@dataclass(frozen=True)
class Examined:
    file: File
    outcome: FileOutcome
    event: DocumentSubmission | None = None
    predecessors: Predecessors = field(default_factory=Predecessors)


@dataclass(frozen=True)
class Examiner:
    options: PublishOptions
    catalog: Catalog
    reader: FileReader
    renames: RenameDetector
    permissions: PermissionSender
    report: Report

    def unchanged(self, file: File, last: Published) -> FileOutcome | None:
        """Returns the outcome of a file that the listing shows to be published, which takes no request."""
        if last["op"] != "upsert" or last["cause"] or (content_hash := self.reader.hash_of(file)) is None:
            return None
        if last["fingerprint"] != content_fingerprint(content_hash, self._metadata(file, last)):
            return None
        if last["indexed"]:
            return FileOutcome(
                path=printable(file.path), document=file.document, version=last["version"], state="unchanged"
            )
        return _outcome(file, [], "pending", version=last["version"])

    def examine(self, file: File, known: list[Ingest], before: Predecessors | None = None) -> Examined:
        """Takes the document's latest events. With `before`, the file is sent even if it is unchanged."""
        if cause := self._objection(file, known):
            return Examined(file, _outcome(file, known, "failed", cause))
        last = known[0] if known else None
        metadata = self._metadata(file, last)
        if last and not before and (same := self._as_before(file, known, metadata)):
            return Examined(file, same)
        try:
            content, content_hash = self.reader.read(file)
        except UnsettledError as error:
            return Examined(file, _outcome(file, known, "waiting", str(error)))
        except OSError as error:
            return Examined(file, _outcome(file, known, "failed", f"It cannot be read: {error.strerror}."))
        is_new = last is None or last["op"] != "upsert"
        before = before or self.renames.predecessors(file, content_hash, is_new)
        # It may have been judged without its words, for which it is read again.
        if self.options.sync and file.origin in self.reader.missed:
            return Examined(file, _outcome(file, known, "waiting", "It is still being written."))
        if cause := self._objection_to_rename(before):
            return Examined(file, _outcome(file, known, "failed", cause))
        if last and last["op"] == "delete" and not before.documents:
            self.report.notes.append(f"{file.document} had been deleted, and is published again.")
        self.report.new += not (known or (before.documents and not before.is_copy))
        former = before.documents if before.is_rename else []
        event = cast(DocumentSubmission, metadata.model_dump(exclude_defaults=True)) | {
            "event_id": uuid.uuid4().hex,
            "document": file.document,
            "op": "upsert",
            "content": content,
            "renamed_from": [each.document for each in former[:MAX_FORMER_IDS]],
        }
        outcome = _outcome(file, known, "pending")
        outcome.is_sent, outcome.renamed_from = True, [each.document for each in former if each.is_live]
        return Examined(file, outcome, event, before)

    def _metadata(self, file: File, last: Ingest | Published | None) -> Metadata:
        own = self.options.metadata.model_copy(update={"origin": file.origin})
        # Links are stated for one file, and publishing its folder again must not undo that.
        if self.options.keeps_relations and last and last["relations"] is not None:
            return Metadata.model_validate(dict(own) | {"relations": last["relations"]})
        return own

    def _as_before(self, file: File, known: list[Ingest], metadata: Metadata) -> FileOutcome | None:
        last, content_hash = known[0], self.reader.hash_of(file)
        if content_hash is None or last["fingerprint"] != content_fingerprint(content_hash, metadata):
            return None
        if last["state"] in ("indexed", "pending"):
            same = _outcome(
                file, known, "unchanged" if last["state"] == "indexed" else "pending", version=last["version"]
            )
            same.notices = list(last["notices"])
            return same
        if last["state"] == "dead" and not self.options.replace:
            # Sent again on every run, it would only pile up dead letters.
            again = _outcome(file, known, "failed")
            again.fail(f"{last['cause']} It is unchanged since it failed; --replace tries it again.")
            return again
        return None

    def _objection(self, file: File, known: list[Ingest]) -> str | None:
        if (size := file.entry.size) > MAX_FILE_BYTES:
            return f"It has {size:,} bytes, over the limit of {MAX_FILE_BYTES:,}. Publish it in parts."
        if self.options.replace or not known:
            return None
        # A purge that a hold refused counts as a delete.
        if next((e["op"] for e in known if e["op"] != "delete" and e["state"] != "refused"), None) == "purge":
            return f"{file.document} was purged. To publish it all the same, add --replace."
        # Also after a delete or a failure: the id keeps its permissions, which were meant for the other file.
        if next((e["origin"] for e in known if e["op"] == "upsert"), file.origin) not in (
            file.origin,
            file.real_origin,
        ):
            return (
                f"{file.document} was published from somewhere else. Give this file another id with "
                "--prefix, or add --replace, which keeps the other one's permissions."
            )
        return None

    def _objection_to_rename(self, before: Predecessors) -> str | None:
        for each, guard in zip(before.documents, self.catalog.guards(before.names), strict=True):
            if each.published["op"] == "purge" and not self.options.replace:
                return f"It is {each.document}, which was purged. To publish it all the same, add --replace."
            if guard["has_permissions"] and not self.permissions.may_carry:
                return (
                    f"It {'is' if before.sure else 'may be'} {each.document} under a new name, and carrying that "
                    "one's permissions over needs the role access-admin. Publish it with a token that has it."
                )
        return None


def _outcome(
    file: File, known: list[Ingest], state: State, cause: str | None = None, version: int | None = None
) -> FileOutcome:
    is_picture = file.is_incidental and format_by_name(file.parts[-1]) == Format.PICTURE
    return FileOutcome(
        path=printable(file.path),
        document=file.document,
        version=version,
        state=state,
        cause=cause,
        is_optional=is_picture and not any(each["state"] == "indexed" for each in known),
    )

"""Makes one pass: sends the files that changed, each after its permissions, and in a sync deletes what is gone."""

import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile

from more_itertools import chunked

from privity.client import Client, with_retries
from privity.client.types import DocumentSubmission, Published
from privity.publishing.catalog import IDS_A_REQUEST, Catalog, Trace
from privity.publishing.examining import Examined, Examiner
from privity.publishing.files import File, FoundFiles
from privity.publishing.following import ingests, wait_for
from privity.publishing.matters import Matters
from privity.publishing.memory import Memory
from privity.publishing.options import PublishOptions as PublishOptions
from privity.publishing.options import SyncOptions
from privity.publishing.permissions import PermissionSender
from privity.publishing.reading import FileReader
from privity.publishing.removals import plan_removals, refusal
from privity.publishing.renames.detector import RenameDetector
from privity.publishing.renames.predecessors import Predecessors
from privity.publishing.report import FileOutcome, Report
from privity.publishing.storage import printable

_BYTES_A_REQUEST = 8 * 2**20
_DELETES_A_REQUEST = 1000
_NO_READERS = (
    "Nobody can read the new documents yet, unless granted before. Use --allow, --matter or `privity grant`."
)


class Publication:
    """It may be stopped at any point, since the next one starts from what the API has."""

    def __init__(self, client: Client, found: FoundFiles, options: PublishOptions) -> None:
        self._client, self._found, self._options, self.report = client, found, options, Report()
        self._memory = memory = Memory(options.sync.memory if options.sync else None, found)
        self._reader = reader = FileReader(memory, options.sync, found.seen)
        self._catalog = catalog = Catalog(client, found, options, reader)
        self._matters = matters = Matters(client, found, options, catalog, reader, memory)
        self._renames = RenameDetector(found, options, catalog, matters, reader, memory)
        self._permissions = PermissionSender(client, options.allow, matters, self.report.notes)
        self._examiner = Examiner(options, catalog, reader, self._renames, self._permissions, self.report)

    def send(self, advance: Callable[[int], None], written: Collection[str] = ()) -> None:
        """Reads the files at the `written` paths whatever their stamps say."""
        found, report, options, sync = self._found, self.report, self._options, self._options.sync
        report.files += (
            FileOutcome(path=path, state="skipped", cause=why) for path, why in found.skipped.items()
        )
        report.files += (
            FileOutcome(path=path, state="failed", cause=why) for path, why in found.failed.items()
        )
        # Fails at once when the API is not there.
        self._client.alive()
        for file in (file for file in found.files if written and file.path in written):
            self._memory.doubt(file)
        try:
            for files in chunked(self._changed(advance) if sync else found.files, IDS_A_REQUEST):
                self._send(files, {})
                advance(len(files))
            if sync:
                self._remove(sync)
            report.notes += self._matters.notes
            if report.new and not (options.allow or options.matter or options.subfolder_matters):
                report.notes.append(_NO_READERS)
        finally:
            self._renames.close()
            self._save_memory()

    def wait(self, advance: Callable[[int], None]) -> None:
        wait_for(self._client, self.report, self._permissions.has_changed, advance)

    def _changed(self, advance: Callable[[int], None]) -> list[File]:
        """Reports the files that the listing shows to be unchanged, and returns the others."""
        changed, same = [], []
        for file, last in zip(self._found.files, self._listing(), strict=True):
            if last and (outcome := self._examiner.unchanged(file, last)):
                self.report.files.append(outcome)
                same.append((file, last))
                advance(1)
            else:
                changed.append(file)
        self._permissions.permit(
            [f for f, last in same if last["lacks_grants"] or not self._matters.is_among(f, last["matters"])]
        )
        return changed

    def _listing(self) -> list[Published | None]:
        """Returns what each file was published as. A first pass has every file to read, and starts meanwhile."""
        files = self._found.files
        with ThreadPoolExecutor(1) as beside:
            listing = beside.submit(lambda: list(map(self._catalog.published, files)))
            for file in takewhile(lambda _: self._memory.is_new and not listing.done(), files):
                self._reader.hash_of(file)
            return listing.result()

    def _send(self, files: Sequence[File], befores: Mapping[str, Predecessors]) -> None:
        known, batch, size = ingests(self._client, [file.document for file in files]), list[Examined](), 0
        for position, file in enumerate(files, 1):
            batch.append(
                last := self._examiner.examine(file, known.get(file.document, []), befores.get(file.document))
            )
            size += file.entry.size if last.event else 0
            if size >= _BYTES_A_REQUEST or position == len(files):
                renamed = [(e.file, e.outcome, e.predecessors) for e in batch if e.predecessors.documents]
                with self._permissions.carrying(renamed):
                    self._permissions.permit(
                        [e.file for e in batch if e.outcome.state not in ("failed", "waiting")]
                    )
                    self._upload(batch)
                batch, size = [], 0

    def _upload(self, batch: list[Examined]) -> None:
        outcomes = [each.outcome for each in batch]
        retired = dict.fromkeys(name for outcome in outcomes for name in outcome.renamed_from)
        # In one request, so that no old id goes without its successor, nor stays beside it.
        if events := [*(each.event for each in batch if each.event), *_deletes(retired)]:
            reply = with_retries(self._client.publish, events)
            versions = {event["document"]: event["version"] for event in reply["events"]}
            for each in batch:
                each.outcome.version = versions.get(each.file.document, each.outcome.version)
        self.report.files += outcomes

    def _remove(self, sync: SyncOptions) -> None:
        traces, report = self._catalog.traces_under(self._found.roots), self.report
        if not any(each.is_live and each.is_gone for each in traces.values()):
            return
        self._reader.settle()
        plan = plan_removals(
            traces.values(), self._retired(), self._found, self._memory, sync.confirmed_deletes
        )
        in_all = sum(map(len, plan.refused.values()))
        report.not_deleted += (refusal(doubt, kept, in_all) for doubt, kept in plan.refused.items())
        for each in plan.waiting:
            path, cause = (
                printable(each.root.path(each.parts)),
                "It is missing, but may be in the middle of a save.",
            )
            report.files.append(FileOutcome(path=path, document=each.document, state="waiting", cause=cause))
        moves = self._renames.copies_of(plan.due)
        report.files = [each for each in report.files if each.document not in moves]
        for files in chunked((file for file in self._found.files if file.document in moves), IDS_A_REQUEST):
            self._send(files, moves)
        # Until its copy has taken over from it, a document stays.
        moved = {name for before in moves.values() for name in before.names}
        for some in chunked((each for each in plan.due if each.document not in moved), _DELETES_A_REQUEST):
            self._delete(some)

    def _delete(self, traces: Sequence[Trace]) -> None:
        names = [each.document for each in traces]
        for trace, guard in zip(traces, self._catalog.guards(names), strict=True):
            self._memory.remember_deleted(str(trace.published["origin"]), guard["sketch"])
        with_retries(self._client.publish, list(_deletes(names)))
        self.report.deleted += names

    def _retired(self) -> set[str]:
        return {name for outcome in self.report.files for name in outcome.renamed_from}

    def _save_memory(self) -> None:
        reached = {each.document for each in self.report.files}
        for file in (file for file in self._found.files if file.document not in reached):
            self._memory.forget(file)
        try:
            self._memory.save()
        except OSError as error:
            self.report.notes.append(
                f"The files' hashes cannot be kept, so each pass reads them all: {error}."
            )


def _deletes(documents: Iterable[str]) -> Iterator[DocumentSubmission]:
    return ({"event_id": uuid.uuid4().hex, "document": name, "op": "delete"} for name in documents)

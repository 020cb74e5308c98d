"""Sorts the published documents by each sign through which a file may be traced to them."""

import hashlib
import time
from collections.abc import Callable
from functools import cached_property

from more_itertools import map_reduce

from privity.publishing.catalog import Catalog, Trace
from privity.publishing.files import File, FoundFiles
from privity.publishing.memory import RECENT_SECONDS, Memory
from privity.publishing.options import PublishOptions
from privity.publishing.reading import FileReader
from privity.publishing.storage import printable
from processors.parsing.formats import MAX_FILE_BYTES, Format, format_by_name

_WITHOUT_ENDING = (Format.TEXT, Format.MARKDOWN, Format.HTML, Format.CSV, Format.EMAIL)
# Each file that is made from a menu starts out empty, and is no copy of the last one.
_NO_BYTES = hashlib.sha256().hexdigest()


class Candidates:
    def __init__(
        self, found: FoundFiles, options: PublishOptions, catalog: Catalog, reader: FileReader, memory: Memory
    ) -> None:
        self._found, self._options, self._catalog = found, options, catalog
        self._reader, self._memory = reader, memory

    def twins(self, file: File, content_hash: str) -> list[Trace]:
        """Returns the documents whose files have these bytes now, or had them and cannot be read."""
        others = [each for each in self._changed.get(content_hash, []) if each.document != file.document]
        at_path = (self._catalog.traces.get(each.document) for each in others)
        # A file that comes back from the bin is still its deleted document's.
        own = (*(each for each in at_path if each and each.is_live), *map(self.by_disk, others))
        changed = (each for each in own if each and each.published["content_hash"] != content_hash)
        return [
            *self.unchanged(file, content_hash),
            *(each for each in changed if each.document != file.document),
        ]

    def unchanged(self, file: File, content_hash: str) -> list[Trace]:
        """Returns the twins that were published with these bytes."""
        now = (
            (each, each.file and self._reader.hash_of(each.file))
            for each in self.by_content.get(content_hash, [])
            if not each.is_gone and each.document != file.document
        )
        return [each for each, its in now if its == content_hash or (its is None and each.is_live)]

    def longer(self, file: File) -> list[Trace]:
        """Returns, for a new text file, the documents whose files have its name and more bytes."""
        is_text = format_by_name(file.parts[-1]) in _WITHOUT_ENDING and file.entry.size > 0
        if not (self._options.guards_copies and is_text) or file.document in self._catalog.traces:
            return []
        named = self._by_name.get(printable(file.parts[-1]), [])
        return [
            e for e in named if e.is_live and e.file and file.entry.size < e.file.entry.size <= MAX_FILE_BYTES
        ]

    def by_disk(self, file: File) -> Trace | None:
        """Returns the last document that was published from this very file, under any name."""
        same = self._by_identity.get(self._memory.identity_of(file), [])
        return max(same, key=lambda each: each.published["version"], default=None)

    def last_id(self, trace: Trace, file: File) -> Trace | None:
        """Returns the id under which a renamed document went on, unless that is the file's own."""
        last = trace
        while not last.is_live and (later := self._successors(last)):
            last = max(later, key=lambda each: each.published["version"])
        return None if last.document in (trace.document, file.document) else last

    def goes_on(self, trace: Trace) -> bool:
        """Returns whether a later id has its bytes, and so has the permissions that count."""
        own = trace.published["content_hash"]
        return any(each.published["content_hash"] == own for each in self._successors(trace))

    def was_just_deleted(self, trace: Trace) -> bool:
        return trace.published["op"] == "delete" and self.was_just_lost(trace)

    def was_just_lost(self, trace: Trace) -> bool:
        """Returns whether a sync lately deleted it, or put other words altogether in its place."""
        return trace.published["origin"] in self.deleted

    @cached_property
    def deleted(self) -> dict[str, str | None]:
        return self._memory.recently_deleted()

    @cached_property
    def unexplained(self) -> list[Trace]:
        """Returns the documents that have vanished lately, but for those that turn up in this pass."""
        traces = self._catalog.traces
        gone = [
            each
            for each in traces.values()
            if (each.is_gone if each.is_live else self.was_just_deleted(each) and not self.goes_on(each))
        ]
        replaced = [each for each in traces.values() if each.is_live and self.was_just_lost(each)]
        is_guarded = any(each["has_permissions"] for each in self._catalog.guards(e.document for e in gone))
        new = [file for file in self._found.files if is_guarded and file.document not in traces]
        # One more copy of a template says nothing of where a vanished copy went.
        present = {
            each.published["content_hash"] for each in traces.values() if each.is_live and not each.is_gone
        }
        found_again = {self._reader.hash_of(file) for file in new} - present
        moved = {each.document for each in map(self.by_disk, new) if each}
        lost = (e for e in gone if e.published["content_hash"] not in found_again and e.document not in moved)
        return [*lost, *replaced]

    @cached_property
    def by_content(self) -> dict[str | None, list[Trace]]:
        traces = self._catalog.traces.values()
        # Together, which saves a request for each file of a folder that was moved.
        self._catalog.guards(each.document for each in traces if each.is_gone and each.is_live)
        return self._by(lambda each: each.published["content_hash"])

    @cached_property
    def _by_name(self) -> dict[str | None, list[Trace]]:
        return self._by(lambda each: printable(each.parts[-1]))

    @cached_property
    def _by_identity(self) -> dict[str | None, list[Trace]]:
        identities = self._memory.former_identities()
        return self._by(lambda each: identities.get(each.published["origin"] or ""))

    @cached_property
    def edited(self) -> dict[str, Trace]:
        """Returns, by id, the documents whose paths hold other bytes than they were published with, or may."""
        traces = (self._catalog.traces.get(file.document) for some in self._changed.values() for file in some)
        edited = {each.document: each for each in traces if each and each.is_live and each.file}
        # Together, which saves a request for each.
        self._catalog.guards(edited)
        return edited

    @cached_property
    def _changed(self) -> dict[str | None, list[File]]:
        """Returns, by their hashes, the files that this pass has to send. Those that it cannot read have none."""
        if not (self._options.guards_copies and self._catalog.traces):
            return {}
        published = {
            name: e.published["content_hash"] for name, e in self._catalog.traces.items() if e.is_live
        }
        hashes = ((file, self._reader.hash_of(file)) for file in self._found.files)
        changed = (each for each in hashes if each[1] != published.get(each[0].document, ""))
        return dict(map_reduce(changed, lambda each: each[1], lambda each: each[0]))

    @cached_property
    def overwritten(self) -> dict[str | None, list[Trace]]:
        since = (time.time() - RECENT_SECONDS) * 10**6 if self._options.guards_copies else float("inf")
        return self._by(
            lambda each: each.published["earlier_hash"] if each.published["version"] > since else None
        )

    def _successors(self, trace: Trace) -> list[Trace]:
        later = (self._catalog.traces.get(name) for name in trace.published["successors"])
        return [each for each in later if each and each.published["version"] > trace.published["version"]]

    def _by(self, key: Callable[[Trace], str | None]) -> dict[str | None, list[Trace]]:
        sorted_ = map_reduce(self._catalog.traces.values(), key)
        return {name: some for name, some in sorted_.items() if name not in (None, _NO_BYTES)}

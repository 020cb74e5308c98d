"""Sorts the published documents by each sign through which a file may be traced to them."""

import time
from collections.abc import Callable
from functools import cached_property

from more_itertools import map_reduce

from privity.publishing.catalog import Catalog, Trace
from privity.publishing.files import File, FoundFiles
from privity.publishing.memory import RECENT_SECONDS, Memory
from privity.publishing.options import PublishOptions
from privity.publishing.reading import FileReader


class Candidates:
    def __init__(
        self, found: FoundFiles, options: PublishOptions, catalog: Catalog, reader: FileReader, memory: Memory
    ) -> None:
        self._found, self._options, self._catalog = found, options, catalog
        self._reader, self._memory = reader, memory

    def twins(self, file: File, content_hash: str) -> list[Trace]:
        """Returns the other documents whose files have these bytes now, or had them and cannot be read."""
        now = (
            (each, each.file and self._reader.hash_of(each.file))
            for each in self.by_content.get(content_hash, [])
            if not each.is_gone
        )
        unchanged = (each for each, its in now if its == content_hash or (its is None and each.is_live))
        return [
            each
            for each in (*unchanged, *self._edited.get(content_hash, []))
            if each.document != file.document
        ]

    def goes_on(self, trace: Trace) -> bool:
        """Returns whether a later id has its bytes, and so has the permissions that count."""
        later = (self._catalog.traces.get(name) for name in trace.published["successors"])
        own = trace.published
        return any(
            each.published["version"] > own["version"]
            and each.published["content_hash"] == own["content_hash"]
            for each in later
            if each
        )

    def was_just_deleted(self, trace: Trace) -> bool:
        return trace.published["op"] == "delete" and trace.published["origin"] in self.deleted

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
            if each.is_gone and (each.is_live or (self.was_just_deleted(each) and not self.goes_on(each)))
        ]
        is_guarded = any(each["has_permissions"] for each in self._catalog.guards(e.document for e in gone))
        new = [file for file in self._found.files if is_guarded and file.document not in traces]
        # One more copy of a template says nothing of where a vanished copy went.
        present = {
            each.published["content_hash"] for each in traces.values() if each.is_live and not each.is_gone
        }
        found_again = {self._reader.hash_of(file) for file in new} - present
        moved = {
            each.document for file in new for each in self.by_identity.get(self._memory.identity_of(file), [])
        }
        return [e for e in gone if e.published["content_hash"] not in found_again and e.document not in moved]

    @cached_property
    def by_content(self) -> dict[str | None, list[Trace]]:
        traces = self._catalog.traces.values()
        # Together, which saves a request for each file of a folder that was moved.
        self._catalog.guards(each.document for each in traces if each.is_gone and each.is_live)
        return self._by(lambda each: each.published["content_hash"])

    @cached_property
    def by_identity(self) -> dict[str | None, list[Trace]]:
        identities = self._memory.former_identities()
        return self._by(lambda each: identities.get(each.published["origin"] or ""))

    @cached_property
    def _edited(self) -> dict[str | None, list[Trace]]:
        def new_hash(each: Trace) -> str | None:
            now = (
                self._options.guards_copies and each.is_live and each.file and self._reader.hash_of(each.file)
            )
            return now if now and now != each.published["content_hash"] else None

        return self._by(new_hash)

    @cached_property
    def overwritten(self) -> dict[str | None, list[Trace]]:
        since = (time.time() - RECENT_SECONDS) * 10**6 if self._options.guards_copies else float("inf")
        return self._by(
            lambda each: each.published["earlier_hash"] if each.published["version"] > since else None
        )

    def _by(self, key: Callable[[Trace], str | None]) -> dict[str | None, list[Trace]]:
        return {name: some for name, some in map_reduce(self._catalog.traces.values(), key).items() if name}

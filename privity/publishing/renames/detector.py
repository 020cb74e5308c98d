"""Recognises a file that was renamed, moved or copied under its root, so that its guards go with it."""

from collections.abc import Iterable, Sequence

from more_itertools import unique_everseen

from privity.publishing.catalog import Catalog, Trace
from privity.publishing.files import File, FoundFiles
from privity.publishing.matters import Matters
from privity.publishing.memory import Memory
from privity.publishing.options import PublishOptions
from privity.publishing.reading import FileReader
from privity.publishing.renames.candidates import Candidates
from privity.publishing.renames.predecessors import Predecessors, is_nearer, nearest
from privity.publishing.renames.resemblance import Resemblance


class RenameDetector:
    """Finds a file's former ids by its bytes, then by its identity on the disk, and last by its words."""

    def __init__(
        self,
        found: FoundFiles,
        options: PublishOptions,
        catalog: Catalog,
        matters: Matters,
        reader: FileReader,
        memory: Memory,
    ) -> None:
        self._options, self._catalog = options, catalog
        self._matters, self._memory, self._reader = matters, memory, reader
        # By the matter that a file is bound for: the guarded documents whose files are gone or have changed.
        self._disturbed: dict[str | None, list[Trace]] = {}
        self._known = Candidates(found, options, catalog, reader, memory)
        self._words = Resemblance(catalog, reader, options.limits)

    def close(self) -> None:
        self._words.close()

    def predecessors(self, file: File, content_hash: str, is_new: bool) -> Predecessors:
        own = self._catalog.published(file)
        if not is_new and own and own["content_hash"] == content_hash:
            return Predecessors()
        if not is_new and self._options.sync:
            self._remember_replaced(file)
        found = self._with_its_bytes(file, content_hash, is_new)
        if same := self._same_file(file, content_hash):
            is_edited = same.published["content_hash"] != content_hash
            others = [each for each in self._guarded(found.documents, file) if each is not same and is_edited]
            found = Predecessors([same, *others], sure=same.is_gone and not others)
        if not found.documents and (whole := self._guarded(self._known.longer(file), file)):
            # A copy may stall, and a text has no ending by which to tell that it is cut short.
            found = Predecessors(
                [e for e in whole if e.file and self._words.is_start(file, e.file)], is_copy=True
            )
        if not (found.documents or self._known.unchanged(file, content_hash)):
            found = Predecessors(self._resembling(file, is_new), sure=False)
        if is_new and not found.documents:
            found = Predecessors(self._stray_id(file, content_hash), sure=False)
        # A former id knows nothing of a guard that came after its time.
        later = (last for each in found.documents if (last := self._known.last_id(each, file)))
        if self._options.guards_copies and (
            guarded := [e for e in self._guarded(later, file) if e not in found.documents]
        ):
            return Predecessors([*guarded, *found.documents], sure=False)
        return found

    def copies_of(self, gone: Sequence[Trace]) -> dict[str, Predecessors]:
        """Returns the copies that an earlier pass published, and that turn out to have been these ones' moves."""
        moves = dict[str, Predecessors]()
        for old, guard in zip(gone, self._catalog.guards(each.document for each in gone), strict=True):
            linked = guard["details"]["successors"] if guard["details"] else ()
            same = self._known.by_content.get(old.published["content_hash"], []) if linked else ()
            copies = (each for each in same if each.document in linked and each.is_live and each.file)
            if last := max(copies, key=lambda each: each.published["version"], default=None):
                moves.setdefault(last.document, Predecessors()).documents.append(old)
        return moves

    def _remember_replaced(self, file: File) -> None:
        """Other words in a guarded document's place are as good as a delete, since its file may turn up later."""
        if edited := self._known.edited.get(file.document):
            (guard,) = self._catalog.guards([edited.document])
            details = guard["details"]
            is_guarded = details and (details["has_own_guards"] or details["matter_is_guarded"])
            if is_guarded and self._words.is_replaced(file):
                self._memory.remember_deleted(file.origin, guard["sketch"])

    def _with_its_bytes(self, file: File, content_hash: str, is_new: bool) -> Predecessors:
        same = self._known.by_content.get(content_hash, [])
        live = [each for each in same if each.is_live and each.is_gone]
        twins = self._known.twins(file, content_hash)
        in_place = (each for each in same if each.is_live and each.file and each.document != file.document)
        if displaced := self._guarded((each for each in in_place if each not in twins), file):
            return Predecessors([*displaced, *self._guarded(live, file)], sure=False)
        # A deleted id keeps its permissions.
        deleted = [each for each in same if not (each.is_live or self._known.goes_on(each))]
        lately = [each for each in deleted if self._known.was_just_deleted(each)]
        # An earlier pass may have sent what took their place, as with one half of a swap.
        overwritten = [
            e for e in self._known.overwritten.get(content_hash, []) if e.document != file.document
        ]
        if twins:
            # It may as well be one more copy of a file that is still there, and only its path can tell.
            if nearer := [each for each in live if is_nearer(file.document, each, twins)]:
                return Predecessors(nearest(file.document, nearer))
            lost = live if self._known.unchanged(file, content_hash) else [*live, *lately, *overwritten]
            if (is_new or self._options.guards_copies) and (guarded := self._guarded(lost, file)):
                return Predecessors(guarded, sure=False)
            return self._as_copy(file, content_hash, twins)
        if any(each.document == file.document for each in deleted) and not live:
            return Predecessors()
        if likely := nearest(file.document, live or lately or (deleted if is_new else [])):
            recent = [] if live else [*lately, *overwritten]
            rivals = [each for each in self._guarded(recent, file) if each not in likely]
            return Predecessors([*likely, *rivals], sure=not rivals)
        return Predecessors(guarded := self._guarded(overwritten, file), sure=not guarded)

    def _as_copy(self, file: File, content_hash: str, twins: list[Trace]) -> Predecessors:
        if not self._options.guards_copies:
            return Predecessors()
        guarded = self._guarded(twins, file)
        guarded += (each for each in twins if each.published["op"] == "purge" and each not in guarded)
        # Bytes that are published unguarded, as a template's are, hold nobody's secret.
        is_common = any(
            each.published["content_hash"] == content_hash and each not in guarded for each in twins
        )
        return Predecessors() if is_common or not guarded else Predecessors(guarded, is_copy=True)

    def _same_file(self, file: File, content_hash: str) -> Trace | None:
        """Returns the document whose file this very one was, however much it has been edited."""
        if (last := self._known.by_disk(file)) is None or last.document == file.document:
            return None
        # Two links to one file have the same bytes. With other bytes, it left its place after that was listed.
        is_displaced = last.file and (
            self._memory.identity_of(last.file) != self._memory.identity_of(file)
            or self._reader.hash_of(last.file) != content_hash
        )
        return last if last.is_gone or (is_displaced and self._guarded([last], file)) else None

    def _resembling(self, file: File, is_new: bool) -> list[Trace]:
        if not (is_new or self._options.guards_copies):
            return []
        if (matter := self._matters.of(file)) not in self._disturbed:
            known = self._known
            self._disturbed[matter] = self._guarded((*known.unexplained, *known.edited.values()), file)
        others = (each for each in self._disturbed[matter] if each.document != file.document)
        lost = list(filter(self._may_have_left, others))
        if lost and (is_new or self._words.is_replaced(file)):
            return self._words.among(file, lost, self._known.deleted)
        return []

    def _may_have_left(self, trace: Trace) -> bool:
        """Returns whether the document's words are not known to be in their place still."""
        if not (trace.is_live and trace.file) or self._known.was_just_lost(trace):
            return True
        return self._words.is_replaced(trace.file) or trace.file.origin in self._reader.missed

    def _stray_id(self, file: File, content_hash: str) -> list[Trace]:
        """Returns the file's own id, if another file has left that in a guarded matter other than its folder's."""
        own = self._catalog.traces.get(file.document) if self._options.subfolder_matters else None
        if own is None or own.published["content_hash"] == content_hash:
            return []
        details = self._catalog.guards([own.document])[0]["details"]
        if not (details and details["matter_is_guarded"]) or details["matter"] == self._matters.of(file):
            return []
        return [] if self._words.among(file, [own], self._known.deleted) else [own]

    def _guarded(self, traces: Iterable[Trace], file: File) -> list[Trace]:
        some = list(unique_everseen(traces, lambda each: each.document))
        guards = self._catalog.guards(each.document for each in some)
        return [
            each
            for each, guard in zip(some, guards, strict=True)
            if self._matters.is_guarded(each, guard, file)
        ]

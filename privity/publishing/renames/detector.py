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
        self._matters, self._memory = matters, memory
        self._known = Candidates(found, options, catalog, reader, memory)
        self._words = Resemblance(catalog, reader, options.limits)

    def close(self) -> None:
        self._words.close()

    def predecessors(self, file: File, content_hash: str, is_new: bool) -> Predecessors:
        own = self._catalog.published(file)
        if not is_new and own and own["content_hash"] == content_hash:
            return Predecessors()
        found = self._with_its_bytes(file, content_hash, is_new)
        if same := self._same_file(file):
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

    def _with_its_bytes(self, file: File, content_hash: str, is_new: bool) -> Predecessors:
        same = self._known.by_content.get(content_hash, [])
        live = [each for each in same if each.is_live and each.is_gone]
        twins = self._known.twins(file, content_hash)
        in_place = (each for each in same if each.is_live and each.file and each.document != file.document)
        if displaced := self._guarded((each for each in in_place if each not in twins), file):
            return Predecessors([*displaced, *self._guarded(live, file)], sure=False)
        if twins:
            # It may as well be one more copy of a file that is still there, and only its path can tell.
            if nearer := [each for each in live if is_nearer(file.document, each, twins)]:
                return Predecessors(nearest(file.document, nearer))
            if (is_new or self._options.guards_copies) and (guarded := self._guarded(live, file)):
                return Predecessors(guarded, sure=False)
            return self._as_copy(file, content_hash, twins)
        # A deleted id keeps its permissions.
        deleted = [each for each in same if not (each.is_live or self._known.goes_on(each))]
        if any(each.document == file.document for each in deleted) and not live:
            return Predecessors()
        lately = [each for each in deleted if self._known.was_just_deleted(each)]
        if likely := nearest(file.document, live or lately or (deleted if is_new else [])):
            rivals = [each for each in self._guarded([] if live else lately, file) if each not in likely]
            return Predecessors([*likely, *rivals], sure=not rivals)
        # An earlier pass may have sent what took their place, as with one half of a swap.
        overwritten = (
            each for each in self._known.overwritten.get(content_hash, []) if each.document != file.document
        )
        return Predecessors(guarded := self._guarded(overwritten, file), sure=not guarded)

    def _as_copy(self, file: File, content_hash: str, twins: list[Trace]) -> Predecessors:
        if not self._options.guards_copies:
            return Predecessors()
        guarded = self._guarded(twins, file)
        # Bytes that are published unguarded, as a template's are, hold nobody's secret.
        is_common = any(
            each.published["content_hash"] == content_hash and each not in guarded for each in twins
        )
        return Predecessors() if is_common or not guarded else Predecessors(guarded, is_copy=True)

    def _same_file(self, file: File) -> Trace | None:
        """Returns the document whose file this very one was, however much it has been edited."""
        if (last := self._known.by_disk(file)) is None or last.document == file.document:
            return None
        is_displaced = last.file and self._memory.identity_of(last.file) != self._memory.identity_of(file)
        return last if last.is_gone or (is_displaced and self._guarded([last], file)) else None

    def _resembling(self, file: File, is_new: bool) -> list[Trace]:
        if not (is_new or self._options.guards_copies):
            return []
        others = (e for e in (*self._known.unexplained, *self._known.edited) if e.document != file.document)
        lost = [
            e
            for e in self._guarded(others, file)
            if not (e.is_live and e.file) or self._words.is_replaced(e.file)
        ]
        if lost and (is_new or self._words.is_replaced(file)):
            return self._words.among(file, lost, self._known.deleted)
        return []

    def _guarded(self, traces: Iterable[Trace], file: File) -> list[Trace]:
        some = list(unique_everseen(traces, lambda each: each.document))
        guards = self._catalog.guards(each.document for each in some)
        return [
            each
            for each, guard in zip(some, guards, strict=True)
            if self._matters.is_guarded(each, guard, file)
        ]

"""Says which matter each file belongs in."""

import posixpath
import re
from functools import cache, cached_property

from more_itertools import map_reduce

from privity.client import Client, with_retries
from privity.client.types import Guard
from privity.publishing.catalog import Catalog, Trace
from privity.publishing.files import File, FoundFiles, Parts
from privity.publishing.memory import Memory
from privity.publishing.options import PublishOptions
from privity.publishing.reading import FileReader
from privity.publishing.storage import printable
from schemas.names import canonical_id, loose_spelling


class Matters:
    def __init__(
        self,
        client: Client,
        found: FoundFiles,
        options: PublishOptions,
        catalog: Catalog,
        reader: FileReader,
        memory: Memory,
    ) -> None:
        self._client, self._found, self._options = client, found, options
        self._catalog, self._reader, self._memory = catalog, reader, memory
        self._chosen: dict[str, str] = {}
        self._homeless = cache(self._homeless_matters)
        self.notes: list[str] = []

    def of(self, file: File) -> str | None:
        if not self._options.subfolder_matters or file.subfolder is None:
            return self._options.matter
        if kept := self._dragged_in(file):
            return kept
        if (spelling := _spelling(file.subfolder)) not in self._chosen:
            self._chosen[spelling] = self._choose(file, _name(file.subfolder))
        return self._chosen[spelling]

    def is_among(self, file: File, matters: list[str]) -> bool:
        """Returns whether the file needs no move. For most files that takes no request."""
        if self._options.subfolder_matters and file.subfolder and _name(file.subfolder) in matters:
            return True
        return self.of(file) in (None, *matters)

    def has_changed(self, old: Trace, file: File) -> bool:
        """Returns whether the file lies in another subfolder than the document did, and that is to count."""
        is_beside = old.root == file.root and old.subfolder == file.subfolder
        return self._options.subfolder_matters and not is_beside

    def is_guarded(self, old: Trace, guard: Guard, file: File) -> bool:
        """Returns whether the file, published as a new one, would lack a guard that this document has."""
        if not (self._options.subfolder_matters and (details := guard["details"])):
            return guard["guarded"]
        if details["has_own_guards"] or details["matter"] in (None, self.of(file)):
            return details["has_own_guards"]
        # A matter that only its folder gave it is no guard, since a move would take it out.
        of_folder = old.subfolder or self._options.matter or ""
        return details["matter_is_guarded"] or _spelling(details["matter"] or "") != _spelling(of_folder)

    def _choose(self, file: File, name: str) -> str:
        # A folder `ACME` must get the walls of the matter `acme`.
        if known := with_retries(self._client.guards, [file.document], matter=name)["known_matter"]:
            return known
        folder = _spelling(name)
        inside: list[File | Trace] = [*self._files[folder], *self._by_subfolder.get(folder, [])]
        below = {part for each in inside for part in _folders_below(each.parts)}
        # A folder that a matter's own was dragged into, as an archive is, will get other clients' files too.
        renamed = (each for spelling, each in self._homeless(folder).items() if spelling not in below)
        return self._standing_for(min(renamed, default=None), name) or name

    def _dragged_in(self, file: File) -> str | None:
        """Returns the guarded matter whose whole folder was dragged into another, with this file in it."""
        for depth, part in reversed(list(enumerate(_folders_below(file.parts), 2))):
            is_gone = part not in self._present and part in self._by_subfolder
            if is_gone and (kept := self._homeless(_spelling(file.subfolder or "")).get(part)):
                return self._standing_for(kept, printable("/".join(file.parts[:depth])))
        return None

    def _standing_for(self, matter: str | None, folder: str) -> str | None:
        note = (
            f"The folder {folder} stands for the matter {matter}, which has a wall, a restriction or a hold, "
            "and whose own folder is gone."
        )
        if matter and note not in self.notes:
            self.notes.append(note)
        return matter

    def _homeless_matters(self, folder: str) -> dict[str, str]:
        """Returns, by their spellings, the guarded matters that have files in this subfolder and lost their own."""
        traces = self._by_subfolder.get(folder, [])
        if homeless := [
            t for name, some in self._by_subfolder.items() if name not in self._present for t in some
        ]:
            hashes = {self._reader.hash_of(file) for file in self._files[folder]} - {None}
            identities = {self._memory.identity_of(file) for file in self._files[folder]} - {None}
            traces = traces + [
                each
                for each in homeless
                if each.published["content_hash"] in hashes
                or self._identities.get(each.published["origin"] or "") in identities
            ]
        details = (each["details"] for each in self._catalog.guards(trace.document for trace in traces))
        guarded = {
            each["matter"] for each in details if each and each["matter"] and each["matter_is_guarded"]
        }
        return {_spelling(name): name for name in sorted(guarded) if _spelling(name) not in self._present}

    @cached_property
    def _identities(self) -> dict[str, str]:
        return self._memory.former_identities()

    @cached_property
    def _present(self) -> set[str]:
        """Returns the spellings of the subfolders that are there, with files or without."""
        roots, folders = (
            {root.folder for root in self._found.roots},
            map(posixpath.split, self._found.folders),
        )
        return {_spelling(printable(name)) for above, name in folders if above in roots and name}

    @cached_property
    def _files(self) -> dict[str, list[File]]:
        inside = (file for file in self._found.files if file.subfolder)
        return dict(map_reduce(inside, lambda file: _spelling(file.subfolder or "")))

    @cached_property
    def _by_subfolder(self) -> dict[str, list[Trace]]:
        inside = (each for each in self._catalog.traces_under(self._found.roots).values() if each.subfolder)
        return dict(map_reduce(inside, lambda each: _spelling(each.subfolder or "")))


def _folders_below(parts: Parts) -> list[str]:
    """Returns the spellings of the folders between a file's top subfolder and itself."""
    return [_spelling(printable(part)) for part in parts[1:-1]]


def _name(subfolder: str) -> str:
    return canonical_id(re.sub("^(matter:)+", "", subfolder) or "matter")


@cache
def _spelling(subfolder: str) -> str:
    return loose_spelling(_name(subfolder))

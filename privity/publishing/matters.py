"""Says which matter each file belongs in."""

import re
from functools import cache, cached_property

from more_itertools import map_reduce

from privity.client import Client, with_retries
from privity.client.types import Guard
from privity.publishing.catalog import Catalog, Trace
from privity.publishing.files import File, FoundFiles
from privity.publishing.memory import Memory
from privity.publishing.options import PublishOptions
from privity.publishing.reading import FileReader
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
        self.notes: list[str] = []

    def of(self, file: File) -> str | None:
        if not self._options.subfolder_matters or file.subfolder is None:
            return self._options.matter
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
        if kept := self._former_matter(_spelling(name)):
            self.notes.append(
                f"The folder {name} stands for the matter {kept}, which has a wall, a restriction or a hold, "
                "and whose own folder is gone."
            )
        return kept or name

    def _former_matter(self, folder: str) -> str | None:
        """Returns the guarded matter of a folder that was renamed, whose new files must be behind its wall too."""
        traces = self._by_subfolder.get(folder, [])
        if homeless := [
            t for name, some in self._by_subfolder.items() if name not in self._files for t in some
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
        return min((name for name in guarded if _spelling(name) not in self._files), default=None)

    @cached_property
    def _identities(self) -> dict[str, str]:
        return self._memory.former_identities()

    @cached_property
    def _files(self) -> dict[str, list[File]]:
        inside = (file for file in self._found.files if file.subfolder)
        return dict(map_reduce(inside, lambda file: _spelling(file.subfolder or "")))

    @cached_property
    def _by_subfolder(self) -> dict[str, list[Trace]]:
        inside = (each for each in self._catalog.traces_under(self._found.roots).values() if each.subfolder)
        return dict(map_reduce(inside, lambda each: _spelling(each.subfolder or "")))


def _name(subfolder: str) -> str:
    return canonical_id(re.sub("^(matter:)+", "", subfolder) or "matter")


@cache
def _spelling(subfolder: str) -> str:
    return loose_spelling(_name(subfolder))

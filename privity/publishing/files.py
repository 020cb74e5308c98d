"""Finds the files under some paths, and gives each its document id."""

import posixpath
import time
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from privity.publishing.storage import Entry, Storage, locate, printable
from processors.parsing.formats import is_supported
from schemas.names import canonical_id

# What Windows and macOS leave in a folder.
_LITTER = frozenset(
    {
        "thumbs.db",
        "desktop.ini",
        "__macosx",
        "$recycle.bin",
        "system volume information",
        "icon\r",
        "lost+found",
    }
)

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Root:
    """Holds a folder, and what the ids of the files under it start with."""

    storage: Storage = field(compare=False)
    folder: str
    prefix: str

    @cached_property
    def real(self) -> str:
        return self.storage.real(self.folder)

    def path(self, parts: Parts) -> str:
        return posixpath.join(self.folder, *parts)

    def origin(self, parts: Parts) -> str:
        return self.storage.origin(posixpath.join(self.real, *parts))


@dataclass(frozen=True, slots=True)
class File:
    root: Root
    parts: Parts
    document: str
    origin: str
    entry: Entry
    # It was found in a folder, and not named by itself.
    is_incidental: bool = True

    @property
    def path(self) -> str:
        return self.root.path(self.parts)

    @property
    def subfolder(self) -> str | None:
        return subfolder_of(self.parts)

    @property
    def real_origin(self) -> str:
        """Returns the origin of what a link leads to. A document may have that one in place of the link's own."""
        return self.root.storage.origin(self.entry.target) if self.entry.target else self.origin


@dataclass
class FoundFiles:
    # The folders that were named.
    roots: list[Root] = field(default_factory=list)
    # Those, and each other one that a file may have come from.
    former_roots: list[Root] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    # By path, each folder's stamp.
    folders: dict[str, str] = field(default_factory=dict)
    # By path, why a file in a folder was left out, and why one that was meant cannot be published.
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    # When the last one was seen, by `time.monotonic`.
    seen: float = 0


def find_files(paths: Sequence[str | Path], prefix: str | None) -> FoundFiles:
    found, by_id = FoundFiles(), dict[str, File]()
    for storage, path in map(locate, paths):
        try:
            entry = storage.entry(path)
        except OSError as error:
            found.failed[printable(path)] = _unreadable("It", error)
            continue
        base = path if entry.kind == "folder" else posixpath.dirname(path)
        first = (posixpath.basename(base) if prefix is None else prefix).strip("/")
        root, *above = (
            Root(storage, folder, unicodedata.normalize("NFC", printable(start)) + "/" * bool(start))
            for folder, start in _roots(base, first)
        )
        found.former_roots += (each for each in (root, *above) if each not in found.former_roots)
        if is_folder := entry.kind == "folder":
            found.roots.append(root)
        for parts, each in (
            _walk(root, (), entry, found) if is_folder else [((posixpath.basename(path),), entry)]
        ):
            if cause := _add(root, parts, each, is_folder, by_id):
                found.failed[printable(root.path(parts))] = cause
    found.files, found.seen = list(by_id.values()), time.monotonic()
    return found


def subfolder_of(parts: Parts) -> str | None:
    """Returns the top subfolder that a file lies in or below, if any."""
    return printable(parts[0]) if len(parts) > 1 else None


def is_working_file(name: str) -> bool:
    """Word, Excel and LibreOffice save into such a file, or rename the old one to it."""
    return name.lower().endswith(".tmp")


def is_ignored(name: str) -> bool:
    return not name or name.startswith((".", "~$")) or name.lower() in _LITTER


def _unreadable(what: str, error: OSError) -> str:
    return f"{what} cannot be read: {error.strerror}. Nothing that came from it is deleted."


def _add(root: Root, parts: Parts, entry: Entry, is_incidental: bool, by_id: dict[str, File]) -> str | None:
    """Returns why the file cannot be added."""
    try:
        document = canonical_id(root.prefix + printable("/".join(parts)))
    except ValueError as error:
        return f"Its path is too long: {error}. Use a shorter --prefix."
    if entry.kind != "file":
        return "It is not a file that can be opened."
    file = File(root, parts, document, root.origin(parts), entry, is_incidental)
    if (first := by_id.setdefault(document, file)) is not file and first.real_origin != file.real_origin:
        return f"{printable(first.path)} has the same id, {document}. Publish them with different --prefix."
    return None


def _roots(folder: str, prefix: str) -> Iterator[tuple[str, str]]:
    """Yields the folder, and each above it with the prefix that it would have. A file may have come from there."""
    yield folder, prefix
    above = folder
    while (above := posixpath.dirname(above)).strip("/") not in ("", "s3:"):
        yield above, posixpath.basename(above)
    while (name := posixpath.basename(folder)) and prefix.endswith(f"/{name}"):
        folder, prefix = posixpath.dirname(folder), prefix.rpartition("/")[0]
        yield folder, prefix


def _walk(root: Root, below: Parts, own: Entry, found: FoundFiles) -> Iterator[tuple[Parts, Entry]]:
    try:
        entries = root.storage.entries(root.path(below))
    except OSError as error:
        found.failed[printable(root.path(below))] = _unreadable("The folder", error)
        return
    found.folders[root.path(below)] = own.stamp
    for name in sorted(entries, key=lambda name: (entries[name].kind == "folder", name)):
        entry, parts = entries[name], (*below, name)
        if is_ignored(name) or (is_working_file(name) and entry.kind != "folder"):
            continue
        if entry.target and (entry.kind == "folder" or not Path(entry.target).is_relative_to(root.real)):
            # It may lead into another matter, whose files would then get this one's readers.
            found.skipped[printable(root.path(parts))] = (
                "It is a link. Publish what it points to by its own path."
            )
        elif entry.kind == "folder":
            yield from _walk(root, parts, entry, found)
        elif is_supported(name):
            yield parts, entry
        elif entry == Entry("other"):
            # It may be a share that is mounted there, and has stopped answering.
            found.failed[printable(root.path(parts))] = "It is listed, but cannot be reached."
        else:
            suffix = Path(name).suffix
            kind = f"{suffix} files" if suffix else "files without an extension"
            advice = " Save it as .pptx." * (suffix.lower() in (".ppt", ".pps", ".odp"))
            found.skipped[printable(root.path(parts))] = f"Privity does not read {printable(kind)}.{advice}"

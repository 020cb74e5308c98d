"""Finds the files under some paths, and gives each its document id."""

import hashlib
import os
import socket
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from processors.parsing.formats import is_supported
from schemas.names import canonical_id, digest

# Office's and editors' working files, and what Windows and macOS leave in a folder.
_LITTER = frozenset(
    {"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "system volume information", "icon\r"}
)


@dataclass(frozen=True)
class File:
    path: Path
    document: str
    # It was found in a folder, and not named by itself.
    is_incidental: bool = False

    @property
    def origin(self) -> str:
        """Tells two files with one id apart, without putting a path into a log that is kept forever."""
        return digest(socket.gethostname(), canonical_path(self.path)).hex()

    def content_hash(self) -> str | None:
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return None


@dataclass(frozen=True)
class Root:
    """Holds a folder, and what the ids of the files under it start with."""

    folder: Path
    prefix: str


@dataclass
class FoundFiles:
    roots: set[Root] = field(default_factory=set)
    files: list[File] = field(default_factory=list)
    # By path, why a file in a folder was left out, and why one that was meant cannot be published.
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)


def find_files(paths: Sequence[Path], prefix: str | None) -> FoundFiles:
    found, by_id = FoundFiles(), dict[str, File]()
    for given in paths:
        root = Path(os.path.normpath(given.expanduser().absolute()))
        base = root if root.is_dir() else root.parent
        first = (base.name if prefix is None else prefix).strip("/")
        found.roots.update(
            Root(folder, unicodedata.normalize("NFC", printable(start)) + "/" * bool(start))
            for folder, start in _roots(base, first)
        )
        for path in _walk(root, found) if root.is_dir() else [root]:
            try:
                name = "/".join(filter(None, (first, path.relative_to(base).as_posix())))
                file = File(path, canonical_id(printable(name)), is_incidental=path != root)
            except ValueError as error:
                found.failed[printable(path)] = f"Its path is too long: {error}. Use a shorter --prefix."
                continue
            if not path.is_file():
                found.failed[printable(path)] = "It is not a file that can be opened."
            elif not (first_seen := by_id.setdefault(file.document, file).path).samefile(path):
                found.failed[printable(path)] = (
                    f"{printable(first_seen)} has the same id, {file.document}. Publish them with different --prefix."
                )
    found.files = list(by_id.values())
    return found


def _roots(folder: Path, prefix: str) -> Iterator[tuple[Path, str]]:
    """Yields the folder, and each above it with the prefix that it would have. A file may have come from there."""
    yield folder, prefix
    yield from ((above, above.name) for above in folder.parents if above.name)
    while prefix.endswith(f"/{folder.name}") and folder.name:
        folder, prefix = folder.parent, prefix.rpartition("/")[0]
        yield folder, prefix


def printable(path: str | Path) -> str:
    """Returns the path as text. A name that is not UTF-8 keeps its odd bytes as escapes."""
    return os.fsencode(path).decode(errors="backslashreplace")


def canonical_path(path: Path) -> str:
    return printable(path.resolve())


def _walk(root: Path, found: FoundFiles) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        found.failed[printable(error.filename)] = f"The folder cannot be read: {error.strerror}."

    for folder, folders, names in os.walk(root, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not _ignored(name))
        for path in (Path(folder, name) for name in (*folders, *sorted(names)) if not _ignored(name)):
            if path.is_symlink() and (path.is_dir() or not path.resolve().is_relative_to(root.resolve())):
                # It may lead into another matter, whose files would then get this one's readers.
                found.skipped[printable(path)] = "It is a link. Publish what it points to by its own path."
            elif path.name in folders:
                continue
            elif is_supported(path.name):
                yield path
            else:
                kind = f"{path.suffix} files" if path.suffix else "files without an extension"
                advice = " Save it as .pptx." * (path.suffix.lower() in (".ppt", ".pps", ".odp"))
                found.skipped[printable(path)] = f"Privity does not read {printable(kind)}.{advice}"


def _ignored(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER

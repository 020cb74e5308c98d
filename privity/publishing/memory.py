"""Remembers what a sync saw of a folder, so that the next one reads only the files that have changed.

It holds no path and no words. Losing it costs one pass that reads every file.
"""

import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from infra.disk import write_atomically
from privity.publishing.files import File, FoundFiles
from schemas.names import digest

_DAY = 86_400
# Some shares keep no ctime, and there a write may leave no trace. So every file is read again within this time.
_TRUSTED_SECONDS = 7 * _DAY
# For this long, a file that turns up may be one that was deleted or overwritten. It spans a weekend.
RECENT_SECONDS = 3 * _DAY


class _Saved(BaseModel):
    # By origin: the file's stamp, hash and identity, and when it was read.
    files: dict[str, tuple[str, str, str | None, float]] = {}
    # By origin: the sketch of a document that was deleted or replaced, which the API no longer has, and when.
    deleted: dict[str, tuple[str | None, float]] = {}
    # By a hash of its path: the stamp that each folder had when it last held files.
    folders: dict[str, str] = {}


class Memory:
    def __init__(self, folder: Path | None, found: FoundFiles) -> None:
        """Without a `folder` it lasts for one pass."""
        name = digest(*sorted(root.origin(()) for root in found.roots)).hex()
        self._path, self._found, self._now = folder / f"{name}.json" if folder else None, found, time.time()
        self._before = _Saved()
        with suppress(OSError, ValidationError):
            self._before = _Saved.model_validate_json(self._path.read_bytes() if self._path else "{}")
        self._files, self._deleted = dict(self._before.files), dict(self._before.deleted)

    @property
    def is_new(self) -> bool:
        return not self._before.files

    def hash_of(self, file: File) -> str | None:
        stamp, content_hash, _, read = self._files.get(file.origin, (None, None, None, 0))
        # The times are spread, so that no one pass has the whole share to read.
        trusted = _TRUSTED_SECONDS * (0.5 + int(file.origin[:2], 16) / 512)
        return content_hash if stamp == file.entry.stamp and abs(self._now - read) < trusted else None

    def identity_of(self, file: File) -> str | None:
        return self._files[file.origin][2] if file.origin in self._files else None

    def former_identities(self) -> dict[str, str]:
        """Returns, by origin, the identities that the files had before this pass."""
        return {origin: identity for origin, (_, _, identity, _) in self._before.files.items() if identity}

    def remember(self, file: File, content_hash: str, identity: str | None) -> None:
        self._files[file.origin] = (file.entry.stamp, content_hash, identity, self._now)

    def doubt(self, file: File) -> None:
        if file.origin in self._files:
            self._files[file.origin] = ("", *self._files[file.origin][1:])

    def forget(self, file: File) -> None:
        """Drops what this pass read of a file that it will not send, which says nothing of its document."""
        before = self._before.files.get(file.origin)
        if self._files.get(file.origin) != before:
            del self._files[file.origin]
            self._files |= {file.origin: ("", *before[1:])} if before else {}

    def remember_deleted(self, origin: str, sketch: str | None) -> None:
        self._deleted[origin] = (sketch, self._now)

    def recently_deleted(self) -> dict[str, str | None]:
        """Returns their sketches, by origin."""
        return {
            origin: sketch
            for origin, (sketch, at) in self._deleted.items()
            if self._now - at < RECENT_SECONDS
        }

    def stamp_of(self, folder: str) -> str | None:
        return self._before.folders.get(_key(folder))

    def save(self) -> None:
        if self._path is None or not self._found.roots:
            return
        found, deleted = self._found, self.recently_deleted()
        kept = {file.origin for file in found.files} | deleted.keys()
        leaves = {(file.root, file.parts[:-1]) for file in found.files}
        filled = {root.path(parts[:depth]) for root, parts in leaves for depth in range(len(parts) + 1)}
        after = _Saved.model_construct(
            files={
                o: each
                for o, each in self._files.items()
                if o in kept or self._now - each[3] < 2 * _TRUSTED_SECONDS
            },
            deleted={origin: self._deleted[origin] for origin in deleted},
            folders=self._before.folders
            | {_key(path): found.folders[path] for path in filled & found.folders.keys()},
        )
        if dict(after) != dict(self._before):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._path, after.model_dump_json().encode(), durable=False)


def _key(folder: str) -> str:
    return digest(ascii(folder)).hex()

"""Writes files and folders atomically, and notices a disk that is full."""

import os
import tempfile
from pathlib import Path

from schemas.errors import NeedsOperatorError

_LEAST_BYTES, _LEAST_SHARE = 100 * 2**20, 0.02


def check_space(folder: Path) -> None:
    """Raises when the disk that holds the folder, or would hold it, has no room to speak of."""
    disk = os.statvfs(next(place for place in (folder, *folder.parents) if place.exists()))
    free, size = disk.f_bavail * disk.f_frsize, disk.f_blocks * disk.f_frsize
    if free < min(_LEAST_BYTES, size * _LEAST_SHARE) or (disk.f_files and not disk.f_favail):
        raise NeedsOperatorError(f"The disk that holds {folder} is full. Free some of it.")
    if disk.f_flag & os.ST_RDONLY:
        raise NeedsOperatorError(f"The disk that holds {folder} is read-only.")


def write_atomically(path: Path, content: bytes, durable: bool) -> None:
    """Replaces the file in one step, so that no reader sees half of it. If `durable`, nor does one after a crash."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        # On a full disk, each try would otherwise leave one more.
        Path(draft).unlink(missing_ok=True)


def move_into_place(draft: Path, target: Path) -> None:
    """Renames a finished folder, and flushes it first, so that whatever exists under the final name is whole."""
    for path in (*draft.rglob("*"), draft):
        if not path.is_symlink():
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
    draft.rename(target)

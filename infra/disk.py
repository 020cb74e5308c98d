"""Notices a disk that is full, or about to be."""

import os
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

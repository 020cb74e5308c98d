"""Reads folders and S3 alike. Start with `base.py`."""

import os
from pathlib import Path

from privity.publishing.storage.base import Content, Entry, Storage, as_stored, printable
from privity.publishing.storage.bucket import Bucket
from privity.publishing.storage.disk import Disk

__all__ = ["Content", "Entry", "Storage", "as_stored", "is_url", "locate", "printable"]


def is_url(given: str | Path) -> bool:
    return str(given).startswith("s3://")


def locate(given: str | Path) -> tuple[Storage, str]:
    """Returns where the path lies, and its full form."""
    if is_url(given):
        return Bucket(), str(given).rstrip("/")
    return Disk(), os.path.normpath(Path(given).expanduser().absolute())

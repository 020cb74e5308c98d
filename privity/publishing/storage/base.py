"""Defines what publishing needs of a place where files are kept."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple, Protocol


class Entry(NamedTuple):
    kind: Literal["file", "folder", "other"]
    size: int = 0
    # In seconds since 1970.
    changed: float = 0
    # A file's differs after any write. A folder's is its device and its inode.
    stamp: str = ""
    # The real path that it leads to, if it is a link.
    target: str | None = None


class Content(NamedTuple):
    data: bytes
    # As it was once the last byte had been read.
    entry: Entry
    # It lasts through edits and renames, and is never given to another file. Not every file system has one.
    identity: str | None = None
    is_locked: bool = False


class Storage(Protocol):
    """Each method raises `OSError` for what cannot be reached."""

    def real(self, path: str) -> str: ...

    def origin(self, real_path: str) -> str:
        """Tells two files with one id apart, without putting a path into a log that is kept forever."""

    def entry(self, path: str) -> Entry: ...

    def entries(self, folder: str) -> dict[str, Entry]: ...

    def read(self, path: str) -> Content: ...


def printable(path: str | Path) -> str:
    """Returns the path as text. A name that is not UTF-8 keeps its odd bytes as escapes."""
    return os.fsencode(path).decode(errors="backslashreplace")


def as_stored(path: str) -> str:
    """Undoes `printable`."""
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda escape: os.fsdecode(bytes.fromhex(escape[1])), path)

"""Reads a file only when it is whole: no longer changing, not locked, and not cut short."""

import errno
import hashlib
import time
from contextlib import suppress

from privity.publishing.files import File
from privity.publishing.memory import Memory
from privity.publishing.options import SyncOptions
from privity.publishing.storage import Content
from processors.parsing.formats import MAX_FILE_BYTES

# A copy may stall for this long. After that, a file that looks cut short is sent, and fails with its cause.
_STALL_SECONDS = 600
# How each format starts, and what a whole file has near its end.
_ENDINGS = {
    b"%PDF-": b"%%EOF",
    b"PK\x03\x04": b"PK\x05\x06",
    b"\x89PNG": b"IEND",
    b"\xff\xd8\xff": b"\xff\xd9",
    b"{\\rtf": b"}",
}
_TAIL_BYTES = 2**16 + 22
_OLE, _OLE_SECTOR = b"\xd0\xcf\x11\xe0", 512


class UnsettledError(Exception):
    """Means that a later pass will do better. Its message says why."""


class FileReader:
    def __init__(self, memory: Memory, sync: SyncOptions | None, seen: float) -> None:
        """Takes the time at which the files were `seen`. Without `sync`, nothing will come back for a file."""
        self._memory, self._sync, self._seen = memory, sync, seen
        # By origin: the files that were found and then could not be read, and those of them that had gone.
        self.missed: set[str] = set()
        self.vanished: set[str] = set()

    def settle(self) -> None:
        """Goes by two looks at a file, and not by its own time, since a share's clock may be wrong."""
        if self._sync and (left := self._seen + self._sync.settle_seconds - time.monotonic()) > 0:
            time.sleep(left)

    def read(self, file: File) -> tuple[bytes, str]:
        """Returns the bytes and their hash."""
        try:
            return self._read(file)
        except (OSError, UnsettledError):
            self.missed.add(file.origin)
            self._memory.forget(file)
            raise

    def _read(self, file: File) -> tuple[bytes, str]:
        self.settle()
        try:
            content = file.root.storage.read(file.path)
        except OSError as error:
            if self._sync and error.errno == errno.ENOENT:
                self.vanished.add(file.origin)
                raise UnsettledError("It has just gone.") from None
            if self._sync and error.errno in (errno.EBUSY, errno.ETXTBSY, errno.EAGAIN):
                raise UnsettledError("Another program has locked it.") from None
            raise
        if self._sync and (cause := _unsettled(file, content)):
            raise UnsettledError(cause)
        content_hash = hashlib.sha256(content.data).hexdigest()
        self._memory.remember(file, content_hash, content.identity)
        return content.data, content_hash

    def hash_of(self, file: File) -> str | None:
        """Returns None for a file that cannot be read now."""
        if (known := self._memory.hash_of(file)) or file.entry.size > MAX_FILE_BYTES:
            return known
        with suppress(OSError, UnsettledError):
            return self.read(file)[1]
        return None


def _unsettled(file: File, content: Content) -> str | None:
    if content.entry.stamp != file.entry.stamp or len(content.data) != file.entry.size:
        return "It is still being written."
    if abs(time.time() - content.entry.changed) > _STALL_SECONDS:
        return None
    if content.is_locked:
        return "Another program has locked it."
    return "It is empty or cut short, as a file is while it is written." if _is_cut(content.data) else None


def _is_cut(data: bytes) -> bool:
    if data.startswith(_OLE):
        return len(data) % _OLE_SECTOR > 0
    ending = next((end for start, end in _ENDINGS.items() if data.startswith(start)), None)
    # Windows gives a copy its full size first, in zeros.
    return ending not in data[-_TAIL_BYTES:] if ending else not any(data[-16:])

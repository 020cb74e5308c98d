"""Lists and reads this machine's folders, and the shares that are mounted on it."""

import errno
import fcntl
import io
import os
import socket
import stat
import sys
from contextlib import suppress
from pathlib import Path

from privity.publishing.storage.base import Content, Entry, printable
from schemas.names import digest

_FS_IOC_GETVERSION = 0x80087601


class Disk:
    def __init__(self) -> None:
        self._host = socket.gethostname()

    def real(self, path: str) -> str:
        return os.path.realpath(path)

    def origin(self, real_path: str) -> str:
        return digest(self._host, printable(real_path)).hex()

    def entry(self, path: str) -> Entry:
        status = os.lstat(path)
        return (
            _entry(Path(path).stat(), self.real(path))
            if stat.S_ISLNK(status.st_mode)
            else _entry(status, None)
        )

    def entries(self, folder: str) -> dict[str, Entry]:
        found = {}
        with os.scandir(folder) as listing:
            for each in listing:
                try:
                    found[each.name] = _entry(
                        each.stat(), self.real(each.path) if each.is_symlink() else None
                    )
                except OSError:
                    found[each.name] = Entry(
                        "other", target=self.real(each.path) if each.is_symlink() else None
                    )
        return found

    def read(self, path: str) -> Content:
        with io.FileIO(path) as file:
            data = file.read()
            # A lock is tested from the file's position on.
            os.lseek(number := file.fileno(), 0, os.SEEK_SET)
            return Content(data, self.entry(path), _identity(number), _is_locked(number))


def _entry(status: os.stat_result, target: str | None) -> Entry:
    if stat.S_ISDIR(status.st_mode):
        return Entry("folder", stamp=f"{status.st_dev}:{status.st_ino}", target=target)
    # A copy can keep a file's size and its mtime, but no program can set the ctime.
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    return Entry(
        "file" if stat.S_ISREG(status.st_mode) else "other", status.st_size, status.st_ctime, stamp, target
    )


def _identity(number: int) -> str | None:
    """An inode's number alone will not do, since the next file that is made gets that of a deleted one."""
    status = os.fstat(number)
    generation = getattr(status, "st_birthtime", 0)
    if sys.platform == "linux":
        with suppress(OSError):
            generation = int.from_bytes(fcntl.ioctl(number, _FS_IOC_GETVERSION, bytes(8)))
    return f"{status.st_ino}:{generation}" if generation else None


def _is_locked(number: int) -> bool:
    try:
        os.lockf(number, os.F_TEST, 0)
        fcntl.flock(number, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno in (errno.EAGAIN, errno.EACCES)
    return False

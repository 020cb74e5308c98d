"""Lets root run Elasticsearch, which refuses root, as the user `nobody`.

The home and the cache may lie under folders that only root can enter, and those are not ours to open up.
So the process keeps one capability, which lets it through them.
"""

import ctypes
import os
import stat
from collections.abc import Iterable
from pathlib import Path

NOBODY = 65534

_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1, 2
_CAPABILITY_VERSION = 0x20080522
_PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP = 28, 4
_PR_SET_NO_NEW_PRIVS = 38
_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE = 47, 2


def hand_over(folder: Path, programs: Iterable[Path]) -> None:
    """Gives `nobody` the folder to write in, and the right to run the programs, which a umask may withhold."""
    for program in programs:
        if not program.stat().st_mode & stat.S_IXOTH:
            program.chmod(0o755)
    for path in (folder, *folder.rglob("*")):
        if path.lstat().st_uid != NOBODY:
            os.lchown(path, NOBODY, NOBODY)


def become_nobody() -> None:
    """Drops root's rights. Call it between fork and exec."""
    libc = ctypes.CDLL(None, use_errno=True)

    def check(result: int) -> None:
        if result != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def prctl(option: int, first: int, second: int = 0) -> None:
        check(libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))

    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
    held = (ctypes.c_uint32 * 6)()
    check(libc.capget(header, held))
    # Containers commonly lack the read-only capability, and have the wider one.
    kept = _CAP_DAC_READ_SEARCH if held[1] >> _CAP_DAC_READ_SEARCH & 1 else _CAP_DAC_OVERRIDE

    # Without this bit access(2), which Java asks before it opens a file, ignores capabilities.
    prctl(_PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    check(libc.capset(header, (ctypes.c_uint32 * 6)(1 << kept, 1 << kept, 1 << kept)))
    prctl(_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE, kept)
    prctl(_PR_SET_NO_NEW_PRIVS, 1)

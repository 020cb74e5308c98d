"""Keeps the parser's process from the secrets that its user could read, with Linux's Landlock.

An empty environment is not enough: the process could still read its parent's in /proc, and the keys in the home.
"""

import ctypes
import os
import shutil
import struct
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH, _PR_SET_NO_NEW_PRIVS = 1, 1, 38
_WRITE_FILE, _READ_FILE = 1 << 1, 1 << 2
_REMOVE_DIR, _REMOVE_FILE, _MAKE_FILE, _MAKE_LINK = 1 << 4, 1 << 5, 1 << 8, 1 << 12
# From the second, third, ninth, fourth and sixth versions of Landlock.
_REFER, _TRUNCATE, _OTHERS_SOCKETS = 1 << 13, 1 << 14, 1 << 16
_TCP, _SIGNALS_AND_ABSTRACT_SOCKETS = 0b11, 0b11
_CAPABILITY_VERSION, _FILE_MODES = 0x20080522, 0b110

# Programs, libraries and fonts. Other processes' files in /proc stay closed, since Landlock forbids tracing them.
_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/opt", "/snap", "/nix", "/gnu", "/etc", "/proc", "/sys")
_OFFICE_DATA = ("/var/cache/fontconfig", "/var/lib/libreoffice", "/var/spool/libreoffice")
_DEVICES = ("/dev/urandom", "/dev/random")
_PACKAGES = ("infra", "processors", "schemas")


def confine(folder: Path, secrets: Sequence[Path]) -> bool:
    """Lets this thread and all that it starts read only programs, write only in `folder`, and reach no server.

    Returns False where the kernel has no Landlock.
    """
    libc = ctypes.CDLL(None, use_errno=True)
    if sys.platform != "linux" or (version := libc.syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)) < 1:
        return False
    on_files = _WRITE_FILE | _READ_FILE | _TRUNCATE * (version >= 3)
    handled = on_files | _REMOVE_DIR | _REMOVE_FILE | _MAKE_FILE | _MAKE_LINK | _REFER * (version >= 2)
    handled |= _OTHERS_SOCKETS * (version >= 9)
    scoped = _SIGNALS_AND_ABSTRACT_SOCKETS * (version >= 6)
    wanted = struct.pack("=QQQ", handled, _TCP * (version >= 4), scoped)
    ruleset = _checked(libc.syscall(_CREATE_RULESET, wanted, len(wanted), 0))
    rights = dict.fromkeys(_without(_programs(), [each.resolve() for each in secrets]), _READ_FILE)
    # It may remove its own folder when its parent has gone, but no other that has anything in it.
    rights |= {folder.parent: _REMOVE_DIR, folder: handled, Path(os.devnull): on_files}
    # LibreOffice puts a socket in /tmp, whatever TMPDIR says, and fails unless it can remove it.
    rights[Path("/tmp")] = rights.get(Path("/tmp"), 0) | _REMOVE_FILE
    for path, allowed in rights.items():
        with suppress(FileNotFoundError, PermissionError):
            place = os.open(path, os.O_PATH)
            _checked(libc.syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed, place), 0))
            os.close(place)
    # Root's powers reach past Landlock, to other processes' memory. Only that of passing file modes is kept.
    header, held = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _checked(libc.capget(header, held))
    _checked(libc.capset(header, (ctypes.c_uint32 * 6)(held[0] & _FILE_MODES, held[1] & _FILE_MODES)))
    _checked(libc.prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    _checked(libc.syscall(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)
    return True


def _programs() -> set[Path]:
    checkout = Path(__file__).resolve().parents[3]
    # A checkout may also hold its owner's files, such as .env.
    own = [checkout / name for name in _PACKAGES]
    python = [Path(each).resolve() for each in (*sys.path, f"{sys.prefix}/lib", f"{sys.base_prefix}/lib")]
    if not checkout.name.endswith("-packages"):
        python = [each for each in python if each != checkout]
    office = [Path(found).resolve().parents[1]] if (found := shutil.which("soffice")) else []
    libraries = [Path(each) for each in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep) if each]
    system = map(Path, _SYSTEM + _OFFICE_DATA + _DEVICES)
    return {place.resolve() for place in (*system, *own, *office, *libraries, *python)}


def _without(places: Iterable[Path], secrets: Sequence[Path]) -> Iterator[Path]:
    """Replaces a folder that holds a secret by the other things in it, since Landlock can only allow."""
    for place in places:
        if place in secrets:
            continue
        if any(secret.is_relative_to(place) for secret in secrets):
            with suppress(OSError):
                yield from _without([each for each in place.iterdir() if not each.is_symlink()], secrets)
        else:
            yield place


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(f"Landlock failed: {os.strerror(ctypes.get_errno())}")
    return result

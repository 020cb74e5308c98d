"""Says where the local stack keeps its files in a home, and how it writes them."""

import json
import os
import stat
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from infra.disk import write_atomically
from schemas.errors import PrivityError


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def ports(self) -> Path:
        return self.path / "ports.json"

    @property
    def run(self) -> Path:
        return self.path / "run"

    @property
    def holds(self) -> Path:
        return self.run / "holds"

    @property
    def milvus_socket(self) -> Path:
        return self.run / "milvus.sock"

    def log(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"

    def server(self, name: str) -> Path:
        return self.path / "servers" / name

    def create(self) -> None:
        try:
            if self.path.exists() and self.path.stat().st_mode & stat.S_ISVTX:
                # Making a folder such as /tmp private would lock out everyone else.
                raise PermissionError(0, "It is a shared folder")
            for folder in (self.path, self.run, self.holds, self.path / "logs", self.path / "servers"):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.chmod(0o700)
        except OSError as error:
            raise PrivityError(
                f"Cannot use {self.path} as the home: {error.strerror}. "
                "Set PRIVITY_HOME to a folder of your own."
            ) from error


def socket_address(path: Path) -> str:
    """Returns a name for the Unix socket that is short and plain, since one may have only about 100 bytes."""
    if not Path("/proc/self/fd").is_dir():
        return str(path)
    return f"/proc/self/fd/{_held_open(path.parent, path.parent.stat().st_ino)}/{path.name}"


@cache
def _held_open(folder: Path, _inode: int) -> int:
    return os.open(folder, os.O_RDONLY)


def write_json(path: Path, value: object, *, durable: bool = False) -> None:
    write_atomically(path, json.dumps(value, indent=1).encode(), durable)


def read_json(path: Path) -> Any:
    """Returns the file's value, or None when it is missing or a power cut left it unreadable."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None

"""Keeps the shared cache of installed servers, where a folder is either whole or absent."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from infra.disk import move_into_place
from infra.local import logs
from schemas.errors import PrivityError


@dataclass(frozen=True)
class BuildFolder:
    """Puts one download together in a scratch folder."""

    title: str
    folder: Path
    log: Path
    # Where the result will lie.
    target: Path

    def run(self, argv: Sequence[str | Path], env: Mapping[str, str] | None = None) -> None:
        logs.note_start(self.log)
        with self.log.open("ab") as log:
            done = subprocess.run(
                argv, env=env, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        if done.returncode != 0:
            advice = "The first start needs the network; check it and run the command again."
            raise PrivityError(logs.explain(f"Cannot install {self.title}. {advice}", self.log))

    def from_conda(self, spec: str, *libraries: str) -> Path:
        """Returns a prefix with that package, and of its dependencies only those named, or with `*` all."""
        self.run([sys.executable, "-P", "-m", "infra.local.servers.conda", self.target, spec, *libraries])
        return self.folder / "prefix"


@dataclass(frozen=True)
class Downloads:
    cache: Path
    progress: Callable[[str], None]

    def ensure(self, name: str, title: str, megabytes: int, build: Callable[[BuildFolder], Path]) -> Path:
        """Returns the installed folder. When it is missing, `build` makes it inside a scratch folder."""
        target = self.cache / "servers" / name
        if target.exists():
            return target

        from filelock import FileLock, Timeout

        lock = FileLock(target.with_name(f"{name}.lock"))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                self.progress(f"Waiting for another command to install {title}")
                lock.acquire()
            if not target.exists():
                self.progress(f"Downloading {title} ({megabytes} MB)")
                _build(target, title, build)
        except OSError as error:
            raise PrivityError(f"Cannot install {title} in {self.cache}: {error}.") from error
        finally:
            lock.release()
        return target


def _build(target: Path, title: str, build: Callable[[BuildFolder], Path]) -> None:
    prefix = f"{target.name}.partial-"
    for abandoned in target.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    log = target.with_name(f"{target.name}.log")
    log.unlink(missing_ok=True)
    # A new name each time, because the downloader of a killed command may still be writing to the old one.
    with tempfile.TemporaryDirectory(prefix=prefix, dir=target.parent, ignore_cleanup_errors=True) as folder:
        move_into_place(build(BuildFolder(title, Path(folder), log, target)), target)

"""Originals, chunked text and vectors, in a folder or on S3. A blob is written once and never changed."""

import asyncio
import contextlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import fsspec
from fsspec.implementations.local import LocalFileSystem

from infra.disk import check_space
from infra.heartbeat import beat
from schemas.errors import UnavailableError, UnusableDocumentError

T = TypeVar("T")

_MARKS = "marks"


class Blobs:
    """A blob lives under its document and version, so an event cannot name another document's."""

    def __init__(self, location: str, namespace: str) -> None:
        self._location = location
        self._files, root = fsspec.url_to_fs(
            location, **({"use_listings_cache": False} if "://" in location else {"auto_mkdir": True})
        )
        self._root = f"{root.rstrip('/')}/{namespace}"

    async def put(self, key: str, version: int, name: str, content: bytes) -> None:
        write = _write_durably if isinstance(self._files, LocalFileSystem) else self._files.pipe_file
        await self._call(lambda: write(f"{self._folder(key)}/{version}/{name}", content))

    async def get(self, key: str, version: int, name: str) -> bytes:
        try:
            return await self._call(
                lambda: bytes(self._files.cat_file(f"{self._folder(key)}/{version}/{name}"))
            )
        except FileNotFoundError:
            raise UnusableDocumentError(
                f"The blob store has no {key[:2]}/{key}/{version}/{name}. Publish the document again."
            ) from None

    async def upload(self, key: str, version: int, name: str, source: Path) -> None:
        """For a file too large for memory."""
        path = f"{self._folder(key)}/{version}/{name}"
        await self._call(self._files.put_file, str(source), f"{path}.partial")
        await self._call(self._files.mv, f"{path}.partial", path)

    async def download(self, key: str, version: int, name: str, target: Path) -> None:
        await self._call(self._files.get_file, f"{self._folder(key)}/{version}/{name}", str(target))

    async def exists(self, key: str, version: int, name: str) -> bool:
        return await self._call(lambda: bool(self._files.exists(f"{self._folder(key)}/{version}/{name}")))

    async def names(self, key: str) -> list[tuple[int, str]]:
        """(version, name) of each of a document's blobs, the highest version first."""
        paths = await self._call(lambda: self._files.find(self._folder(key)))
        found = [path.split("/")[-2:] for path in paths]
        return sorted(((int(version), name) for version, name in found if version.isdecimal()), reverse=True)

    async def erase(self, key: str, through: int) -> None:
        """Destroys every blob of this version and of those below it, and checks that none is left."""
        await self._call(self._erase, key, through)

    async def mark(self, name: str) -> None:
        """Leaves a sign by which a process can tell that it has the deployment's blob store, and not another."""
        await self.put(_MARKS, 0, name, b"")

    async def has_mark(self, name: str) -> bool:
        return await self.exists(_MARKS, 0, name)

    def check_space(self) -> None:
        if isinstance(self._files, LocalFileSystem):
            check_space(Path(self._root))

    def _erase(self, key: str, through: int) -> None:
        def doomed() -> list[tuple[str, Callable[[], object]]]:
            stored = _in_folder if isinstance(self._files, LocalFileSystem) else partial(_on_s3, self._files)
            return [
                each
                for each in stored(self._folder(key))
                if not each[0].isdecimal() or int(each[0]) <= through
            ]

        # An object from before its bucket had versions is only hidden by the first round.
        left = doomed()
        for _ in range(2):
            for _, destroy in left:
                with contextlib.suppress(FileNotFoundError):
                    destroy()
            if not (left := left and doomed()):
                return
        raise OSError(f"it still holds {key[:2]}/{key}/{left[0][0]}, which it said that it had deleted")

    def _folder(self, key: str) -> str:
        return f"{self._root}/{key[:2]}/{key}"

    async def _call(self, action: Callable[..., T], *arguments: object) -> T:
        beat()
        try:
            return await asyncio.to_thread(action, *arguments)
        except FileNotFoundError:
            raise
        except Exception as error:
            # S3's client raises more than OSError when the service is unreachable.
            raise UnavailableError(f"The blob store at {self._location} failed: {error}.") from error


def _in_folder(folder: str) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yields each version's name, with the way to destroy it. A folder that cannot be listed is an error."""
    with contextlib.suppress(FileNotFoundError):
        for path in list(Path(folder).iterdir()):
            yield path.name, partial(shutil.rmtree, path) if path.is_dir() else path.unlink


def _on_s3(files: Any, folder: str) -> Iterator[tuple[str, Callable[[], object]]]:
    """Does the same for each object, and for each older copy of it that a versioned bucket keeps.

    They go one by one, since a bulk delete reports a refusal under HTTP 200, and s3fs drops that report.
    """
    bucket, _, prefix = f"{folder}/".partition("/")
    page: dict[str, Any] = {"IsTruncated": True}
    while page["IsTruncated"]:
        markers = {
            name: page[f"Next{name}"] for name in ("KeyMarker", "VersionIdMarker") if page.get(f"Next{name}")
        }
        page = files.call_s3("list_object_versions", Bucket=bucket, Prefix=prefix, **markers)
        for each in page.get("Versions", ()):
            place = {"Bucket": bucket, "Key": each["Key"]}
            # Naming a version takes a further right, which a bucket without versions has no need of.
            if each["VersionId"] != "null" or not each["IsLatest"]:
                place["VersionId"] = each["VersionId"]
            yield (
                each["Key"].removeprefix(prefix).partition("/")[0],
                partial(files.call_s3, "delete_object", **place),
            )


def _write_durably(path: str, content: bytes) -> None:
    # Kafka is told of the blob next, so a crash must leave all of it or none.
    folder = Path(path).parent
    folder.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=folder, suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fdatasync(descriptor)
        Path(draft).replace(path)
    finally:
        # On a full disk, each try would otherwise leave one more.
        Path(draft).unlink(missing_ok=True)

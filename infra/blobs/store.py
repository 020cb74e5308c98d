"""Stores originals, chunked text and vectors, in a folder or on S3. A document's blob is never changed."""

import asyncio
import contextlib
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import fsspec
from fsspec.implementations.local import LocalFileSystem

from infra.disk import check_space, write_atomically
from infra.heartbeat import beat
from schemas.errors import UnavailableError, UnusableDocumentError

T = TypeVar("T")

_MARKS = "marks"


@dataclass(frozen=True)
class StoredBlob:
    """Describes a file or a folder among a document's blobs."""

    # Below the document's folder.
    path: str
    # Seconds since 1970. S3 rounds them down.
    time: float
    destroy: Callable[[], object]

    @property
    def version(self) -> int:
        first = self.path.partition("/")[0]
        return int(first) if first.isdecimal() else -1

    @property
    def name(self) -> str:
        return self.path.partition("/")[2]


class BlobStore:
    """Keeps each blob under its document and version, so that an event cannot name another document's."""

    def __init__(self, location: str, namespace: str) -> None:
        self._location = location
        self._files, root = fsspec.url_to_fs(
            location, **({"use_listings_cache": False} if "://" in location else {"auto_mkdir": True})
        )
        self._root = f"{root.rstrip('/')}/{namespace}"

    async def put(self, key: str, version: int, name: str, content: bytes) -> None:
        write = _write_durably if isinstance(self._files, LocalFileSystem) else self._files.pipe_file
        await self._call(lambda: write(self._path(key, version, name), content))

    async def get(self, key: str, version: int, name: str) -> bytes:
        try:
            return bytes(await self._call(self._files.cat_file, self._path(key, version, name)))
        except FileNotFoundError:
            raise UnusableDocumentError(
                f"The blob store has no {key[:2]}/{key}/{version}/{name}. Publish the document again."
            ) from None

    async def upload(self, key: str, version: int, name: str, source: Path) -> None:
        """Stores a file that is too large for memory."""
        path = self._path(key, version, name)
        await self._call(self._files.put_file, str(source), f"{path}.partial")
        await self._call(self._files.mv, f"{path}.partial", path)

    async def download(self, key: str, version: int, name: str, target: Path) -> None:
        await self._call(self._files.get_file, self._path(key, version, name), str(target))

    async def exists(self, key: str, version: int, name: str) -> bool:
        return await self._call(lambda: bool(self._files.exists(self._path(key, version, name))))

    async def names(self, key: str) -> list[tuple[int, str]]:
        """Returns the version and the name of each of a document's blobs, the highest version first."""
        paths = await self._call(lambda: self._files.find(self._folder(key)))
        found = [path.split("/")[-2:] for path in paths]
        return sorted(((int(version), name) for version, name in found if version.isdecimal()), reverse=True)

    async def erase(
        self, key: str, through: int, is_stray: Callable[[StoredBlob], bool] = lambda _: False
    ) -> None:
        """Destroys the blobs of this version and of those below it, and the strays, and checks that none is left."""
        await self._call(self._erase, key, partial(self._left, key, through, is_stray))

    async def left(self, key: str, through: int, is_stray: Callable[[StoredBlob], bool]) -> list[StoredBlob]:
        """Returns what `erase` would destroy."""
        return await self._call(self._left, key, through, is_stray)

    async def mark(self, name: str, content: bytes = b"") -> None:
        """Leaves a sign by which a process can tell that it has the deployment's blob store, and not another."""
        await self.put(_MARKS, 0, name, content)

    async def marked(self, name: str) -> bytes | None:
        """Returns the mark's content, or None if there is no such mark."""
        return await self.get(_MARKS, 0, name) if await self.has_mark(name) else None

    async def has_mark(self, name: str) -> bool:
        return await self.exists(_MARKS, 0, name)

    def check_space(self) -> None:
        if isinstance(self._files, LocalFileSystem):
            check_space(Path(self._root))

    def _left(self, key: str, through: int, is_stray: Callable[[StoredBlob], bool]) -> list[StoredBlob]:
        stored = _in_folder if isinstance(self._files, LocalFileSystem) else partial(_on_s3, self._files)
        return [each for each in stored(self._folder(key)) if each.version <= through or is_stray(each)]

    def _erase(self, key: str, doomed: Callable[[], list[StoredBlob]]) -> None:
        # An object from before its bucket had versions is only hidden by the first round.
        left = doomed()
        for _ in range(2):
            for each in left:
                with contextlib.suppress(FileNotFoundError):
                    each.destroy()
            if not (left := left and doomed()):
                return
        raise OSError(f"it still holds {key[:2]}/{key}/{left[0].path}, which it said that it had deleted")

    def _path(self, key: str, version: int, name: str) -> str:
        return f"{self._folder(key)}/{version}/{name}"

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


def _in_folder(folder: str, below: str = "") -> Iterator[StoredBlob]:
    """Yields all that is in the folder, at any depth. A folder that cannot be listed is an error."""
    with contextlib.suppress(FileNotFoundError):
        for path in list(Path(folder, below).iterdir()):
            name = f"{below}{path.name}"
            with contextlib.suppress(FileNotFoundError):
                destroy = partial(shutil.rmtree, path) if path.is_dir() else path.unlink
                yield StoredBlob(name, path.lstat().st_mtime, destroy)
                yield from _in_folder(folder, f"{name}/") if path.is_dir() else ()


def _on_s3(files: Any, folder: str) -> Iterator[StoredBlob]:
    """Yields each object, and each older copy of it that a versioned bucket keeps.

    They are destroyed one by one, since a bulk delete reports a refusal under HTTP 200, and s3fs drops that report.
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
            destroy = partial(files.call_s3, "delete_object", **place)
            yield StoredBlob(each["Key"].removeprefix(prefix), each["LastModified"].timestamp(), destroy)


def _write_durably(path: str, content: bytes) -> None:
    # Kafka is told of the blob next, so a crash must leave all of it or none.
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(Path(path), content, durable=True)

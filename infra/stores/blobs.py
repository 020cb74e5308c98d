"""Originals, chunked text and vectors, in a folder or on S3. A blob is written once and never changed."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import fsspec
from fsspec.implementations.local import LocalFileSystem

from schemas.errors import UnavailableError, UnusableDocumentError

T = TypeVar("T")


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
        return sorted(((int(version), name) for version, name in found if version.isdigit()), reverse=True)

    async def erase(self, key: str, through: int) -> None:
        """Destroys every blob of this version and of those below it."""
        for version in {version for version, _ in await self.names(key) if version <= through}:
            with contextlib.suppress(FileNotFoundError):
                await self._call(self._files.rm, f"{self._folder(key)}/{version}", True)

    def _folder(self, key: str) -> str:
        return f"{self._root}/{key[:2]}/{key}"

    async def _call(self, action: Callable[..., T], *arguments: object) -> T:
        try:
            return await asyncio.to_thread(action, *arguments)
        except FileNotFoundError:
            raise
        except Exception as error:
            # S3's client raises more than OSError when the service is unreachable.
            raise UnavailableError(f"The blob store at {self._location} failed: {error}") from error


def _write_durably(path: str, content: bytes) -> None:
    # Kafka is told of the blob next, so a crash must leave all of it or none.
    folder = Path(path).parent
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".partial", delete=False) as file:
        file.write(content)
        file.flush()
        os.fdatasync(file.fileno())
    Path(file.name).replace(path)

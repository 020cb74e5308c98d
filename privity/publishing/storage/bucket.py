"""Lists and reads S3, where a prefix stands for a folder."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from privity.publishing.storage.base import Content, Entry
from schemas.errors import PrivityError
from schemas.names import digest


class Bucket:
    """Takes its credentials and its endpoint from the usual `AWS_*` variables."""

    def __init__(self) -> None:
        import fsspec

        self._files = fsspec.filesystem("s3", use_listings_cache=False)
        # What one flat listing found, by folder. Each is used once, so that a second look is a fresh one.
        self._listed: dict[str, dict[str, Entry]] = {}

    def real(self, path: str) -> str:
        return path

    def origin(self, real_path: str) -> str:
        return digest("s3", self._server, real_path).hex()

    @cached_property
    def _server(self) -> str:
        # Amazon's endpoint names a region, and its buckets' names are unique without that.
        server = str(urlsplit(self._files.s3.meta.endpoint_url).netloc)
        return "" if server.endswith(".amazonaws.com") else server

    def entry(self, path: str) -> Entry:
        """Also lists all that is below a folder, which takes a request for each 1,000 files and none for a folder."""
        if path == "s3:":
            raise PrivityError("Name a bucket, as in s3://bucket/prefix.")
        with _as_os_error(path):
            found = self._files.find(path, detail=True)
        if list(found) == [name := path.removeprefix("s3://")] and found[name]["type"] == "file":
            return _object(found[name])
        self._listed[path] = {}
        for key, about in found.items():
            folder, entry = f"s3://{key}", _object(about)
            while folder.startswith(f"{path}/"):
                folder, _, name = folder.rpartition("/")
                self._listed.setdefault(folder, {})[name] = entry
                entry = Entry("folder")
        return Entry("folder")

    def entries(self, folder: str) -> dict[str, Entry]:
        if folder in self._listed:
            return self._listed.pop(folder)
        with _as_os_error(folder):
            try:
                listing = self._files.ls(folder, detail=True)
            except FileNotFoundError:
                # A prefix goes with its last file. Without the bucket, this raises again.
                listing = list(self._files.find(folder, detail=True).values())
        return {each["name"].rpartition("/")[2]: _object(each) for each in listing}

    def read(self, path: str) -> Content:
        with _as_os_error(path):
            return Content(self._files.cat_file(path), _object(self._files.info(path)))


def _object(about: dict[str, Any]) -> Entry:
    if about["type"] != "file":
        return Entry("folder")
    # An object appears whole, so it is never fresh in the way that a file is.
    return Entry("file", about["size"], stamp=f"{about['size']}:{about['ETag']}")


@contextmanager
def _as_os_error(path: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # S3's client raises more than OSError when it has no credentials, or the service is unreachable.
        raise OSError(errno.EIO, str(error).rstrip(".") or type(error).__name__, path) from error

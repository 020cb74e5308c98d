"""Knows what Privity has from under the roots, which of those files are gone, and what guards each."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import islice, product

from more_itertools import chunked

from privity.client import Client, pages, with_retries
from privity.client.types import Guard, Published
from privity.publishing.files import File, FoundFiles, Parts, Root, subfolder_of
from privity.publishing.options import PublishOptions
from privity.publishing.reading import FileReader
from privity.publishing.storage import Entry, as_stored

# An id can take 1,536 characters of a URL, which may have 64,000.
IDS_A_REQUEST = 32
_MOST_SPELLINGS = 256

Listings = Callable[[Root, Parts], dict[str, Entry] | None]


@dataclass(frozen=True)
class Trace:
    """Says where under a root a document came from, and what is there now."""

    published: Published
    root: Root
    parts: Parts
    # It is None when the file is gone, and also when its folder cannot be read.
    file: File | None
    is_gone: bool

    @property
    def document(self) -> str:
        return self.published["document"]

    @property
    def is_live(self) -> bool:
        return self.published["op"] == "upsert"

    @property
    def subfolder(self) -> str | None:
        return subfolder_of(self.parts)


class Catalog:
    """Asks the API for nothing until it is needed, and for each thing once."""

    def __init__(
        self, client: Client, found: FoundFiles, options: PublishOptions, reader: FileReader
    ) -> None:
        self._client, self._found, self._options, self._reader = client, found, options, reader
        self._listings, self._guards = fresh_listings(), dict[str, Guard]()
        self._under = cache(self._listed)

    def published(self, file: File) -> Published | None:
        return self._under(file.root.prefix).get(file.document)

    @cached_property
    def traces(self) -> dict[str, Trace]:
        """Returns the documents that came from under the roots, or from the folders above them."""
        return self.traces_under(self._found.former_roots)

    def traces_under(self, roots: Sequence[Root]) -> dict[str, Trace]:
        # A file that was dragged while the share was being listed is found in both of its places.
        here = {file.document: file for file in self._found.files if file.origin not in self._reader.vanished}
        found = dict[str, Trace]()
        for root in roots:
            for name, published in self._under(root.prefix).items():
                if name in found:
                    continue
                if (file := here.get(name)) and published["origin"] in (file.origin, file.real_origin):
                    found[name] = Trace(published, file.root, file.parts, file, is_gone=False)
                elif trace := self._traced(root, published):
                    found[name] = trace
        return found

    def guards(self, documents: Iterable[str]) -> list[Guard]:
        names = list(documents)
        for some in chunked((name for name in names if name not in self._guards), IDS_A_REQUEST):
            reply = with_retries(self._client.guards, some, matter=self._options.matter)
            self._guards |= {each["document"]: each for each in reply["documents"]}
        return [self._guards[name] for name in names]

    def _listed(self, prefix: str) -> dict[str, Published]:
        options, is_given = self._options, any(root.prefix == prefix for root in self._found.roots)
        has_matters = options.subfolder_matters or (options.sync and options.matter is not None)
        listing = pages(
            partial(with_retries, self._client.published),
            prefix=prefix,
            allow=options.allow if is_given and options.sync else None,
            matters=bool(is_given and has_matters),
        )
        return {each["document"]: each for page in listing for each in page["documents"]}

    def _traced(self, root: Root, published: Published) -> Trace | None:
        """An id tells the path, and its origin proves it."""
        name, origin = published["document"], published["origin"]
        for parts in _spellings(as_stored(name.removeprefix(root.prefix))) if origin else ():
            if root.origin(parts) == origin:
                entry = entry_at(self._listings, root, parts)
                file = File(root, parts, name, origin, entry) if entry and entry.kind == "file" else None
                return Trace(published, root, parts, file, is_gone=entry is None)
        return None


def fresh_listings() -> Listings:
    """Returns a function that lists each folder once, and gives None for one that cannot be read."""

    @cache
    def listed(root: Root, parts: Parts) -> dict[str, Entry] | None:
        try:
            return root.storage.entries(root.path(parts))
        except OSError:
            return None

    return listed


def entry_at(listings: Listings, root: Root, parts: Parts) -> Entry | None:
    """Returns None only when a folder that can be read shows that there is no such file.

    It goes by listings, since a share that ignores case would find nda.pdf after its rename to NDA.pdf.
    """
    entry = Entry("folder")
    for depth, part in enumerate(parts):
        if entry.kind == "file":
            return None
        if entry.kind == "other" or entry.target or (names := listings(root, parts[:depth])) is None:
            return Entry("other")
        if part not in names:
            return None
        entry = names[part]
    return None if entry.kind == "folder" else entry


def _spellings(path: str) -> Iterator[Parts]:
    """Yields the ways in which a path's accents may be stored. A Mac and a PC may each have named a part."""
    forms = (dict.fromkeys((part, unicodedata.normalize("NFD", part))) for part in path.split("/"))
    return islice(product(*forms), _MOST_SPELLINGS)

"""Recognises a file that was renamed or moved under its root, so that its permissions go with it."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product, takewhile
from pathlib import Path, PurePosixPath
from typing import Literal

from more_itertools import chunked, map_reduce

from privity.client import Client, Json, with_retries
from privity.publishing.files import File, FoundFiles
from processors.parsing.limits import Limits
from processors.parsing.parser import Parser
from schemas.errors import PrivityError

_DOCUMENTS_A_REQUEST = 32
_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")


@dataclass(frozen=True)
class VanishedDocument:
    """Describes a document that was published from under one of the roots, and whose file is no longer there."""

    document: str
    op: str
    content_hash: str
    has_permissions: bool
    guarded: bool
    sketch: str | None
    # Another file has taken its path.
    displaced: bool = False


@dataclass(frozen=True)
class Predecessors:
    """Lists the vanished documents that a file is, or may be."""

    documents: list[VanishedDocument] = field(default_factory=list)
    sure: bool = True

    @property
    def names(self) -> list[str]:
        return [each.document for each in self.documents]


class RenameDetector:
    """Finds a file's former ids. It asks the API nothing until a file turns out to be new or changed."""

    def __init__(self, client: Client, found: FoundFiles, matter: str | None, limits: Limits) -> None:
        self._client, self._found, self._matter = client, found, matter
        self._parser = Parser(limits)
        self._names_in, self._hash_of = cache(_names_in), cache(File.content_hash)
        # By the contents that they were published with, the documents whose paths are still there.
        self._present: dict[str, list[File]] = {}

    def close(self) -> None:
        self._parser.close()

    def predecessors(self, file: File, content: bytes, content_hash: str, is_new: bool) -> Predecessors:
        if not is_new and self._published.get(file.document, {}).get("content_hash") == content_hash:
            return Predecessors()
        same = self._by_content.get(content_hash, [])
        live, present = [each for each in same if each.op == "upsert"], self._present.get(content_hash, [])
        twins = [each.document for each in present if self._hash_of(each) in (content_hash, None)]
        displaced = [self._published[name] for name in sorted({each.document for each in present} - {*twins})]
        if guarded := [each for each in self._described(displaced, displaced=True) if each.guarded]:
            return Predecessors([*guarded, *(each for each in live if each.guarded)], sure=False)
        if twins:
            # It may as well be one more copy of a file that is still there, and only its path can tell.
            same = [each for each in live if _is_nearer(file.document, each.document, twins)]
            if not same:
                guarded = [each for each in live if each.guarded and is_new]
                return Predecessors(guarded, sure=not guarded)
        # A deleted id keeps its permissions.
        elif live or not is_new:
            same = live
        if same:
            likeness = max(_likeness(file.document, each.document) for each in same)
            return Predecessors(
                [each for each in same if _likeness(file.document, each.document) == likeness]
            )
        if not is_new or not self._guarded:
            return Predecessors()
        return Predecessors(self._resembling(file, content), sure=False)

    @cached_property
    def _guarded(self) -> list[VanishedDocument]:
        """Returns the guarded documents that have vanished, but for those that turn up unchanged in this run."""
        guarded = [
            each
            for same in self._by_content.values()
            for each in same
            if each.guarded and each.op == "upsert"
        ]
        new = (file for file in self._found.files if guarded and file.document not in self._published)
        # One more copy of a template says nothing of where a vanished copy went.
        found_again = {self._hash_of(file) for file in new} - self._present.keys()
        return [each for each in guarded if each.content_hash not in found_again]

    def _resembling(self, file: File, content: bytes) -> list[VanishedDocument]:
        from processors.text.language.sketch import resembles, sketch

        try:
            own = sketch(self._parser.parse(content, file.document).text)
        except PrivityError:
            # The chunker may be able to read what this machine cannot.
            return self._guarded
        stem = PurePosixPath(file.document).stem.lower()
        return [
            each
            for each in self._guarded
            if each.sketch is None
            or resembles(own, each.sketch)
            or PurePosixPath(each.document).stem.lower() == stem
        ]

    @cached_property
    def _published(self) -> dict[str, Json]:
        prefixes = {root.prefix for root in self._found.roots}
        return {each["document"]: each for prefix in prefixes for each in self._listed(prefix)}

    @cached_property
    def _by_content(self) -> dict[str, list[VanishedDocument]]:
        here, gone = {file.document: file for file in self._found.files}, list[Json]()
        for name, published in self._published.items():
            file, is_gone = (here[name], False) if name in here else self._located(published)
            if is_gone:
                gone.append(published)
            elif file and published["op"] == "upsert":
                self._present.setdefault(published["content_hash"], []).append(file)
        return map_reduce(self._described(gone), lambda each: each.content_hash)

    def _described(self, documents: list[Json], displaced: bool = False) -> Iterator[VanishedDocument]:
        for some in chunked(documents, _DOCUMENTS_A_REQUEST):
            reply = with_retries(
                self._client.get, "/v1/guards", document=[e["document"] for e in some], matter=self._matter
            )
            for each, guard in zip(some, reply["documents"], strict=True):
                yield VanishedDocument(
                    op=each["op"], content_hash=each["content_hash"], displaced=displaced, **guard
                )

    def _listed(self, prefix: str) -> Iterator[Json]:
        page: Json = {"next": ""}
        while page["next"] is not None:
            page = with_retries(self._client.get, "/v1/published", prefix=prefix, cursor=page["next"] or None)
            yield from page["documents"]

    def _located(self, published: Json) -> tuple[File | None, bool]:
        """Returns the file that a document came from, if that was under a root, and whether it is gone.

        An id tells the path, and its origin proves it.
        """
        name = published["document"]
        roots = (root for root in self._found.roots if name.startswith(root.prefix) and "\0" not in name)
        for root, form in product(roots, _FORMS):
            parts = unicodedata.normalize(form, name.removeprefix(root.prefix)).split("/")
            file = File(root.folder.joinpath(*parts), name)
            if ".." not in parts and file.origin == published["origin"]:
                return file, self._is_missing(root.folder, parts)
        return None, False

    def _is_missing(self, folder: Path, parts: Sequence[str]) -> bool:
        """Goes by listings, since a share that ignores case would find nda.pdf after its rename to NDA.pdf."""
        for at, part in enumerate(parts):
            names = self._names_in(folder.joinpath(*parts[:at]))
            if names is None or part not in names:
                return names is not None
        return False


def _names_in(folder: Path) -> set[str] | None:
    """Returns None for a folder that cannot be read, whose files may well be there."""
    try:
        return {path.name for path in folder.iterdir()}
    except (FileNotFoundError, NotADirectoryError):
        return set()
    except OSError:
        return None


def _is_nearer(new: str, old: str, others: Sequence[str]) -> bool:
    """Returns whether the new path is in the old one's folder, or more like it than like any of the others."""
    is_beside = PurePosixPath(new).parent == PurePosixPath(old).parent
    return is_beside or all(_likeness(new, old) > _likeness(new, other) for other in others)


def _likeness(new: str, old: str) -> tuple[int, int]:
    """Returns how many parts two paths share at their ends, and then at their starts."""

    def shared(ones: list[str], others: list[str]) -> int:
        return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(ones, others, strict=False))))

    ones, others = new.split("/"), old.split("/")
    return shared(ones[::-1], others[::-1]), shared(ones, others)

"""Judges by its words whether a file may be another document, edited."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from privity.publishing.catalog import Catalog, Trace
from privity.publishing.files import File
from privity.publishing.reading import FileReader, UnsettledError
from processors.parsing.limits import Limits
from processors.parsing.parser import Parser
from schemas.errors import PrivityError


class Resemblance:
    def __init__(self, catalog: Catalog, reader: FileReader, limits: Limits) -> None:
        self._catalog, self._reader, self._parser = catalog, reader, Parser(limits)
        self._sketches: dict[str, str | None] = {}
        self._replaced: dict[str, bool] = {}

    def close(self) -> None:
        self._parser.close()

    def among(self, file: File, traces: Sequence[Trace], deleted: dict[str, str | None]) -> list[Trace]:
        """Takes, by origin, the sketches of the documents that were `deleted` or replaced."""

        def may_be(each: Trace) -> bool:
            if each.is_gone and _stem(each.document) == _stem(file.document):
                return True
            theirs = (self._published(each.document), deleted.get(each.published["origin"] or ""))
            verdicts = {self._resembles(file, sketch) for sketch in theirs} - {None}
            # The chunker may be able to read what this machine cannot.
            return any(verdicts) if verdicts else each.is_live and each.is_gone

        return list(filter(may_be, traces))

    def is_replaced(self, file: File) -> bool:
        """Returns whether the file has other words altogether than its document, and so is no edit of it."""
        if file.document not in self._replaced:
            self._replaced[file.document] = self._resembles(file, self._published(file.document)) is False
        return self._replaced[file.document]

    def is_start(self, file: File, of: File) -> bool:
        try:
            return self._reader.read(of)[0].startswith(self._reader.read(file)[0])
        except (OSError, UnsettledError):
            return False

    def _published(self, document: str) -> str | None:
        return self._catalog.guards([document])[0]["sketch"]

    def _resembles(self, file: File, theirs: str | None) -> bool | None:
        from processors.text.language.sketch import resembles, sketch

        if theirs and file.document not in self._sketches:
            self._sketches[file.document] = None
            with suppress(PrivityError, OSError, UnsettledError):
                content, _ = self._reader.read(file)
                self._sketches[file.document] = sketch(self._parser.parse(content, file.document).text)
        return resembles(own, theirs) if theirs and (own := self._sketches[file.document]) else None


def _stem(document: str) -> str:
    return PurePosixPath(document).stem.lower()

"""Assembles a `ParsedText`, so that every format spells paragraphs, tables and pages the same way."""

import re
from collections.abc import Iterable, Sequence

from processors.parsing.appearance.unseen import Unseen, join_redactions
from processors.parsing.errors import check_length
from schemas.model.text import Heading, ParsedText, Table

# Soft hyphens and zero-width spaces split a word for search, and a lone surrogate cannot be stored.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    return join_redactions(" ".join(_INVISIBLE.sub("", text).split()))


class TextBuilder:
    def __init__(self) -> None:
        self.unseen = Unseen()
        self._pieces: list[str] = []
        self._length = 0
        self._headings: list[Heading] = []
        self._tables: list[Table] = []
        self._page_starts: list[int] = []
        self._page_count = 0

    @property
    def length(self) -> int:
        return self._length

    def turn_to_page(self, index: int) -> None:
        """Starts the pages up to `index` with whatever is added next."""
        self._page_count = max(self._page_count, index + 1)

    def paragraph(self, text: str, separator: str = "\n\n") -> None:
        if lines := [line for line in map(one_line, text.split("\n")) if line]:
            self._append("\n".join(lines), separator)

    def heading(self, text: str, level: int) -> None:
        if text := one_line(text):
            self._headings.append(Heading(self._append(text), self._length, level))

    def table(self, rows: Iterable[Sequence[str]]) -> None:
        start = header_end = None
        for row in rows:
            cells = [one_line(cell) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and start is None:
                start, header_end = self._append(" | ".join(cells).lstrip()), self._length
            elif cells:
                self._append(" | ".join(cells).lstrip(), "\n")
        if start is not None and header_end is not None:
            self._tables.append(Table(start, header_end, self._length))

    def include(self, part: ParsedText, below_level: int = 0) -> None:
        """Adds another document, such as an attachment. Its pages are not this document's pages."""
        self.unseen.add(part.left_out)
        text = part.text.rstrip()
        if not text:
            return
        at = self._append(text)
        self._headings += (
            Heading(at + h.start, min(at + h.end, self._length), h.level + below_level) for h in part.headings
        )
        self._tables += (
            Table(at + t.start, at + t.header_end, min(at + t.end, self._length)) for t in part.tables
        )

    def build(self, title: str | None = None) -> ParsedText:
        return ParsedText(
            "".join(self._pieces),
            (*self._page_starts, *[self._length] * (self._page_count - len(self._page_starts))),
            tuple(self._headings),
            tuple(self._tables),
            one_line(title or "") or None,
            self.unseen.total(),
        )

    def _append(self, text: str, separator: str = "\n\n") -> int:
        if self._pieces:
            self._pieces.append(separator)
            self._length += len(separator)
        start = self._length
        self._page_starts += [start] * (self._page_count - len(self._page_starts))
        self._pieces.append(text)
        self._length += len(text)
        check_length(self._length)
        return start

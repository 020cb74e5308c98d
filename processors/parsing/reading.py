"""Hands a file to the reader of its format."""

from collections.abc import Callable
from dataclasses import dataclass

from processors.parsing.formats import Format, format_by_name
from processors.parsing.markdown import read_markdown
from processors.parsing.plain import decode
from schemas.text import ParsedText


@dataclass
class Reading:
    encodings: tuple[str, ...]
    on_scanned_page: Callable[[], None]

    def read(self, content: bytes | str, filename: str) -> ParsedText:
        text = content if isinstance(content, str) else decode(content, self.encodings)
        return read_markdown(text) if format_by_name(filename) is Format.MARKDOWN else ParsedText(text)

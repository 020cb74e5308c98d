"""Decodes bytes to text, changing only the byte-order marks and the line ends."""

import re
from collections.abc import Sequence
from pathlib import Path

import chardet
from chardet.pipeline.markup import iter_declarations
from chardet.registry import lookup_encoding

from processors.parsing.errors import NOT_TEXT, ParseError
from schemas.errors import PrivityError

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# These are known by their bytes and never guessed, so they need no place in the setting.
_UNMISTAKABLE = ("ascii", "utf_16_le", "utf_16_be")


def decode(content: bytes, encodings: Sequence[str]) -> str:
    """Reads the bytes in the likeliest of the encodings, or in the first if none stands out."""
    likeliest = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=filter(lookup_encoding, (*encodings, *_UNMISTAKABLE)),
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
        empty_input_encoding=None,
    )["encoding"]
    try:
        # Files that were joined end to end have a mark at each seam.
        return normalise(content.decode(likeliest or encodings[0]).replace("\ufeff", ""))
    except (UnicodeError, LookupError):
        raise ParseError(NOT_TEXT) from None


def declared_encodings(page: bytes) -> list[str]:
    return [declared.encoding for declared in iter_declarations(page) if declared.encoding]


def normalise(text: str) -> str:
    # Text exported from a PDF has a stray control character here and there. Binary data is full of them.
    if _CONTROL.subn("", text)[1] > 2 + len(text) // 50:
        raise ParseError(NOT_TEXT)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text_file(path: Path, encodings: Sequence[str]) -> str:
    """Returns a file's text, or raises a `PrivityError` that names the file."""
    try:
        return decode(path.read_bytes(), encodings)
    except ParseError:
        raise PrivityError(f"{path} is binary data, or text in another encoding. Save it as UTF-8.") from None

"""Decodes bytes to text, changing only the byte-order mark and the line ends."""

import re
from collections.abc import Sequence
from pathlib import Path

import charset_normalizer

from processors.parsing.errors import NOT_TEXT, ParseError
from schemas.errors import PrivityError

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def decode(content: bytes, encodings: Sequence[str]) -> str:
    matches = charset_normalizer.from_bytes(content, cp_isolation=list(encodings), threshold=0.5)
    # They come best first, but the ranking marks UTF-8 down for the "™" and "®" of ordinary contracts.
    match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None:
        raise ParseError(NOT_TEXT)
    return normalise(str(match))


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

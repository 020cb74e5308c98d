"""Why a file cannot be read. Causes reach logs and a permanent topic, so none quotes the document."""

from processors.parsing.formats import (
    EXTENSIONS,
    MAX_CHARACTERS,
    MAX_FILE_BYTES,
    MAX_PAGES,
    MAX_UNPACKED_BYTES,
    Format,
)


class ParseError(Exception):
    """Its message completes a sentence that starts with the file's name."""


EMPTY = "holds no text. Check the file, and publish a copy that has its content."
ENCRYPTED = "is password-protected. Publish an unlocked copy."
NOT_TEXT = (
    "is binary data, or text in an encoding that Privity is not set to read. "
    "Save it as UTF-8, or publish it under its real extension."
)
UNSUPPORTED = f"is in an unsupported format. Publish it as one of {' '.join(EXTENSIONS)}."
TOO_LARGE = f"is too large: the limit is {MAX_FILE_BYTES // 2**20} MiB. Split it into smaller files."
TOO_LARGE_UNPACKED = f"is too large when unpacked: the limit is {MAX_UNPACKED_BYTES // 2**20} MiB. Split it."
TOO_MUCH_TEXT = f"is too large: the limit is {MAX_CHARACTERS:,} characters. Split it into smaller files."
TOO_MANY_PAGES = f"is too large: the limit is {MAX_PAGES:,} pages. Split it into smaller files."


def damaged(expected: Format) -> str:
    return f"is truncated or damaged, or is not a real {expected} file. Publish a complete copy."

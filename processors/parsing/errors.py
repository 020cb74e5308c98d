"""Says why a file cannot be read. Causes reach logs and a permanent topic, so none quotes the document."""

from processors.parsing import formats
from schemas.model.text import ParsedText


class ParseError(Exception):
    """Refuses a file. Its message completes a sentence that starts with the file's name."""


EMPTY = "holds no text. Check the file, and publish a copy that has its content."
ENCRYPTED = "is password-protected. Publish an unlocked copy."
NOT_TEXT = (
    "is binary data, or text in an encoding that Privity is not set to read. "
    "Save it as UTF-8, or publish it under its real extension."
)
UNSUPPORTED = f"is in an unsupported format. Publish it as one of {' '.join(formats.EXTENSIONS)}."
TOO_LARGE = f"is too large: the limit is {formats.MAX_FILE_BYTES // 2**20} MiB. Split it into smaller files."
TOO_LARGE_UNPACKED = (
    f"is too large when unpacked: the limit is {formats.MAX_UNPACKED_BYTES // 2**20} MiB. Split it."
)
TOO_MUCH_TEXT = (
    f"is too large: the limit is {formats.MAX_CHARACTERS:,} characters. Split it into smaller files."
)
TOO_MANY_PAGES = f"is too large: the limit is {formats.MAX_PAGES:,} pages. Split it into smaller files."
TOO_MANY_PIXELS = (
    f"is too large: the limit is {formats.MAX_PIXELS:,} pixels a page. Save it at a lower resolution."
)


def damaged(expected: formats.Format) -> str:
    return f"is truncated or damaged, or is not a real {expected} file. Publish a complete copy."


def check_length(characters: int) -> None:
    if characters > formats.MAX_CHARACTERS:
        raise ParseError(TOO_MUCH_TEXT)


def require_text(parsed: ParsedText) -> ParsedText:
    if not parsed.text or parsed.text.isspace():
        raise ParseError(EMPTY)
    return parsed

"""Turns a file's bytes or a body's text into `ParsedText`, or a refusal that names the file."""

from collections.abc import Iterator
from contextlib import contextmanager

from processors.parsing.errors import EMPTY, TOO_LARGE, ParseError, check_length, require_text
from processors.parsing.formats import MAX_FILE_BYTES, Format, format_by_name
from processors.parsing.limits import Limits
from processors.parsing.plain import normalise
from processors.parsing.sandbox.process import Sandbox
from schemas.errors import UnusableDocumentError
from schemas.model.text import ParsedText


class Parser:
    """Reads one file at a time. Only `close` may be called from a second thread.

    `UnusableDocumentError` blames the file. `UnavailableError` blames the machine, and a retry may work.
    """

    def __init__(self, limits: Limits = Limits()) -> None:  # noqa: B008 - frozen
        self._sandbox = Sandbox(limits)

    def parse(self, content: bytes, filename: str) -> ParsedText:
        with _name_in_errors(filename):
            if len(content) > MAX_FILE_BYTES:
                raise ParseError(TOO_LARGE)
            if not content:
                raise ParseError(EMPTY)
            return _check_text(self._sandbox.read(content, filename))

    def parse_text(self, text: str, filename: str | None) -> ParsedText:
        with _name_in_errors(filename or "The document"):
            parsed = _check_text(ParsedText(normalise(text)))
            if filename and format_by_name(filename) in (Format.MARKDOWN, Format.HTML):
                return _check_text(self._sandbox.read(parsed.text, filename))
            return parsed

    def close(self) -> None:
        """Ends the child process. A parse in progress raises `UnavailableError`."""
        self._sandbox.close()


def _check_text(parsed: ParsedText) -> ParsedText:
    check_length(len(parsed.text))
    return require_text(parsed)


@contextmanager
def _name_in_errors(filename: str) -> Iterator[None]:
    try:
        yield
    except ParseError as refusal:
        raise UnusableDocumentError(f"{filename} {refusal}") from None

"""Lays a message out: its subject, headers and body, then each attachment under its name."""

from collections.abc import Callable
from dataclasses import dataclass, field

from processors.parsing.builder import TextBuilder, one_line
from processors.parsing.errors import ParseError, require_text
from schemas.model.text import ParsedText

ENCRYPTED = "is an encrypted message. Publish a decrypted copy."

_MAX_ATTACHMENTS = 500
_MAX_DEPTH = 10


@dataclass
class PartReader:
    """Reads bodies and attachments. Its limits count across all the messages in one published file."""

    read: Callable[[bytes | str, str], ParsedText]
    encodings: tuple[str, ...]
    _attachments: int = 0
    _depth: int = 0

    def attachment(self, read: Callable[[], ParsedText]) -> ParsedText:
        self._attachments += 1
        if self._attachments > _MAX_ATTACHMENTS or self._depth >= _MAX_DEPTH:
            raise ParseError(
                f"is beyond the limit of {_MAX_ATTACHMENTS} attachments, {_MAX_DEPTH} deep. "
                "Publish it separately."
            )
        self._depth += 1
        try:
            return read()
        finally:
            self._depth -= 1


@dataclass
class Email:
    # Blind copies are left out: whoever may read the message may not be meant to know of them.
    headers: dict[str, str]
    bodies: list[ParsedText] = field(default_factory=list)
    attachments: list[tuple[str, Callable[[], ParsedText]]] = field(default_factory=list)

    def to_text(self, parts: PartReader) -> ParsedText:
        builder = TextBuilder()
        headers = {name: one_line(text) for name, text in self.headers.items()}
        builder.paragraph("\n".join(f"{name}: {text}" for name, text in headers.items() if text))
        for body in self.bodies:
            builder.include(body)
        for name, read in self.attachments:
            builder.heading(f"Attachment: {name}", 1)
            try:
                builder.include(require_text(parts.attachment(read)), below_level=1)
            except ParseError as refusal:
                cause = str(refusal).partition(". ")[0]
                builder.paragraph(f"[Not read: this attachment {cause}.]")
        return builder.build(headers.get("Subject"))

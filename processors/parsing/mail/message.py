"""Lays a message out: its subject, headers and body, then each attachment under its name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from processors.parsing.builder import TextBuilder, one_line
from processors.parsing.errors import ParseError, require_text
from processors.parsing.mail.pictures import is_a_page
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


@dataclass(frozen=True)
class Picture:
    name: str
    content: bytes
    content_id: str
    # It is marked as a part of the body. One that the HTML shows is that too, whatever its mark.
    is_inline: bool


def says_something(body: ParsedText) -> bool:
    """Returns True also when all was struck out or covered, since the body's plain form would show those words."""
    return bool(body.text.strip() or body.left_out.struck or body.left_out.covered)


@dataclass
class Email:
    # Blind copies are left out: whoever may read the message may not be meant to know of them.
    headers: dict[str, str]
    bodies: list[ParsedText] = field(default_factory=list)
    attachments: list[tuple[str, Callable[[], ParsedText]]] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    shown: dict[str, int | None] = field(default_factory=dict)

    def to_text(self, parts: PartReader) -> ParsedText:
        builder = TextBuilder()
        headers = {name: one_line(text) for name, text in self.headers.items()}
        builder.paragraph("\n".join(f"{name}: {text}" for name, text in headers.items() if text))
        for body in self.bodies:
            builder.include(body)
        for name, read in self.attachments:
            _attach(builder, name, partial(parts.attachment, read))
        for picture in self.pictures:
            is_pasted = picture.is_inline or picture.content_id in self.shown
            if not is_pasted or is_a_page(picture.content, self.shown.get(picture.content_id)):
                read = partial(parts.read, picture.content, picture.name)
                _attach(builder, picture.name, partial(parts.attachment, read))
        return builder.build(headers.get("Subject"))


def _attach(builder: TextBuilder, name: str, read: Callable[[], ParsedText]) -> None:
    builder.heading(f"Attachment: {name}", 1)
    try:
        # It is included before it is checked, so that its struck and covered words count even when none are left.
        builder.include(part := read(), below_level=1)
        require_text(part)
    except ParseError as refusal:
        cause = str(refusal).partition(". ")[0]
        builder.paragraph(f"[Not read: this attachment {cause}.]")

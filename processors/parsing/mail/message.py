"""Lays a message out: its subject, headers and body, then each attachment under its name."""

from collections.abc import Callable
from dataclasses import dataclass, field

from processors.parsing.builder import TextBuilder, one_line
from processors.parsing.dispatch import FileReader
from processors.parsing.errors import EMPTY, ParseError
from schemas.model.text import ParsedText

ENCRYPTED = "is an encrypted message. Publish a decrypted copy."


@dataclass
class Email:
    # Blind copies are left out: whoever may read the message may not be meant to know of them.
    headers: dict[str, str]
    bodies: list[ParsedText] = field(default_factory=list)
    attachments: list[tuple[str, Callable[[], ParsedText]]] = field(default_factory=list)

    def written(self, reading: FileReader) -> ParsedText:
        builder = TextBuilder()
        headers = {name: one_line(text) for name, text in self.headers.items()}
        builder.paragraph("\n".join(f"{name}: {text}" for name, text in headers.items() if text))
        for body in self.bodies:
            builder.include(body)
        for name, read in self.attachments:
            builder.heading(f"Attachment: {name}", 1)
            try:
                attached = reading.attachment(read)
                if not attached.text.strip():
                    raise ParseError(EMPTY)
                builder.include(attached, below_level=1)
            except ParseError as refusal:
                cause = str(refusal).partition(". ")[0]
                builder.paragraph(f"[Not read: this attachment {cause}.]")
        return builder.build(headers.get("Subject"))

"""Lays a message out: its subject, headers and body, then each attachment under its name."""

from collections.abc import Callable
from dataclasses import dataclass, field

from processors.parsing.reading import Reading
from processors.parsing.refusals import EMPTY, RefusalError
from processors.parsing.writer import Writer, one_line
from schemas.model.text import ParsedText

ENCRYPTED = "is an encrypted message. Publish a decrypted copy."


@dataclass
class Letter:
    # Blind copies are left out: whoever may read the message may not be meant to know of them.
    headers: dict[str, str]
    bodies: list[ParsedText] = field(default_factory=list)
    attachments: list[tuple[str, Callable[[], ParsedText]]] = field(default_factory=list)

    def written(self, reading: Reading) -> ParsedText:
        writer = Writer()
        headers = {name: one_line(text) for name, text in self.headers.items()}
        writer.paragraph("\n".join(f"{name}: {text}" for name, text in headers.items() if text))
        for body in self.bodies:
            writer.include(body)
        for name, read in self.attachments:
            writer.heading(f"Attachment: {name}", 1)
            try:
                attached = reading.attachment(read)
                if not attached.text.strip():
                    raise RefusalError(EMPTY)
                writer.include(attached, below_level=1)
            except RefusalError as refusal:
                cause = str(refusal).partition(". ")[0]
                writer.paragraph(f"[Not read: this attachment {cause}.]")
        return writer.finish(headers.get("Subject"))

"""Internet messages (.eml)."""

import mimetypes
from email import errors, message_from_bytes, policy
from email.message import EmailMessage
from functools import partial
from typing import cast

import webencodings

from processors.parsing.dispatch import FileReader
from processors.parsing.errors import ParseError, damaged
from processors.parsing.formats import Format
from processors.parsing.mail.message import ENCRYPTED, Email
from processors.parsing.plain import normalise
from schemas.model.text import ParsedText

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_BODIES = {"text/plain": "body.txt", "text/html": "body.html"}
_SIGNATURES = ("pkcs7-signature", "pgp-signature")


def read_mime(content: bytes, reading: FileReader) -> ParsedText:
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
    unclosed = any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in message.defects)
    # Some mailers omit the closing boundary, but none stops in the middle of a line.
    if not message.keys() or (unclosed and not content.endswith(b"\n")):
        raise ParseError(damaged(Format.EMAIL))
    return _read_message(message, reading)


def _read_message(message: EmailMessage, reading: FileReader) -> ParsedText:
    if (
        message.get_content_type() == "multipart/encrypted"
        or message.get_param("smime-type") == "enveloped-data"
    ):
        raise ParseError(ENCRYPTED)
    # Read as free text, since the address parser drops or rejects the malformed names of real mail.
    raw = {name.title(): text for name, text in message.raw_items()}
    email = Email(
        {name: str(policy.default.header_fetch_parse("Subject", raw.get(name, ""))) for name in _HEADERS}
    )
    _collect(message, email, reading)
    return email.written(reading)


def _collect(part: EmailMessage, email: Email, reading: FileReader) -> None:
    kind, name = part.get_content_type(), part.get_filename()
    inner = cast("list[EmailMessage]", part.get_payload()) if part.is_multipart() else []
    if kind in ("message/rfc822", "message/global") and inner:
        email.attachments.append((name or "forwarded message", partial(_read_message, inner[0], reading)))
    elif kind == "multipart/alternative":
        # The richest form comes last, and keeps the tables and numbers that the plain one loses.
        for alternative in (p for p in reversed(inner) if p.get_content_type() != "text/calendar"):
            before = len(email.bodies)
            _collect(alternative, email, reading)
            if any(body.text.strip() for body in email.bodies[before:]):
                break
    elif inner:
        for each in inner:
            _collect(each, email, reading)
    elif (kind in _BODIES or kind.startswith("multipart/")) and not name and not part.is_attachment():
        email.bodies.append(_read_part(part, _BODIES.get(kind, "body.txt"), reading))
    elif not kind.endswith(_SIGNATURES) and not (kind.startswith("image/") and _is_decoration(part)):
        name = name or f"unnamed{mimetypes.guess_extension(kind) or ''}"
        email.attachments.append((name, partial(_read_part, part, name, reading)))


def _is_decoration(image: EmailMessage) -> bool:
    return "Content-ID" in image and not image.is_attachment()


def _read_part(part: EmailMessage, name: str, reading: FileReader) -> ParsedText:
    content = cast("bytes", part.get_payload(decode=True) or b"")
    # Mailers label text as browsers do: "iso-8859-1" means Windows-1252. "us-ascii" is only their default.
    charset = part.get_content_charset("us-ascii")
    encoding = None if charset == "us-ascii" else webencodings.lookup(charset)
    if encoding and part.get_content_type() in (*_BODIES, "text/csv", "text/markdown"):
        return reading.read(normalise(webencodings.decode(content, encoding)[0]), name)
    return reading.read(content, name)

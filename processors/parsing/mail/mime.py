"""Reads .eml files."""

import mimetypes
from email import errors, message_from_bytes, policy
from email.message import EmailMessage
from functools import partial
from typing import cast

import webencodings

from processors.parsing.errors import ParseError, damaged
from processors.parsing.formats import Format, format_by_name
from processors.parsing.mail.flowed import unflow
from processors.parsing.mail.message import ENCRYPTED, Email, PartReader, Picture, says_something
from processors.parsing.mail.pictures import shown_pictures
from processors.parsing.plain import decode, normalise
from schemas.model.text import ParsedText

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_BODIES = {"text/plain": "body.txt", "text/html": "body.html"}
_SIGNATURES = ("pkcs7-signature", "pgp-signature")


def read_mime(content: bytes, parts: PartReader) -> ParsedText:
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
    unclosed = any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in message.defects)
    # Some mailers omit the closing boundary, but none stops in the middle of a line.
    if not message.keys() or (unclosed and not content.endswith(b"\n")):
        raise ParseError(damaged(Format.EMAIL))
    return _read_message(message, parts)


def _read_message(message: EmailMessage, parts: PartReader) -> ParsedText:
    kind = message.get_content_type()
    if kind == "multipart/encrypted" or message.get_param("smime-type") == "enveloped-data":
        raise ParseError(ENCRYPTED)
    # Read as free text, since the address parser drops or rejects the malformed names of real mail.
    raw = {name.title(): text for name, text in message.raw_items()}
    as_free_text = partial(policy.default.header_fetch_parse, "Subject")
    email = Email({name: str(as_free_text(raw.get(name, ""))) for name in _HEADERS})
    _collect(message, email, parts)
    return email.to_text(parts)


def _collect(part: EmailMessage, email: Email, parts: PartReader) -> None:
    kind, name = part.get_content_type(), part.get_filename()
    inner = cast("list[EmailMessage]", part.get_payload()) if part.is_multipart() else []
    if kind in ("message/rfc822", "message/global") and inner:
        email.attachments.append((name or "forwarded message", partial(_read_message, inner[0], parts)))
    elif kind == "multipart/alternative":
        # The richest form comes last, and keeps the tables and numbers that the plain one loses.
        for alternative in (p for p in reversed(inner) if p.get_content_type() != "text/calendar"):
            before = len(email.bodies)
            _collect(alternative, email, parts)
            if any(map(says_something, email.bodies[before:])):
                break
    elif inner:
        for each in inner:
            _collect(each, email, parts)
    elif (kind in _BODIES or kind.startswith("multipart/")) and not name and not part.is_attachment():
        email.bodies.append(_read_part(part, _BODIES.get(kind, "body.txt"), parts))
        email.shown |= shown_pictures(_content(part).decode("latin-1")) if kind == "text/html" else {}
    elif not kind.endswith(_SIGNATURES):
        name = name or f"unnamed{mimetypes.guess_extension(kind) or ''}"
        if kind.startswith("image/") or format_by_name(name) is Format.PICTURE:
            content_id = str(part.get("Content-ID", "")).strip("<> ")
            is_inline = not part.is_attachment() and bool(content_id or part.get_content_disposition())
            email.pictures.append(Picture(name, _content(part), content_id, is_inline))
        else:
            email.attachments.append((name, partial(_read_part, part, name, parts)))


def _content(part: EmailMessage) -> bytes:
    return cast("bytes", part.get_payload(decode=True) or b"")


def _read_part(part: EmailMessage, name: str, parts: PartReader) -> ParsedText:
    content = _content(part)
    # Mailers label text as browsers do: "iso-8859-1" means Windows-1252. "us-ascii" is only their default.
    charset = part.get_content_charset("us-ascii")
    encoding = None if charset == "us-ascii" else webencodings.lookup(charset)
    if part.get_content_type() == "text/plain" and str(part.get_param("format")).lower() == "flowed":
        text = (
            normalise(webencodings.decode(content, encoding)[0])
            if encoding
            else decode(content, parts.encodings)
        )
        return parts.read(unflow(text, drops_spaces=str(part.get_param("delsp")).lower() == "yes"), name)
    if encoding and part.get_content_type() in (*_BODIES, "text/csv", "text/markdown"):
        return parts.read(normalise(webencodings.decode(content, encoding)[0]), name)
    return parts.read(content, name)

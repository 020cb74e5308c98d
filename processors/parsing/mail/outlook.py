"""Reads Outlook's .msg, a compound file with one stream for each property (MS-OXMSG)."""

import struct
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial
from io import BytesIO
from typing import Any

import compressed_rtf
from olefile import OleFileIO

from processors.parsing.errors import ParseError, damaged
from processors.parsing.formats import Format, format_by_name
from processors.parsing.mail.message import ENCRYPTED, Email, PartReader, Picture, says_something
from processors.parsing.mail.pictures import shown_pictures
from processors.parsing.mail.wrapped_html import wrapped_html
from processors.parsing.plain import decode, normalise
from schemas.model.text import ParsedText

_CLASS, _SUBJECT, _SENT, _TO, _CC = 0x001A, 0x0037, 0x0039, 0x0E04, 0x0E03
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_SMTP = 0x0C1A, 0x0C1F, 0x5D01
_BODY, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_NAME, _ADDRESS, _SMTP, _RECIPIENT_KIND = 0x3001, 0x3003, 0x39FE, 0x0C15
_DATA, _SHORT_FILENAME, _FILENAME, _MIME_TYPE, _CONTENT_ID = 0x3701, 0x3704, 0x3707, 0x370E, 0x3712
_CODE_PAGE, _HTML_CODE_PAGE = 0x3FFD, 0x3FDE
_HTML_ENCODINGS = {65001: "utf-8", 28591: "cp1252", 28592: "iso8859-2", 50220: "iso2022_jp", 20866: "koi8-r"}
_WINDOWS_PAGES = {874, 932, 936, 949, 950, *range(1250, 1259)}
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)


def read_outlook(content: bytes, parts: PartReader) -> ParsedText:
    file = OleFileIO(BytesIO(content))
    return _read_message(_Storage(file, file.root, parts.encodings, header=32), parts)


class _Storage:
    """Reads a message, recipient or attachment. `header` is the bytes before its fixed-size properties."""

    def __init__(self, file: "OleFileIO[str]", entry: Any, encodings: tuple[str, ...], header: int) -> None:
        self._file, self._encodings = file, encodings
        self._entries = {kid.name.lower(): kid for kid in entry.kids}
        table = self._stream("__properties_version1.0")[header:]
        rows = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = {key: number for _, key, number in rows}
        if (page := self.numbers.get(_CODE_PAGE, 0) & 0xFFFF) in _WINDOWS_PAGES:
            self._encodings = (f"cp{page}",)

    def _stream(self, name: str) -> bytes:
        entry = self._entries.get(name)
        if entry is None or not entry.size:
            return b""
        # Opening by path searches each folder from its start, which is quadratic in a large message.
        content: bytes = self._file._open(entry.isectStart, entry.size).read()
        if len(content) < entry.size:
            raise ParseError(damaged(Format.OUTLOOK))
        return content

    def binary(self, key: int) -> bytes:
        return self._stream(f"__substg1.0_{key:04x}0102")

    def text(self, *keys: int) -> str:
        for key in keys:
            if wide := self._stream(f"__substg1.0_{key:04x}001f"):
                return normalise(wide.decode("utf-16-le", "replace").rstrip("\0"))
            if narrow := self._stream(f"__substg1.0_{key:04x}001e").rstrip(b"\0"):
                return decode(narrow, self._encodings)
        return ""

    def inner(self, prefix: str, header: int = 8) -> "list[_Storage]":
        names = sorted(name for name in self._entries if name.startswith(prefix))
        return [_Storage(self._file, self._entries[name], self._encodings, header) for name in names]


def _read_message(message: _Storage, parts: PartReader) -> ParsedText:
    if message.text(_CLASS).lower() == "ipm.note.smime":
        raise ParseError(ENCRYPTED)
    recipients = message.inner("__recip_")

    def addressed(kind: int, summary: int) -> str:
        chosen = (each for each in recipients if each.numbers.get(_RECIPIENT_KIND, 0) & 0xF == kind)
        people = (_person(each.text(_NAME), each.text(_SMTP, _ADDRESS)) for each in chosen)
        return ", ".join(people) or message.text(summary)

    sent = message.numbers.get(_SENT)
    headers = {
        "Subject": message.text(_SUBJECT),
        "From": _person(message.text(_SENDER_NAME), message.text(_SENDER_SMTP, _SENDER_ADDRESS)),
        "To": addressed(1, _TO),
        "Cc": addressed(2, _CC),
        "Date": format_datetime(_EPOCH + timedelta(microseconds=sent // 10)) if sent else "",
    }
    email = Email(headers)
    has_html = _add_body(message, email, parts)
    for attachment in message.inner("__attach_"):
        name = attachment.text(_FILENAME, _SHORT_FILENAME, _NAME) or "unnamed"
        kind = attachment.text(_MIME_TYPE)
        if forwarded := attachment.inner(f"__substg1.0_{_DATA:04x}000d", header=24):
            email.attachments.append((name, partial(_read_message, forwarded[0], parts)))
        elif kind == "multipart/signed":
            email.attachments.append((name, partial(parts.read, attachment.binary(_DATA), "signed.eml")))
        elif kind.startswith("image/") or format_by_name(name) is Format.PICTURE:
            content_id = attachment.text(_CONTENT_ID)
            is_inline = bool(content_id) and not has_html
            email.pictures.append(Picture(name, attachment.binary(_DATA), content_id, is_inline))
        else:
            email.attachments.append((name, partial(parts.read, attachment.binary(_DATA), name)))
    return email.to_text(parts)


def _add_body(message: _Storage, email: Email, parts: PartReader) -> bool:
    """Prefers a formatted body, since the plain one keeps words that were struck out. Returns whether it is HTML."""
    html, plain, rtf = _html(message), message.text(_BODY).strip(), b""
    if not html and (compressed := message.binary(_RTF)):
        rtf = compressed_rtf.decompress(compressed)
        html = wrapped_html(rtf)
    if html:
        email.shown = shown_pictures(html if isinstance(html, str) else html.decode("latin-1"))
        email.bodies.append(parts.read(html, "body.html"))
    elif plain and b"\\strike" in rtf:
        # Without LibreOffice, the plain body is all that can be read.
        with suppress(ParseError):
            email.bodies.append(parts.read(rtf, "body.rtf"))
    elif rtf and not plain:
        email.attachments.append(("body.rtf", partial(parts.read, rtf, "body.rtf")))
    if not any(map(says_something, email.bodies)):
        email.bodies.append(ParsedText(plain))
    return bool(html)


def _html(message: _Storage) -> bytes | str:
    content, page = message.binary(_HTML).rstrip(b"\0"), message.numbers.get(_HTML_CODE_PAGE, 0) & 0xFFFF
    encoding = f"cp{page}" if page in _WINDOWS_PAGES else _HTML_ENCODINGS.get(page)
    return (normalise(content.decode(encoding, "replace")) if encoding else content) or message.text(_HTML)


def _person(name: str, address: str) -> str:
    # Inside Exchange an address is a directory path, which means nothing to a reader.
    if "@" not in address or name.strip("'") == address:
        return name
    return f"{name} <{address}>".strip()

"""Detects a file's real format. Office files are often saved under one another's extensions."""

import re
from io import BytesIO

from olefile import OleFileIO

from processors.parsing.errors import ENCRYPTED, NOT_TEXT, UNSUPPORTED, ParseError, damaged
from processors.parsing.formats import Format, format_by_name
from processors.parsing.office_zip import OfficeZip

TEXT_FORMATS = {Format.TEXT, Format.MARKDOWN, Format.HTML, Format.CSV, Format.EMAIL}

_PDF = re.compile(rb"\s*(?:\xef\xbb\xbf)?%PDF-\d")
# TIFF and BigTIFF in both byte orders, JPEG and PNG.
_PICTURE = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n")
_HTML = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])")
_HEADERS = re.compile(rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_TRANSPORT_HEADER = re.compile(rb"(?im)^(?:mime-version|message-id|received):")
_OPEN_DOCUMENT = {
    b"application/vnd.oasis.opendocument.text": Format.ODT,
    b"application/vnd.oasis.opendocument.spreadsheet": Format.ODS,
}
_OPEN_PRESENTATION = b"application/vnd.oasis.opendocument.presentation"
_OTHER_SLIDES = "is in an unsupported format for presentations. Save it as .pptx, and publish that."
_WORD_ENCRYPTED = 0x01


def detect_format(content: bytes, filename: str) -> Format | None:
    """Returns None for a file that can only be read as plain text."""
    named, head = format_by_name(filename), content[:16384]
    if named in TEXT_FORMATS:
        if named is not Format.HTML and _PDF.match(head):
            raise ParseError(NOT_TEXT)
        return named
    if _PDF.match(head) or (named is Format.PDF and b"%PDF-" in head[:1024]):
        return Format.PDF
    if head.startswith(_PICTURE):
        return Format.PICTURE
    if head.startswith(b"PK\x03\x04"):
        return _zip_format(OfficeZip(content))
    if head.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
        return _ole_format(OleFileIO(BytesIO(content)))
    if head.startswith(b"{\\rtf"):
        return Format.RTF
    # Web applications export HTML and MIME as .doc and .xls. As a .pdf it is the error page of a download.
    if named in (None, Format.DOC, Format.XLS, Format.OUTLOOK):
        if _HTML.match(head):
            return Format.HTML
        if (headers := _HEADERS.match(head)) and _TRANSPORT_HEADER.search(headers[0]):
            return Format.EMAIL
    if named is not None:
        raise ParseError(damaged(named))
    return None


def _zip_format(archive: OfficeZip) -> Format:
    main = archive.relationships("").get("officeDocument", "")
    if main.startswith("word/"):
        return Format.WORD
    if main.startswith("xl/") and main.endswith(".xml"):
        return Format.XLSX
    if main.startswith("ppt/"):
        return Format.PPTX
    if "mimetype" in archive and (found := _OPEN_DOCUMENT.get(archive.read("mimetype").strip())):
        if "META-INF/manifest.xml" in archive and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise ParseError(ENCRYPTED)
        return found
    if "mimetype" in archive and archive.read("mimetype").startswith(_OPEN_PRESENTATION):
        raise ParseError(_OTHER_SLIDES)
    raise ParseError(UNSUPPORTED)


def _ole_format(storage: "OleFileIO[str]") -> Format:
    if storage.exists("EncryptedPackage"):
        raise ParseError(ENCRYPTED)
    if storage.exists("WordDocument"):
        stream = storage.openstream("WordDocument").read()
        if len(stream) < storage.get_size("WordDocument"):
            raise ParseError(damaged(Format.DOC))
        if stream[11] & _WORD_ENCRYPTED:
            raise ParseError(ENCRYPTED)
        return Format.DOC
    if storage.exists("Workbook") or storage.exists("Book"):
        return Format.XLS
    if storage.exists("__properties_version1.0"):
        return Format.OUTLOOK
    if storage.exists("PowerPoint Document"):
        raise ParseError(_OTHER_SLIDES)
    raise ParseError(UNSUPPORTED)

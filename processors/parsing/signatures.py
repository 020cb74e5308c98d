"""Which format a file is really in. Office files are often saved under one another's extensions."""

import re
from io import BytesIO

from olefile import OleFileIO

from processors.parsing import refusals
from processors.parsing.formats import Format, format_by_name
from processors.parsing.package import Package
from processors.parsing.refusals import RefusalError

TEXTUAL = {Format.TEXT, Format.MARKDOWN, Format.HTML, Format.CSV, Format.EMAIL}

_PDF = re.compile(rb"\s*(?:\xef\xbb\xbf)?%PDF-\d")
_HTML = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])")
_HEADERS = re.compile(rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_TRANSPORT_HEADER = re.compile(rb"(?im)^(?:mime-version|message-id|received):")
_OPEN_DOCUMENT = {
    b"application/vnd.oasis.opendocument.text": Format.ODT,
    b"application/vnd.oasis.opendocument.spreadsheet": Format.ODS,
}
_WORD_ENCRYPTED = 0x01


def identify(content: bytes, filename: str) -> Format | None:
    """None means that nothing but being plain text could make the file readable."""
    named, head = format_by_name(filename), content[:16384]
    if named in TEXTUAL:
        if named is not Format.HTML and _PDF.match(head):
            raise RefusalError(refusals.NOT_TEXT)
        return named
    if _PDF.match(head) or (named is Format.PDF and b"%PDF-" in head[:1024]):
        return Format.PDF
    if head.startswith(b"PK\x03\x04"):
        return _packaged(Package(content))
    if head.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
        return _compound(OleFileIO(BytesIO(content)))
    if head.startswith(b"{\\rtf"):
        return Format.RTF
    # Web applications export HTML and MIME as .doc and .xls. As a .pdf it is the error page of a download.
    if named in (None, Format.DOC, Format.XLS, Format.OUTLOOK):
        if _HTML.match(head):
            return Format.HTML
        if (headers := _HEADERS.match(head)) and _TRANSPORT_HEADER.search(headers[0]):
            return Format.EMAIL
    if named is not None:
        raise RefusalError(refusals.damaged(named))
    return None


def _packaged(package: Package) -> Format:
    main = package.related("").get("officeDocument", "")
    if main.startswith("word/"):
        return Format.WORD
    if main.startswith("xl/") and main.endswith(".xml"):
        return Format.XLSX
    if "mimetype" in package and (found := _OPEN_DOCUMENT.get(package.read("mimetype").strip())):
        if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise RefusalError(refusals.ENCRYPTED)
        return found
    raise RefusalError(refusals.UNSUPPORTED)


def _compound(storage: "OleFileIO[str]") -> Format:
    if storage.exists("EncryptedPackage"):
        raise RefusalError(refusals.ENCRYPTED)
    if storage.exists("WordDocument"):
        stream = storage.openstream("WordDocument").read()
        if len(stream) < storage.get_size("WordDocument"):
            raise RefusalError(refusals.damaged(Format.DOC))
        if stream[11] & _WORD_ENCRYPTED:
            raise RefusalError(refusals.ENCRYPTED)
        return Format.DOC
    if storage.exists("Workbook") or storage.exists("Book"):
        return Format.XLS
    if storage.exists("__properties_version1.0"):
        return Format.OUTLOOK
    raise RefusalError(refusals.UNSUPPORTED)

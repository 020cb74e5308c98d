"""Hands a file, or an attachment inside one, to the reader of its format.

Each reader is imported when its first file arrives: a worker that sees only text never loads the others.
"""

import errno
from collections.abc import Callable

from processors.parsing.detection import TEXT_FORMATS, detect_format
from processors.parsing.errors import NOT_TEXT, UNSUPPORTED, ParseError, check_length, damaged
from processors.parsing.formats import Format, format_by_name
from processors.parsing.mail.message import PartReader
from processors.parsing.plain import declared_encodings, decode
from schemas.errors import UnavailableError
from schemas.model.text import ParsedText

_MACHINE_ERRNOS = {errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.EROFS, errno.EAGAIN}


class FileReader:
    def __init__(self, encodings: tuple[str, ...], on_scanned_page: Callable[[], None]) -> None:
        self._encodings, self._on_scanned_page = encodings, on_scanned_page
        self._mail_parts = PartReader(self.read, encodings)

    def read(self, content: bytes | str, filename: str) -> ParsedText:
        found = format_by_name(filename)
        try:
            if isinstance(content, str):
                return self._read_text(content, found)
            found = detect_format(content, filename)
            return self._read_bytes(content, found)
        except (ParseError, UnavailableError):
            raise
        except ImportError as error:
            raise UnavailableError(f"A parser cannot load {error.name}. Reinstall Privity.") from None
        except MemoryError:
            raise ParseError("needs more memory than the machine has. Split it.") from None
        except Exception as error:
            if isinstance(error, OSError) and error.errno in _MACHINE_ERRNOS:
                raise UnavailableError(f"The parser cannot work: {error.strerror}.") from None
            # The libraries raise errors of every type for a malformed file, and their messages quote it.
            raise ParseError(damaged(found) if found else UNSUPPORTED) from None

    def _read_bytes(self, content: bytes, found: Format | None) -> ParsedText:
        match found:
            case Format.PDF:
                from processors.parsing.pdf.document import read_pdf

                return read_pdf(content, self._on_scanned_page)
            case Format.PICTURE:
                from processors.parsing.pictures import read_pictures

                return read_pictures(content, self._on_scanned_page)
            case Format.WORD:
                from processors.parsing.word.document import read_word

                return read_word(content, self.read)
            case Format.DOC | Format.RTF | Format.ODT:
                from processors.parsing.word.libreoffice import convert_to_docx

                return self._read_bytes(convert_to_docx(content, found), Format.WORD)
            case Format.XLSX | Format.XLS | Format.ODS:
                from processors.parsing.sheets.workbook import read_workbook

                return read_workbook(content, found)
            case Format.PPTX:
                from processors.parsing.slides.presentation import read_presentation

                return read_presentation(content, self.read)
            case Format.EMAIL:
                from processors.parsing.mail.mime import read_mime

                return read_mime(content, self._mail_parts)
            case Format.OUTLOOK:
                from processors.parsing.mail.outlook import read_outlook

                return read_outlook(content, self._mail_parts)
        declared = declared_encodings(content) if found is Format.HTML else []
        try:
            text = decode(content, (*self._encodings, *declared))
        except ParseError:
            raise ParseError(NOT_TEXT if found in TEXT_FORMATS else UNSUPPORTED) from None
        return self._read_text(text, found)

    def _read_text(self, text: str, found: Format | None) -> ParsedText:
        if found is Format.HTML:
            from processors.parsing.html.page import read_html

            return read_html(text, self.read)
        check_length(len(text))
        if found is Format.MARKDOWN:
            from processors.parsing.markdown import read_markdown

            return read_markdown(text)
        if found is Format.CSV:
            from processors.parsing.sheets.delimited import read_delimited

            return read_delimited(text)
        return ParsedText(text)

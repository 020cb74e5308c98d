"""Reads a PDF page by page, and then lays its text out."""

import re
from collections.abc import Callable
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from processors.parsing.builder import TextBuilder
from processors.parsing.errors import ENCRYPTED, TOO_MANY_PAGES, ParseError, check_length, damaged
from processors.parsing.formats import MAX_PAGES, Format
from processors.parsing.layout.writing import write_pages
from processors.parsing.pdf.page import read_page
from schemas.model.text import ParsedText


def read_pdf(content: bytes, on_drawn_page: Callable[[], None]) -> ParsedText:
    builder, pages, covered, characters = TextBuilder(), [], {}, 0
    with _open(content) as document:
        if len(document) > MAX_PAGES:
            raise ParseError(TOO_MANY_PAGES)
        for index in range(len(document)):
            page, covered[index + 1] = read_page(document, index, builder.unseen, on_drawn_page)
            pages.append(page)
            characters += sum(len(span.text) for span in page.spans)
            check_length(characters)
    parsed = write_pages(pages, builder)
    if not parsed.left_out.covered:
        return parsed
    from processors.parsing.pdf.flattening import flatten

    # Opened again, since reading took annotations away.
    with _open(content) as document:
        return replace(parsed, flattened=flatten(document, covered, on_drawn_page))


def _open(content: bytes) -> pypdfium2.PdfDocument:
    # PDFium would repair a file that was cut short, and give its first pages as if they were all.
    _, end, rest = content.rpartition(b"%%EOF")
    if not end or re.search(rb"\d \d+ obj\b", rest):
        raise ParseError(damaged(Format.PDF))
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise ParseError(ENCRYPTED) from None
        raise
    document.init_forms()
    return document

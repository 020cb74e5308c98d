"""Reads a PDF page by page, then writes its paragraphs, which may run across columns and pages."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from processors.parsing.blocks import MAX_HEADING_CHARS, Block, Grid, Paragraph, add_blocks
from processors.parsing.builder import TextBuilder
from processors.parsing.errors import ENCRYPTED, TOO_MANY_PAGES, ParseError, check_length, damaged
from processors.parsing.formats import MAX_PAGES, Format
from processors.parsing.numbering import FOOTNOTE_PREFIX
from processors.parsing.pdf.columns import find_columns
from processors.parsing.pdf.geometry import Line, Page
from processors.parsing.pdf.headers_footers import strip_headers_footers
from processors.parsing.pdf.ocr import needs_ocr, ocr_page
from processors.parsing.pdf.paragraphs import ColumnMetrics, LineJoiner, continues_paragraph
from processors.parsing.pdf.tables import find_tables
from processors.parsing.pdf.text_layer import read_text_layer
from schemas.model.text import ParsedText

_FILLED_IN = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT)
_HEADING_SCALE = 1.15

# The lines of one paragraph, each with the index of its page.
_Run = list[tuple[int, Line]]


def read_pdf(content: bytes, on_scanned_page: Callable[[], None]) -> ParsedText:
    pages = list(_pages(content, on_scanned_page))
    strip_headers_footers(pages)
    columns = [find_columns(page.spans) for page in pages]
    lines = [line for page in columns for column in page for line in column]
    joiner, levels, builder = LineJoiner(lines), _heading_levels(lines), TextBuilder()
    for page, block in _blocks(pages, columns):
        builder.turn_to_page(page)
        if not isinstance(block, list):
            add_blocks(builder, [block])
            continue
        texts = [line.text for _, line in block]
        level = levels.get(round(block[0][1].size))
        if level and block[-1][0] == page and sum(map(len, texts)) <= MAX_HEADING_CHARS:
            add_blocks(builder, [Paragraph(" ".join(texts), level)])
            continue
        separator = "\n\n"
        for (line_page, line), below in zip(block, [*texts[1:], None], strict=True):
            builder.turn_to_page(line_page)
            text, following = joiner.join(line.text, below) if below else (line.text, "")
            builder.paragraph(text, separator)
            separator = following
    builder.turn_to_page(len(pages) - 1)
    return builder.build()


def _pages(content: bytes, on_scanned_page: Callable[[], None]) -> Iterator[Page]:
    with _open(content) as document:
        if len(document) > MAX_PAGES:
            raise ParseError(TOO_MANY_PAGES)
        characters = 0
        for index in range(len(document)):
            page = _load(document, index)
            found = read_text_layer(page)
            if needs_ocr(page, found):
                on_scanned_page()
                found = ocr_page(page, found)
            page.close()
            characters += sum(len(span.text) for span in found.spans)
            check_length(characters)
            yield found


def _open(content: bytes) -> pypdfium2.PdfDocument:
    # PDFium would repair a file that was cut short, and give its first pages as if they were all.
    _, end, rest = content.rpartition(b"%%EOF")
    if not end or re.search(rb"\d \d+ obj\b", rest):
        raise ParseError(damaged(Format.PDF))
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise ParseError(ENCRYPTED) from None
        raise


def _load(document: pypdfium2.PdfDocument, index: int) -> pypdfium2.PdfPage:
    """Loads a page. A form is flattened and reloaded, so that what was typed joins its text."""
    page, filled_in = document[index], False
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, number)
        filled_in |= pdfium.FPDFAnnot_GetSubtype(annotation) in _FILLED_IN
        pdfium.FPDFPage_CloseAnnot(annotation)
    if filled_in and pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY) == pdfium.FLATTEN_SUCCESS:
        page.close()
        return document[index]
    return page


def _blocks(pages: list[Page], columns: list[list[list[Line]]]) -> list[tuple[int, _Run | Block]]:
    """Groups lines into blocks. Footnotes follow their paragraph, or precede one that runs overleaf."""
    blocks: list[tuple[int, _Run | Block]] = []
    run: _Run | None = None
    above: ColumnMetrics | None = None
    for number, page in enumerate(pages):
        note: _Run | None = None
        for column in columns[number]:
            start = _start_of_notes(column)
            metrics = ColumnMetrics.of(column[:start])
            for item in find_tables(column[:start]):
                if isinstance(item, Grid):
                    run = None
                    blocks.append((number, item))
                elif (
                    run
                    and above
                    and _continues(run, number, item, above)
                    and _carry_over(run, blocks, number)
                ):
                    run.append((number, item))
                else:
                    blocks.append((number, run := [(number, item)]))
                above = metrics
            for line in column[start:]:
                if note and not line.text.startswith(FOOTNOTE_PREFIX):
                    note.append((number, line))
                else:
                    blocks.append((number, note := [(number, line)]))
        blocks += ((number, Paragraph(text)) for text in page.slanted)
    return blocks


def _continues(run: _Run, page: int, line: Line, metrics: ColumnMetrics) -> bool:
    last_page, last = run[-1]
    below = page == last_page and line.baseline > last.baseline
    return continues_paragraph(last, line, metrics, first=len(run) == 1, same_column=below)


def _start_of_notes(column: list[Line]) -> int:
    """Finds the footnotes: the smaller type at a column's foot, which may begin in mid-note."""
    start, size = len(column), column[-1].size
    while start and column[start - 1].size < 1.05 * size:
        start -= 1
    marked = start and any(line.text.startswith(FOOTNOTE_PREFIX) for line in column[start:])
    return start if marked else len(column)


def _carry_over(run: _Run, blocks: list[tuple[int, _Run | Block]], page: int) -> bool:
    """Moves `run` behind the notes of its page when it goes on overleaf, so that they keep their page."""
    began, reached = run[0][0], run[-1][0]
    if reached == page or blocks[-1][1] is run:
        return True
    if began != blocks[-1][0]:
        return False
    index = next(index for index in reversed(range(len(blocks))) if blocks[index][1] is run)
    blocks.append(blocks.pop(index))
    return True


def _heading_levels(lines: list[Line]) -> dict[int, int]:
    """Returns the level of each type size that is clearly above the body's."""
    weights: Counter[int] = Counter()
    for line in lines:
        weights[round(line.size)] += len(line.text)
    # Schedules and footnotes may outweigh the body, so the body is the largest size in wide use.
    body = max((size for size, weight in weights.items() if weight > 0.15 * weights.total()), default=0)
    larger = sorted((size for size in weights if body and size >= _HEADING_SCALE * body), reverse=True)
    return {size: min(rank, 6) for rank, size in enumerate(larger, start=1)}

"""Reads each visible sheet as a heading and a table. A formula gives its saved value."""

from collections.abc import Iterable, Iterator
from io import BytesIO, StringIO

import openpyxl
import xlrd

from processors.parsing.builder import TextBuilder
from processors.parsing.errors import ENCRYPTED, ParseError, require_text
from processors.parsing.formats import Format
from processors.parsing.office_zip import Element, OfficeZip
from processors.parsing.sheets.cell_formats import format_cell
from processors.parsing.sheets.rows import read_rows
from schemas.model.text import ParsedText

Sheets = Iterator[tuple[str, Iterable[list[str]]]]

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_MAX_COLUMNS = 16_384


def read_workbook(content: bytes, found: Format) -> ParsedText:
    builder = TextBuilder()
    for name, rows in {Format.XLSX: _xlsx, Format.XLS: _xls, Format.ODS: _ods}[found](content):
        if (table := read_rows(rows)).text:
            builder.heading(name, 1)
            builder.include(table)
    return require_text(builder.build())


def _xlsx(content: bytes) -> Sheets:
    book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            # Exporters declare a size of one cell or of the whole grid.
            sheet.reset_dimensions()
            rows = ([format_cell(c.value, c.number_format or "") for c in row] for row in sheet.iter_rows())
            yield sheet.title, rows


def _xls(content: bytes) -> Sheets:
    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise ParseError(ENCRYPTED) from None
        raise

    def text(cell: xlrd.sheet.Cell) -> str:
        value = cell.value
        if cell.ctype == xlrd.XL_CELL_DATE:
            value = xlrd.xldate_as_datetime(value, book.datemode)
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code.get(value)
        pattern = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        return format_cell(value, (pattern and pattern.format_str) or "")

    for sheet in book.sheets():
        if sheet.visibility == 0:
            yield sheet.name, ([text(cell) for cell in row] for row in sheet.get_rows())


def _ods(content: bytes) -> Sheets:
    root = OfficeZip(content).xml("content.xml")
    hidden = {
        style.get(_STYLE + "name")
        for style in root.iter(_STYLE + "style")
        if any(properties.get(_TABLE + "display") == "false" for properties in style)
    }
    for sheet in root.iter(_TABLE + "table"):
        if sheet.get(_TABLE + "style-name") not in hidden:
            yield sheet.get(_TABLE + "name", ""), _ods_rows(sheet)


def _ods_rows(sheet: Element) -> Iterator[list[str]]:
    for row in sheet.iter(_TABLE + "table-row"):
        cells: list[str] = []
        for cell in row:
            # The file stores each value as it is shown, beside the raw one.
            text = " ".join(map(_ods_text, cell.iterchildren(_TEXT + "p")))
            repeats = int(cell.get(_TABLE + "number-columns-repeated", "1"))
            cells += [text] * min(repeats, _MAX_COLUMNS - len(cells)) if text or cell is not row[-1] else []
        for _ in range(int(row.get(_TABLE + "number-rows-repeated", "1")) if any(cells) else 0):
            yield cells


def _ods_text(element: Element) -> str:
    if element.tag in (_TEXT + "s", _TEXT + "tab", _TEXT + "line-break"):
        return " "
    return (element.text or "") + "".join(_ods_text(inner) + (inner.tail or "") for inner in element)

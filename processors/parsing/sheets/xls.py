"""Reads the sheets of an Excel 97-2003 workbook."""

import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from io import StringIO
from itertools import pairwise

import xlrd

from processors.parsing.appearance.fonts import INVISIBLE, Font
from processors.parsing.appearance.unseen import BLACK, WHITE, Unseen
from processors.parsing.errors import ENCRYPTED, ParseError
from processors.parsing.sheets.cell_formats import SHOWS_NOTHING, format_cell, in_format_colour
from processors.parsing.sheets.sheet import MAX_COLUMNS, MAX_ROWS, Area, Cell, Sheet, cell_of

_BEGIN, _END, _FILTER_MODE, _CONDITIONAL_FORMAT = 0x0809, 0x000A, 0x009B, 0x01B0
_NO_FILL, _SOLID = 0, 1
_SUPERSCRIPT = 1


def xls_sheets(content: bytes, unseen: Unseen) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise ParseError(ENCRYPTED) from None
        raise
    look = cache(partial(_look, book))
    for number in range(book.nsheets):
        source = book.sheet_by_index(number)
        sheet = Sheet(unseen, source.name, source.visibility != 0)
        sheet.hidden_rows = {index for index, row in source.rowinfo_map.items() if row.hidden}
        sheet.hidden_columns = {index for index, column in source.colinfo_map.items() if column.hidden}
        sheet.merges = [
            Area(top, left, bottom - 1, right - 1) for top, bottom, left, right in source.merged_cells
        ]
        _read_what_xlrd_skips(book, number, sheet)
        for index in range(source.nrows):
            filled = (column for column, value in enumerate(source.row_values(index)) if value != "")
            sheet.add_row(index, {column: _cell(book, source, index, column, look) for column in filled})
        book.unload_sheet(number)
        yield sheet


def _cell(
    book: xlrd.Book, source: xlrd.sheet.Sheet, row: int, column: int, look: Callable[[int, int], Font]
) -> Cell:
    cell = source.cell(row, column)
    value, style = cell.value, book.xf_list[cell.xf_index]
    if cell.ctype == xlrd.XL_CELL_DATE:
        value = xlrd.xldate_as_datetime(value, book.datemode)
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code.get(value)
    known = book.format_map.get(style.format_key)
    text = format_cell(value, pattern := (known and known.format_str) or "")
    if pattern == SHOWS_NOTHING:
        return [(text, INVISIBLE)]
    if not (changes := source.rich_text_runlist_map.get((row, column))):
        return cell_of([(text, in_format_colour(look(cell.xf_index, style.font_index), value, pattern))])
    starts = pairwise([(0, style.font_index), *changes, (len(text), 0)])
    return cell_of([(text[start:end], look(cell.xf_index, font)) for (start, font), (end, _) in starts])


def _look(book: xlrd.Book, style_index: int, font_index: int) -> Font:
    if font_index >= len(book.font_list):
        return Font()
    font, fill = book.font_list[font_index], book.xf_list[style_index].background
    ground = {_NO_FILL: WHITE, _SOLID: book.colour_map.get(fill.pattern_colour_index)}.get(fill.fill_pattern)
    ink = book.colour_map.get(font.colour_index) or BLACK
    return Font(font.name, bool(font.struck_out), font.escapement == _SUPERSCRIPT, ink, ground)


def _filtered(book: xlrd.Book, number: int) -> Area:
    with suppress(KeyError, xlrd.XLRDError):
        _, top, bottom, left, right = book.name_and_scope_map["_filterdatabase", number].area2d(clipped=False)
        return Area(top, left, bottom - 1, right - 1)
    return Area(0, 0, MAX_ROWS, MAX_COLUMNS)


def _read_what_xlrd_skips(book: xlrd.Book, number: int, sheet: Sheet) -> None:
    """Finds the sheet's filter and conditional formats among its records."""
    at, depth = book._sh_abs_posn[number], 0
    while book.mem and at + 4 <= len(book.mem):
        kind, size = struct.unpack_from("<HH", book.mem, at)
        # A chart's records have their own beginning and end, inside the sheet's.
        if (depth := depth + (kind == _BEGIN) - (kind == _END)) <= 0:
            return
        if kind == _FILTER_MODE:
            sheet.filtered = [_filtered(book, number)]
        elif kind == _CONDITIONAL_FORMAT:
            top, bottom, left, right = struct.unpack_from("<4x4H", book.mem, at + 4)
            sheet.painted.append(Area(top, left, bottom, right))
        at += 4 + size

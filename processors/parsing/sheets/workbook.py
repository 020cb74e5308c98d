"""Reads each visible sheet as a heading and a table."""

from processors.parsing.allowance import Allowance
from processors.parsing.builder import TextBuilder
from processors.parsing.formats import Format
from processors.parsing.sheets.ods import ods_sheets
from processors.parsing.sheets.rows import read_rows
from processors.parsing.sheets.xls import xls_sheets
from processors.parsing.sheets.xlsx import xlsx_sheets
from schemas.model.text import ParsedText

READERS = {Format.XLSX: xlsx_sheets, Format.XLS: xls_sheets, Format.ODS: ods_sheets}


def read_workbook(content: bytes, found: Format) -> ParsedText:
    builder, allowance = TextBuilder(), Allowance()
    for sheet in READERS[found](content, builder.unseen):
        if (table := read_rows(sheet.shown_rows(allowance), allowance)).text:
            builder.heading(sheet.name, 1)
            builder.include(table)
    return builder.build()

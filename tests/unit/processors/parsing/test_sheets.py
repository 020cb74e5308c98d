from datetime import datetime
from io import BytesIO

import openpyxl
import pytest
import xlwt

from processors.parsing.sheets.cell_formats import format_cell
from tests.unit.processors.parsing.samples import archive, headings, paragraphs, tables

FEES = [("Item | Rate", "Support | 7.5%")]


def saved(book):
    book.save(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        'Item,Fee\n"Support, remote","1,50"\n',
        "Item;Fee\nSupport, remote;1,50\n",
        "Item\tFee\r\n\r\nSupport, remote\t1,50",
        'sep=;\n;Item;Fee;\n;"Support,\nremote";1,50;\n;;;\n',
    ],
)
def test_csv_gives_one_table_however_it_was_saved(parser, text):
    assert tables(parser.parse(text.encode(), "a.csv")) == [("Item | Fee", "Support, remote | 1,50")]


def test_a_title_above_the_header_is_not_the_header(parser):
    parsed = parser.parse(b"Fees, 2024\n\nItem;Rate\nSupport;7.5%\n", "a.csv")
    assert (paragraphs(parsed)[0], tables(parsed)) == ("Fees, 2024", FEES)


def test_xlsx_gives_its_visible_sheets_as_shown(parser):
    book = openpyxl.Workbook()
    book.active.title = "Fees"
    book.active.append(["Item", "Rate"])
    book.active.append(["Support", 0.075])
    book.active["B2"].number_format = "0.0%"
    book.create_sheet("Empty")
    book.create_sheet("Hidden").append(["Margin"])
    book["Hidden"].sheet_state = "hidden"
    parsed = parser.parse(saved(book), "a.xlsx")
    assert (headings(parsed), tables(parsed)) == ([("Fees", 1)], FEES)


def test_xls_gives_the_same(parser, refusal):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Fees")
    for row, column, value in ((0, 0, "Item"), (0, 1, "Rate"), (1, 0, "Support"), (1, 1, 0.075)):
        sheet.write(row, column, value, xlwt.easyxf(num_format_str="0.0%"))
    parsed = parser.parse(saved(book), "a.xls")
    assert (headings(parsed), tables(parsed)) == ([("Fees", 1)], FEES)
    assert "truncated" in refusal(saved(book)[:2000], "a.xls")


def test_ods_gives_the_same_and_skips_its_million_empty_rows(parser):
    def row(*cells):
        filled = "".join(f"<t:table-cell><x:p>{cell}</x:p></t:table-cell>" for cell in cells)
        return f"<t:table-row>{filled}</t:table-row>"

    names = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<d xmlns:t="{names}:table:1.0" xmlns:x="{names}:text:1.0"><t:table t:name="Fees">'
        f'{row("Item", "Rate")}{row("Support", "7.5%")}<t:table-row t:number-rows-repeated="1048574">'
        '<t:table-cell t:number-columns-repeated="16384"/></t:table-row></t:table></d>'
    )
    file = archive({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})
    parsed = parser.parse(file, "a.ods")
    assert (headings(parsed), tables(parsed)) == ([("Fees", 1)], FEES)


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1250000.0, "General", "1250000"),
        (1234.505, '"$"#,##0.00', "$1,234.51"),
        (-1234, "#,##0_);[Red](#,##0)", "(1,234)"),
        (-5, "0.0", "-5.0"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_)', "-"),
        (12, "#,##0.00\\ [$€-407]", "12.00 €"),
        (2500000, '0.0,,"m"', "2.5m"),
        (42, "00000", "00042"),
        (1234.5, "0.00E+00", "1234.5"),
        (datetime.fromisoformat("2024-03-01"), "mm-dd-yy", "2024-03-01"),
        (datetime.fromisoformat("2024-03-01 14:05"), "d mmmm yyyy h:mm AM/PM", "1 March 2024 2:05 PM"),
        (True, "General", "TRUE"),
    ],
)
def test_a_value_is_written_as_its_format_shows_it(value, pattern, text):
    assert format_cell(value, pattern) == text

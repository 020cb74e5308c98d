import random
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table, TableStyleInfo

from processors.parsing.appearance.unseen import Unseen
from processors.parsing.sheets.sheet import Area, Sheet
from schemas.model.text import LeftOut
from tests.unit.processors.parsing.samples import archive

SEEN = "Fees\n\nKind | Item | Fee\nLand | within 60 days | $250 [fn 1]\nLand | [redacted] | ☒\nCourt | Filing"
LEFT_OUT = LeftOut(covered=1, struck=2, hidden=2)


def sheet_of(*rows):
    sheet = openpyxl.Workbook().active
    sheet.title = "Fees"
    for row in rows:
        sheet.append(row)
    return sheet


def read(parser, book, name="a.xlsx"):
    book.save(file := BytesIO())
    return parser.parse(file.getvalue(), name)


def test_xlsx_is_read_as_it_looks(parser):
    days = CellRichText("within ", TextBlock(InlineFont(strike=True), "30 "), "60 days")
    fee = CellRichText("$250", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    rows = (
        ["Land", days, fee, "margin"],
        [None, "Acme", "þ"],
        [None, "draft"],
        ["Court", "Filing", 90],
    )
    sheet = sheet_of(["Kind", "Item", "Fee"], *rows)
    sheet.merge_cells("A2:A4")
    sheet["B3"].fill = PatternFill("solid", Color(theme=1, tint=0.05))
    sheet["C3"].font, sheet["C5"].font = Font(name="Wingdings"), Font(strike=True)
    sheet.row_dimensions[4].hidden = sheet.column_dimensions["D"].hidden = True
    parsed = read(parser, sheet.parent)
    assert (parsed.text, parsed.left_out) == (SEEN, LEFT_OUT)


def test_xls_is_read_as_it_looks(parser):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Fees")
    for column, text in enumerate(["Kind", "Item", "Fee"]):
        sheet.write(
            0, column, text, xlwt.easyxf("font: colour white; pattern: pattern solid, fore_colour dark_blue")
        )
    sheet.write_merge(1, 3, 0, 0, "Land")
    sheet.write_rich_text(
        1, 1, ["within ", ("30 ", xlwt.easyfont("struck_out on")), ("60 days", xlwt.Font())]
    )
    sheet.write_rich_text(1, 2, ["$250", ("1", xlwt.easyfont("escapement superscript"))])
    sheet.write(2, 1, "Acme", xlwt.easyxf("pattern: pattern solid, fore_colour black"))
    sheet.write(2, 2, "þ", xlwt.easyxf("font: name Wingdings"))
    sheet.write(4, 2, 90, xlwt.easyxf("font: struck_out on"))
    for row, column, text in ((1, 3, "margin"), (3, 1, "draft"), (4, 0, "Court"), (4, 1, "Filing")):
        sheet.write(row, column, text)
    sheet.row(3).hidden = sheet.col(3).hidden = True
    parsed = read(parser, book, "a.xls")
    assert (parsed.text, parsed.left_out) == (SEEN, LEFT_OUT)


def test_ods_is_read_as_it_looks(parser):
    def row(*cells, marks=""):
        pairs = (cell if isinstance(cell, tuple) else (cell, "") for cell in cells)
        filled = "".join(f"<t:table-cell {own}><x:p>{text}</x:p></t:table-cell>" for text, own in pairs)
        return f"<t:table-row {marks}>{filled}</t:table-row>"

    looks = {
        "gone": 's:text-line-through-type="single"',
        "up": 's:text-position="super 58%"',
        "white": 's:color="#ffffff"',
        "box": 's:font-name="Wingdings"',
    }
    styles = "".join(f'<s:style s:name="{k}"><s:text-properties {v}/></s:style>' for k, v in looks.items())
    names = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<d xmlns:t="{names}:table:1.0" xmlns:x="{names}:text:1.0" xmlns:s="{names}:style:1.0">{styles}'
        '<s:style s:name="heir" s:parent-style-name="white"/><t:table t:name="Fees">'
        '<t:table-column t:number-columns-repeated="3"/><t:table-column t:visibility="collapse"/>'
        + row("Kind", "Item", "Fee")
        + row(
            ("Land", 't:number-rows-spanned="3"'),
            'within <x:span x:style-name="gone">30 </x:span>60 days',
            '$250<x:span x:style-name="up">1</x:span>',
            "margin",
        )
        + row("", ("Acme", 't:style-name="heir"'), ("þ", 't:style-name="box"'))
        + row("", "draft", marks='t:visibility="collapse"')
        + row("Court", "Filing", ("90", 't:style-name="gone"'), marks='t:visibility="filter"')
        + "</t:table></d>"
    )
    file = archive({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})
    parsed = parser.parse(file, "a.ods")
    assert (parsed.text, parsed.left_out) == (SEEN, LEFT_OUT)


def test_colours_that_a_person_can_read_stay(parser):
    sheet = sheet_of(["Item", "Fee"], ["Lease", "overdue"], ["Deed", "paid"], ["Will", "secret"])
    for place in ("A1", "B1", "B2", "B3", "B4"):
        sheet[place].font = Font(color=Color(theme=0))
    sheet.add_table(Table(displayName="T", ref="A1:B4", tableStyleInfo=TableStyleInfo("TableStyleMedium2")))
    sheet.conditional_formatting.add("B2", FormulaRule(["TRUE"], fill=PatternFill(bgColor="C00000")))
    sheet["B3"].fill = PatternFill("solid", Color(indexed=18))
    assert read(parser, sheet.parent).text.endswith(
        "Item | Fee\nLease | overdue\nDeed | paid\nWill | [redacted]"
    )


@pytest.mark.parametrize("is_filtered", [True, False])
def test_a_hidden_row_stays_only_if_a_filter_hides_it(parser, is_filtered):
    sheet = sheet_of(["Item", "Fee"], ["Lease", 5], ["Deed", 6])
    sheet.auto_filter.ref, sheet.row_dimensions[3].hidden = "A1:B3", True
    if is_filtered:
        sheet.auto_filter.add_filter_column(0, ["Lease"])
    assert ("Deed" in read(parser, sheet.parent).text) == is_filtered


@pytest.mark.parametrize(
    ("value", "rule", "is_shown"),
    [
        (-5, CellIsRule("lessThan", ["0"], font=Font(color="FF0000")), True),
        (5, CellIsRule("lessThan", ["0"], font=Font(color="FF0000")), False),
        ("Ann", CellIsRule("between", ["1", "9"], font=Font(color="FF0000")), False),
        ("Ann", CellIsRule("equal", ['"ann"'], font=Font(color="FF0000")), True),
        (5, CellIsRule("lessThan", ["B9"], font=Font(color="FF0000")), True),
        (5, FormulaRule(["B9"], fill=PatternFill(bgColor="111111")), False),
    ],
)
def test_only_a_rule_that_may_bring_a_black_cell_out_keeps_it(parser, value, rule, is_shown):
    sheet = sheet_of(["Fee"], [value])
    sheet["A2"].fill = PatternFill("solid", "000000")
    sheet.conditional_formatting.add("A1:A9", rule)
    assert read(parser, sheet.parent).text.endswith(str(value)) == is_shown


def test_a_number_is_read_in_the_colour_that_its_format_gives_it(parser):
    sheet = sheet_of(["Fee"], [5], [-6], [7])
    for place, pattern in (("A2", "[White]0"), ("A3", "0;[Red]-0"), ("A4", "0;[Red]-0")):
        sheet[place].fill, sheet[place].number_format = PatternFill("solid", "000000"), pattern
    assert read(parser, sheet.parent).text.endswith("Fee\n5\n-6\n[redacted]")


def test_a_blacked_cell_of_a_hidden_sheet_counts_as_covered(parser):
    book = sheet_of(["Item"]).parent
    hidden = book.create_sheet()
    hidden["A1"], hidden["B1"], hidden.sheet_state = "Ann Lee", "Fee", "hidden"
    hidden["A1"].fill = PatternFill("solid", "000000")
    parsed = read(parser, book)
    assert (parsed.text, parsed.left_out.covered) == ("Fees\n\nItem", 2)


def test_a_hidden_sheet_is_counted(parser):
    book = sheet_of(["Item"]).parent
    book.create_sheet().append(["Our real margin", 40])
    book.worksheets[1].sheet_state = "veryHidden"
    assert read(parser, book).left_out == LeftOut(hidden=4)


def test_a_title_stays_once_and_a_merge_of_a_million_rows_fills_only_those_with_cells(parser):
    sheet = sheet_of(["Our fees"], [], ["Kind", "Item"], ["Land", "Lease"], [None, "Deed"])
    for area in ("A1:B2", "A4:A1048576"):
        sheet.merged_cells.add(area)
    assert read(parser, sheet.parent).text == "Fees\n\nOur fees\n\nKind | Item\nLand | Lease\nLand | Deed"


def test_each_shown_row_has_the_category_merged_into_it_whichever_rows_are_hidden():
    chance = random.Random(3)
    for _ in range(200):
        sheet, expected, top = Sheet(Unseen(), hidden_rows=set(chance.sample(range(20), 6))), [], 0
        for height in chance.choices(range(1, 6), k=4):
            sheet.merges.append(Area(top, 0, top + height - 1, 0))
            for row in range(top, top + height):
                sheet.add_row(row, {0: f"kind {row}", 1: f"item {row}"})
                expected += [] if row in sheet.hidden_rows else [{0: f"kind {top}", 1: f"item {row}"}]
            top += height
        assert list(sheet.shown_rows()) == expected


def test_a_black_rectangle_covers_its_cell_and_not_the_neighbours_that_it_touches(parser):
    sheet = sheet_of(["Item", "Fee", "Who"], ["Lease", 500, "Ana"], ["Deed", 6, "Ben"])
    sheet.add_chart(BarChart())
    sheet.parent.save(file := BytesIO())
    with ZipFile(file) as saved:
        members = {name: saved.read(name) for name in saved.namelist()}
    corner = "<{0}><col>{1}</col><colOff>{2}</colOff><row>{1}</row><rowOff>{3}</rowOff></{0}>"
    members["xl/drawings/drawing1.xml"] = (
        f"<wsDr><twoCellAnchor>{corner.format('from', 0, 580_000, 180_000)}{corner.format('to', 2, 30_000, 9000)}"
        '<sp><spPr><prstGeom prst="rect"/><solidFill><schemeClr val="tx1"/></solidFill></spPr></sp>'
        "</twoCellAnchor></wsDr>"
    )
    assert parser.parse(archive(members), "a.xlsx").text.endswith(
        "Who\nLease | [redacted] | Ana\nDeed | 6 | Ben"
    )

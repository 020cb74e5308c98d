"""Reads an Excel workbook's sheets a row at a time. A formula gives its saved value."""

import re
from collections.abc import Iterator
from dataclasses import replace

from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from processors.parsing.appearance.unseen import Unseen
from processors.parsing.office_zip import Element, OfficeZip, is_on, linked_id, local_name
from processors.parsing.sheets.cell_formats import format_cell
from processors.parsing.sheets.runs import Look
from processors.parsing.sheets.sheet import MAX_COLUMNS, MAX_ROWS, Area, Cell, Sheet, cell_of
from processors.parsing.sheets.xlsx_styles import CellStyle, Styles

# A run with no look of its own has its cell's.
_Text = str | list[tuple[str, Look | None]]

_LAYOUT = ("sheetPr", "col", "mergeCell", "autoFilter", "conditionalFormatting", "tablePart", "picture")
_EVERYWHERE = Area(0, 0, MAX_ROWS, MAX_COLUMNS)
_ESCAPED = re.compile(r"_x(00[\dA-Fa-f]{2})_")
_PLAIN = CellStyle()


def xlsx_sheets(content: bytes, unseen: Unseen) -> Iterator[Sheet]:
    archive = OfficeZip(content)
    main = archive.relationships("")["officeDocument"]
    root, parts = archive.xml(main), archive.relationships(main)
    book = _Book(archive, parts, is_on(root.find("{*}workbookPr"), "date1904"))
    listed = {parts[link]: each for each in root.iterfind("{*}sheets/*") if (link := linked_id(each))}
    for part, each in listed.items():
        sheet = Sheet(unseen, each.get("name", ""), each.get("state", "visible") != "visible")
        book.read(part, sheet)
        yield sheet


class _Book:
    def __init__(self, archive: OfficeZip, parts: dict[str, str], from_1904: bool) -> None:
        self._archive, self._styles = archive, Styles(archive, parts)
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        strings = archive.stream(parts["sharedStrings"], "{*}si") if "sharedStrings" in parts else ()
        self._strings = [self._text(string) for string in strings]

    def read(self, part: str, sheet: Sheet) -> None:
        index, links = -1, self._archive.relationships(part)
        for element in self._archive.stream(part, "{*}row", *(f"{{*}}{tag}" for tag in _LAYOUT)):
            if local_name(element) == "row":
                index = int(float(element.get("r", index + 2))) - 1
                sheet.add_row(index, self._cells(element))
                if _takes_no_room(element, "ht"):
                    sheet.hidden_rows.add(index)
            elif local_name(element) != "tablePart":
                self._lay_out(element, sheet)
            elif table := links.pop(linked_id(element), None):
                _lay_out_table(self._archive.xml(table), sheet)

    def _cells(self, row: Element) -> dict[int, Cell]:
        cells: dict[int, Cell] = {}
        column = -1
        for cell in row:
            place = cell.get("r")
            column = column_index_from_string(place.rstrip("0123456789")) - 1 if place else column + 1
            if not len(cell):
                continue
            style = self._styles.cells.get(cell.get("s"), _PLAIN)
            if not (text := self._value(cell, style)):
                continue
            if isinstance(text, str):
                cells[column] = text if style.is_plain else [(text, style.look)]
            else:
                ground = style.look.ground
                cells[column] = cell_of(
                    [(run, replace(own or style.look, ground=ground)) for run, own in text]
                )
        return cells

    def _value(self, cell: Element, style: CellStyle) -> _Text:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return next(map(self._text, cell.iterchildren("{*}is")), "")
        saved = cell[0] if len(cell) == 1 else cell.find("{*}v")
        if saved is None or not saved.text or local_name(saved) != "v":
            return ""
        match kind:
            case "s":
                return self._strings[int(saved.text)]
            case "b":
                return format_cell(saved.text in ("1", "true"), "")
            case "d":
                return format_cell(from_ISO8601(saved.text), style.pattern)
            case "n" if style.is_date:
                try:
                    moment = from_excel(float(saved.text), self._epoch, style.is_duration)
                except (OverflowError, ValueError):
                    return "#VALUE!"
                return format_cell(moment, style.pattern)
            case "n":
                return format_cell(float(saved.text), style.pattern)
        return _unescaped(saved.text)

    def _text(self, string: Element) -> _Text:
        if len(string) == 1 and local_name(string[0]) == "t":
            return _unescaped(string[0].text)
        return [
            (_unescaped(run.text), None)
            if local_name(run) == "t"
            else (
                _unescaped(run.findtext("{*}t")),
                next(map(self._styles.font, run.iterfind("{*}rPr")), None),
            )
            for run in string.iterchildren("{*}t", "{*}r")
        ]

    def _lay_out(self, element: Element, sheet: Sheet) -> None:
        match local_name(element):
            case "col" if _takes_no_room(element, "width") and len(sheet.hidden_columns) < MAX_COLUMNS:
                first, last = int(element.get("min", "1")), int(element.get("max", "0"))
                sheet.hidden_columns.update(range(max(first - 1, 0), min(last, MAX_COLUMNS)))
            case "mergeCell":
                sheet.merges += _areas(element.get("ref"))
            case "autoFilter":
                sheet.filtered = [area for area in sheet.filtered if area != _EVERYWHERE] + _filtered(element)
            # An advanced filter leaves no other trace, while an ordinary one goes on to name its rows.
            case "sheetPr" if is_on(element, "filterMode"):
                sheet.filtered.append(_EVERYWHERE)
            case "picture":
                sheet.painted.append(_EVERYWHERE)
            case "conditionalFormatting" if any(
                rule.get("dxfId") in self._styles.colouring
                or rule.get("type") in ("colorScale", "dataBar")
                or rule.find("{*}dxf") is not None
                for rule in element
            ):
                sheet.painted += _areas(element.get("sqref") or element.findtext("{*}sqref"))


def _lay_out_table(table: Element, sheet: Sheet) -> None:
    for each in table.iterfind("{*}autoFilter"):
        sheet.filtered += _filtered(each)
    if (style := table.find("{*}tableStyleInfo[@name]")) is None:
        return
    # Excel's light and medium styles have dark words on a pale ground, except along the table's edges.
    is_pale = style.get("name", "").startswith(("TableStyleLight", "TableStyleMedium"))
    for area in _areas(table.get("ref")):
        edges = [
            (area._replace(bottom=area.top), table.get("headerRowCount") != "0"),
            (area._replace(top=area.bottom), table.get("totalsRowCount", "0") != "0"),
            (area._replace(right=area.left), is_on(style, "showFirstColumn")),
            (area._replace(left=area.right), is_on(style, "showLastColumn")),
        ]
        sheet.painted += [edge for edge, is_shown in edges if is_shown] if is_pale else [area]


def _filtered(auto_filter: Element) -> list[Area]:
    return _areas(auto_filter.get("ref")) if auto_filter.find("{*}filterColumn/*") is not None else []


def _areas(references: str | None) -> list[Area]:
    return [
        Area((top or 1) - 1, (left or 1) - 1, (bottom or MAX_ROWS) - 1, (right or MAX_COLUMNS) - 1)
        for left, top, right, bottom in map(range_boundaries, (references or "").split())
    ]


def _takes_no_room(line: Element, size: str) -> bool:
    return is_on(line, "hidden") or (
        line.get(size) == "0" and (size == "width" or is_on(line, "customHeight"))
    )


def _unescaped(text: str | None) -> str:
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text) if text and "_x" in text else text or ""

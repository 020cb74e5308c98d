"""Reads an Excel workbook's sheets a row at a time. A formula gives its saved value."""

import re
from collections.abc import Iterator
from dataclasses import replace

from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from processors.parsing.appearance.fonts import Font
from processors.parsing.appearance.runs import look_on
from processors.parsing.appearance.unseen import Unseen
from processors.parsing.office_zip import Element, OfficeZip, is_on, linked_id, local_name
from processors.parsing.sheets.cell_formats import format_cell, in_format_colour
from processors.parsing.sheets.sheet import Cell, Sheet, cell_of
from processors.parsing.sheets.xlsx_layout import LAYOUT_TAGS, Layout
from processors.parsing.sheets.xlsx_rules import Vanished
from processors.parsing.sheets.xlsx_styles import CellStyle, Styles

# A run with no look of its own has its cell's.
_Text = str | list[tuple[str, Font | None]]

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
        index, layout = -1, Layout(self._archive, part, self._styles, sheet)
        for element in self._archive.stream(part, "{*}row", *LAYOUT_TAGS):
            if local_name(element) == "row":
                index = int(float(element.get("r", index + 2))) - 1
                sheet.add_row(index, self._cells(element, index, layout))
                layout.add_row(index, element)
            else:
                layout.add(element)

    def _cells(self, row: Element, index: int, layout: Layout) -> dict[int, Cell]:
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
            if isinstance(text, str) and style.is_plain:
                cells[column] = text
                continue
            parts: list[tuple[str, Font | None]] = [(text, None)] if isinstance(text, str) else text
            value = _compared(cell, "".join(run for run, _ in parts))
            look = in_format_colour(style.look, value, style.pattern)
            runs = [(run, replace(own, ground=look.ground) if own else look) for run, own in parts]
            cells[column] = cell_of(runs)
            if fonts := [font for _, font in runs if look_on(font.ink, font.ground)]:
                layout.vanished[index, column] = Vanished(value, fonts)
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


def _compared(cell: Element, text: str) -> float | str | None:
    """Returns the value by which a format chooses the cell's colours."""
    kind = cell.get("t", "n")
    return float(cell.findtext("{*}v") or 0) if kind == "n" else None if kind in ("b", "d", "e") else text


def _unescaped(text: str | None) -> str:
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text) if text and "_x" in text else text or ""

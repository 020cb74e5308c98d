"""Reads an OpenDocument spreadsheet a row at a time. The file stores each value as it is shown."""

import re
from collections.abc import Iterator
from dataclasses import replace

from openpyxl.utils import column_index_from_string

from processors.parsing.appearance.colours import read_colour
from processors.parsing.appearance.fonts import Font, FontRun
from processors.parsing.appearance.unseen import WHITE, Unseen
from processors.parsing.office_zip import Element, OfficeZip, local_name
from processors.parsing.sheets.sheet import MAX_COLUMNS, Area, Cell, Sheet, cell_of

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_PARTS = (_STYLE + "style", *(_TABLE + tag for tag in ("table", "table-column", "table-row")))
_PARAGRAPH = _TEXT + "p"
_COUNTS = {
    what: f"{_TABLE}number-{what}"
    for what in ("rows-repeated", "columns-repeated", "rows-spanned", "columns-spanned")
}
_SPACES = (_TEXT + "s", _TEXT + "tab", _TEXT + "line-break")
_RANGE = re.compile(r"\.\$?([A-Z]{1,3})\$?(\d+)(?::[^:]{0,99}?\.\$?([A-Z]{1,3})\$?(\d+))?(?= |$)")
_RAISED = re.compile(r"super|[1-9]")
_SYNONYMS = {"font-family": "font-name", "text-line-through-style": "text-line-through-type"}
_MAX_INHERITANCE = 20


def ods_sheets(content: bytes, unseen: Unseen) -> Iterator[Sheet]:
    archive, styles = OfficeZip(content), _Styles()
    for style in archive.stream("styles.xml", _STYLE + "style") if "styles.xml" in archive else ():
        styles.add(style)
    table = _Table(Sheet(unseen), styles)
    for element in archive.stream("content.xml", *_PARTS, "{*}conditional-format"):
        match local_name(element):
            case "style":
                styles.add(element)
            case "table-column":
                table.add_columns(element)
            case "table-row":
                table.add_row(element)
            case "conditional-format":
                table.sheet.painted += _areas(_attributes(element).get("target-range-address", ""))
            case "table":
                yield table.sheet
                table = _Table(Sheet(unseen), styles)


class _Styles:
    def __init__(self) -> None:
        self._own: dict[str | None, dict[str, str]] = {}
        self._looks: dict[tuple[str | None, Font | None], Font] = {}

    def add(self, style: Element) -> None:
        """Keeps the properties of all its parts together. One with a condition has `apply-style-name`."""
        own = {name: value for part in (*style, style) for name, value in _attributes(part).items()}
        own |= {name: own[other] for name, other in _SYNONYMS.items() if other in own and name not in own}
        self._own[own.get("name")] = own

    def get(self, style: str | None, name: str) -> str | None:
        for _ in range(_MAX_INHERITANCE):
            if name in (own := self._own.get(style, {})):
                return own[name]
            style = own.get("parent-style-name")
        return None

    def look(self, style: str | None, around: Font | None = None) -> Font:
        """Returns a cell's look, or that of a span within words that look like `around`."""
        if (style, around) not in self._looks:
            look = around or Font(ground=WHITE)
            if font := self.get(style, "font-family"):
                look = replace(look, name=font)
            if line := self.get(style, "text-line-through-style"):
                look = replace(look, struck=line != "none")
            if position := self.get(style, "text-position"):
                look = replace(look, raised=bool(_RAISED.match(position)))
            if ink := self.get(style, "color"):
                look = replace(look, ink=read_colour(ink))
            if ground := read_colour(self.get(style, "background-color") or ""):
                look = replace(look, ground=ground)
            # The automatic colour turns white on a dark ground.
            if self.get(style, "use-window-font-color") == "true" or self.get(style, "apply-style-name"):
                look = replace(look, ink=None)
            self._looks[style, around] = look
        return self._looks[style, around]


class _Table:
    def __init__(self, sheet: Sheet, styles: _Styles) -> None:
        self.sheet, self._styles = sheet, styles
        self._column_styles: dict[int, str | None] = {}
        self._rows = 0

    def add_columns(self, element: Element) -> None:
        columns = range(len(self._column_styles), MAX_COLUMNS)[: _count(element, "columns-repeated")]
        self._column_styles |= dict.fromkeys(columns, element.get(_TABLE + "default-cell-style-name"))
        if element.get(_TABLE + "visibility") == "collapse":
            self.sheet.hidden_columns.update(columns)

    def add_row(self, row: Element) -> None:
        for table in row.iterancestors(_TABLE + "table") if not self._rows else ():
            self.sheet.name = table.get(_TABLE + "name", "")
            self.sheet.is_hidden = self._styles.get(table.get(_TABLE + "style-name"), "display") == "false"
        index, times = self._rows, _count(row, "rows-repeated")
        self._rows += times
        cells: dict[int, Cell] = {}
        start, row_style = 0, row.get(_TABLE + "default-cell-style-name")
        for element in row:
            columns = range(start, MAX_COLUMNS)[: _count(element, "columns-repeated")]
            start += len(columns)
            if not (len(element) and columns and (element[0].text or any(element.itertext()))):
                continue
            down, across = _count(element, "rows-spanned"), _count(element, "columns-spanned")
            if down * across > 1:
                self.sheet.merges.append(Area(index, columns[0], index + down - 1, columns[0] + across - 1))
            own = element.get(_TABLE + "style-name") or row_style
            by_style: dict[str | None, Cell] = {}
            for column in columns:
                if (style := own or self._column_styles.get(column)) not in by_style:
                    by_style[style] = self._cell(element, style)
                cells[column] = by_style[style]
        self.sheet.add_row(index, cells, times)
        # Rows that a filter hides have the visibility "filter".
        if row.get(_TABLE + "visibility") == "collapse" and not self.sheet.is_hidden:
            self.sheet.hidden_rows.update(range(index, self._rows)[: times if cells else 1])

    def _cell(self, cell: Element, style: str | None) -> Cell:
        look, runs = self._styles.look(style), list[FontRun]()
        if len(cell) == 1 and not len(only := cell[0]) and only.tag == _PARAGRAPH:
            return cell_of([(only.text or "", look)])
        for paragraph in cell.iterchildren(_PARAGRAPH):
            runs += [(" ", Font())] if runs else []
            runs += self._runs(paragraph, look)
        return cell_of(runs)

    def _runs(self, element: Element, look: Font) -> Iterator[FontRun]:
        if element.tag == _TEXT + "span":
            look = self._styles.look(element.get(_TEXT + "style-name"), look)
        yield " " if element.tag in _SPACES else element.text or "", look
        for inner in element:
            yield from self._runs(inner, look)
            yield inner.tail or "", look


def _count(element: Element, what: str) -> int:
    count = element.get(_COUNTS[what])
    return max(int(count), 1) if count else 1


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _areas(addresses: str) -> Iterator[Area]:
    for left, top, right, bottom in _RANGE.findall(addresses):
        first, last = column_index_from_string(left), column_index_from_string(right or left)
        yield Area(int(top) - 1, first - 1, int(bottom or top) - 1, last - 1)

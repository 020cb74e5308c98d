"""Reads what an Excel sheet merges, hides, filters, colours by rule or draws over its cells."""

from functools import partial

from openpyxl.utils import range_boundaries

from processors.parsing.appearance.plain_pictures import PlainPictures
from processors.parsing.office_zip import Element, OfficeZip, is_on, linked_id, local_name
from processors.parsing.sheets.sheet import MAX_COLUMNS, MAX_ROWS, Area, Sheet
from processors.parsing.sheets.xlsx_bars import barred_areas
from processors.parsing.sheets.xlsx_rules import Rule, Vanished
from processors.parsing.sheets.xlsx_styles import Styles

_NAMES = "sheetPr col mergeCell autoFilter conditionalFormatting tablePart drawing picture"
LAYOUT_TAGS = tuple(f"{{*}}{name}" for name in _NAMES.split())

_EVERYWHERE = Area(0, 0, MAX_ROWS, MAX_COLUMNS)
# Each conditional format is tried on each cell that cannot be read.
_MAX_TRIES = 1_000_000


class Layout:
    def __init__(self, archive: OfficeZip, part: str, styles: Styles, sheet: Sheet) -> None:
        self._archive, self._links = archive, archive.relationships(part)
        self._styles, self._sheet = styles, sheet
        self._widths: dict[int, float] = {}
        self._heights: dict[int, float] = {}
        self._columns_read = self._tries = 0
        self.vanished: dict[tuple[int, int], Vanished] = {}

    def add_row(self, index: int, row: Element) -> None:
        if height := row.get("ht"):
            self._heights[index] = float(height)
        if is_on(row, "hidden") or (height == "0" and is_on(row, "customHeight")):
            self._sheet.hidden_rows.add(index)

    def add(self, element: Element) -> None:
        sheet = self._sheet
        match local_name(element):
            case "col" if self._columns_read < 2 * MAX_COLUMNS:
                self._add_columns(element)
            case "mergeCell":
                sheet.merges += _areas(element.get("ref"))
            # An advanced filter leaves no other trace, while an ordinary one goes on to name its rows.
            case "sheetPr" if is_on(element, "filterMode"):
                sheet.filtered = [_EVERYWHERE]
            case "autoFilter":
                sheet.filtered = _filtered(element)
            case "picture":
                sheet.painted.append(_EVERYWHERE)
            case "conditionalFormatting" if self.vanished:
                self._add_rules(element)
            case "tablePart" if part := self._links.pop(linked_id(element), None):
                _lay_out_table(self._archive.xml(part), sheet)
            case "drawing" if part := self._links.pop(linked_id(element), None):
                paint = partial(PlainPictures(self._archive).fill, parts=self._archive.relationships(part))
                drawing, palette = self._archive.xml(part), self._styles.palette
                sheet.barred += barred_areas(drawing, self._widths, self._heights, palette, paint)

    def _add_columns(self, element: Element) -> None:
        columns = range(MAX_COLUMNS)[max(int(element.get("min", "1")) - 1, 0) : int(element.get("max", "0"))]
        self._columns_read += len(columns)
        if width := element.get("width"):
            self._widths |= dict.fromkeys(columns, float(width))
        if is_on(element, "hidden") or width == "0":
            self._sheet.hidden_columns.update(columns)

    def _add_rules(self, element: Element) -> None:
        if not (
            rules := [rule for each in element.iterfind("{*}cfRule") if (rule := Rule(each, self._styles))]
        ):
            return
        areas = _areas(element.get("sqref") or element.findtext("{*}sqref"))
        self._tries += len(self.vanished) * (len(areas) + len(rules))
        if self._tries > _MAX_TRIES:
            self._sheet.painted += areas
            return
        self._sheet.recoloured.update(
            (row, column)
            for (row, column), cell in self.vanished.items()
            if any(top <= row <= bottom and left <= column <= right for top, left, bottom, right in areas)
            and any(rule.may_show(cell) for rule in rules)
        )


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

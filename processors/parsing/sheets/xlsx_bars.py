"""Finds the cells of a sheet that lie under a black or a white rectangle."""

from collections.abc import Callable, Iterator

from processors.parsing.appearance.unseen import WHITE, Colour, is_unreadable
from processors.parsing.office_zip import Element
from processors.parsing.sheets.runs import is_dark
from processors.parsing.sheets.sheet import Area
from processors.parsing.sheets.theme import hex_colour

# A drawing is measured in English Metric Units. A column's width is in digits, and a row's height in points.
_DIGIT, _POINT = 66_675, 12_700
_USUAL_WIDTH, _USUAL_HEIGHT = 9.14, 15
# People draw a bar a little beyond its cell.
_LEAST_SHARE = 0.4
_ROLES = {"tx1": "dk1", "bg1": "lt1"}


def barred_areas(
    drawing: Element, widths: dict[int, float], heights: dict[int, float], theme: dict[str, Colour | None]
) -> Iterator[Area]:
    for anchor in drawing.iterfind("{*}twoCellAnchor"):
        if any(_is_bar(shape, theme) for shape in anchor.iterfind("{*}sp")):
            top, bottom = _span(anchor, "row", lambda row: heights.get(row, _USUAL_HEIGHT) * _POINT)
            left, right = _span(anchor, "col", lambda column: widths.get(column, _USUAL_WIDTH) * _DIGIT)
            yield Area(top, left, bottom, right)


def _is_bar(shape: Element, theme: dict[str, Colour | None]) -> bool:
    fill = shape.find("{*}spPr/{*}solidFill/*")
    if fill is None and not any(str(each.tag).endswith("Fill") for each in shape.iterfind("{*}spPr/*")):
        fill = shape.find("{*}style/{*}fillRef/*")
    if fill is None or shape.find("{*}spPr/{*}prstGeom[@prst='rect']") is None:
        return False
    name = fill.get("lastClr") or fill.get("val", "")
    colour = hex_colour(name) or theme.get(_ROLES.get(name, name))
    is_seen_through = any(alpha.get("val") != "100000" for alpha in fill.iterfind("{*}alpha"))
    if not colour or is_seen_through or shape.find("*/{*}cNvPr[@hidden='1']") is not None:
        return False
    # A white box with words in it is a note, and its reader moves it aside.
    return is_dark(colour) or (is_unreadable(colour, WHITE) and shape.find(".//{*}t") is None)


def _span(anchor: Element, axis: str, size_of: Callable[[int], float]) -> tuple[int, int]:
    first, start, last, end = (
        int(anchor.findtext(f"{{*}}{corner}/{{*}}{axis}{part}") or 0)
        for corner in ("from", "to")
        for part in ("", "Off")
    )
    if first == last:
        # A rule along a row hides nothing.
        return first, last - (axis == "row" and end - start < _USUAL_HEIGHT * _POINT * _LEAST_SHARE)
    return first + (start > size_of(first) * (1 - _LEAST_SHARE)), last - (end < size_of(last) * _LEAST_SHARE)

"""Finds the cells of a sheet that lie under an opaque rectangle, or a picture of one colour."""

from collections.abc import Callable, Iterator

from processors.parsing.appearance.bars import RECTANGLES, bar_of
from processors.parsing.appearance.boxes import EMU_PER_POINT
from processors.parsing.appearance.colours import is_dark
from processors.parsing.appearance.fills import Fill, Palette
from processors.parsing.office_zip import Element, is_on
from processors.parsing.sheets.sheet import Area

# A drawing is measured in English Metric Units. A column's width is in digits, and a row's height in points.
_DIGIT = 66_675
_USUAL_WIDTH, _USUAL_HEIGHT = 9.14, 15
# People draw a bar a little beyond its cell.
_LEAST_SHARE = 0.4


def barred_areas(
    drawing: Element,
    widths: dict[int, float],
    heights: dict[int, float],
    palette: Palette,
    paint: Callable[[Element], Fill],
) -> Iterator[Area]:
    for anchor in drawing.iterfind("{*}twoCellAnchor"):
        fills = [(shape, palette.of_shape([shape])) for shape in anchor.iterfind("{*}sp")]
        fills += ((picture, paint(picture)) for picture in anchor.iterfind("{*}pic"))
        if any(_is_bar(*each) for each in fills):
            top, bottom = _span(anchor, "row", lambda row: heights.get(row, _USUAL_HEIGHT) * EMU_PER_POINT)
            left, right = _span(anchor, "col", lambda column: widths.get(column, _USUAL_WIDTH) * _DIGIT)
            yield Area(top, left, bottom, right)


def _is_bar(shape: Element, fill: Fill) -> bool:
    is_rectangle = any(form.get("prst") in RECTANGLES for form in shape.iterfind("{*}spPr/{*}prstGeom"))
    if not is_rectangle or is_on(shape.find("*/{*}cNvPr"), "hidden"):
        return False
    # A white box with words in it is a note, and its reader moves it aside.
    words = "".join(each.text or "" for each in shape.iter("{*}t"))
    return (fill.colour is not None and is_dark(fill.colour)) or bar_of(fill, words) is not None


def _span(anchor: Element, axis: str, size_of: Callable[[int], float]) -> tuple[int, int]:
    first, start, last, end = (
        int(anchor.findtext(f"{{*}}{corner}/{{*}}{axis}{part}") or 0)
        for corner in ("from", "to")
        for part in ("", "Off")
    )
    if first == last:
        # A rule along a row hides nothing.
        return first, last - (axis == "row" and end - start < _USUAL_HEIGHT * EMU_PER_POINT * _LEAST_SHARE)
    return first + (start > size_of(first) * (1 - _LEAST_SHARE)), last - (end < size_of(last) * _LEAST_SHARE)

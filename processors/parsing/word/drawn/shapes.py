"""Lists the shapes of a drawing, which may be one shape, a group or a canvas, from back to front."""

from collections.abc import Iterator
from typing import NamedTuple

from processors.parsing.appearance.bars import RECTANGLES, line_weight, thick_line
from processors.parsing.appearance.boxes import Box, Placing, frame_box
from processors.parsing.appearance.colours import read_colour
from processors.parsing.appearance.fills import CLEAR, UNKNOWN, Fill, Palette, first_fill
from processors.parsing.appearance.unseen import Colour
from processors.parsing.office_zip import Element, is_on, local_name
from processors.parsing.word.drawn.drawings import OLD_DRAWINGS, VML, Drawing, css_style, number, points
from processors.parsing.word.styles import W

_OLD_BOXES = ("rect", "roundrect", "#_x0000_t202", "#_x0000_t109", "#_x0000_t1")
_OLD_LINES = ("line", "#_x0000_t32", "#_x0000_t20")
_OFF = ("f", "false")


class Shape(NamedTuple):
    # From the top left of its drawing.
    box: Box
    # Unknown unless it is a rectangle or a thick line.
    fill: Fill
    has_outline: bool
    text_box: Element | None


def shapes_in(element: Element, drawing: Drawing, palette: Palette) -> Iterator[Shape]:
    whole = Box(0, 0, drawing.width, drawing.height)
    if element.tag in OLD_DRAWINGS:
        yield from _old(element, whole)
    elif not is_on(element.find("{*}docPr"), "hidden"):
        for content in element.iterfind("{*}graphic/{*}graphicData/*"):
            yield from _new(content, whole, Placing(), CLEAR, palette)


def ground_in(text_box: Element, palette: Palette) -> Colour | None:
    """Returns the colour of the shape that holds the words, or None if that is not known."""
    for shape in text_box.iterancestors("{*}wsp", *OLD_DRAWINGS):
        return _old_colour(shape, "") if shape.tag in OLD_DRAWINGS else palette.of_shape([shape]).colour
    return None


def _new(element: Element, box: Box, placing: Placing, around: Fill, palette: Palette) -> Iterator[Shape]:
    fill = palette.of_shape([element], around)
    if local_name(element) != "wsp":
        placing = placing.inside(frame_box(element.find("{*}grpSpPr/{*}xfrm"), "chOff", "chExt"), box)
        for member in element.iterchildren("{*}wsp", "{*}wgp", "{*}grpSp"):
            yield from _new(
                member, placing.place(frame_box(member.find("*/{*}xfrm"))), placing, fill, palette
            )
        return
    if stroke := thick_line(box, line_weight(element)):
        yield Shape(stroke, palette.of_line(element), False, None)
        return
    is_rectangle = any(form.get("prst") in RECTANGLES for form in element.iterfind("{*}spPr/{*}prstGeom"))
    line = first_fill(element.iterfind("{*}spPr/{*}ln"))
    has_outline = (
        any(styled.get("idx") != "0" for styled in element.iterfind("{*}style/{*}lnRef"))
        if line is None
        else palette.fill(line) is not CLEAR and palette.fill(line) != fill
    )
    yield Shape(box, fill if is_rectangle else UNKNOWN, has_outline, element.find(f".//{W}txbxContent"))


def _old(element: Element, box: Box) -> Iterator[Shape]:
    if css_style(element).get("visibility") == "hidden":
        return
    if local_name(element) in _OLD_LINES or element.get("type") in _OLD_LINES:
        yield from _old_line(element, box)
        return
    if element.tag != VML + "group":
        is_rectangle = local_name(element) in _OLD_BOXES or element.get("type") in _OLD_BOXES
        colour = _old_colour(element, "white") if is_rectangle else None
        line = read_colour(element.get("strokecolor", "black").partition(" ")[0])
        has_outline = element.get("stroked") not in _OFF and line != colour
        yield Shape(box, Fill(colour, colour is not None), has_outline, element.find(f".//{W}txbxContent"))
        return
    left, _, top = element.get("coordorigin", "").partition(",")
    width, _, height = element.get("coordsize", "1000,1000").partition(",")
    inner = Box(0, 0, number(width), number(height)).moved(number(left), number(top))
    placing = Placing().inside(inner, box)
    for member in element.iterchildren(*OLD_DRAWINGS):
        style = css_style(member)
        x, y, across, down = (points(style.get(name), 1) for name in ("left", "top", "width", "height"))
        yield from _old(member, placing.place(Box(x, y, x + across, y + down)))


def _old_line(line: Element, box: Box) -> Iterator[Shape]:
    if local_name(line) == "line" and not any(box):
        ends = (line.get(end, "").partition(",")[::2] for end in ("from", "to"))
        across, down = (sorted(map(points, axis)) for axis in zip(*ends, strict=True))
        box = Box(across[0], down[0], across[1], down[1])
    is_varied = line.get("stroked") in _OFF or any(
        each.get("opacity", "1") != "1" or each.get("dashstyle", "solid") != "solid"
        for each in line.iterfind(VML + "stroke")
    )
    if not is_varied and (stroke := thick_line(box, points(line.get("strokeweight")))):
        colour = read_colour(line.get("strokecolor", "black").partition(" ")[0])
        yield Shape(stroke, Fill(colour, True), False, None)


def _old_colour(shape: Element, usual: str) -> Colour | None:
    is_varied = shape.find(VML + "imagedata") is not None or any(
        each.get("opacity", "1") != "1" or each.get("type", "solid") != "solid" or each.get("on") in _OFF
        for each in shape.iterfind(VML + "fill")
    )
    if is_varied or shape.get("filled") in _OFF:
        return None
    return read_colour(shape.get("fillcolor", usual).partition(" ")[0])

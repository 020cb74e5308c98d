"""Reads the size, the fill and the picture of a drawing, in the markup of Word 2010 or in the older VML."""

import re
from typing import NamedTuple

from processors.parsing.appearance.unseen import BLACK, Colour, is_unreadable
from processors.parsing.office_zip import Element
from processors.parsing.pasted_pages import Crop
from processors.parsing.word.colours import A, Palette, named_colour
from processors.parsing.word.styles import text_in

_PLACED = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_SHAPE = "{http://schemas.microsoft.com/office/word/2010/wordprocessingShape}"
VML = "{urn:schemas-microsoft-com:vml}"
RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_OLD_BOXES = (VML + "rect", VML + "roundrect")
DRAWINGS = (
    _PLACED + "anchor",
    _PLACED + "inline",
    VML + "shape",
    VML + "group",
    VML + "oval",
    *_OLD_BOXES,
)

_UNITS_PER_POINT = 12700
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75, "": 0.75}
MARGIN_POINTS = 72
# A thinner shape is a rule, and a narrower one a mark in the margin or a tick box.
LEAST_HEIGHT, _LEAST_WIDTH = 7, 18
_COLUMN_POINTS = 470


class Drawing(NamedTuple):
    """Holds sizes in points."""

    width: float
    height: float
    is_floating: bool
    fill: Colour | None
    # For a black box in front of the words, how far its top is below that of its paragraph.
    bar_top: float | None
    picture: str | None
    crop: Crop


def read_drawing(element: Element, palette: Palette) -> Drawing:
    drawing = _old(element) if str(element.tag).startswith(VML) else _new(element, palette)
    is_bar = (
        drawing.fill is not None
        and is_unreadable(drawing.fill, BLACK)
        and drawing.width >= _LEAST_WIDTH
        and drawing.height >= LEAST_HEIGHT
        and not text_in(element).strip()
    )
    return drawing if is_bar else drawing._replace(bar_top=None)


def _new(element: Element, palette: Palette) -> Drawing:
    extent = element.find(_PLACED + "extent")
    width, height = (
        0 if extent is None else _number(extent.get(side)) / _UNITS_PER_POINT for side in ("cx", "cy")
    )
    content, fill, top = f"{A}graphic/{A}graphicData/", None, None
    if (shape := element.find(f"{content}{_SHAPE}wsp/{_SHAPE}spPr")) is not None:
        own = next((each for each in shape if str(each.tag).endswith("Fill")), None)
        styled = element.find(f"{content}{_SHAPE}wsp/{_SHAPE}style/{A}fillRef[@idx='1']")
        fill = palette.painted(styled if own is None else own if own.tag == A + "solidFill" else None)
        outline, down = shape.find(A + "prstGeom"), element.find(_PLACED + "positionV")
        across = element.find(_PLACED + "positionH")
        origin = "column" if across is None else across.get("relativeFrom", "")
        offset = _number(element.findtext(f"{_PLACED}positionH/{_PLACED}posOffset")) / _UNITS_PER_POINT
        if (
            outline is not None
            and outline.get("prst") in ("rect", "roundRect")
            and element.get("behindDoc") not in ("1", "true")
            and element.find(_PLACED + "wrapNone") is not None
            and _reaches_column(origin, offset, width)
            and down is not None
            and down.get("relativeFrom") in ("paragraph", "line")
        ):
            top = _number(down.findtext(_PLACED + "posOffset")) / _UNITS_PER_POINT
    image, cut = (element.find(f"{content}{{*}}pic/{{*}}blipFill/{A}{name}") for name in ("blip", "srcRect"))
    left, upper, right, lower = (
        0 if cut is None else max(_number(cut.get(side)), 0) / 100_000 for side in "ltrb"
    )
    picture = None if image is None else image.get(RELATIONSHIP + "embed")
    return Drawing(
        width, height, element.tag == _PLACED + "anchor", fill, top, picture, (left, upper, right, lower)
    )


def _old(element: Element) -> Drawing:
    pairs = (rule.partition(":") for rule in element.get("style", "").split(";"))
    style = {name.strip(): value.strip() for name, _, value in pairs}
    # The members of a group are measured in units of the group's own.
    if next(element.iterancestors(VML + "group"), None) is not None:
        style = {}
    width, height = _points(style.get("width")), _points(style.get("height"))
    offset = _points(style.get("margin-left")) + _points(style.get("left"))
    floating, image = style.get("position") == "absolute", element.find(VML + "imagedata")
    varied = any(
        each.get("opacity") or each.get("type", "solid") != "solid" for each in element.findall(VML + "fill")
    )
    filled = element.get("filled") not in ("f", "false") and not varied and image is None
    fill = named_colour(element.get("fillcolor", "").partition(" ")[0]) if filled else None
    in_front = (
        floating
        and (element.tag in _OLD_BOXES or element.get("type") == "#_x0000_t202")
        and not style.get("z-index", "").startswith("-")
        and style.get("mso-position-vertical-relative", "text") in ("text", "line")
        and _reaches_column(style.get("mso-position-horizontal-relative", "text"), offset, width)
        and all(wrap.get("type", "none") == "none" for wrap in element.findall("{*}wrap"))
    )
    top = _points(style.get("margin-top")) + _points(style.get("top")) if in_front else None
    cuts = (
        "" if image is None else image.get(f"crop{side}", "") for side in ("left", "top", "right", "bottom")
    )
    left, upper, right, lower = (
        max(_number(cut.rstrip("f")), 0) / (65536 if "f" in cut else 1) for cut in cuts
    )
    picture = None if image is None else image.get(RELATIONSHIP + "id")
    return Drawing(width, height, floating, fill, top, picture, (left, upper, right, lower))


def _reaches_column(origin: str, offset: float, width: float) -> bool:
    left = offset - MARGIN_POINTS * (origin in ("page", "leftMargin", "left-margin-area"))
    return not origin.startswith("right") and _LEAST_WIDTH - width <= left < _COLUMN_POINTS


def _number(text: str | None) -> float:
    return float(text) if text and re.fullmatch(r"\s*-?(?:\d{1,15}(?:\.\d*)?|\.\d+)\s*", text) else 0


def _points(length: str | None) -> float:
    digits = (length or "").rstrip("ptincmx")
    return _number(digits) * _POINTS.get((length or "")[len(digits) :], 0)

"""Reads the size, the place and the picture of a drawing, in the markup of Word 2010 or in the older VML."""

import re
from typing import NamedTuple

from processors.parsing.appearance.boxes import EMU_PER_POINT
from processors.parsing.office_zip import Element, is_on, linked_id, local_name
from processors.parsing.pasted_pages import Crop, crop_in
from processors.parsing.word.styles import W

_PLACED = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
VML = "{urn:schemas-microsoft-com:vml}"
OLD_DRAWINGS = tuple(VML + name for name in ("shape", "group", "oval", "rect", "roundrect", "line"))
DRAWINGS = (_PLACED + "anchor", _PLACED + "inline", *OLD_DRAWINGS)

_IN_CELL = "{urn:schemas-microsoft-com:office:office}allowincell"
_NUMBER = re.compile(r"\s*+-?(?:\d{1,15}(?:\.\d*+)?|\.\d++)\s*+")
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75}
_OLD_ORIGINS = {f"{side}-margin-area": f"{side}Margin" for side in ("left", "right", "top", "bottom")}


class Position(NamedTuple):
    """Places a drawing along one axis."""

    # What it is measured from, such as "page", "margin" or "paragraph".
    origin: str = ""
    offset: float = 0
    # Such as "center". An aligned drawing has no offset.
    alignment: str = ""


class Drawing(NamedTuple):
    """Holds sizes in points."""

    width: float
    height: float
    is_floating: bool
    across: Position
    down: Position
    # Its place from back to front. The words of the page are at 0.
    depth: float
    # Whether words make way for it.
    wraps: bool
    picture: str | None
    crop: Crop


def read_drawing(element: Element) -> Drawing:
    drawing = _old(element) if element.tag in OLD_DRAWINGS else _new(element)
    leaves_cell = not is_on(element, "layoutInCell", default=True) or element.get(_IN_CELL) in ("f", "false")
    if leaves_cell or next(element.iterancestors(W + "tc"), None) is None:
        return drawing
    # Inside a table, the cell stands for the page and its margins.
    return drawing._replace(across=drawing.across._replace(origin=""), down=drawing.down._replace(origin=""))


def _new(element: Element) -> Drawing:
    extent, depth = element.find(_PLACED + "extent"), abs(number(element.get("relativeHeight"))) + 1
    width, height = (
        0 if extent is None else number(extent.get(side)) / EMU_PER_POINT for side in ("cx", "cy")
    )
    image = element.find("{*}graphic/{*}graphicData/{*}pic/{*}blipFill/{*}blip")
    is_floating = local_name(element) == "anchor"
    return Drawing(
        width,
        height,
        is_floating,
        _position(element, "positionH"),
        _position(element, "positionV"),
        (-1 / depth if is_on(element, "behindDoc") else depth) * is_floating,
        element.find(_PLACED + "wrapNone") is None,
        None if image is None else linked_id(image, "embed"),
        crop_in(element),
    )


def _position(element: Element, axis: str) -> Position:
    # A place that is given in percent comes again in points for older versions of Word.
    for found in (*element.iterfind(_PLACED + axis), *element.iterfind(f"*/{{*}}Fallback/{_PLACED}{axis}")):
        offset = number(found.findtext(_PLACED + "posOffset")) / EMU_PER_POINT
        return Position(found.get("relativeFrom", ""), offset, found.findtext(_PLACED + "align") or "")
    return Position()


def _old(element: Element) -> Drawing:
    # The members of a group are measured in units of the group's own.
    style = css_style(element) if next(element.iterancestors(VML + "group"), None) is None else {}
    image, is_floating = element.find(VML + "imagedata"), style.get("position") == "absolute"
    cuts = (
        "" if image is None else image.get(f"crop{side}", "") for side in ("left", "top", "right", "bottom")
    )
    left, top, right, bottom = (
        max(number(cut.rstrip("f")), 0) / (65536 if "f" in cut else 1) for cut in cuts
    )
    return Drawing(
        points(style.get("width")),
        points(style.get("height")),
        is_floating,
        _old_position(style, "horizontal", "left"),
        _old_position(style, "vertical", "top"),
        (number(style.get("z-index")) or 1) * is_floating,
        not is_floating or any(wrap.get("type", "none") != "none" for wrap in element.iterfind("{*}wrap")),
        None if image is None else linked_id(image),
        (left, top, right, bottom),
    )


def _old_position(style: dict[str, str], axis: str, side: str) -> Position:
    origin, alignment = style.get(f"mso-position-{axis}-relative", ""), style.get(f"mso-position-{axis}", "")
    offset = points(style.get(f"margin-{side}")) + points(style.get(side))
    return Position(_OLD_ORIGINS.get(origin, origin), offset, alignment.replace("absolute", ""))


def number(text: str | None) -> float:
    return float(text) if text and _NUMBER.fullmatch(text) else 0


def points(length: str | None, bare: float = _POINTS["px"]) -> float:
    """Takes the points in each unit of a `bare` number, which is a pixel in VML."""
    if length and length[-2:] in _POINTS:
        return number(length[:-2]) * _POINTS[length[-2:]]
    return number(length) * bare


def css_style(shape: Element) -> dict[str, str]:
    pairs = (rule.partition(":") for rule in shape.get("style", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}

"""Reads what drawings do to words, as far as that can be told without laying the pages out."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from processors.parsing.appearance.unseen import BLACK, WHITE, Colour, is_unreadable
from processors.parsing.office_zip import Element
from processors.parsing.pasted_pages import Crop
from processors.parsing.word.colours import A, Palette, named_colour
from processors.parsing.word.styles import FALLBACK, W, text_in

_PLACED = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_SHAPE = "{http://schemas.microsoft.com/office/word/2010/wordprocessingShape}"
_VML = "{urn:schemas-microsoft-com:vml}"
RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_OLD_BOXES = (_VML + "rect", _VML + "roundrect")
DRAWINGS = (
    _PLACED + "anchor",
    _PLACED + "inline",
    _VML + "shape",
    _VML + "group",
    _VML + "oval",
    *_OLD_BOXES,
)

_UNITS_PER_POINT = 12700
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75, "": 0.75}
_MARGIN_POINTS = 72
# A thinner shape is a rule, and a narrower one a mark in the margin or a tick box.
_LEAST_HEIGHT, _LEAST_WIDTH = 7, 18
_LINE_POINTS, _LINE_CHARS, _PARAGRAPH_GAP, _LEAST_OVERLAP = 14, 85, 8, 5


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
    drawing = _old(element) if str(element.tag).startswith(_VML) else _new(element, palette)
    is_bar = (
        drawing.fill is not None
        and is_unreadable(drawing.fill, BLACK)
        and drawing.width >= _LEAST_WIDTH
        and drawing.height >= _LEAST_HEIGHT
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
        if (
            outline is not None
            and outline.get("prst") in ("rect", "roundRect")
            and element.get("behindDoc") not in ("1", "true")
            and element.find(_PLACED + "wrapNone") is not None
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
    floating, image = style.get("position") == "absolute", element.find(_VML + "imagedata")
    varied = any(
        each.get("opacity") or each.get("type", "solid") != "solid" for each in element.findall(_VML + "fill")
    )
    filled = element.get("filled") not in ("f", "false") and not varied and image is None
    fill = named_colour(element.get("fillcolor", "").partition(" ")[0]) if filled else None
    in_front = (
        floating
        and (element.tag in _OLD_BOXES or element.get("type") == "#_x0000_t202")
        and not style.get("z-index", "").startswith("-")
        and style.get("mso-position-vertical-relative", "text") in ("text", "line")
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
    width, height = _points(style.get("width")), _points(style.get("height"))
    return Drawing(width, height, floating, fill, top, picture, (left, upper, right, lower))


def _number(text: str | None) -> float:
    return float(text) if text and re.fullmatch(r"\s*-?(?:\d{1,15}(?:\.\d*)?|\.\d+)\s*", text) else 0


def _points(length: str | None) -> float:
    digits = (length or "").rstrip("ptincmx")
    return _number(digits) * _POINTS.get((length or "")[len(digits) :], 0)


class Bars:
    """Follows black boxes down from the paragraphs that they are anchored in, by an estimate of each one's height."""

    def __init__(self) -> None:
        self._reach = 0.0

    def lie_on(self, characters: int, drawings: Iterable[Drawing]) -> bool:
        """Says whether one lies on the next paragraph. Call it once for each, in order."""
        height = _LINE_POINTS * (characters // _LINE_CHARS + 1)
        covered = self._reach >= _LINE_POINTS
        for drawing in drawings:
            if (top := drawing.bar_top) is not None and min(top + drawing.height, height) - max(
                top, 0
            ) >= _LEAST_OVERLAP:
                covered, self._reach = True, max(self._reach, top + drawing.height)
        self._reach -= height + _PARAGRAPH_GAP
        return covered


class Pages:
    """Tells what floats on a paragraph's page, by the page breaks that were typed or that Word last saw."""

    def __init__(self, root: Element, palette: Palette, margins: Callable[[], list[Element]]) -> None:
        self._root, self._palette, self._margins = root, palette, margins
        background = root.find(W + "background")
        plain = background is None or (
            not len(background) and named_colour(background.get(W + "color")) in (None, WHITE)
        )
        self.ground = WHITE if plain else None

    def may_have_backdrop(self, paragraph: Element) -> bool:
        return self._has_backdrop_everywhere or any(self._floating.get(paragraph, ()))

    def has_bar(self, paragraph: Element) -> bool:
        return any(
            drawing.bar_top is not None for page in self._floating.get(paragraph, ()) for drawing in page
        )

    @cached_property
    def _has_backdrop_everywhere(self) -> bool:
        """A header's picture that is taller than the margin lies behind the body, unless it is a watermark."""
        return any(
            drawing.height > _MARGIN_POINTS and drawing.width > _MARGIN_POINTS
            for part in self._margins()
            for element in part.iter(DRAWINGS)
            if element.find(_VML + "textpath") is None
            and (drawing := read_drawing(element, self._palette)).is_floating
        )

    @cached_property
    def _floating(self) -> dict[Element, list[list[Drawing]]]:
        """Returns the drawings on each page that each paragraph reaches."""
        found: dict[Element, list[list[Drawing]]] = {}
        page: list[Drawing] = []
        for paragraph in self._root.iter(W + "p"):
            if next(paragraph.iterancestors(W + "p", FALLBACK), None) is not None:
                continue
            drawings = (read_drawing(element, self._palette) for element in paragraph.iter(DRAWINGS))
            own = [
                each
                for each in drawings
                if each.is_floating and min(each.width, each.height) >= _LEAST_HEIGHT
            ]
            page += own
            found[paragraph] = [page]
            breaks = paragraph.iter(W + "br", W + "lastRenderedPageBreak")
            if any(each.tag != W + "br" or each.get(W + "type") == "page" for each in breaks):
                found[paragraph].append(page := own)
        return found

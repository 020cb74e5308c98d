"""Lists what a page draws beside its words, and in which ink it draws those. All is in the PDF's own plane."""

import ctypes
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from processors.parsing.appearance.unseen import WHITE, Colour, is_unreadable
from processors.parsing.pages.geometry import Affine, Rect
from processors.parsing.pages.ticks import is_box_shaped
from processors.parsing.pdf.paths import Clips, outlines

# A page with more paths may have its letters in outline.
OUTLINED_GLYPHS = 200
_THICKEST_RULE = 3.2
# A longer path is a drawing, and a page with more paths is a map.
_MOST_POINTS, _MOST_PATHS = 4000, 4000
_MOST_POINTS_OF_A_BOX = 110
_DEEPEST = 40
_INVISIBLE = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_STROKED = (pdfium.FPDF_TEXTRENDERMODE_STROKE, pdfium.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_FIELD_HEIGHT = 60


@dataclass(frozen=True, slots=True)
class Patch:
    """Describes an area that is painted. A picture has no one colour."""

    rect: Rect
    order: float
    colour: Colour | None = None
    # The objects that paint it. An annotation has none.
    handles: tuple[Any, ...] = ()


@dataclass(frozen=True, slots=True)
class Writing:
    """Describes an object that draws text. The text layer of a scan has no ink."""

    handles: tuple[Any, ...]
    order: int
    ink: Colour | None
    is_clipped: bool


@dataclass
class Drawing:
    rules: list[Rect] = field(default_factory=list)
    # These part the cells of a shaded table, and strike nothing.
    white_rules: list[Rect] = field(default_factory=list)
    boxes: list[Rect] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    pictures: list[Patch] = field(default_factory=list)
    # By the object's address.
    writings: dict[int, Writing] = field(default_factory=dict)
    # Around the text that may not show even on bare paper: it is white, inkless, clipped, or on a layer.
    faint: list[Rect] = field(default_factory=list)
    # Small drawings of their own with text in them, which is what becomes of a printed form's fields.
    insets: list[Rect] = field(default_factory=list)
    paths: int = 0


class _Within(NamedTuple):
    """Says what the drawings around an object do to it."""

    to_page: Affine = Affine()
    depth: int = 0
    on_layer: bool = False
    clip: Rect | None = None


def read_drawing(page: pypdfium2.PdfPage) -> Drawing:
    reader = _Reader()
    reader.read(pdfium.FPDFPage_GetObject, page.raw, pdfium.FPDFPage_CountObjects(page), _Within())
    return reader.drawing


class _Reader:
    def __init__(self) -> None:
        self.drawing, self._order = Drawing(), 0
        self._clips = Clips()
        self._strips: Patch | None = None
        self._floats, self._integers = (
            [ctypes.c_float() for _ in range(4)],
            [ctypes.c_uint() for _ in range(4)],
        )
        self._name, self._length = (ctypes.c_ushort * 8)(), ctypes.c_ulong()

    def read(self, get: Any, parent: Any, count: int, within: _Within) -> None:
        drawing, to_page = self.drawing, within.to_page
        for index in range(count):
            shape = get(parent, index)
            self._order += 1
            match pdfium.FPDFPageObj_GetType(shape):
                case pdfium.FPDF_PAGEOBJ_TEXT:
                    self._writing(shape, within)
                case pdfium.FPDF_PAGEOBJ_PATH:
                    self._path(shape, to_page)
                case pdfium.FPDF_PAGEOBJ_FORM if within.depth < _DEEPEST:
                    self._form(shape, within)
                case kind:
                    drawing.patches.append(
                        patch := Patch(self._bounds(shape, to_page), self._order, None, (shape,))
                    )
                    if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                        drawing.pictures.append(patch)
                        drawing.rules += [patch.rect] * _is_thin(patch.rect)

    def _writing(self, shape: Any, within: _Within) -> None:
        mode, clip = (
            pdfium.FPDFTextObj_GetTextRenderMode(shape),
            self._clips.around(shape, within.to_page, within.clip),
        )
        ink = None if mode in _INVISIBLE else self._colour(shape, mode in _STROKED)
        is_clipped = False
        if clip:
            inner = self._bounds(shape, within.to_page)
            is_clipped = not (clip.holds(*inner[:2]) and clip.holds(*inner[2:]))
        self.drawing.writings[ctypes.addressof(shape.contents)] = Writing(
            (shape,), self._order, ink, is_clipped
        )
        if ink is None or min(ink) > 200 or is_clipped or within.on_layer or self._is_on_a_layer(shape):
            self.drawing.faint.append(self._bounds(shape, within.to_page))

    def _form(self, shape: Any, within: _Within) -> None:
        written, rect = len(self.drawing.writings), self._bounds(shape, within.to_page)
        inner = _Within(
            _matrix(shape).then(within.to_page),
            within.depth + 1,
            within.on_layer or self._is_on_a_layer(shape),
            self._clips.around(shape, within.to_page, within.clip),
        )
        self.read(pdfium.FPDFFormObj_GetObject, shape, pdfium.FPDFFormObj_CountObjects(shape), inner)
        if len(self.drawing.writings) > written and min(rect.width, rect.height) < _FIELD_HEIGHT:
            self.drawing.insets.append(rect)

    def _strip(self, strip: Patch) -> None:
        """Makes one patch of thin ones that are laid side by side."""
        last, self._strips = self._strips, strip
        if last and last.colour == strip.colour and len(last.handles) < _MOST_POINTS:
            both = Rect.hull((last.rect, strip.rect))
            if both.width * both.height < 1.05 * sum(e.rect.width * e.rect.height for e in (last, strip)):
                self._strips = Patch(both, strip.order, strip.colour, last.handles + strip.handles)
                if min(both.width, both.height) > 1.5 * _THICKEST_RULE:
                    grows = self.drawing.patches[-1:] == [last]
                    self.drawing.patches[len(self.drawing.patches) - grows :] = [self._strips]

    def _path(self, shape: Any, to_page: Affine) -> None:
        drawing, filling, stroking = self.drawing, ctypes.c_int(), ctypes.c_int()
        drawing.paths += 1
        pdfium.FPDFPath_GetDrawMode(shape, filling, stroking)
        fill = self._colour(shape, False) if filling else None
        stroke = self._colour(shape, True) if stroking else None
        bounds, count = self._bounds(shape, to_page), pdfium.FPDFPath_CountSegments(shape)
        if _is_thin(bounds):
            if fill or stroke:
                (drawing.rules if _shows(fill) or _shows(stroke) else drawing.white_rules).append(bounds)
                self._strip(Patch(bounds, self._order, fill or stroke, (shape,)))
            return
        if fill:
            drawing.patches.append(Patch(bounds, self._order, fill, (shape,)))
        if count > _MOST_POINTS or drawing.paths > _MOST_PATHS:
            return
        matrix = _matrix(shape).then(to_page)
        pdfium.FPDFPageObj_GetStrokeWidth(shape, width := self._floats[0])
        thickness = width.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
        if stroke and thickness > _THICKEST_RULE:
            drawing.patches.append(Patch(bounds, self._order, stroke, (shape,)))
            stroke = None
        for points, is_straight in outlines(partial(pdfium.FPDFPath_GetPathSegment, shape), count, matrix):
            whole = Rect.around(points)
            if (
                is_box_shaped(whole)
                and 3 < len(points) < _MOST_POINTS_OF_A_BOX
                and (_shows(fill) or _shows(stroke))
            ):
                drawing.boxes += [whole] * (not is_straight or _is_square(points, whole))
            if is_straight and _shows(stroke):
                drawing.rules += filter(_is_thin, (Rect.around([*ends]) for ends in pairwise(points)))
            elif is_straight and _shows(fill) and _is_thin(whole):
                drawing.rules.append(whole)

    def _bounds(self, shape: Any, to_page: Affine) -> Rect:
        pdfium.FPDFPageObj_GetBounds(shape, *self._floats)
        return to_page.rect(*(each.value for each in self._floats))

    def _colour(self, shape: Any, of_stroke: bool) -> Colour | None:
        """Returns None for paint that is all but transparent."""
        red, green, blue, alpha = self._integers
        get = pdfium.FPDFPageObj_GetStrokeColor if of_stroke else pdfium.FPDFPageObj_GetFillColor
        if not get(shape, red, green, blue, alpha):
            return 0, 0, 0
        return (red.value, green.value, blue.value) if alpha.value > 12 else None

    def _is_on_a_layer(self, shape: Any) -> bool:
        for index in range(pdfium.FPDFPageObj_CountMarks(shape)):
            mark = pdfium.FPDFPageObj_GetMark(shape, index)
            pdfium.FPDFPageObjMark_GetName(mark, self._name, ctypes.sizeof(self._name), self._length)
            if self._length.value == 6 and bytes(self._name)[:4] == "OC".encode("utf-16-le"):
                return True
        return False


def _matrix(shape: Any) -> Affine:
    pdfium.FPDFPageObj_GetMatrix(shape, matrix := pdfium.FS_MATRIX())
    return Affine(*(getattr(matrix, name) for name in "abcdef"))


def _is_thin(rect: Rect) -> bool:
    return min(rect.width, rect.height) <= _THICKEST_RULE < max(rect.width, rect.height)


def _is_square(points: list[tuple[float, float]], whole: Rect) -> bool:
    corners = [(x, y) for x in (whole.left, whole.right) for y in (whole.top, whole.bottom)]
    return all(any(abs(x - a) + abs(y - b) < 1 for a, b in points) for x, y in corners)


def _shows(colour: Colour | None) -> bool:
    return colour is not None and not is_unreadable(colour, WHITE)

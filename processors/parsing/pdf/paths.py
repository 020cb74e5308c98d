"""Reads the points of a PDF's paths, and the bounds that its clips set."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2.raw as pdfium

from processors.parsing.pages.geometry import Affine, Rect

# In points. A cell often shaves the tails off its letters.
_SLACK = 3


def outlines(
    segment_at: Callable[[int], Any], count: int, matrix: Affine
) -> Iterator[tuple[list[tuple[float, float]], bool]]:
    """Yields the points of each part of a path, and whether it has no curve."""
    points, is_straight, x, y = list[tuple[float, float]](), True, ctypes.c_float(), ctypes.c_float()
    for segment in map(segment_at, range(count)):
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_MOVETO and points:
            yield points, is_straight
            points, is_straight = [], True
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.point(x.value, y.value))
        is_straight &= kind != pdfium.FPDF_SEGMENT_BEZIERTO
    if points:
        yield points, is_straight


class Clips:
    """Measures each clip of a page once, since many objects have the same."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], Rect] = {}
        self._x, self._y = ctypes.c_float(), ctypes.c_float()

    def around(self, shape: Any, to_page: Affine, outer: Rect | None) -> Rect | None:
        """Returns the rectangle outside which nothing of the object shows, if there is one."""
        clip = pdfium.FPDFPageObj_GetClipPath(shape)
        if (count := pdfium.FPDFClipPath_CountPaths(clip)) < 1:
            return outer
        # Clips nest, so two opposite corners of the innermost tell one from another.
        key = (self._point(clip, count - 1, 0), self._point(clip, count - 1, 2), count, to_page, outer)
        if key not in self._known:
            rects = [outer] if outer else []
            for index in range(count):
                segment_at = partial(pdfium.FPDFClipPath_GetPathSegment, clip, index)
                parts = outlines(segment_at, pdfium.FPDFClipPath_CountPathSegments(clip, index), to_page)
                points = [point for part, _ in parts for point in part] or [(0, 0)]
                rects.append(Rect.around(points).grown(_SLACK, _SLACK))
            lefts, tops, rights, bottoms = zip(*rects, strict=True)
            self._known[key] = Rect(max(lefts), max(tops), min(rights), min(bottoms))
        return self._known[key]

    def _point(self, clip: Any, path: int, index: int) -> tuple[float, float]:
        pdfium.FPDFPathSegment_GetPoint(
            pdfium.FPDFClipPath_GetPathSegment(clip, path, index), self._x, self._y
        )
        return self._x.value, self._y.value

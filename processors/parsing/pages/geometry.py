"""Holds rectangles and their transformations. Distances are in points from the top left, with the text upright."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Rows of columns of blue, green and red.
Pixels = NDArray[np.uint8]
# OCR shrinks anything longer.
LONG_SIDE_PIXELS = 2000


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def grown(self, across: float, down: float) -> "Rect":
        return Rect(self.left - across, self.top - down, self.right + across, self.bottom + down)

    @classmethod
    def around(cls, points: list[tuple[float, float]]) -> "Rect":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def hull(cls, rects: Iterable["Rect"]) -> "Rect":
        return cls.around([corner for rect in rects for corner in (rect[:2], rect[2:])])


class Affine(NamedTuple):
    """Maps (x, y) to (ax + cy + e, bx + dy + f), as a PDF's matrices do."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, e, f = self
        return a * x + c * y + e, b * x + d * y + f

    def rect(self, left: float, top: float, right: float, bottom: float) -> Rect:
        """Returns the smallest rectangle around the image of this one."""
        a, b, c, d, e, f = self
        x, y = (left + right) / 2, (top + bottom) / 2
        across, down = abs(right - x), abs(bottom - y)
        x, y = a * x + c * y + e, b * x + d * y + f
        across, down = abs(a) * across + abs(c) * down, abs(b) * across + abs(d) * down
        return Rect(x - across, y - down, x + across, y + down)

    def then(self, other: "Affine") -> "Affine":
        turned = other._replace(e=0, f=0).point
        return Affine(*turned(self.a, self.b), *turned(self.c, self.d), *other.point(self.e, self.f))

    def inverse(self) -> "Affine":
        scale = self.a * self.d - self.b * self.c
        turn = Affine(self.d / scale, -self.b / scale, -self.c / scale, self.a / scale)
        return Affine(e=-self.e, f=-self.f).then(turn)

    @classmethod
    def turn(cls, radians: float) -> "Affine":
        cosine, sine = round(math.cos(radians), 12), round(math.sin(radians), 12)
        return cls(cosine, sine, -sine, cosine)


@dataclass(frozen=True)
class Picture:
    """Holds a page as a viewer shows it."""

    pixels: Pixels

    def within(self, shares: Rect) -> Pixels:
        """Takes a rectangle in shares of the page's width and height. The result is a view, and can be painted."""
        height, width = self.pixels.shape[:2]
        rows = slice(max(round(shares.top * height), 0), max(round(shares.bottom * height), 0))
        return self.pixels[rows, max(round(shares.left * width), 0) : max(round(shares.right * width), 0)]


def overlaps(these: list[Rect], those: list[Rect]) -> dict[int, list[int]]:
    """Returns, for each of these that overlaps any of those, their positions."""
    found: dict[int, list[int]] = {}
    if these and those:
        left, top, right, bottom = np.array(these).T
        for position, other in enumerate(those):
            meets = (left < other.right) & (right > other.left) & (top < other.bottom) & (bottom > other.top)
            for index in np.flatnonzero(meets).tolist():
                found.setdefault(index, []).append(position)
    return found

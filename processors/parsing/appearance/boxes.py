"""Measures the boxes of Office's drawings, in points from the top left."""

from typing import NamedTuple

from processors.parsing.office_zip import Element

EMU_PER_POINT = 12_700


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return max(self.right - self.left, 0)

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 0)

    def overlap(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def hull(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def meets(self, other: "Box") -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )

    def share_under(self, other: "Box") -> float:
        shared = self.overlap(other)
        return shared.width * shared.height / (self.width * self.height or 1)

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)


class Placing(NamedTuple):
    """Maps the units in which the members of a group are measured onto the page."""

    scale: tuple[float, float] = (1 / EMU_PER_POINT, 1 / EMU_PER_POINT)
    shift: tuple[float, float] = (0, 0)

    def place(self, box: Box) -> Box:
        return Box(*(at * self.scale[side % 2] + self.shift[side % 2] for side, at in enumerate(box)))

    def inside(self, inner: Box, outer: Box) -> "Placing":
        """Returns the placing in a group whose members fill `inner`, and which fills `outer` on the page."""
        if not (inner.width and inner.height):
            return self
        scale = outer.width / inner.width, outer.height / inner.height
        return Placing(scale, (outer.left - inner.left * scale[0], outer.top - inner.top * scale[1]))


def frame_box(frame: Element | None, corner: str = "off", size: str = "ext") -> Box:
    """Reads the box that a shape's `xfrm` gives, in the units of its group."""

    def number(tag: str, name: str) -> float:
        found = None if frame is None else frame.find(f"{{*}}{tag}")
        return 0 if found is None else float(found.get(name, "0"))

    left, top = number(corner, "x"), number(corner, "y")
    return Box(left, top, left + number(size, "cx"), top + number(size, "cy"))

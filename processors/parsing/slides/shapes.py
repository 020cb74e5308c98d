"""Lists a slide's shapes from back to front, each with what it inherits from its layout and its master."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import cos, radians, sin
from typing import NamedTuple

from processors.parsing.appearance.bars import RECTANGLES, line_weight, thick_line
from processors.parsing.appearance.boxes import Box, Placing, frame_box
from processors.parsing.appearance.fills import CLEAR, UNKNOWN, Fill, Palette
from processors.parsing.office_zip import Element, is_on, local_name

_FRAMES = ("{*}spPr/{*}xfrm", "{*}grpSpPr/{*}xfrm", "{*}xfrm")
_MARK = "*/{*}nvPr/{*}ph"
_ROLES = {"ctrTitle": "title", "title": "title", "dt": "dt", "ftr": "ftr", "hdr": "hdr", "sldNum": "sldNum"}


@dataclass(frozen=True, slots=True)
class Shape:
    # Its own element, and then those that it inherits from.
    chain: tuple[Element, ...]
    # A placeholder's kind, such as "title" or "body". Empty for any other shape.
    role: str
    box: Box
    fill: Fill
    # In degrees, clockwise.
    turn: float = 0
    is_hidden: bool = False
    is_animated: bool = False
    # A thick line, whose box and fill are those of its stroke.
    is_stroke: bool = False

    def find(self, path: str) -> Iterator[Element]:
        return (found for element in self.chain for found in element.iterfind(path))

    @property
    def outline(self) -> Box:
        """Returns the upright box around the shape as it is turned."""
        across, down = abs(cos(radians(self.turn))), abs(sin(radians(self.turn)))
        left, top, right, bottom = box = self.box
        wider = (box.width * across + box.height * down - box.width) / 2
        taller = (box.width * down + box.height * across - box.height) / 2
        return Box(left - wider, top - taller, right + wider, bottom + taller)

    @property
    def solid(self) -> Box | None:
        """Returns a box through which nothing behind the shape is seen, if there is one."""
        form = next(self.find("{*}spPr/{*}prstGeom"), None)
        name = "" if form is None else form.get("prst", "")
        if not self.fill.is_opaque or self.is_animated or 3 < self.turn % 90 < 87:
            return None
        left, top, right, bottom = box = self.outline
        if name == "ellipse":
            across, down = box.width * 0.146, box.height * 0.146
            return Box(left + across, top + down, right - across, bottom - down)
        is_drawn = next(self.find("{*}spPr/{*}custGeom"), None) is not None
        return box if self.is_stroke or name in RECTANGLES or not (name or is_drawn) else None


class _Group(NamedTuple):
    """Holds what the members of a group take from it."""

    placing: Placing = Placing()
    fill: Fill = CLEAR
    turn: float = 0
    is_hidden: bool = False
    is_animated: bool = False


def read_shapes(page: Element, templates: list[Element], palette: Palette) -> Iterator[Shape]:
    """Takes a slide, with its layout and its master as `templates`."""
    animated = {target.get("spid") for target in page.iterfind("{*}timing//{*}spTgt")}
    placeholders = [_placeholders(template) for template in templates]

    def members(tree: Element, group: _Group) -> Iterator[Shape]:
        for element in tree:
            kind = local_name(element)
            if kind == "AlternateContent":
                yield from (shape for choice in element[:1] for shape in members(choice, group))
            if kind not in ("sp", "cxnSp", "pic", "graphicFrame", "grpSp"):
                continue
            chain, role = _inherited(element, placeholders)
            names = element.find("*/{*}cNvPr")
            frame = next(
                (f for each in chain for path in _FRAMES if (f := each.find(path)) is not None), None
            )
            shape = Shape(
                chain,
                role,
                group.placing.place(frame_box(frame)),
                _fill(chain, group, palette),
                group.turn + (0 if frame is None else float(frame.get("rot", "0")) / 60_000),
                group.is_hidden or is_on(names, "hidden"),
                group.is_animated or (names is not None and names.get("id") in animated),
            )
            if kind == "grpSp":
                yield from members(element, _inside(shape, frame, group))
            elif stroke := thick_line(shape.box, line_weight(element)):
                yield replace(shape, box=stroke, fill=palette.of_line(element), is_stroke=True)
            elif kind != "cxnSp":
                yield shape

    for tree in page.iterfind("{*}cSld/{*}spTree"):
        yield from members(tree, _Group())


def _inside(shape: Shape, frame: Element | None, around: _Group) -> _Group:
    placing = around.placing.inside(frame_box(frame, "chOff", "chExt"), shape.box)
    return _Group(placing, shape.fill, shape.turn, shape.is_hidden, shape.is_animated)


def _fill(chain: tuple[Element, ...], group: _Group, palette: Palette) -> Fill:
    if local_name(chain[0]) in ("pic", "graphicFrame") or is_on(chain[0], "useBgFill"):
        return UNKNOWN
    return palette.of_shape(chain, group.fill)


def _placeholders(template: Element) -> dict[str, Element]:
    """Returns the template's placeholders, by their numbers and by their roles."""
    found: dict[str, Element] = {}
    for shape in template.iterfind("{*}cSld/{*}spTree/{*}sp"):
        for mark in shape.iterfind(_MARK):
            found.setdefault(mark.get("idx", "0"), shape)
            found.setdefault(_role(mark), shape)
    return found


def _inherited(element: Element, templates: list[dict[str, Element]]) -> tuple[tuple[Element, ...], str]:
    if (mark := element.find(_MARK)) is None:
        return (element,), ""
    role, chain = _role(mark), [element]
    for template in templates:
        # Only the layout is matched by number. The master has one placeholder for each role.
        by_number = template is not templates[-1] and role == "body" and mark.get("idx", "0") in template
        if (parent := template.get(mark.get("idx", "0") if by_number else role)) is not None:
            chain.append(parent)
    return tuple(chain), role


def _role(mark: Element) -> str:
    return _ROLES.get(mark.get("type", ""), "body")

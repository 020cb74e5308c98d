"""Finds the positioned boxes that lie over words and hide them, and those that lie behind words as their ground."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from processors.parsing.appearance.bars import is_label
from processors.parsing.appearance.colours import is_dark
from processors.parsing.appearance.unseen import WHITE, Colour, is_unreadable
from processors.parsing.html.cascade import Cascade
from processors.parsing.html.colours import LEAST_BLUR, blur_of, is_painted
from processors.parsing.html.declarations import colour, pixels
from processors.parsing.html.lines import Lines, Passage, edges, length, width_of
from processors.parsing.html.media import SCREEN_WIDTH
from processors.parsing.html.styles import Style, Styles

# With one of these, a box is not the plain rectangle that its offsets give, or not for long.
_ALTERING = {"transform", "scale", "translate", "rotate", "clip-path", "mask", "mask-image", "filter"}
_ALTERING |= {"mix-blend-mode", "animation-name", "transition"}
_PASSING = re.compile(r"(?i)(?<!down)(?<!up)load|spinner|skeleton|splash|modal|curtain")
_PICTURES = ("img", "svg", "video", "canvas", "picture")
_OPAQUE = 0.95
# A box that is no wider than this many letters is an icon, a bullet or a rule down the side.
_ICON = 1.5
# The share of its distance from the top by which a line may be misplaced.
_DOUBT = 0.04
# Stands for a block's height until its lines are laid out.
_TALL = 10_000
_LAYOUT_COST = 20


class _Box(NamedTuple):
    node: LexborNode
    # Names the pseudo-element, if it is one.
    side: str
    style: Style


class Layers:
    def __init__(self, cascade: Cascade) -> None:
        self._cascade, self._styles = cascade, Styles(cascade, {})
        self._known: dict[int, tuple[Style, LexborNode, float]] = {}
        # Holds the text nodes and the fields that a box hides.
        self.covered: set[int] = set()
        # Holds the colour of what lies behind an element's words, or None if it is unknown.
        self.grounds: dict[int, Colour | None] = {}
        boxes = defaultdict(list)
        for box in self._boxes():
            holder = box.node if box.side else box.node.parent
            if holder is not None and holder.is_element_node:
                boxes[self._place(holder)[1].mem_id].append(box)
        for block, inside in boxes.items():
            self._judge(self._known[block][1], inside)

    def _boxes(self) -> Iterator[_Box]:
        for node, side, declared in self._cascade.positioned():
            is_picture = not side and (node.tag in _PICTURES or (node.child and node.child.tag in _PICTURES))
            is_made = not side or declared.get("content", "none") not in ("none", "normal")
            if is_made and (is_picture or is_painted(declared) or "backdrop-filter" in declared):
                parent = self._place(node if side else node.parent or node)[0]
                style = self._styles.compute("div", declared, parent, opened=False)
                if not style.is_gone and not style.is_invisible:
                    yield _Box(node, side, style)

    def _place(self, node: LexborNode) -> tuple[Style, LexborNode, float]:
        """Returns an element's style, the block from which the boxes in it are placed, and its width."""
        if node.mem_id not in self._known:
            above = node.parent
            parent, block, room = (
                self._place(above) if above and above.is_element_node else (Style(), node, SCREEN_WIDTH)
            )
            style = self._styles.of(node, node.tag or "", node.attributes, parent, opened=True)
            holds = style.declared.get("position", "static") != "static" or "transform" in style.declared
            self._known[node.mem_id] = style, node if holds else block, width_of(style, room)
        return self._known[node.mem_id]

    def _judge(self, block: LexborNode, boxes: list[_Box]) -> None:
        style, _, width = self._place(block)
        is_page = block.tag in ("html", "body")
        lines = None
        for box in boxes:
            across, down = _extent(box, "left", "right", width), _extent(box, "top", "bottom", _TALL)
            size, paint = box.style.font_pixels, _paint(box)
            if (across and across[1] <= _ICON * size) or (down and down[1] < size / 2):
                continue
            fills = _spans(box, across, width) and _spans(box, down, _TALL)
            is_behind = (pixels(box.style.declared.get("z-index")) or 0) < 0
            if is_behind or box.side or not is_page:
                self._lay_ground(
                    block, paint if fills and is_behind and not is_painted(style.declared) else None
                )
            if paint is None or is_behind or not (across and down) or not is_label(_words(box)):
                continue
            # A box that fills the page is taken away by a script, and another file's rules may move anything.
            if is_page and (down[1] > _TALL / 2 or self._cascade.is_partial):
                continue
            # A coloured box on part of a block is a design's own, and was placed to miss the words.
            if fills or not style.is_block or is_dark(paint) or is_unreadable(paint, WHITE):
                if lines is None:
                    lines = Lines(self._styles, block, style, width)
                    self._cascade.spend(_LAYOUT_COST * lines.visited)
                self._cascade.spend(len(lines.passages))
                self.covered.update(node for passage in _under(box, lines, fills) for node in passage.nodes)

    def _lay_ground(self, block: LexborNode, paint: Colour | None) -> None:
        # The body's own colour lies behind every box.
        node = (block.last_child or block) if block.tag == "html" else block
        self.grounds[node.mem_id] = None if node.mem_id in self.grounds else paint


def _words(box: _Box) -> str:
    return box.style.declared["content"].strip("\"'█ ") if box.side else box.node.text().replace("\xa0", " ")


def _paint(box: _Box) -> Colour | None:
    """Returns the colour of a box that stays where it is put, and through which nothing can be read."""
    declared = box.style.declared
    opacity = pixels(declared.get("opacity", "1"), 1) or 0
    if (
        declared["position"] == "fixed"
        or opacity < _OPAQUE
        or declared.get("border-radius") in ("50%", "100%")
        or any(declared.get(name, "none") not in ("none", "normal") for name in _ALTERING)
        or _PASSING.search(f"{box.node.attrs.get('class')} {box.node.id}")
    ):
        return None
    fill = declared.get("background-color", "transparent")
    paint = box.style.colours.ink if fill == "currentcolor" else colour(fill)
    is_frosted = blur_of(declared.get("backdrop-filter", "")) >= LEAST_BLUR * box.style.font_pixels
    return paint[0] if paint and (paint[1] >= _OPAQUE or is_frosted) else None


def _extent(box: _Box, near: str, far: str, whole: float) -> tuple[float | None, float] | None:
    """Returns where a box starts along one axis, if it says, and how long it is."""
    names = (near, far, "width" if near == "left" else "height")
    start, end, size = (length(box.style.declared.get(name), box.style, whole) for name in names)
    if size is None:
        return None if start is None or end is None else (start, whole - start - end)
    return whole - end - size if start is None and end is not None else start, size


def _spans(box: _Box, extent: tuple[float | None, float] | None, whole: float) -> bool:
    if extent is None or (extent[0] is None and box.side != "before"):
        return False
    start, slack = extent[0] or 0, box.style.font_pixels / 2
    return start <= slack and start + extent[1] >= whole - slack


def _under(box: _Box, lines: Lines, fills: bool) -> Iterator[Passage]:
    if box.node.mem_id not in lines.starts:
        return
    x, y, level = lines.starts[box.node.mem_id]
    if box.side:
        z_index = pixels(box.style.declared.get("z-index")) or 0
        level = z_index, 0 if box.side == "before" else lines.visited + 1
    left, across = _extent(box, "left", "right", lines.width) or (0, 0)
    top, down = _extent(box, "top", "bottom", lines.height) or (0, 0)
    # With no offsets, it stands after the words.
    if box.side == "after" and top is None and left is None:
        return
    # A box that stands in the flow or hangs from the bottom moves with the lines.
    is_from_top = length(box.style.declared.get("top"), box.style, 1) is not None
    margin = edges(box.style, "margin", lines.width)
    left, top = (x if left is None else left) + margin[3], (y if top is None else top) + margin[0]
    for passage in lines.passages:
        doubt = _DOUBT * abs(passage.top) if is_from_top and not passage.is_fixed else 0
        rise = passage.slack if is_from_top else 0
        shared_down = min(top + down, passage.bottom + doubt) - max(top, passage.top - rise - doubt)
        shared_across = min(left + across, passage.right) - max(left, passage.left)
        if passage.level < level and (fills or min(shared_down, shared_across) >= passage.font_pixels / 2):
            yield passage

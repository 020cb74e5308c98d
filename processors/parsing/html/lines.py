"""Estimates where the lines of a block fall, closely enough to tell which paragraph a bar lies over."""

from dataclasses import dataclass, field
from math import ceil

from selectolax.lexbor import LexborNode

from processors.parsing.appearance.bars import NARROW, WIDE, text_width
from processors.parsing.html.declarations import by_side, pixels
from processors.parsing.html.elements import FIELDS, NOT_CONTENT
from processors.parsing.html.styles import HEADINGS, Style, Styles

# A place in the order of painting: the z-index, then the position in the file.
Level = tuple[float, int]

_UNPLACED: Level = (0, -1)
_LIFTING = ("z-index", "transform", "opacity", "filter", "isolation")
_SPACED = {*HEADINGS, "p", "ul", "ol", "dl", "pre", "blockquote", "figure"}
_INDENTED = ("ul", "ol", "dd", "blockquote")
_HEADING_SCALES = {"h1": 2, "h2": 1.5, "h3": 1.17}
_ONE_EM = 16
_BOLD = 1.1


@dataclass(slots=True)
class Passage:
    """Holds the nodes between two line breaks, which may wrap over several lines."""

    left: float
    right: float
    top: float
    level: Level
    font_pixels: float
    bottom: float = 0
    length: float = 0
    # It is placed as in a wide font, and in a narrow one would start this much higher.
    slack: float = 0
    # Its place is given, and does not depend on the lines above it.
    is_fixed: bool = False
    nodes: list[int] = field(default_factory=list)


class Lines:
    """Lays out one block, in pixels from its top left corner."""

    def __init__(self, styles: Styles, block: LexborNode, style: Style, width: float) -> None:
        self._styles = styles
        self.passages: list[Passage] = []
        # Holds where each element would start if it had no offsets, and when it is painted.
        self.starts: dict[int, tuple[float, float, Level]] = {block.mem_id: (0, 0, _UNPLACED)}
        self.visited = 0
        self.slack = 0.0
        self._open: Passage | None = None
        top, right, bottom, left = edges(style, "padding", width)
        # The first paragraph's margin lies outside a block without padding.
        self._y, self._margin = top, 0 if top or block.tag == "html" else -1.0
        self._children(block, style, left, width - right, _UNPLACED, 1)
        self._end(style)
        self.height = pixels(style.declared.get("height"), 0) or self._y + bottom
        reach = max((passage.right for passage in self.passages), default=0) + right
        self.width = width if style.is_block or "width" in style.declared else reach

    def _children(
        self, parent: LexborNode, style: Style, left: float, right: float, level: Level, scale: float
    ) -> None:
        is_row = parent.tag == "tr" or (
            "flex" in style.declared.get("display", "")
            and "column" not in style.declared.get("flex-direction", "")
        )
        top = bottom = self._y
        count = len(self.passages)
        for node in parent.iter(include_text=True):
            self.visited += 1
            if node.is_text_node or node.tag in FIELDS:
                self._add(node, style, Passage(left, right, 0, level, style.font_pixels * scale))
            elif node.tag == "br":
                self._y += 0 if self._open else _line_height(style, style.font_pixels)
                self._end(style)
            elif node.is_element_node and (node.tag == "nav" or node.tag not in NOT_CONTENT):
                own = self._styles.of(node, node.tag or "", node.attributes, style)
                if not own.is_gone:
                    self._y = top if is_row else self._y
                    self._element(node, (style, own), (left, right), level, scale)
                    bottom = max(bottom, self._y)
        self._y = bottom if is_row else self._y
        # A cell may stand anywhere along its row.
        for passage in self.passages[count:] if parent.tag == "tr" else ():
            passage.left, passage.right = left, right

    def _element(
        self,
        node: LexborNode,
        styles: tuple[Style, Style],
        span: tuple[float, float],
        level: Level,
        scale: float,
    ) -> None:
        (parent, style), (left, right), tag = styles, span, node.tag or ""
        declared, position = style.declared, style.declared.get("position", "static")
        if position != "static" or any(name in declared for name in _LIFTING):
            level = (level[0] or pixels(declared.get("z-index")) or 0, self.visited)
        scale = 1 if "font-size" in declared else _HEADING_SCALES.get(tag, scale)
        before = self._open.length if self._open else 0
        rows, across_row = divmod(before, max(right - left, 1))
        top = self._y + max(self._margin, 0) + rows * _line_height(parent, parent.font_pixels)
        self.starts[node.mem_id] = left + across_row, top, level
        if position in ("absolute", "fixed"):
            flow = self._y, self._margin, self._open, self.slack
            across, down = pixels(declared.get("left"), right), pixels(declared.get("top"), 0)
            self._y, self._margin, self._open = top if down is None else down, 0, None
            count, self.slack = len(self.passages), self.slack if down is None else 0
            self._block(node, style, left if across is None else across, right, level, scale)
            for passage in self.passages[count : count + 1]:
                passage.is_fixed = down is not None
            # These hang from an edge that is not known yet.
            if ("bottom" in declared and down is None) or ("right" in declared and across is None):
                del self.passages[count:]
            self._y, self._margin, self._open, self.slack = flow
        elif style.is_block or tag in ("img", "nav"):
            self._end(parent)
            self._block(node, style, left, right, level, scale)
        else:
            self._children(node, style, left, right, level, scale)

    def _block(
        self, node: LexborNode, style: Style, left: float, right: float, level: Level, scale: float
    ) -> None:
        usual = style.font_pixels if node.tag in _SPACED else 8 * (node.tag == "body")
        margin, padding = edges(style, "margin", right - left, usual), edges(style, "padding", right - left)
        width = min(width_of(style, right - left), right - left - margin[1] - margin[3])
        left += (right - left - width) / 2 if "auto" in style.declared.get("margin", "") else margin[3]
        self._margin = self._margin if self._margin < 0 else max(self._margin, margin[0])
        height = pixels(style.declared.get("height") or node.attrs.get("height"), 0) or 0
        if padding[0] or height:
            self._y, self._margin = self._y + max(self._margin, 0), 0
        top = self._y
        self._y += padding[0]
        indent = padding[3] or 40 * (node.tag in _INDENTED)
        self._children(node, style, left + indent, left + width - padding[1], level, scale)
        self._end(style)
        self._y = max(self._y + padding[2], top + height)
        self._margin = self._margin if self._margin < 0 else max(self._margin, margin[2])

    def _add(self, node: LexborNode, style: Style, fresh: Passage) -> None:
        text = (node.text_content or "") if node.is_text_node else "a field"
        if not text.strip():
            return
        if self._open is None:
            self._y, self._margin = self._y + max(self._margin, 0), 0
            fresh.top, self._open = self._y, fresh
            self.passages.append(fresh)
        self._open.nodes.append(node.mem_id)
        self._open.level = max(self._open.level, fresh.level)
        is_heading = fresh.font_pixels > style.font_pixels
        letter = WIDE * (_BOLD if is_heading else 1)
        self._open.length += text_width(" ".join(text.split()), letter) * fresh.font_pixels
        self._open.length += text.count("\n") * (fresh.right - fresh.left) * style.is_verbatim

    def _end(self, style: Style) -> None:
        if (passage := self._open) is None:
            return
        room = max(passage.right - passage.left, passage.font_pixels, 1)
        most, fewest = ceil(passage.length / room), ceil(passage.length * NARROW / WIDE / room)
        line = _line_height(style, passage.font_pixels)
        self._y = passage.top + most * line
        passage.slack = self.slack
        self.slack += (most - fewest) * line
        spare = max(room - passage.length, 0)
        before = spare * {"center": 0.5, "right": 1}.get(style.alignment, 0)
        passage.left, passage.right = passage.left + before, passage.right - spare + before
        passage.bottom, self._open = self._y, None


def edges(style: Style, name: str, width: float, usual: float = 0) -> list[float]:
    """Returns a margin or a padding, clockwise from the top. `usual` is what it is above and below by default."""
    given = by_side(style.declared.get(name, "").split() or [f"{usual:f}px", "0"])
    sides = (style.declared.get(f"{name}-{side}", value) for side, value in given.items())
    return [length(value, style, width) or 0 for value in sides]


def length(value: str | None, style: Style, whole: float) -> float | None:
    found = pixels(value, whole)
    is_relative = found and value and value.endswith("em") and not value.endswith("rem")
    return found * style.font_pixels / _ONE_EM if found and is_relative else found


def width_of(style: Style, room: float) -> float:
    return min(length(style.declared.get(name), style, room) or room for name in ("width", "max-width"))


def _line_height(style: Style, font_pixels: float) -> float:
    is_factor = style.line_height.replace(".", "").isdecimal()
    given = length(style.line_height, style, font_pixels)
    return font_pixels * 1.15 if given is None else given * (font_pixels if is_factor else 1)

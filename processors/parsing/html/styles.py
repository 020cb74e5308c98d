"""Computes how each element is shown, from its parent's style, its tag, its attributes and the cascade."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from processors.parsing.appearance.runs import Look
from processors.parsing.appearance.symbols import symbol_font
from processors.parsing.appearance.unseen import Colour
from processors.parsing.html.cascade import Cascade
from processors.parsing.html.colours import LEAST_BLUR, Colours
from processors.parsing.html.declarations import UNKNOWN, pixels

Attributes = dict[str, str | None]

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {*HEADINGS, "p", "div", "li", "ol", "ul", "dl", "dt", "dd", "pre", "blockquote", "hr", "center"}
_BLOCKS |= {"section", "article", "aside", "header", "footer", "main", "address", "figure", "figcaption"}
_BLOCKS |= {"caption", "details", "summary", "form", "fieldset", "legend", "table", "page", "dialog"}
_BLOCKS |= {"html", "body", "thead", "tbody", "tfoot", "tr", "td", "th"}
_FIELDS = ("input", "select", "textarea", "button")
_DEFAULTS = {tag: {"color": "black", "background-color": "white"} for tag in _FIELDS}
_DEFAULTS |= {tag: {"text-decoration-line": "line-through"} for tag in ("s", "strike")}
_DEFAULTS |= {"mark": {"color": "black", "background-color": "yellow"}, "pre": {"white-space": "pre"}}
_DEFAULTS |= {"dialog": {"display": "none"}}
_PRESENTATIONAL = {"color", "face", "size", "bgcolor", "background", "text", "hidden", "href", "open"}
_PAINTED = ("body", "table", "thead", "tbody", "tfoot", "tr", "td", "th")
_SPACING = ("margin-left", "margin-right", "padding-left", "padding-right")
_LEAST_LIFT = 2
_OFF_SCREEN = -900


@dataclass(slots=True, eq=False)
class Style:
    """Holds an element's style. Elements that are alike share one, which is hashed by its identity."""

    declared: dict[str, str] = field(default_factory=dict)
    look: Look = Look.PLAIN
    is_block: bool = True
    is_set_apart: bool = False
    # Neither it nor anything in it is shown.
    is_gone: bool = False
    # The rest is inherited.
    colours: Colours = field(default_factory=Colours)
    height: Look = Look.PLAIN
    symbol_font: str = ""
    font_pixels: float = 16
    is_invisible: bool = False
    is_inside_invisible: bool = False
    is_struck: bool = False
    is_deleted: bool = False
    is_verbatim: bool = False
    alignment: str = ""
    line_height: str = ""


class Styles:
    def __init__(self, cascade: Cascade, grounds: dict[int, Colour | None]) -> None:
        """Takes the colours of the boxes that lie behind elements, or None for one that is unknown."""
        self.cascade, self._grounds = cascade, grounds
        self._computed: dict[object, Style] = {}
        self._has_layers = False

    def of(
        self, node: LexborNode, tag: str, attributes: Attributes, parent: Style, opened: bool = False
    ) -> Style:
        """Returns the element's style, or with `opened` the one that it has once a script shows it."""
        rules, written = self.cascade.rules_for(node), attributes.get("style")
        hints = () if _PRESENTATIONAL.isdisjoint(attributes) else _hints(tag, attributes)
        behind = (self._grounds[node.mem_id],) if self._grounds and node.mem_id in self._grounds else ()
        key = (parent, tag, rules, written, hints, opened, self._has_layers, behind)
        if (style := self._computed.get(key)) is None:
            declared = _DEFAULTS.get(tag, {}) | dict(hints) | self.cascade.declared(rules, written)
            # Whether a table takes its parent's ink depends on the doctype, which a mail program replaces.
            if tag == "table" and parent.colours.ink != Colours().ink:
                declared.setdefault("color", UNKNOWN)
            style = self._computed[key] = self.compute(tag, declared, parent, opened)
            if behind:
                style.colours = style.colours._replace(ground=behind[0], over_picture=behind[0] is None)
                style.look = _look(style)
        return style

    def compute(self, tag: str, declared: dict[str, str], parent: Style, opened: bool) -> Style:
        display, position = declared.get("display", ""), declared.get("position", "")
        is_block = (tag in _BLOCKS and (tag, display) != ("div", "inline")) or (
            display == "block" and tag not in _FIELDS
        )
        placed = position in ("absolute", "fixed")
        self._has_layers |= placed
        # A line through the parent does not reach into a box of its own.
        boxed = placed or display.startswith("inline-") or declared.get("float") in ("left", "right")
        colours = parent.colours.inside(
            declared,
            is_layer=placed or (position == "relative" and is_block and self._has_layers),
            is_doubtful=is_block and self.cascade.is_partial,
        )
        style = Style(declared, is_block=is_block, colours=colours)
        style.is_gone = not opened and (display == "none" or (tag != "input" and _is_out_of_sight(declared)))
        style.is_set_apart = (
            (boxed and not placed)
            or display == "table-cell"
            or parent.declared.get("display") in ("flex", "inline-flex", "grid")
            or any((pixels(declared.get(side)) or 0) > 0 for side in _SPACING)
        )
        visibility = "visible" if opened else declared.get("visibility")
        style.is_invisible = visibility in ("hidden", "collapse") or (
            parent.is_invisible and visibility != "visible"
        )
        style.is_inside_invisible = parent.is_invisible or parent.is_inside_invisible
        style.is_deleted = parent.is_deleted or tag == "del"
        style.is_struck = "line-through" in declared.get("text-decoration-line", "") or (
            parent.is_struck and not boxed
        )
        spacing = declared.get("white-space", "inherit")
        style.is_verbatim = parent.is_verbatim if spacing == "inherit" else spacing.startswith("pre")
        family = declared.get("font-family", "inherit").partition(",")[0]
        style.symbol_font = (
            parent.symbol_font if family == "inherit" else family if symbol_font(family) else ""
        )
        style.font_pixels = _font_pixels(declared.get("font-size", "inherit"), parent.font_pixels)
        style.alignment = declared.get("text-align", "center" if tag == "center" else parent.alignment)
        style.line_height = declared.get("line-height", parent.line_height)
        if not is_block:
            style.height = _height(tag, declared, style.font_pixels < parent.font_pixels) or parent.height
        style.look = _look(style)
        return style


def _hints(tag: str, attributes: Attributes) -> tuple[tuple[str, str], ...]:
    """Returns the declarations that attributes stand for, which any style rule overrides."""
    given = {
        name: (value or "").strip().lower() for name, value in attributes.items() if name in _PRESENTATIONAL
    }
    hints = {"display": "none" if "hidden" in given else ""}
    if tag == "dialog" and "open" in given:
        hints["display"] = "block"
    elif tag == "font":
        hints |= {"color": given.get("color", ""), "font-family": given.get("face", "")}
        hints["font-size"] = "medium" if given.get("size") else ""
    elif tag == "a" and "href" in given:
        hints["color"] = "#0000ee"
    elif tag in _PAINTED:
        hints["background-color"] = given.get("bgcolor", "")
        hints["background-image"] = UNKNOWN if given.get("background") else ""
        hints["color"] = given.get("text", "") if tag == "body" else ""
    return tuple((name, value) for name, value in hints.items() if value)


def _is_out_of_sight(declared: dict[str, str]) -> bool:
    flat = 0 in (pixels(declared.get("height")), pixels(declared.get("max-height")))
    clipped = (
        declared.get("clip", "").startswith(("rect(0", "rect(1px"))
        or (pixels(declared.get("left")) or 0) < _OFF_SCREEN
    )
    return (
        declared.get("mso-hide") == "all"
        or (pixels(declared.get("opacity")) == 0 and declared.get("animation-name", "none") == "none")
        or (flat and declared.get("overflow") == "hidden")
        or (clipped and declared.get("position") in ("absolute", "fixed"))
    )


def _font_pixels(size: str, inherited: float) -> float:
    if size in ("inherit", "smaller"):
        return inherited * (0.83 if size == "smaller" else 1)
    relative = size.endswith("em") and not size.endswith("rem")
    found = pixels(size, inherited)
    return 16 if found is None else found * (inherited / 16 if relative else 1)


def _height(tag: str, declared: dict[str, str], is_smaller: bool) -> Look | None:
    aligned = declared.get("vertical-align")
    if tag == "sup" or aligned == "super":
        return Look.RAISED
    lift = pixels(aligned) or 0
    if declared.get("position") == "relative":
        lift += -(pixels(declared.get("top")) or 0) or pixels(declared.get("bottom")) or 0
    at_top = aligned in ("top", "text-top") and is_smaller and "display" not in declared
    return Look.LIFTED if lift >= _LEAST_LIFT or at_top else None


def _look(style: Style) -> Look:
    vanishing = style.colours.vanishing()
    # Mailings and filings carry words for search engines in ink that vanishes, too small to take room.
    if style.is_invisible or style.font_pixels == 0 or (vanishing and style.font_pixels < 2):
        return Look.HIDDEN
    if style.colours.blur >= LEAST_BLUR * style.font_pixels:
        return Look.BLACKED_OUT
    return vanishing or (Look.STRUCK if style.is_struck or style.is_deleted else style.height)

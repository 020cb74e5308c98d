"""Reads the declarations of a style rule or a style attribute that bear on what is read."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2
from tinycss2.color4 import parse_color

from processors.parsing.appearance.unseen import BLACK, WHITE, Colour

# A token, a declaration or a rule, as tinycss2 gives it.
CssNode = Any
# The value of a variable that has none, or several.
UNKNOWN = "unknown"

_USED = {
    "display",
    "visibility",
    "opacity",
    "mso-hide",
    "overflow",
    "overflow-y",
    "height",
    "max-height",
    "clip",
}
_USED |= {"color", "background-color", "background-image", "background-clip", "text-shadow", "color-scheme"}
_USED |= {"text-decoration-line", "vertical-align", "position", "top", "bottom", "left", "float", "width"}
_USED |= {"font-family", "font-size", "white-space", "list-style-type", "break-before", "break-after"}
_USED |= {"margin-left", "margin-right", "padding-left", "padding-right", "margin-top", "text-fill-color"}
_USED |= {"background", "font", "text-decoration", "list-style", "animation", "animation-name", "filter"}
# These matter only on a page with positioned boxes.
_LAYOUT = {
    "content",
    "inset",
    "right",
    "z-index",
    "isolation",
    "border-radius",
    "backdrop-filter",
    "transition",
}
_LAYOUT |= {"transform", "scale", "translate", "rotate", "clip-path", "mask", "mask-image", "mix-blend-mode"}
_LAYOUT |= {"margin", "margin-bottom", "padding", "padding-top", "padding-bottom", "max-width"}
_LAYOUT |= {"line-height", "text-align", "flex-direction"}
_PREFIX = re.compile(r"^(?:page-|-webkit-)")
_LENGTH = re.compile(r"([+-]?(?:\d{1,9}(?:\.\d+)?|\.\d+))(px|pt|r?em|ex|in|cm|mm|pc|%|)")
_PIXELS = {
    "px": 1,
    "": 1,
    "pt": 4 / 3,
    "em": 16,
    "rem": 16,
    "ex": 8,
    "in": 96,
    "cm": 37.8,
    "mm": 3.78,
    "pc": 16,
}
_SYSTEM_COLOURS = {"windowtext": BLACK, "canvastext": BLACK, "window": WHITE, "canvas": WHITE}
_SIZE_NAMES = re.compile(r"(?:x+-)?(?:small|large)r?|smaller|medium")


class Declarations(NamedTuple):
    """Holds values in lower case by the names of longhand properties."""

    normal: dict[str, str]
    important: dict[str, str]


def is_used(name: str, has_layers: bool) -> bool:
    name = _PREFIX.sub("", name)
    return name in _USED or (has_layers and name in _LAYOUT)


def by_side(values: list[str]) -> dict[str, str]:
    """Spreads the one to four values of a shorthand over the sides."""
    top, right, bottom, left = [*values, "", "", ""][:4]
    return {"top": top, "right": right or top, "bottom": bottom or top, "left": left or right or top}


def read_declarations(
    parsed: Iterable[CssNode], variables: Mapping[str, list[CssNode] | None], has_layers: bool
) -> Declarations:
    found = Declarations({}, {})
    for declaration in parsed:
        if declaration.type == "declaration" and is_used(declaration.lower_name, has_layers):
            name = _PREFIX.sub("", declaration.lower_name)
            tokens = [each for token in declaration.value for each in _resolved(token, variables)]
            if tokens := [token for token in tokens if token.type not in ("whitespace", "comment")]:
                (found.important if declaration.important else found.normal).update(_longhands(name, tokens))
    return found


def _resolved(token: CssNode, variables: Mapping[str, list[CssNode] | None]) -> list[CssNode]:
    if token.type != "function" or token.lower_name != "var":
        return [token]
    return variables.get(tinycss2.serialize(token.arguments).partition(",")[0].strip()) or [token]


def _longhands(name: str, tokens: list[CssNode]) -> dict[str, str]:
    words = [token.serialize().lower() for token in tokens]
    if name == "background":
        colours = [word for word in words if word in ("currentcolor", "inherit") or colour(word)]
        pictured = any("(" in word and word not in colours for word in words)
        # Without a doctype, a browser takes six digits for a colour.
        unread = not colours and len(words) == 1 and words[0] not in ("none", "initial", "unset")
        return {
            "background-color": colours[-1] if colours else words[0] if unread else "transparent",
            "background-image": UNKNOWN if pictured else "none",
        }
    if name == "inset":
        return by_side(words)
    if name == "font":
        kinds = zip(words, tokens, strict=True)
        sizes = [
            w
            for w, t in kinds
            if t.type in ("dimension", "percentage") or w == "0" or _SIZE_NAMES.fullmatch(w)
        ]
        first = words.index(sizes[0]) + 1 if sizes else 0
        spacing = words[first + 1 : first + 2] if words[first : first + 1] == ["/"] else []
        return {
            "font-size": sizes[0] if sizes else "inherit",
            "line-height": "".join(spacing),
            "font-family": " ".join(words[first + 2 * len(spacing) :]),
        }
    if name == "list-style":
        kinds_of_mark = [word for word in words if word not in ("inside", "outside")]
        return {"list-style-type": min(kinds_of_mark, key=lambda word: word == "none", default="")}
    longhand = {
        "text-decoration": "text-decoration-line",
        "animation": "animation-name",
        "overflow-y": "overflow",
    }
    return {longhand.get(name, name): " ".join(words)}


@lru_cache(maxsize=1024)
def colour(value: str) -> tuple[Colour, float] | None:
    """Returns a colour and its opacity, or None for one that cannot be worked out."""
    if value in _SYSTEM_COLOURS:
        return _SYSTEM_COLOURS[value], 1
    parsed = parse_color(f"#{value}" if re.fullmatch(r"[\da-f]{6}", value) else value)
    if getattr(parsed, "space", None) not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue = (round(255 * min(max(part or 0, 0), 1)) for part in parsed.to("srgb").coordinates)
    return (red, green, blue), parsed.alpha


def pixels(value: str | None, whole: float = 16) -> float | None:
    """Returns a length in pixels, where `whole` is 100%."""
    if not value or not (length := _LENGTH.fullmatch(value)):
        return None
    return float(length[1]) * _PIXELS.get(length[2], whole / 100)

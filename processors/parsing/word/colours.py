"""Works out Word's colours: of ink, highlights, shading and the fill of shapes, by value or from the theme."""

import colorsys
import re
from collections.abc import Mapping

from processors.parsing.appearance.unseen import BLACK, WHITE, Colour
from processors.parsing.office_zip import Element
from processors.parsing.word.styles import W

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
# The attributes of a property's element.
Setting = Mapping[str, str]

_NAMED = {"black": "000000", "white": "FFFFFF", "red": "FF0000", "green": "00FF00", "blue": "0000FF"}
_NAMED |= {
    "yellow": "FFFF00",
    "cyan": "00FFFF",
    "magenta": "FF00FF",
    "darkRed": "800000",
    "darkGreen": "008000",
}
_NAMED |= {"darkBlue": "000080", "darkYellow": "808000", "darkCyan": "008080", "darkMagenta": "800080"}
_NAMED |= {"darkGray": "808080", "lightGray": "C0C0C0", "windowText": "000000", "window": "FFFFFF"}
_SLOTS = {"t1": "dk1", "t2": "dk2", "bg1": "lt1", "bg2": "lt2"}
_SHORTER = {"text": "t", "tx": "t", "background": "bg", "dark": "dk", "light": "lt", "hyperlink": "hlink"}


def named_colour(name: str | None) -> Colour | None:
    digits = _NAMED.get(name or "", name or "").removeprefix("#")
    if not re.fullmatch(r"(?:[\da-fA-F]{3}){1,2}", digits):
        return None
    red, green, blue = bytes.fromhex(digits if len(digits) == 6 else "".join(2 * digit for digit in digits))
    return red, green, blue


class Palette:
    def __init__(self, theme: Element | None, mapping: Element | None) -> None:
        self._theme: dict[str, Colour | None] = {"dk1": BLACK, "lt1": WHITE}
        for slot in () if theme is None else theme.iterfind(f"{A}themeElements/{A}clrScheme/*/*"):
            if (owner := slot.getparent()) is not None:
                self._theme[str(owner.tag).removeprefix(A)] = named_colour(
                    slot.get("lastClr") or slot.get("val")
                )
        mapped = (
            {} if mapping is None else {name: mapping.get(W + name, slot) for name, slot in _SLOTS.items()}
        )
        self._slots = _SLOTS | {name: _short(slot) for name, slot in mapped.items()}

    def themed(self, name: str) -> Colour | None:
        return self._theme.get(self._slots.get(_short(name), _short(name)))

    def ink(self, color: Setting) -> Colour | None:
        """Returns None for automatic ink."""
        return self._colour(color, "val", "themeColor", "theme")

    def shaded(self, shading: Setting | None, ground: Colour | None) -> Colour | None:
        """Returns the ground once the shading lies on it. None is a ground that is unknown."""
        if not shading or (pattern := shading.get(W + "val", "clear")) == "nil":
            return ground
        fill = self._colour(shading, "fill", "themeFill", "themeFill") or ground
        dots = self._colour(shading, "color", "themeColor", "theme") or BLACK
        if pattern in ("clear", "solid"):
            return fill if pattern == "clear" else dots
        if fill is None or not re.fullmatch(r"pct\d\d?", pattern):
            return None
        share = int(pattern[3:]) / 100
        red, green, blue = (round(a * share + b * (1 - share)) for a, b in zip(dots, fill, strict=True))
        return red, green, blue

    def painted(self, fill: Element | None) -> Colour | None:
        """Returns the colour inside a drawing's fill, or None if it lets the ground through."""
        if fill is None or not len(fill):
            return None
        name = fill[0].get("val", "")
        colour = self.themed(name) if fill[0].tag == A + "schemeClr" else named_colour(name)
        changes = {str(each.tag).removeprefix(A): each.get("val", "") for each in fill[0]}
        shares = {change: int(share) / 100_000 for change, share in changes.items() if share.isdecimal()}
        if colour is None or shares.get("alpha", 1) < 0.9 or "tint" in shares:
            return None
        return _lightened(colour, shares.get("lumMod", 1) * shares.get("shade", 1), shares.get("lumOff", 0))

    def _colour(self, setting: Setting, value: str, themed: str, prefix: str) -> Colour | None:
        if (colour := self.themed(setting.get(W + themed, ""))) is None:
            return named_colour(setting.get(W + value))
        written = (setting.get(W + prefix + change, "") for change in ("Tint", "Shade"))
        tint, shade = (int(each, 16) / 255 if re.fullmatch(r"[\da-fA-F]{2}", each) else 1 for each in written)
        return _lightened(colour, tint * shade, 1 - tint)


def _short(name: str) -> str:
    stem = name.rstrip("12")
    return _SHORTER.get(stem, stem) + name[len(stem) :]


def _lightened(colour: Colour, times: float, plus: float) -> Colour:
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in colour))
    red, green, blue = (
        round(255 * part) for part in colorsys.hls_to_rgb(hue, min(light * times + plus, 1), saturation)
    )
    return red, green, blue

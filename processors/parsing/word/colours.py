"""Works out Word's colours: of ink and of shading, by value or from the theme."""

import re
from collections.abc import Mapping

from processors.parsing.appearance.colours import lightened, mixed, read_colour
from processors.parsing.appearance.fills import Palette
from processors.parsing.appearance.unseen import BLACK, Colour
from processors.parsing.office_zip import Element
from processors.parsing.word.styles import W

# The attributes of a property's element.
Setting = Mapping[str, str]

# Word has names of its own for the colours of a theme.
_ROLES = {"t1": "tx1", "t2": "tx2", "bg1": "bg1", "bg2": "bg2"}
_SHORTER = {"text": "tx", "background": "bg", "dark": "dk", "light": "lt", "hyperlink": "hlink"}


class Inks:
    def __init__(self, theme: Element | None, mapping: Element | None) -> None:
        given = {} if mapping is None else {role: mapping.get(W + name) for name, role in _ROLES.items()}
        self.palette = Palette(theme, {role: _short(name) for role, name in given.items() if name})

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
        return mixed(dots, int(pattern[3:]) / 100, fill)

    def _colour(self, setting: Setting, value: str, themed: str, prefix: str) -> Colour | None:
        if (colour := self.palette.named(_short(setting.get(W + themed, "")))) is None:
            return read_colour(setting.get(W + value))
        written = (setting.get(W + prefix + change, "") for change in ("Tint", "Shade"))
        tint, shade = (int(each, 16) / 255 if re.fullmatch(r"[\da-fA-F]{2}", each) else 1 for each in written)
        return lightened(colour, tint * shade, 1 - tint)


def _short(name: str) -> str:
    stem = name.rstrip("12")
    return _SHORTER.get(stem, stem) + name[len(stem) :]

"""Follows the ink and the ground down the page, as far as the file alone can tell them."""

import re
from typing import NamedTuple

from processors.parsing.appearance.colours import mixed
from processors.parsing.appearance.runs import Look, look_on
from processors.parsing.appearance.unseen import BLACK, WHITE, Colour
from processors.parsing.html.declarations import colour, pixels

_INHERITING = ("inherit", "unset", "currentcolor")
_NOTHING = ("none", "initial", "unset", "inherit", "transparent")
_FAINT = 0.05
# A blur of this share of the font's size leaves no letter to be made out.
LEAST_BLUR = 0.18
_BLUR = re.compile(r"blur\(\s*+([^()\s]++)")
_FLATTENING = re.compile(r"(brightness|contrast)\(\s*+0*+(?:\.0\d*+)?%?\s*+\)")
_GREY = (128, 128, 128)


class Colours(NamedTuple):
    """Holds None for a colour that is unknown, which hides nothing."""

    ink: tuple[Colour, float] | None = (BLACK, 1)
    ground: Colour | None = WHITE
    # Clear words over a picture are those that the picture shows, laid there to be selected.
    over_picture: bool = False
    blur: float = 0
    # A filter may turn every ink and every fill into this one colour.
    flat: Colour | None = None

    def vanishing(self) -> Look | None:
        if self.ink is None:
            return None
        if self.ground is None:
            return Look.WHITED_OUT if self.ink[1] < _FAINT and not self.over_picture else None
        return look_on(_over(self.ink, self.ground), self.ground)

    def inside(self, declared: dict[str, str], *, is_layer: bool, is_doubtful: bool) -> "Colours":
        """Returns a child's colours. A layer may lie over anything, and unknown rules may restyle a doubtful one."""
        ink, ground, over_picture, blur, flat = self
        if (filters := declared.get("filter")) and declared.get("animation-name", "none") == "none":
            blur = max(blur, blur_of(filters))
            if "invert" in filters:
                ground = None
            elif flattening := _FLATTENING.search(filters):
                flat = flat or (BLACK if flattening[1] == "brightness" else _GREY)
        if is_layer or (pixels(declared.get("margin-top")) or 0) < -32:
            ground, over_picture = None, True
        written = declared.get("text-fill-color") or declared.get("color", "inherit")
        if written not in _INHERITING:
            ink = colour("black" if written == "initial" else written)
        if declared.get("color-scheme") in ("dark", "only dark"):
            ink, ground = None if written in _INHERITING else ink, None
        if (fill := declared.get("background-color", "none")) not in _NOTHING:
            paint = ink if fill == "currentcolor" else colour(fill)
            ground = _over((flat, paint[1]) if flat and paint else paint, ground)
            over_picture = over_picture and ground is None
        if is_doubtful and (written in _INHERITING or fill in _NOTHING):
            ground = None
        if declared.get("background-image", "none") not in _NOTHING:
            ground, over_picture = None, True
        shadowed = declared.get("text-shadow", "none") not in _NOTHING and ink is not None and ink[1] > _FAINT
        if shadowed or declared.get("background-clip") == "text":
            ink = None
        return Colours((flat, ink[1]) if flat and ink else ink, ground, over_picture, blur, flat)


def is_painted(declared: dict[str, str]) -> bool:
    return any(
        declared.get(name, "none") not in _NOTHING for name in ("background-color", "background-image")
    )


def blur_of(filters: str) -> float:
    return max((pixels(radius) or 0 for radius in _BLUR.findall(filters)), default=0)


def _over(paint: tuple[Colour, float] | None, ground: Colour | None) -> Colour | None:
    if paint is None or paint[1] == 1:
        return paint[0] if paint else None
    return None if ground is None else mixed(*paint, ground)

"""Reads colours as Office and OpenDocument write them, and mixes them."""

import colorsys
import re

from processors.parsing.appearance.unseen import DARK, Colour

# Excel puts an opacity first, and ignores it.
_HEX = re.compile(r"(?i)(?:#|[\da-f]{2})?([\da-f]{6})|#([\da-f]{3})")
_NAMED = {"black": "000000", "white": "FFFFFF", "windowText": "000000", "window": "FFFFFF"}
_NAMED |= {"red": "FF0000", "green": "00FF00", "blue": "0000FF", "darkGray": "808080", "lightGray": "C0C0C0"}
_NAMED |= {"yellow": "FFFF00", "cyan": "00FFFF", "magenta": "FF00FF"}
_NAMED |= {"darkRed": "800000", "darkGreen": "008000", "darkBlue": "000080"}
_NAMED |= {"darkYellow": "808000", "darkCyan": "008080", "darkMagenta": "800080"}


def read_colour(written: str | None) -> Colour | None:
    """Takes a name or hexadecimal digits, and returns None for anything else, such as `auto`."""
    if not written or not (found := _HEX.fullmatch(_NAMED.get(written, written))):
        return None
    red, green, blue = bytes.fromhex(found[1] or "".join(2 * digit for digit in found[2]))
    return red, green, blue


def is_dark(colour: Colour) -> bool:
    return max(colour) < DARK


def mixed(paint: Colour, share: float, ground: Colour) -> Colour:
    red, green, blue = (round(a * share + b * (1 - share)) for a, b in zip(paint, ground, strict=True))
    return red, green, blue


def lightened(colour: Colour, times: float, plus: float) -> Colour:
    """Changes the colour's lightness, which runs from 0 to 1, as the rows of Office's palette do."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    red, green, blue = colorsys.hls_to_rgb(hue, min(max(lightness * times + plus, 0), 1), saturation)
    return round(red * 255), round(green * 255), round(blue * 255)

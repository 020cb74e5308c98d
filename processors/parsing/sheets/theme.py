"""Reads the colours of an Office theme, which workbooks and presentations share."""

import colorsys
import re

from processors.parsing.appearance.unseen import Colour
from processors.parsing.office_zip import Element, local_name

# Excel puts an opacity first, and ignores it.
_HEX = re.compile(r"(?i)(?:#|[\da-f]{2})?([\da-f]{6})")


def hex_colour(code: str) -> Colour | None:
    if not (found := _HEX.fullmatch(code)):
        return None
    red, green, blue = bytes.fromhex(found[1])
    return red, green, blue


def theme_colours(theme: Element) -> dict[str, Colour | None]:
    """Returns the colours by their names, such as `dk1` and `accent2`."""
    return {
        local_name(named): hex_colour(colour.get("lastClr") or colour.get("val", ""))
        for named in theme.iterfind("{*}themeElements/{*}clrScheme/*")
        for colour in named
    }


def lightened(colour: Colour, times: float, plus: float) -> Colour:
    """Changes the colour's lightness, which runs from 0 to 1, as the rows of Office's palette do."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    red, green, blue = colorsys.hls_to_rgb(hue, min(max(lightness * times + plus, 0), 1), saturation)
    return round(red * 255), round(green * 255), round(blue * 255)

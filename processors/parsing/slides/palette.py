"""Works out the colours of a slide's words and shapes, which are mostly named through its theme."""

from collections.abc import Iterable
from dataclasses import dataclass

from processors.parsing.appearance.unseen import BLACK, WHITE, Colour
from processors.parsing.office_zip import Element, local_name
from processors.parsing.sheets.theme import hex_colour, lightened, theme_colours

_PRESETS = {"black": BLACK, "white": WHITE, "windowText": BLACK, "window": WHITE}
_FILLS = ("{*}noFill", "{*}solidFill", "{*}gradFill", "{*}blipFill", "{*}pattFill", "{*}grpFill")
_LEAST_OPAQUE, _MOST_CLEAR = 0.95, 0.03


@dataclass(frozen=True, slots=True)
class Fill:
    # None where it is not one known colour.
    colour: Colour | None = None
    is_opaque: bool = False


CLEAR, UNKNOWN = Fill(), Fill()


def fraction(value: str | None, default: float = 0) -> float:
    """Reads a percentage, which the usual format counts in thousandths and the strict one writes with its sign."""
    if not value:
        return default
    return float(value[:-1]) / 100 if value.endswith("%") else float(value) / 100_000


def first_fill(holders: Iterable[Element]) -> Element | None:
    return next((fill for holder in holders for fill in holder.iterchildren(*_FILLS)), None)


class Palette:
    def __init__(self, theme: Element | None, mapping: dict[str, str]) -> None:
        """Takes the `mapping` by which a master, or a slide itself, says which colours are text and background."""
        colours = {} if theme is None else theme_colours(theme)
        self._named = colours | {role: colours.get(name) for role, name in mapping.items()}
        styles = () if theme is None else theme.iterfind("{*}themeElements/{*}fmtScheme/{*}bgFillStyleLst/*")
        self._backgrounds = {str(number): style for number, style in enumerate(styles, 1001)}

    def named(self, name: str) -> Colour | None:
        return self._named.get(name)

    def fill(self, fill: Element) -> Fill:
        """Reads a fill, or any other element that holds one colour. `CLEAR` and `UNKNOWN` differ by identity."""
        match local_name(fill):
            case "noFill":
                return CLEAR
            case "fillRef" if fill.get("idx") == "0":
                return CLEAR
            case "gradFill":
                stops = [self.fill(stop) for stop in fill.iterfind("{*}gsLst/*")]
                return Fill(None, all(stop.is_opaque for stop in stops))
            case "pattFill":
                return Fill(None, True)
            case "blipFill" | "grpFill":
                return UNKNOWN
            case "bgRef" if not self._is_plain_background(fill.get("idx", "")):
                return UNKNOWN
        return self._colour(fill[0]) if len(fill) else UNKNOWN

    def _is_plain_background(self, number: str) -> bool:
        style = self._backgrounds.get(number)
        return style is not None and local_name(style) == "solidFill" and style.find("*/*") is None

    def _colour(self, element: Element) -> Fill:
        value = element.get("val", "")
        if local_name(element) == "schemeClr":
            colour = self.named(value)
        else:
            colour = hex_colour(element.get("lastClr", value)) or _PRESETS.get(value)
        changes = {local_name(change): fraction(change.get("val")) for change in element}
        opacity = changes.pop("alpha", 1)
        if opacity < _LEAST_OPAQUE:
            return CLEAR if opacity < _MOST_CLEAR else UNKNOWN
        if colour and changes:
            colour = lightened(colour, changes.pop("lumMod", 1), changes.pop("lumOff", 0))
        # Programs disagree on tints and shades, so any other change leaves the colour unknown.
        return Fill(None if changes else colour, True)

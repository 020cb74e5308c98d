"""Works out the fills of Office's shapes and of their words, which are mostly named through a theme."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from processors.parsing.appearance.colours import is_dark, lightened, read_colour
from processors.parsing.appearance.unseen import BLACK, WHITE, Colour
from processors.parsing.office_zip import Element, local_name

_USUAL_ROLES = {"tx1": "dk1", "bg1": "lt1", "tx2": "dk2", "bg2": "lt2"}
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
        """Takes the `mapping` by which a document, a master or a slide says which colours are text and background."""
        colours: dict[str, Colour | None] = {"dk1": BLACK, "lt1": WHITE}
        for named in () if theme is None else theme.iterfind("{*}themeElements/{*}clrScheme/*"):
            colours |= {
                local_name(named): read_colour(each.get("lastClr") or each.get("val")) for each in named
            }
        self._named = colours | {role: colours.get(name) for role, name in (_USUAL_ROLES | mapping).items()}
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
            # A theme's second fill is a pale wash of the colour, on which words of that colour can be read.
            case "fillRef" if fill.get("idx") == "2":
                return Fill(None, True)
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

    def of_shape(self, chain: Sequence[Element], group: Fill = CLEAR) -> Fill:
        """Takes a shape and those that it inherits from, with the fill of the group that it is in."""
        fill = first_fill(holder for each in chain for holder in each.iterchildren("{*}spPr", "{*}grpSpPr"))
        if fill is None and (fill := chain[0].find("{*}style/{*}fillRef")) is None:
            return CLEAR
        return group if local_name(fill) == "grpFill" else self.fill(fill)

    def of_line(self, shape: Element) -> Fill:
        """Returns the paint of a shape's line. Words show between dashes."""
        if any(dash.get("val") != "solid" for dash in shape.iterfind("{*}spPr/{*}ln/{*}prstDash")):
            return UNKNOWN
        fill = first_fill(shape.iterfind("{*}spPr/{*}ln"))
        if fill is None and ((fill := shape.find("{*}style/{*}lnRef")) is None or fill.get("idx") == "0"):
            return CLEAR
        return self.fill(fill)

    def _is_plain_background(self, number: str) -> bool:
        style = self._backgrounds.get(number)
        return style is not None and local_name(style) == "solidFill" and style.find("*/*") is None

    def _colour(self, element: Element) -> Fill:
        value = element.get("lastClr") or element.get("val", "")
        colour = self.named(value) if local_name(element) == "schemeClr" else read_colour(value)
        changes = {local_name(change): fraction(change.get("val")) for change in element}
        opacity = changes.pop("alpha", 1)
        if opacity < _LEAST_OPAQUE:
            return CLEAR if opacity < _MOST_CLEAR else UNKNOWN
        if colour and changes:
            colour = lightened(colour, changes.pop("lumMod", 1), changes.pop("lumOff", 0))
        if colour and is_dark(colour):
            changes.pop("shade", None)
        # Programs disagree on tints and shades, so any other change leaves the colour unknown.
        return Fill(None if changes else colour, True)

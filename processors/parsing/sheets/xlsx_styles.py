"""Reads the styles of an Excel workbook: how each cell looks, and how its number is written."""

from dataclasses import replace
from typing import NamedTuple

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format

from processors.parsing.appearance.colours import lightened, read_colour
from processors.parsing.appearance.fills import Palette
from processors.parsing.appearance.fonts import INVISIBLE, Font
from processors.parsing.appearance.unseen import BLACK, WHITE, Colour
from processors.parsing.office_zip import Element, OfficeZip, is_on
from processors.parsing.sheets.cell_formats import SHOWS_NOTHING

# A workbook numbers the theme's colours in this order, which is not the theme's own.
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")


class CellStyle(NamedTuple):
    look: Font = Font()
    is_plain: bool = True
    pattern: str = "General"
    is_date: bool = False
    is_duration: bool = False


class Styles:
    def __init__(self, archive: OfficeZip, parts: dict[str, str]) -> None:
        self.palette = Palette(archive.xml(parts["theme"]) if "theme" in parts else None, {})
        self._numbered = {str(number): self.palette.named(name) for number, name in enumerate(_THEME_ORDER)}
        self.cells: dict[str | None, CellStyle] = {}
        self._indexed: list[Colour | None] = []
        # What each conditional format changes.
        self.changes: dict[str, Element] = {}
        if "styles" in parts:
            self._read(archive.xml(parts["styles"]))

    def font(self, font: Element) -> Font:
        """Reads a cell's font or a run's, which takes nothing from its cell."""
        name = font.find("{*}name") if font.find("{*}rFont") is None else font.find("{*}rFont")
        return Font(
            name="" if name is None else name.get("val", ""),
            struck=any(is_on(strike, "val", default=True) for strike in font.iterfind("{*}strike")),
            raised=font.find("{*}vertAlign[@val='superscript']") is not None,
            ink=self._colour(font.find("{*}color"), BLACK),
        )

    def colours_set_by(self, change: Element) -> dict[str, Colour | None]:
        """Returns the "ink" and the "ground" of a conditional format, where it sets them. None is unknown."""
        ink = change.find("{*}font/{*}color")
        colours = {} if ink is None else {"ink": self._colour(ink, None)}
        for fill in change.iterfind("{*}fill/*"):
            is_solid = fill.get("patternType", "solid") == "solid"
            colours["ground"] = self._colour(fill.find("{*}bgColor"), None) if is_solid else None
        return colours

    def _read(self, root: Element) -> None:
        palette = [each.get("rgb", "") for each in root.iterfind("{*}colors/{*}indexedColors/*")]
        self._indexed = [*map(read_colour, (palette or COLOR_INDEX)[:64])]
        fonts = {str(n): self.font(font) for n, font in enumerate(root.iterfind("{*}fonts/*"))}
        grounds = {str(n): self._ground(fill) for n, fill in enumerate(root.iterfind("{*}fills/*"))}
        patterns = {str(n): pattern for n, pattern in BUILTIN_FORMATS.items()}
        patterns |= {
            each.get("numFmtId", ""): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/*")
        }
        for number, style in enumerate(root.iterfind("{*}cellXfs/*")):
            look = replace(
                fonts.get(style.get("fontId", "0"), Font()), ground=grounds.get(style.get("fillId", "0"))
            )
            pattern = patterns.get(style.get("numFmtId", "0"), "General")
            look = INVISIBLE if pattern == SHOWS_NOTHING else look
            self.cells[str(number)] = CellStyle(
                look, look.is_plain, pattern, is_date_format(pattern), is_timedelta_format(pattern)
            )
        self.cells[None] = self.cells.get("0", CellStyle())
        self.changes = {str(number): each for number, each in enumerate(root.iterfind("{*}dxfs/*"))}

    def _ground(self, fill: Element) -> Colour | None:
        if (pattern := fill.find("{*}patternFill")) is None:
            return None if len(fill) else WHITE
        if pattern.get("patternType") == "solid":
            # Some libraries leave out the colour when it is black, which is what Excel then draws.
            return self._colour(pattern.find("{*}fgColor"), BLACK)
        return WHITE if pattern.get("patternType", "none") == "none" else None

    def _colour(self, colour: Element | None, automatic: Colour | None) -> Colour | None:
        if colour is None:
            return automatic
        if theme := colour.get("theme"):
            found = self._numbered.get(theme)
        elif code := colour.get("rgb"):
            found = read_colour(code)
        elif 0 <= (index := int(colour.get("indexed", "-1"))) < len(self._indexed):
            found = self._indexed[index]
        else:
            # The two numbers after the palette stand for the window's text and its background.
            found = {64: BLACK, 65: WHITE}.get(index, automatic)
        tint = float(colour.get("tint", "0"))
        return found and lightened(found, 1 - abs(tint), max(tint, 0))

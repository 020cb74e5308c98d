"""Works out how a run looks, from the defaults, its table's, paragraph's and own style, and its own properties."""

import re
from typing import NamedTuple

from processors.parsing.appearance.colours import read_colour
from processors.parsing.appearance.runs import Look, look_on
from processors.parsing.appearance.symbols import symbol_font
from processors.parsing.appearance.unseen import BLACK, DARK, WHITE, Colour
from processors.parsing.office_zip import Element
from processors.parsing.word.colours import Inks, Setting
from processors.parsing.word.styles import Styles, W, find, find_val, is_on

_TOGGLES = ("vanish", "strike")
# These draw an edge round letters, by which white ones can be read.
_EDGES = ("outline", "shadow", "emboss", "imprint")
_USED = (
    *_TOGGLES,
    *_EDGES,
    "dstrike",
    "color",
    "highlight",
    "shd",
    "vertAlign",
    "position",
    "rFonts",
    "rStyle",
)
_TAGS = {W + name for name in _USED}
_LEAST_LIFT_HALF_POINTS = 4
# The usual blues of headings are dimmer than this, and are not chosen to be read on black.
_BRIGHT = 190

_Properties = dict[str, Setting]


class Surroundings(NamedTuple):
    """Holds what a run takes from where it stands."""

    # None where it is unknown, as over a picture.
    ground: Colour | None
    is_bare_page: bool = False
    table_style: str | None = None
    # The parts of the table's style that apply to the cell, such as firstRow, the strongest last.
    table_parts: tuple[str, ...] = ()
    paragraph_style: str | None = None


class RunFormat(NamedTuple):
    look: Look
    # How it looks if its ink can be read after all.
    readable_look: Look
    # The symbol fonts, if any, of its ASCII and of its other characters.
    fonts: tuple[str, str] | None
    shows_on_black: bool = False


class Formatting:
    def __init__(self, styles: Styles, inks: Inks) -> None:
        self._styles, self._inks = styles, inks
        self._formats: dict[object, RunFormat] = {}

    def in_paragraph(self, properties: dict[str, Element], around: Surroundings) -> Surroundings:
        style = find_val(properties.get("pStyle")) or self._styles.default_paragraph_style
        shading = properties.get("shd")
        if shading is None:
            shading = self._styles.inherited_element(style, "pPr", "shd")
        if shading is not None:
            around = self.shaded(shading, around)
        return Surroundings(*around[:-1], style)

    def shaded(self, shading: Element | None, around: Surroundings) -> Surroundings:
        if shading is None:
            return around
        ground = self._inks.shaded(dict(shading.items()), around.ground)
        return around if ground == around.ground else around._replace(ground=ground, is_bare_page=False)

    def of_run(self, properties: Element | None, around: Surroundings) -> RunFormat:
        key: list[object] = [around]
        for each in () if properties is None else properties:
            if (tag := each.tag) in _TAGS:
                key += tag, *each.items()
        if (found := self._formats.get(alike := tuple(key))) is None:
            found = self._formats[alike] = self._format(self._combined(_read([properties]), around), around)
        return found

    def _combined(self, own: _Properties, around: Surroundings) -> _Properties:
        styles = self._styles
        character_style = own.get("rStyle", {}).get(W + "val")
        levels = [
            _read([find(part, "rPr") for part in styles.parts(style, parts)])
            for style, parts in (
                (around.table_style, around.table_parts),
                (around.paragraph_style, ()),
                (character_style, ()),
            )
        ]
        defaults = _read([styles.run_defaults])
        combined: _Properties = {}
        for level in (defaults, *levels, own):
            _overlay(combined, level)
        # Two styles that both turn a toggle on turn it off. A run's own setting is final.
        for name in _TOGGLES:
            if name not in own and not _is_set(defaults, name):
                combined[name] = {W + "val": str(sum(_is_set(level, name) for level in levels) % 2)}
        return combined

    def _format(self, properties: _Properties, around: Surroundings) -> RunFormat:
        def value(name: str) -> str:
            return properties.get(name, {}).get(W + "val", "")

        look = Look.PLAIN
        lift = re.fullmatch(r"(\d{1,4})(?:\.\d+)?(pt)?", value("position"))
        if _is_set(properties, "strike") or _is_set(properties, "dstrike"):
            look = Look.STRUCK
        elif value("vertAlign") == "superscript":
            look = Look.RAISED
        elif lift and int(lift[1]) * (2 if lift[2] else 1) >= _LEAST_LIFT_HALF_POINTS:
            look = Look.LIFTED
        named = properties.get("rFonts", {})
        ascii_font, other_font = (
            named.get(W + "ascii", ""),
            named.get(W + "hAnsi") or named.get(W + "ascii", ""),
        )
        fonts = (ascii_font, other_font) if symbol_font(ascii_font) or symbol_font(other_font) else None
        if _is_set(properties, "vanish"):
            return RunFormat(Look.HIDDEN, Look.HIDDEN, fonts)
        shaded = self._inks.shaded(properties.get("shd"), around.ground)
        ink, highlight = self._inks.ink(properties.get("color", {})), read_colour(value("highlight"))
        # Automatic ink stands out from any shading, and takes no notice of a highlight.
        if ink is None and highlight is not None:
            ink = WHITE if shaded is not None and sum(shaded) < 3 * DARK else BLACK
        vanishing = look_on(ink, highlight or shaded)
        if vanishing is Look.WHITED_OUT and any(_is_set(properties, edge) for edge in _EDGES):
            vanishing = None
        on_page = around.is_bare_page and highlight is None and shaded == around.ground
        shows_on_black = not on_page or (ink is not None and max(ink) >= _BRIGHT)
        return RunFormat(vanishing or look, look if on_page else vanishing or look, fonts, shows_on_black)


def _read(elements: list[Element | None]) -> _Properties:
    properties: _Properties = {}
    for element in elements:
        found = () if element is None else element.iterchildren(*_TAGS)
        _overlay(properties, {str(each.tag).removeprefix(W): dict(each.items()) for each in found})
    return properties


def _overlay(properties: _Properties, stronger: _Properties) -> None:
    fonts, new = dict(properties.get("rFonts", {})), stronger.get("rFonts", {})
    for script in (W + "ascii", W + "hAnsi"):
        if named := new.get(script + "Theme") or new.get(script):
            fonts[script] = named
    # A symbol font that is named for ASCII alone is meant for all of its characters.
    if symbol_font(new.get(W + "ascii", "")) and W + "hAnsi" not in new:
        fonts.pop(W + "hAnsi", None)
    properties |= stronger | {"rFonts": fonts}


def _is_set(properties: _Properties, name: str) -> bool:
    return name in properties and is_on(properties[name].get(W + "val", "true"))

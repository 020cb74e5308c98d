"""Reads the paragraphs of a text box or a cell, with their bullets, numbers and inherited looks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from processors.parsing.appearance.boxes import EMU_PER_POINT
from processors.parsing.appearance.fills import CLEAR, Palette, first_fill, fraction
from processors.parsing.appearance.fonts import INVISIBLE, Font, FontRun
from processors.parsing.appearance.symbols import TICKED, UNTICKED, spell_symbols
from processors.parsing.appearance.unseen import Colour
from processors.parsing.numbering import BULLET, PAGE_NUMBER, format_counter
from processors.parsing.office_zip import Element, local_name

_COUNTERS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_PRIVATE_USE = re.compile(r"([\uf000-\uf0ff]+)")
_LEVELS = 9
_LINE_HEIGHT = 1.2


@dataclass(frozen=True, slots=True)
class Line:
    """Holds one paragraph. Its measures are in points."""

    label: str
    runs: list[FontRun]
    size: float
    spacing: float
    space_around: float
    indent: float
    alignment: str

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)


@dataclass(frozen=True, slots=True)
class TextStyles:
    """Holds what a box's words inherit: lists of styles for each level, nearest first."""

    lists: Sequence[Element]
    # The colour of words for which neither they nor those lists name one.
    ink: Colour | None
    # These give everything but a colour.
    defaults: Sequence[Element] = ()


def read_lines(paragraphs: Iterable[Element], styles: TextStyles, palette: Palette) -> Iterator[Line]:
    counts: dict[int, tuple[str, int]] = {}
    for paragraph in paragraphs:
        own = paragraph.findall("{*}pPr")
        level = min(max(int(own[0].get("lvl", "0")), 0), _LEVELS - 1) if own else 0
        inherited = _children(styles.lists, f"lvl{level + 1}pPr")
        formats = [*own, *inherited, *_children(styles.defaults, f"lvl{level + 1}pPr")]
        fonts = _children([*own, *inherited], "defRPr")
        runs = [
            run
            for each in paragraph.iterchildren("{*}r", "{*}fld", "{*}br")
            for run in _runs(each, [*each.iterfind("{*}rPr"), *fonts], styles.ink, palette)
        ]
        text = "".join(text for text, _ in runs).strip()
        if paragraph.find("{*}fld[@type='slidenum']") is not None and (
            len(paragraph.findall("{*}r")) == 0 or PAGE_NUMBER.fullmatch(text.removeprefix("Slide"))
        ):
            continue
        sized = [*paragraph.iterfind("{*}r/{*}rPr"), *([] if text else paragraph.iterfind("{*}endParaRPr"))]
        size = float(_first([*sized, *_children(formats, "defRPr")], "sz") or 1800) / 100
        yield Line(
            _label(formats, level, counts) if text else "",
            runs,
            size,
            _space(formats, "lnSpc", size, 1),
            _space(formats, "spcBef", size, 0) + _space(formats, "spcAft", size, 0),
            float(_first(formats, "marL") or 0) / EMU_PER_POINT,
            _first(formats, "algn") or "l",
        )


def _runs(run: Element, fonts: list[Element], ink: Colour | None, palette: Palette) -> Iterator[FontRun]:
    if local_name(run) == "br":
        yield "\n", Font()
        return
    look = Font(
        _first(_children(fonts, "latin"), "typeface") or "",
        (_first(fonts, "strike") or "noStrike") != "noStrike",
        fraction(_first(fonts, "baseline")) > 0,
        ink,
        next((palette.fill(each).colour for each in _children(fonts, "highlight")), None),
    )
    if _children(fonts, "hlinkClick"):
        look = replace(look, ink=palette.named("hlink"))
    elif (fill := first_fill(fonts)) is not None:
        paint = palette.fill(fill)
        look = INVISIBLE if paint is CLEAR else replace(look, ink=paint.colour)
    # An outline, a shadow or a glow shows letters of any colour.
    if any(
        font.find(path) is not None for font in fonts for path in ("{*}ln/{*}solidFill", "{*}effectLst/*")
    ):
        look = replace(look, ink=None)
    # The characters that were inserted as symbols have a font of their own.
    symbols = replace(look, name=_first(_children(fonts, "sym"), "typeface") or look.name)
    for number, text in enumerate(_PRIVATE_USE.split(run.findtext("{*}t") or "")):
        yield text, symbols if number % 2 else look


def _label(formats: list[Element], level: int, counts: dict[int, tuple[str, int]]) -> str:
    """Returns the paragraph's bullet or number. A list starts again after any other paragraph of its level."""
    kinds = ("{*}buNone", "{*}buAutoNum", "{*}buChar", "{*}buBlip")
    bullet = next((found for each in formats for found in each.iterchildren(*kinds)), None)
    previous = counts.get(level)
    for deeper in range(level, _LEVELS):
        counts.pop(deeper, None)
    if bullet is None or local_name(bullet) == "buNone":
        return ""
    if local_name(bullet) != "buAutoNum":
        sign = spell_symbols(bullet.get("char", ""), _first(_children(formats, "buFont"), "typeface") or "")
        return sign if sign in (TICKED, UNTICKED, "☑", "✓", "✗") else BULLET
    scheme, start = bullet.get("type", ""), int(bullet.get("startAt", "1"))
    series = f"{scheme} {start}"
    counts[level] = series, previous[1] + 1 if previous and previous[0] == series else start
    form = next((form for ending, form in _PUNCTUATION.items() if scheme.endswith(ending)), "{}.")
    return form.format(format_counter(counts[level][1], _COUNTERS.get(scheme[:7], "decimal")))


def _space(formats: list[Element], name: str, size: float, default: float) -> float:
    """Reads a spacing, which is given in points or in lines."""
    for space in (each for holder in _children(formats, name) for each in holder):
        if local_name(space) == "spcPts":
            return float(space.get("val", "0")) / 100
        default = fraction(space.get("val"))
        break
    return default * size * _LINE_HEIGHT


def _children(elements: Iterable[Element], name: str) -> list[Element]:
    return [child for element in elements for child in element.iterchildren(f"{{*}}{name}")]


def _first(elements: Iterable[Element], attribute: str) -> str | None:
    return next((value for element in elements if (value := element.get(attribute))), None)

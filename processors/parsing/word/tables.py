"""Reads a table's cells into a grid, each with the shading and the parts of the table's style that apply to it."""

import re
from collections.abc import Callable

from processors.parsing.appearance.unseen import Unseen
from processors.parsing.blocks import SAME_AS_ABOVE, Cell, Grid
from processors.parsing.office_zip import Element
from processors.parsing.word.formatting import Formatting, Surroundings
from processors.parsing.word.styles import Styles, W, find, find_val, is_on, properties_of, text_in, unwrapped

_MAX_COLSPAN = 64
_LOOK_BITS = {"firstRow": 0x20, "lastRow": 0x40, "firstColumn": 0x80, "lastColumn": 0x100}
_LOOK_BITS |= {"noHBand": 0x200, "noVBand": 0x400}
_USUAL_LOOK = "04A0"


class Tables:
    def __init__(self, styles: Styles, formatting: Formatting, unseen: Unseen) -> None:
        self._styles, self._formatting, self._unseen = styles, formatting, unseen

    def grid(
        self, table: Element, around: Surroundings, read: Callable[[Element, Surroundings], Cell]
    ) -> Grid:
        style, look = find_val(table, "tblPr", "tblStyle"), _look(find(table, "tblPr", "tblLook"))
        bands = [
            max(int(find_val(table, "tblPr", size) or self._styles.inherited(style, "tblPr", size) or 1), 1)
            for size in ("tblStyleRowBandSize", "tblStyleColBandSize")
        ]
        lines, rows, has_parts = list(unwrapped(table, W + "tr")), [], self._styles.has_parts(style)
        placed: dict[tuple[str, ...], tuple[Surroundings, Element | None]] = {}
        for down, line in enumerate(lines):
            if find(line, "trPr", "del") is not None:
                self._unseen.hide(text_in(line))
                continue
            skipped = min(int(find_val(line, "trPr", "gridBefore") or 0), _MAX_COLSPAN)
            row: list[Cell] = [[] for _ in range(skipped)]
            cells, row_shading = list(unwrapped(line, W + "tc")), find(line, "tblPrEx", "shd")
            at = 0 if is_on(find_val(line, "trPr", "tblHeader")) else down
            for across, cell in enumerate(cells):
                properties = properties_of(cell, "tcPr")
                parts = _parts(look, bands, (at, across), (len(lines), len(cells))) if has_parts else ()
                if parts not in placed:
                    inside = around._replace(table_style=style, table_parts=parts)
                    placed[parts] = inside, self._shading(table, inside)
                inside, shading = placed[parts]
                shading = next(
                    (each for each in (properties.get("shd"), row_shading) if each is not None), shading
                )
                if find_val(properties.get("vMerge")) in (None, "restart"):
                    row.append(read(cell, self._formatting.shaded(shading, inside)))
                else:
                    row.append(SAME_AS_ABOVE)
                row += (
                    [] for _ in range(1, min(int(find_val(properties.get("gridSpan")) or 1), _MAX_COLSPAN))
                )
            rows.append(row)
        return Grid(rows)

    def _shading(self, table: Element, inside: Surroundings) -> Element | None:
        owners = self._styles.parts(inside.table_style, inside.table_parts)[::-1]
        found = [find(owner, "tcPr", "shd") for owner in owners] + [
            find(each, "tblPr", "shd") for each in (table, *owners)
        ]
        return next((shading for shading in found if shading is not None), None)


def _look(element: Element | None) -> set[str]:
    given = {} if element is None else dict(element.items())
    mask = given.get(W + "val", "0" if given else _USUAL_LOOK)
    bits = int(mask, 16) if re.fullmatch(r"[\da-fA-F]{1,4}", mask) else 0
    return {name for name, bit in _LOOK_BITS.items() if is_on(given.get(W + name, str(bits & bit)))}


def _parts(look: set[str], bands: list[int], at: tuple[int, int], size: tuple[int, int]) -> tuple[str, ...]:
    down, across = at
    top, bottom = "firstRow" in look and down == 0, "lastRow" in look and down == size[0] - 1
    left, right = "firstColumn" in look and across == 0, "lastColumn" in look and across == size[1] - 1
    applies = {
        "wholeTable": True,
        f"band{(down - ('firstRow' in look)) // bands[0] % 2 + 1}Horz": not (
            "noHBand" in look or top or bottom
        ),
        f"band{(across - ('firstColumn' in look)) // bands[1] % 2 + 1}Vert": not (
            "noVBand" in look or left or right
        ),
        **{"firstCol": left, "lastCol": right, "firstRow": top, "lastRow": bottom},
        **{
            "nwCell": top and left,
            "neCell": top and right,
            "swCell": bottom and left,
            "seCell": bottom and right,
        },
    }
    return tuple(part for part, does in applies.items() if does)

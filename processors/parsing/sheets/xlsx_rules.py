"""Tells whether a conditional format may bring out a cell whose own colours hide it."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from processors.parsing.appearance.fonts import Font
from processors.parsing.appearance.runs import look_on
from processors.parsing.office_zip import Element
from processors.parsing.sheets.xlsx_styles import Styles

_ONLY_NUMBERS = ("colorScale", "dataBar", "top10", "aboveAverage")
_CONSTANT = re.compile(r'(-?\d{1,20}(?:\.\d{1,20})?)|"([^"]*+)"')
_COMPARISONS: dict[str, Callable[..., bool]] = {
    "lessThan": operator.lt,
    "lessThanOrEqual": operator.le,
    "equal": operator.eq,
    "notEqual": operator.ne,
    "greaterThanOrEqual": operator.ge,
    "greaterThan": operator.gt,
}
_SEARCHES: dict[str, Callable[[str, str], bool]] = {
    "containsText": operator.contains,
    "notContainsText": lambda text, part: part not in text,
    "beginsWith": str.startswith,
    "endsWith": str.endswith,
}


class Vanished(NamedTuple):
    """Holds a cell with words that cannot be read."""

    # None if it is neither a number nor a text.
    value: float | str | None
    fonts: list[Font]


class Rule:
    def __init__(self, rule: Element, styles: Styles) -> None:
        self._kind, self._operator = rule.get("type", ""), rule.get("operator", "")
        self._text = rule.get("text", "").lower()
        found = [_CONSTANT.fullmatch(each.text or "") for each in rule.iterchildren("{*}formula", "{*}f")]
        constants = [_ranked(float(each[1]) if each[1] else each[2]) for each in found if each]
        self._bounds = sorted(constants) if all(found) else []
        change = next(rule.iterchildren("{*}dxf"), styles.changes.get(rule.get("dxfId", "")))
        self._colours = {} if change is None else styles.colours_set_by(change)
        if self._kind in ("colorScale", "dataBar"):
            self._colours = {"ground": None}

    def __bool__(self) -> bool:
        return bool(self._colours)

    def may_show(self, cell: Vanished) -> bool:
        colours = self._colours
        return self._may_apply(cell.value) and any(
            not look_on(colours.get("ink", font.ink), colours.get("ground", font.ground))
            for font in cell.fonts
        )

    def _may_apply(self, value: float | str | None) -> bool:
        if value is None:
            return True
        if self._kind in _ONLY_NUMBERS:
            return isinstance(value, float)
        if self._kind in _SEARCHES and isinstance(value, str) and re.fullmatch(r"[^*?]+", self._text):
            return _SEARCHES[self._kind](value.lower(), self._text)
        if self._kind != "cellIs" or not self._bounds:
            return self._kind not in ("containsBlanks", "containsErrors")
        if self._operator in _COMPARISONS:
            return _COMPARISONS[self._operator](_ranked(value), self._bounds[0])
        return (self._bounds[0] <= _ranked(value) <= self._bounds[-1]) == (self._operator == "between")


def _ranked(value: float | str) -> tuple[bool, Any]:
    """Excel ranks every text above every number, and ignores case."""
    return (True, value.lower()) if isinstance(value, str) else (False, value)

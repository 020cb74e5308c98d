"""Puts the boxes of a slide in reading order."""

from collections.abc import Callable, Sequence
from math import inf
from typing import TypeVar

from more_itertools import split_when

from processors.parsing.appearance.boxes import Box

T = TypeVar("T")

# Neighbours often overlap by their empty margins.
_MARGIN = 0.1
_MAX_CUTS = 12


def in_reading_order(items: Sequence[T], box_of: Callable[[T], Box], cuts: int = _MAX_CUTS) -> list[T]:
    """Cuts the slide into rows or into columns, whichever stand further apart, and each of those likewise."""
    rows, row_gap = _bands(items, lambda item: box_of(item)[1::2])
    columns, column_gap = _bands(items, lambda item: box_of(item)[::2])
    # Labels stand beside their values, however wide the space between them.
    is_form = len(rows) > 2 and all(len(row) == 2 for row in rows) and len(columns) == 2
    bands = rows if is_form or row_gap >= column_gap else columns
    if len(bands) < 2 or not cuts:
        return sorted(items, key=lambda item: (round(box_of(item).top / 6), box_of(item).left))
    if bands is rows and not is_form:
        bands = _joined_columns(rows)
    return [item for band in bands for item in in_reading_order(band, box_of, cuts - 1)]


def _joined_columns(rows: list[list[T]]) -> list[list[T]]:
    """Keeps rows of several boxes together, as they may be columns under a line that spans the slide."""
    joined = list(split_when(rows, lambda above, below: len(above) == 1 or len(below) == 1))
    return [[item for row in some for item in row] for some in joined] if len(joined) > 1 else rows


def _bands(items: Sequence[T], span: Callable[[T], tuple[float, ...]]) -> tuple[list[list[T]], float]:
    """Returns the groups that gaps part along one axis, and the widest of those gaps."""
    bands: list[list[T]] = []
    widest = reach = inner_reach = -inf
    for item in sorted(items, key=span):
        start, end = span(item)
        margin = min((end - start) * _MARGIN, 8)
        if start + margin >= inner_reach:
            widest = max(widest, start - reach) if bands else widest
            bands.append([])
        bands[-1].append(item)
        reach, inner_reach = max(reach, end), max(inner_reach, end - margin)
    return bands, widest

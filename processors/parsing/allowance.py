"""Bounds what repeated merged cells and the bars of empty ones add to a document, by what it says itself."""

from collections.abc import Iterator, Sequence

# The texts of a row's cells, by their columns, from left to right.
Row = dict[int, str]

_BAR = len(" | ")
_TIMES_OWN = 6
# A short document may be little but one such table.
_FREE_CHARS = 50_000


class Allowance:
    def __init__(self, written: int = 0) -> None:
        """Takes the length of what the document has so far."""
        self._for_repeats = self._for_bars = max(_FREE_CHARS - written, 0)

    def earn(self, characters: int) -> None:
        """Takes the length of some of the document's own words."""
        self._for_repeats += _TIMES_OWN * (characters + _BAR)
        self._for_bars += _TIMES_OWN * (characters + _BAR)

    def may_repeat(self, text: str) -> bool:
        if len(text) + _BAR > self._for_repeats:
            return False
        self._for_repeats -= len(text) + _BAR
        return True

    def padded(self, rows: Sequence[Row]) -> Iterator[list[str]]:
        """Puts each cell in its column, unless the table is so empty that it would be little but bars."""
        columns = sorted({column for row in rows for column in row})
        counts = {column: count for count, column in enumerate(columns, 1)}
        widths = [counts[max(row)] if row else 0 for row in rows]
        if (bars := _BAR * (sum(widths) - sum(map(len, rows)))) > self._for_bars:
            return ([*row.values()] for row in rows)
        self._for_bars -= bars
        return ([row.get(at, "") for at in columns[:width]] for row, width in zip(rows, widths, strict=True))

"""Places the cells of a table in their columns, around those that span rows and columns."""

from collections.abc import Iterator

from processors.parsing.blocks import SAME_AS_ABOVE, Cell
from processors.parsing.html.elements import number
from processors.parsing.html.styles import Attributes

_MAX_COLSPAN = 100
# Every later row would be as wide as the cells that reach down into it.
_MAX_SPANNING_COLUMNS = 200


def lay_out(lines: list[list[tuple[Attributes, Cell]]]) -> Iterator[list[Cell]]:
    """Yields the rows of a head, a body or a foot, out of which no cell reaches."""
    # For each column, the row before which its cell ends, and what stands for that cell until then.
    spans: dict[int, tuple[int, Cell]] = {}
    for index, line in enumerate(lines):
        spans = spans and {column: span for column, span in spans.items() if span[0] > index}
        row: list[Cell] = []
        for attributes, cell in line:
            while len(row) in spans:
                row.append(spans[len(row)][1])
            if "rowspan" not in attributes and "colspan" not in attributes:
                row.append(cell)
                continue
            down = number(attributes, "rowspan", 1) or len(lines)
            for offset in range(min(max(number(attributes, "colspan", 1), 1), _MAX_COLSPAN)):
                if down > 1 and len(row) < _MAX_SPANNING_COLUMNS:
                    spans[len(row)] = index + down, [] if offset else SAME_AS_ABOVE
                row.append([] if offset else cell)
        if spans:
            row += (spans[at][1] if at in spans else [] for at in range(len(row), max(spans) + 1))
        yield row

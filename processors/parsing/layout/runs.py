"""Groups lines into paragraphs, which may run across columns and pages, and into tables."""

from dataclasses import dataclass

from more_itertools import map_reduce

from processors.parsing.layout.paragraphs import ColumnMetrics, continues_paragraph
from processors.parsing.layout.tables import find_tables
from processors.parsing.numbering import FOOTNOTE_PREFIX
from processors.parsing.pages.spans import Cells, Line, Page

# The lines of one paragraph, each with the index of its page.
Run = list[tuple[int, Line]]


@dataclass(frozen=True)
class Table:
    cells: Cells


def find_blocks(pages: list[Page], columns: list[list[list[Line]]]) -> list[tuple[int, Run | Table]]:
    """Footnotes follow their paragraph, or precede one that runs overleaf."""
    blocks: list[tuple[int, Run | Table]] = []
    run: Run | None = None
    above: ColumnMetrics | None = None
    for number, page in enumerate(pages):
        note: Run | None = None
        for column in columns[number]:
            start = _start_of_notes(column)
            whole = ColumnMetrics.of(column[:start])
            # A legend in small print has other margins than the text.
            sizes = map_reduce(column[:start], lambda line: round(line.size))
            by_size = {size: ColumnMetrics.of(lines) for size, lines in sizes.items() if _wraps(lines)}
            for item in find_tables(column[:start], page.rules):
                if not isinstance(item, Line):
                    run = None
                    blocks.append((number, Table(item)))
                elif (
                    run
                    and above
                    and _continues(run, number, item, above)
                    and _carry_over(run, blocks, number)
                ):
                    run.append((number, item))
                else:
                    blocks.append((number, run := [(number, item)]))
                above = by_size.get(round(item.size), whole) if isinstance(item, Line) else whole
            for line in column[start:]:
                if note and not line.text.startswith(FOOTNOTE_PREFIX):
                    note.append((number, line))
                else:
                    blocks.append((number, note := [(number, line)]))
        blocks += ((number, [(number, Line([span]))]) for span in page.slanted)
    return blocks


def cell_paragraphs(lines: list[Line], page: int) -> list[Run | Table]:
    """Takes the lines of one cell, whose gaps make no table."""
    blocks: list[Run | Table] = []
    run: Run = []
    metrics = ColumnMetrics.of(lines) if len(lines) > 1 else None
    for line in lines:
        if tables := [Table(span.cells) for span in line.spans if span.cells]:
            blocks += tables
            run = []
        if len(tables) < len(line.spans):
            if not (run and metrics and _continues(run, page, line, metrics)):
                blocks.append(run := [])
            run.append((page, line))
    return blocks


def _wraps(lines: list[Line]) -> bool:
    return sum(line.text[0].islower() for line in lines) > 1


def _continues(run: Run, page: int, line: Line, metrics: ColumnMetrics) -> bool:
    last_page, last = run[-1]
    below = page == last_page and line.baseline > last.baseline
    return continues_paragraph(last, line, metrics, first=len(run) == 1, same_column=below)


def _start_of_notes(column: list[Line]) -> int:
    """Finds the footnotes: the smaller type at a column's foot, which may begin in mid-note."""
    start, size = len(column), column[-1].size
    while (
        start and column[start - 1].size < 1.05 * size and not any(e.cells for e in column[start - 1].spans)
    ):
        start -= 1
    marked = start and any(line.text.startswith(FOOTNOTE_PREFIX) for line in column[start:])
    return start if marked else len(column)


def _carry_over(run: Run, blocks: list[tuple[int, Run | Table]], page: int) -> bool:
    """Moves `run` behind the notes of its page when it goes on overleaf, so that they keep their page."""
    began, reached = run[0][0], run[-1][0]
    if reached == page or blocks[-1][1] is run:
        return True
    if began != blocks[-1][0]:
        return False
    index = next(index for index in reversed(range(len(blocks))) if blocks[index][1] is run)
    blocks.append(blocks.pop(index))
    return True

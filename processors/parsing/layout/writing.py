"""Writes the text of a document's pages, and notes where each of its words stands."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from processors.parsing.appearance.unseen import REDACTED
from processors.parsing.blocks import MAX_HEADING_CHARS, SAME_AS_ABOVE, Block, Grid, Paragraph, add_blocks
from processors.parsing.builder import TextBuilder
from processors.parsing.layout.captions import gather_caption
from processors.parsing.layout.columns import find_columns
from processors.parsing.layout.drawn_tables import gather_drawn_tables
from processors.parsing.layout.headers_footers import strip_headers_footers
from processors.parsing.layout.line_numbers import strip_line_numbers
from processors.parsing.layout.paragraphs import LineJoiner
from processors.parsing.layout.places import Placed, pack_places
from processors.parsing.layout.ruled_tables import gather_ruled_tables
from processors.parsing.layout.runs import Run, Table, cell_paragraphs, find_blocks
from processors.parsing.pages.spans import Line, Page, group_lines
from processors.parsing.pages.words import Word
from schemas.model.text import ParsedText

_HEADING_SCALE = 1.15


def write_pages(pages: list[Page], builder: TextBuilder) -> ParsedText:
    strip_line_numbers(pages)
    strip_headers_footers(pages)
    for page in pages:
        gather_caption(page)
        gather_ruled_tables(page)
        gather_drawn_tables(page)
    columns = [find_columns(page.spans) for page in pages]
    lines = [line for page in columns for column in page for line in column]
    joiner, levels, placed = LineJoiner(lines), _heading_levels(lines), list[Placed]()
    for number, block in find_blocks(pages, columns):
        builder.turn_to_page(number)
        if isinstance(block, Table):
            placed.append(Placed(builder.length, number + 1, words := list[Word]()))
            add_blocks(builder, [_grid(block, number, joiner, words)])
            continue
        level = levels.get(round(block[0][1].size))
        if level and block[-1][0] == number and sum(len(e.text) for _, e in block) <= MAX_HEADING_CHARS:
            placed.append(Placed(builder.length, number + 1, [word for _, e in block for word in e.words]))
            add_blocks(builder, [Paragraph(" ".join(line.shown for _, line in block), level)])
            continue
        for index, (line_page, line, gap, text) in enumerate(_joined(block, joiner)):
            builder.turn_to_page(line_page)
            placed.append(Placed(builder.length, line_page + 1, line.words))
            builder.paragraph(text, gap if index else "\n\n")
    builder.turn_to_page(len(pages) - 1)
    parsed = builder.build()
    return replace(parsed, places=pack_places(parsed.text, placed))


def _joined(run: Run, joiner: LineJoiner) -> Iterator[tuple[int, Line, str, str]]:
    """Yields each line that shows words, with its page, what goes before it, and its words."""
    shown: list[tuple[int, Line, str]] = []
    for page, line in run:
        goes_on = shown and shown[-1][2].endswith(REDACTED)
        if text := line.shown.removeprefix(REDACTED).lstrip() if goes_on else line.shown:
            shown.append((page, line, text))
    gap = ""
    for (page, line, text), below in zip(shown, [*(text for *_, text in shown[1:]), None], strict=False):
        text, following = joiner.join(text, below) if below else (text, "")
        yield page, line, gap, text
        gap = following


def _grid(table: Table, page: int, joiner: LineJoiner, words: list[Word]) -> Grid:
    """Also adds the table's words to `words`, in the order in which they will be written."""
    above: dict[int, list[Word]] = {}

    def read(block: Run | Table) -> Block:
        if isinstance(block, Table):
            return _grid(block, page, joiner, words)
        words.extend(word for _, line in block for word in line.words)
        return Paragraph("".join(gap + text for _, _, gap, text in _joined(block, joiner)))

    rows: list[list[list[Block]]] = []
    for row in table.cells:
        rows.append([])
        for column, spans in enumerate(row):
            start = len(words)
            if spans is None:
                words += above.get(column, ())
            rows[-1].append(
                SAME_AS_ABOVE if spans is None else [*map(read, cell_paragraphs(group_lines(spans), page))]
            )
            above[column] = words[start:]
    return Grid(rows)


def _heading_levels(lines: list[Line]) -> dict[int, int]:
    """Returns the level of each type size that is clearly above the body's."""
    weights: Counter[int] = Counter()
    for line in lines:
        weights[round(line.size)] += len(line.text)
    # Schedules and footnotes may outweigh the body, so the body is the largest size in wide use.
    body = max((size for size, weight in weights.items() if weight > 0.15 * weights.total()), default=0)
    larger = sorted((size for size in weights if body and size >= _HEADING_SCALE * body), reverse=True)
    return {size: min(rank, 6) for rank, size in enumerate(larger, start=1)}

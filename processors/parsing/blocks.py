"""Holds nested paragraphs and grids, and tells tables from layout grids.

Contracts are often typeset in a grid, with the number in one cell and the clause in the next. Read as a
table, such a contract would have no clauses.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, compress, groupby
from operator import itemgetter

from processors.parsing.allowance import Allowance, Row
from processors.parsing.builder import TextBuilder, one_line
from processors.parsing.numbering import CLAUSE_NUMBER, FOOTNOTE_PREFIX, LIST_LABEL


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    heading_level: int | None = None


@dataclass(frozen=True, slots=True)
class Grid:
    """Holds rows of cells of blocks. A cell that spans columns is followed by empty ones.

    One that spans rows has `SAME_AS_ABOVE` under it, in its first column.
    """

    rows: "list[list[Cell]]"


Block = Paragraph | Grid
Cell = list[Block]

# Told from other empty cells by its identity, so it must be neither copied nor filled.
SAME_AS_ABOVE: Cell = []
# Stands for a paragraph whose words are all struck, so that a number that was set apart from them goes too.
STRUCK = Paragraph("", 0)
MAX_HEADING_CHARS = 160
_MAX_MERGED_CHARS = 300
_MAX_REPEATED_CHARS = 1000
_SENTENCE_CHARS = 80
_MAX_CELL_CHARS = 2000
_BARE_NUMBER = re.compile(r"\d{1,3}")
_NOTE_MARK = re.compile(rf"{re.escape(FOOTNOTE_PREFIX)}\w+\]")


def add_blocks(builder: TextBuilder, blocks: Iterable[Block]) -> None:
    label, allowance = "", Allowance(builder.length)
    for block in _without_layout(blocks, allowance):
        if isinstance(block, Grid):
            builder.paragraph(label)
            builder.table(allowance.padded(_table_rows(block)))
            label = ""
            continue
        if block is STRUCK:
            label = ""
            continue
        text, label = f"{label} {block.text.strip()}", ""
        line = one_line(text)
        if LIST_LABEL.fullmatch(line) and not line[:2].isalpha():
            label = line
        # Legal templates number whole clauses with the heading styles.
        elif block.heading_level and len(line) <= MAX_HEADING_CHARS and not _is_sentence(line):
            builder.heading(line, block.heading_level)
        else:
            builder.paragraph(text)
    builder.paragraph(label)


def _is_sentence(line: str) -> bool:
    words = line.split()
    if line.endswith((";", ",", "; and", "; or")):
        return True
    return line.endswith((".", ":")) and sum(word.islower() and len(word) > 3 for word in words) >= 3


def _without_layout(blocks: Iterable[Block], allowance: Allowance) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Paragraph):
            if block is STRUCK or block.text[:1].isalnum() or one_line(block.text):
                allowance.earn(len(block.text))
                yield block
            continue
        every_row = [_row_without_layout(row, allowance) for row in block.rows]
        rows = [row for row in every_row if any(row)]
        if all(len(_split_labels(row)[1]) <= 1 for row in rows) and not _is_figures(rows):
            yield from chain.from_iterable(map(_unwrapped, rows))
            continue
        for prose, run in groupby(_with_merged_cells(every_row, allowance), itemgetter(0)):
            if prose:
                yield from chain.from_iterable(_unwrapped(row) for _, row in run)
            else:
                yield Grid([row for _, row in run])


def _row_without_layout(row: list[Cell], allowance: Allowance) -> list[Cell]:
    cells, ends_struck = list(row), False
    for column, cell in compress(enumerate(row), row):
        blocks = list(_without_layout(cell, allowance))
        cells[column] = [block for block in blocks if block is not STRUCK]
        ends_struck = not cells[column] and (ends_struck or bool(blocks))
    if ends_struck and all(_is_label(_text(cell)) for cell in cells if cell):
        return [cell if cell is SAME_AS_ABOVE else [] for cell in cells]
    return cells


def _is_label(text: str) -> bool:
    return bool(LIST_LABEL.fullmatch(text) or _BARE_NUMBER.fullmatch(text) or _NOTE_MARK.fullmatch(text))


def _with_merged_cells(rows: list[list[Cell]], allowance: Allowance) -> Iterator[tuple[bool, list[Cell]]]:
    """Yields whether each row is prose, and its cells. A row of a table repeats those merged down into it."""
    above: dict[int, Cell] = {}
    for row in rows:
        above = {
            column: cell
            for column, cell in above.items()
            if column < len(row) and row[column] is SAME_AS_ABOVE
        }
        if not any(row):
            continue
        whole, room = list(row), _MAX_REPEATED_CHARS
        for column in sorted(above):
            text = _text(above[column])
            # A clause's number that came again would start a second clause.
            is_number = LIST_LABEL.fullmatch(text) and not any(whole[:column])
            if len(text) > min(_MAX_MERGED_CHARS, room) or is_number or not allowance.may_repeat(text):
                del above[column]
            else:
                whole[column], room = above[column], room - len(text)
        prose = _is_prose(row)
        if prose and above and not CLAUSE_NUMBER.match(_text(next(filter(None, row)))):
            prose = _is_prose(whole)
        if not prose:
            above |= {column: cell for column, cell in enumerate(row) if cell}
        yield prose, row if prose else whole


def _split_labels(row: list[Cell]) -> tuple[list[str], list[Cell]]:
    cells, labels = [cell for cell in row if cell], []
    while len(cells) > 1 and _is_label(text := _text(cells[0])):
        labels.append(text)
        cells = cells[1:]
    return labels, cells


def _is_figures(rows: list[list[Cell]]) -> bool:
    return len(rows) > 1 and not any(letter.isalpha() for row in rows for c in row for letter in _text(c))


def _is_prose(row: list[Cell]) -> bool:
    labels, cells = _split_labels(row)
    last = _text(cells[-1])
    if len(cells) == 1 and labels and _NOTE_MARK.fullmatch(labels[0]):
        return True
    if len(cells) == 1 and labels and CLAUSE_NUMBER.fullmatch(labels[-1]):
        return len(last) > _SENTENCE_CHARS or (not labels[-1].rstrip(".").isdigit() and len(last.split()) > 1)
    if len(cells) <= 2 and CLAUSE_NUMBER.match(last) and (len(cells) == 1 or len(last) > _SENTENCE_CHARS):
        return True
    if len(cells) == 1 and len(last) > 3 * _SENTENCE_CHARS:
        return True
    return any(
        any(isinstance(block, Grid) for block in cell)
        or (len(cell) > 1 and len(_text(cell)) > _MAX_CELL_CHARS)
        or sum(_is_clause(block) for block in cell) > 1
        for cell in cells
    )


def _is_clause(block: Block) -> bool:
    return (
        isinstance(block, Paragraph)
        and len(block.text) > _SENTENCE_CHARS
        and bool(CLAUSE_NUMBER.match(block.text))
    )


def _unwrapped(row: list[Cell]) -> list[Block]:
    labels, cells = _split_labels(row)
    first, *rest = (block for cell in cells for block in cell)
    if isinstance(first, Paragraph):
        return [Paragraph(" ".join([*labels, first.text.strip()]), first.heading_level), *rest]
    return [Paragraph(" ".join(labels)), first, *rest] if labels else [first, *rest]


def _text(cell: Cell) -> str:
    if len(cell) == 1 and isinstance(cell[0], Paragraph):
        return one_line(cell[0].text)
    texts = (b.text if isinstance(b, Paragraph) else " ".join(map(_text, chain(*b.rows))) for b in cell)
    return one_line(" ".join(texts))


def _table_rows(grid: Grid) -> list[Row]:
    rows = [_whole_amounts({at: _text(c) for at, c in compress(enumerate(row), row)}) for row in grid.rows]
    filled = defaultdict[int, set[int]](set)
    for index, row in enumerate(rows):
        for column in row:
            filled[column].add(index)
    joined, first, taken = dict[int, int](), 0, set[int]()
    for column in sorted(filled):
        # Neighbours that are never both filled are one column and its spacer.
        if not taken.isdisjoint(filled[column]):
            first, taken = column, set()
        joined[column] = first
        taken |= filled[column]
    return [{joined[column]: text for column, text in row.items()} for row in rows]


def _whole_amounts(cells: Row) -> Row:
    """Rejoins a figure with its currency sign and closing bracket, which filings put in other cells."""
    for column, right in cells.items():
        left = cells.get(column - 1, "")
        if left in ("$", "€", "£") and right.lstrip("(-")[:1].isdigit():
            cells[column - 1], cells[column] = "", left + right
        elif right in (")", "%", ")%") and left[-1:].isdigit():
            cells[column - 1], cells[column] = left + right, ""
    return {column: text for column, text in cells.items() if text}

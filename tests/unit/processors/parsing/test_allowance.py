import random

from processors.parsing.allowance import Allowance
from processors.parsing.appearance.unseen import Unseen
from processors.parsing.blocks import SAME_AS_ABOVE, Grid, Paragraph, add_blocks
from processors.parsing.builder import TextBuilder
from processors.parsing.sheets.rows import read_rows
from processors.parsing.sheets.sheet import Area, Sheet


def as_grid(merged, items):
    rows = [[[Paragraph(text)] for text in [*merged, "Item"]]]
    rows += ([*[SAME_AS_ABOVE] * len(merged), [Paragraph(item)]] for item in items)
    add_blocks(builder := TextBuilder(), [Grid(rows)])
    return builder.build().text


def as_sheet(merged, items):
    sheet = Sheet(Unseen(), merges=[Area(0, at, len(items), at) for at in range(len(merged))])
    sheet.add_row(0, dict(enumerate([*merged, "Item"])))
    for row, item in enumerate(items, 1):
        sheet.add_row(row, {len(merged): item})
    allowance = Allowance()
    return read_rows(sheet.shown_rows(allowance), allowance).text


def test_merged_and_empty_cells_add_a_small_multiple_of_a_tables_own_words():
    chance = random.Random(1)
    for read in (as_grid, as_sheet) * 3:
        merged, items = ["w" * chance.choice((1, 40, 290))] * chance.randrange(60, 200), ["x"] * 1000
        text = read(merged, items)
        assert text.count("x") == len(items)
        assert len(text) < 100_000 + 13 * len(" | ".join([*merged, *items]))


def test_a_long_ordinary_table_keeps_its_merged_cell_in_every_row():
    kind, items = "Commercial property and construction", [f"Lease {n}" for n in range(3000)]
    for read in (as_grid, as_sheet):
        assert read([kind], items).splitlines()[1:] == [f"{kind} | {item}" for item in items]

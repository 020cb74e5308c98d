"""Line numbers, tables, right-to-left scripts and the places of words."""

import random
from pathlib import Path
from textwrap import wrap

import numpy as np
import pytest
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from schemas.model.places import boxes_of
from tests.unit.processors.parsing.pdf.operators import photographed, stroke, words, written
from tests.unit.processors.parsing.pdf.test_document import BUYER, SELLER
from tests.unit.processors.parsing.samples import paragraphs, pdf

DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")


def read(parser, content):
    return parser.parse(written(content), "a.pdf").text


@pytest.mark.parametrize(
    "way", ["first", "with each line", "on the right", "by fives", "from 240", "single-spaced"]
)
def test_line_numbers_stay_out_of_sentences(parser, way):
    lines = wrap(" ".join([SELLER, BUYER] * 2), 48)
    step, first = 1 if way == "single-spaced" else 1.8, 240 if way == "from 240" else 1
    count = 14 if way == "single-spaced" else len(lines)
    numbers = [n for n in range(count) if way != "by fives" or n % 5 == 4]
    pitch, column = 1.8 if way == "single-spaced" else step, 54 if way == "on the right" else -5
    content = "".join(words(f"{first + n:3}", column, n * pitch) for n in numbers)
    content += "".join(words(text, line=n * step) for n, text in enumerate(lines))
    if way == "with each line":
        content = "".join(words(f"{n + 1:2} {text}", line=n * step) for n, text in enumerate(lines))
    if way == "single-spaced":
        content += "".join(words(f"{n + 1:3}", column, n * pitch) for n in range(14, 25))
    assert " ".join(read(parser, content).split()) == " ".join(lines)


def test_a_transcript_keeps_its_questions_and_answers_on_every_page(parser):
    said = ["Q. Did you sign it?", "A. Yes.", "Q. On which day?", "A. On the 4th.", "MR. OKE: Objection."] * 5
    pages = [
        [part for n in range(25) for part in ((60, 80 + 26 * n, str(n + 1)), (100, 80 + 26 * n, lines[n]))]
        for lines in (said, ["(Recess.)", *[""] * 24])
    ]
    assert " ".join(parser.parse(pdf(pages), "a.pdf").text.split()) == " ".join([*said, "(Recess.)"])


@pytest.mark.parametrize("x", [20, 500])
def test_a_transcripts_times_stay_out_of_its_sentences(parser, x):
    said = ["Q. Was anyone in the room when the money", "changed hands at 10:30 that day?", "A. No."] * 8
    page = [
        part
        for n, text in enumerate(said)
        for part in (
            (70, 80 + 26 * n, str(n + 1)),
            (110, 80 + 26 * n, text),
            (x, 80 + 26 * n, f"10:01:{n:02}"),
        )
    ]
    assert " ".join(parser.parse(pdf([page]), "a.pdf").text.split()) == " ".join(said)


def test_a_condensed_transcript_is_read_a_small_page_at_a_time(parser):
    said = [[f"Q. Did you sign lease {sheet}{n:02}?" for n in range(25)] for sheet in "ABCD"]
    page = [
        (40 + 290 * (sheet // 2) + x, 50 + 370 * (sheet % 2) + 13 * n, text, 7)
        for sheet, lines in enumerate(said)
        for n, line in enumerate(lines)
        for x, text in ((0, str(n + 1)), (25, line))
    ]
    assert paragraphs(parser.parse(pdf([page]), "a.pdf")) == [line for lines in said for line in lines]


def test_the_numbers_of_a_short_list_in_lower_case_stay(parser):
    items = [f"{n} steel racks for the storage of finished goods" for n in range(1, 7)]
    content = words("The Seller shall deliver") + "".join(words(e, line=n + 1) for n, e in enumerate(items))
    assert " ".join(read(parser, content).split()).endswith(" ".join(items))


@pytest.mark.parametrize("divider", ["typed", "ruled"])
def test_a_caption_gives_the_parties_and_then_the_case(parser, divider):
    left, right = (
        ["MARL LTD.,", "Plaintiff,", "v.", "OKE LLC,", "Defendant."],
        ["No. 26-cv-114", "", "ORDER ON", "COSTS", ""],
    )
    bracket = ")" if divider == "typed" else " "
    content = "".join(
        words(f"{a:30}{bracket}   {b}", line=n) for n, (a, b) in enumerate(zip(left, right, strict=True))
    )
    content += "255 712 m 255 636 l S" * (divider == "ruled")
    assert read(parser, content).split() == " ".join(left + right).split()


@pytest.mark.parametrize(
    "row", ["{} Confidential Information of the party no. {}", "{}      Invoice {}       120.00"]
)
def test_a_numbered_list_or_table_keeps_its_numbers(parser, row):
    rows = [row.format(n, n + 40) for n in range(1, 27)]
    text = read(parser, "".join(words(each, line=1.7 * n) for n, each in enumerate(rows)))
    assert text.replace("|", " ").split() == " ".join(rows).split()


def table(rng, lined, align, by_cell):
    """Returns a page with a random table, and its rows."""
    pool = "fee notice audit lease board claim term goods price owner".split()  # noqa: SIM905
    rows = [
        [" ".join(rng.choices(pool, k=rng.randint(1, 7))).capitalize() for _ in range(3)] for _ in range(5)
    ]
    rows[0] = ["Event", "Duty", "Credit"]
    drawn, lines, top = [], "", 0.0
    for row in rows:
        cells = [wrap(cell, 18) for cell in row]
        height = max(map(len, cells))
        for column, cell in enumerate(cells):
            drawn += [
                (top + n + align * (height - len(cell)), 22 * column, text) for n, text in enumerate(cell)
            ]
        lines += stroke(-1, 65, top - 1.2, 0) * (lined != "none")
        top += height + 0.8
    if lined == "grid":
        lines += stroke(-1, 65, top - 1.2, 0)
        lines += "".join(f"{66 + 132 * n} 716.8 m {66 + 132 * n} {716.8 - 14 * top} l S " for n in range(4))
    content = "".join(
        words(text, column, line) for line, column, text in (drawn if by_cell else sorted(drawn))
    )
    return content + lines, rows


@pytest.mark.parametrize("by_cell", [True, False], ids=["cell by cell", "line by line"])
@pytest.mark.parametrize("align", [0, 0.5, 1], ids=["top", "centre", "bottom"])
@pytest.mark.parametrize("lined", ["grid", "rows", "none"])
def test_cells_that_wrap_stay_in_their_rows(parser, lined, align, by_cell):
    for seed in range(6):
        content, rows = table(random.Random(seed), lined, align, by_cell)
        assert read(parser, content).split("\n") == [" | ".join(row) for row in rows], seed


@pytest.mark.parametrize("lined", ["grid", "rows", "none"])
def test_rows_under_a_merged_cell_keep_it(parser, lined):
    cells = [
        ("Area", 0, 0),
        ("Act", 20, 0),
        ("By", 40, 0),
        ("Property", 0, 3),
        ("Lease", 20, 2),
        ("Board", 40, 2),
    ]
    cells += [("Review", 20, 4), ("Agent", 40, 4), ("Claims", 0, 6), ("Settle", 20, 6), ("Counsel", 40, 6)]
    content = "".join(words(*cell) for cell in cells)
    if lined != "none":
        content += "".join(stroke(19 if line == 3 else -1, 59, line) for line in (-1, 1, 3, 5, 7))
    if lined == "grid":
        content += "".join(f"{66 + 120 * n} 717 m {66 + 120 * n} 605 l S " for n in range(4))
    rows = [
        "Area | Act | By",
        "Property | Lease | Board",
        "Property | Review | Agent",
        "Claims | Settle | Counsel",
    ]
    assert read(parser, content).split("\n") == rows


def test_the_rows_of_a_body_that_has_lines_only_around_it_stay_apart(parser):
    cells = [
        ("Action", 0, 0),
        ("Work", 20, 0),
        ("Cost", 40, 0),
        ("Rewiring", 0, 2),
        ("Up to 79 hours", 20, 2),
    ]
    cells += [
        ("in the hangar", 20, 3),
        ("$6,715", 40, 2),
        ("Sensor test", 0, 4),
        ("40 hours", 20, 4),
        ("$3,400", 40, 4),
    ]
    lines = "".join(stroke(-1, 59, line) for line in (-1, 1, 5))
    lines += "".join(f"{66 + 120 * n} 717 m {66 + 120 * n} 633 l S " for n in (1, 2))
    assert read(parser, "".join(words(*cell) for cell in cells) + lines).split("\n")[1:] == [
        "Rewiring | Up to 79 hours in the hangar | $6,715",
        "Sensor test | 40 hours | $3,400",
    ]


@pytest.mark.skipif(not DEJAVU.exists(), reason="needs the DejaVu fonts")
@pytest.mark.parametrize(
    ("standing", "read_as"),
    [
        (
            ".םוי 30 ךות (מ״עמ ללוכ) 4,500 םלשת Acme Ltd תרבח",
            "חברת Acme Ltd תשלם 4,500 (כולל מע״מ) תוך 30 יום.",
        ),
        ("The tenant is ישארה רכושה in the lease.", "The tenant is השוכר הראשי in the lease."),
        (
            ".\ufe8e\ufee3\ufeee\ufef3 30 \ufedd\ufefc\ufea7 \ufeca\ufed3\ufeaa\ufedf\ufe8d",
            "الدفع خلال 30 يوما.",
        ),
    ],
    ids=["Hebrew", "inside English", "shaped Arabic"],
)
def test_hebrew_and_arabic_come_in_the_order_in_which_they_are_read(parser, standing, read_as):
    def draw(canvas):
        canvas.setFont("DejaVu", 11)
        canvas.drawRightString(540, 700, standing)

    registerFont(TTFont("DejaVu", DEJAVU))
    assert paragraphs(parser.parse(pdf([draw]), "a.pdf")) == [read_as]


@pytest.mark.parametrize("page", ["", "/Rotate 90", "/Rotate 180/CropBox[30 200 560 770]", "/Rotate 270"])
def test_the_boxes_of_a_span_frame_its_words_and_no_others_as_the_page_is_shown(parser, page):
    before, wanted = (
        words("The Seller shall pay ") + words("in cash.", 13, 1),
        ("the whole price of", "the premises"),
    )
    cited = words(wanted[0], 21) + words(wanted[1], line=1)
    parsed = parser.parse(
        written(before[: before.index("ET") + 3] + cited + before[before.index("ET") + 3 :], page=page),
        "a.pdf",
    )
    start = parsed.text.index(" ".join(wanted))
    boxes = boxes_of(parsed.places, start, start + len(" ".join(wanted)))
    own, others = (np.asarray(photographed(written(each, page=page))) < 128 for each in (cited, before))
    framed, (height, width) = np.zeros_like(own), own.shape
    for box in boxes:
        framed[
            int(box.top * height) : round(box.bottom * height),
            int(box.left * width) : round(box.right * width),
        ] = 1
    assert {box.page for box in boxes} == {1} and (len(boxes) == 2 or page in ("/Rotate 90", "/Rotate 270"))
    assert framed[own].mean() > 0.99 and not framed[others].any()

from io import BytesIO
from textwrap import wrap

import pypdfium2
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from tests.unit.processors.parsing.samples import headings, paragraphs, pdf, tables

SELLER = (
    "The Seller shall deliver the goods to the place named in the order within thirty days after the day on "
    "which the order was accepted, and shall bear the cost of carriage until they arrive there."
)
BUYER = (
    "The Buyer shall inspect the goods on arrival and give written notice of any defect that a careful "
    "person would find, failing which the goods are taken to be accepted for every purpose under these terms."
)


def lines(text, x=72, y=200, width=90):
    return [(x, y + 12 * index, line) for index, line in enumerate(wrap(text, width))]


def read(parser, *pages):
    return parser.parse(pdf(pages), "a.pdf")


def test_lines_join_into_paragraphs_that_start_with_their_numbers(parser):
    page = [(72, 150, "Supply Terms", 18), (72, 200, "8.1"), *lines(SELLER, 108)]
    parsed = read(parser, [*page, (108, 236, "(a)"), *lines(BUYER, 140, 236, 84)])
    assert paragraphs(parsed) == ["Supply Terms", f"8.1 {SELLER}", f"(a) {BUYER}"]
    assert headings(parsed) == [("Supply Terms", 1)]


def test_a_cross_reference_that_wraps_to_the_start_of_a_line_is_no_new_paragraph(parser):
    text = [
        "The Seller shall deliver the goods on the terms that are set out in Section",
        "4.2 (Delivery) below.",
    ]
    assert paragraphs(read(parser, [(72, 200, text[0]), (72, 212, text[1])])) == [" ".join(text)]


def test_a_number_that_touches_its_clause_is_set_apart(parser):
    assert read(parser, [(72, 200, "14.12.4The Seller pays.")]).text == "14.12.4 The Seller pays."


@pytest.mark.parametrize("drawn_across", [False, True])
def test_columns_are_read_down_and_then_across(parser, drawn_across):
    body = [*lines(SELLER, 72, width=45), *lines(BUYER, 320, width=45)]
    title = (200, 150, "General conditions of sale and of delivery")
    page = [title, *(sorted(body, key=lambda line: line[1]) if drawn_across else body)]
    assert paragraphs(read(parser, page)) == [title[2], SELLER, BUYER]


def test_a_paragraph_runs_across_pages_without_their_headers_and_footers(parser):
    text = wrap(f"{SELLER} {BUYER}", 72)
    pages = [
        [
            (72, 40, "Acme Supply Terms"),
            (72, 300, text[2 * n]),
            (72, 312, text[2 * n + 1]),
            (280, 760, f"Page {n + 1} of 3"),
        ]
        for n in range(3)
    ]
    parsed = read(parser, *pages)
    assert parsed.text == f"{SELLER} {BUYER}"
    assert parsed.page_starts == tuple(parsed.text.index(text[n]) for n in (0, 2, 4))


@pytest.mark.parametrize("heading", ["Schedule {}", "{}. Services", "Invoice total {}00"])
def test_content_that_opens_every_page_is_not_a_header(parser, heading):
    pages = [[(72, 60, heading.format(n)), *lines(SELLER if n % 2 else BUYER)] for n in range(1, 7)]
    assert paragraphs(read(parser, *pages))[::2] == [heading.format(n) for n in range(1, 7)]


def test_identical_pages_keep_their_text(parser):
    assert (
        paragraphs(read(parser, *[[*lines(SELLER, y=90), *lines(BUYER, y=140)]] * 6)) == [SELLER, BUYER] * 6
    )


def test_empty_pages_are_counted(parser):
    parsed = read(parser, [], [(72, 300, "One.")], [], [(72, 300, "Two.")], [])
    assert (parsed.text, parsed.page_starts) == ("One.\n\nTwo.", (0, 0, 6, 6, 10))


def test_aligned_cells_are_a_table(parser):
    rows = [("Service", "Unit", "Fee"), ("Support", "Year", "100"), ("Training", "Day", "50")]
    page = [(72 + 150 * x, 200 + 16 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert tables(read(parser, page)) == [
        ("Service | Unit | Fee", "Support | Year | 100\nTraining | Day | 50")
    ]


def test_a_hyphen_at_the_end_of_a_line_follows_the_documents_spelling(parser):
    text = [
        "Any termination of a non-exclusive licence is a termi-",
        "nation of this and of every other related non-",
    ]
    page = [(72, 200, text[0]), (72, 212, text[1]), (72, 224, "exclusive licence.")]
    assert read(parser, page).text.count("termination") == read(parser, page).text.count("non-exclusive") == 2


def test_a_watermark_is_dropped_and_a_form_keeps_what_was_typed(parser):
    def page(name):
        def draw(canvas):
            canvas.drawString(72, 500, "Name:")
            canvas.acroForm.textfield(value=name, x=110, y=494, height=18, borderWidth=0)
            canvas.rotate(45)
            canvas.drawString(300, 0, "DRAFT")

        return draw

    assert read(parser, page("Ann Lee"), page("Bo Chen")).text.split() == [
        "Name:",
        "Ann",
        "Lee",
        "Name:",
        "Bo",
        "Chen",
    ]


@pytest.mark.parametrize("turn", [0, 90])
def test_a_scan_is_read_even_under_a_text_stamp_or_on_its_side(parser, turn):
    text = ["1. The Seller shall deliver the goods.", "2. The Buyer shall pay in thirty days."]
    original = pypdfium2.PdfDocument(pdf([[(72, 100, text[0]), (72, 130, text[1])]]))
    image = BytesIO()
    original[0].render(scale=2, rotation=turn).to_pil().save(image, "PNG")

    def draw(canvas):
        size = (792, 612) if turn else (612, 792)
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(image), 0, 0, *size)
        canvas.drawString(300, 30, "ACME-0001")

    assert paragraphs(read(parser, draw))[:2] == text


def test_only_a_password_for_opening_locks_a_pdf(parser, refusal):
    page = [[(72, 300, "Term")]]
    locked = refusal(pdf(page, encrypt="secret"), "acme/nda.pdf")
    assert locked == "acme/nda.pdf is password-protected. Publish an unlocked copy."
    assert parser.parse(pdf(page, encrypt=StandardEncryption("", "owner", canCopy=0)), "a.pdf").text == "Term"


def test_a_pdf_that_was_cut_short_is_refused(refusal):
    whole = pdf([lines(SELLER)] * 3)
    assert "truncated" in refusal(whole[: len(whole) * 3 // 4], "a.pdf")
    assert "truncated" in refusal(whole + b"20 0 obj\n<< /Length 90", "a.pdf")

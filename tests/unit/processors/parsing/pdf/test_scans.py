"""Pages that are read by OCR, which takes a second or so for each."""

import pytest
from PIL import Image, ImageChops
from reportlab.lib.utils import ImageReader

from schemas.model.places import boxes_of
from tests.unit.processors.parsing.pdf.operators import over_a_scan, photographed, saved, words, written
from tests.unit.processors.parsing.samples import pdf

DEBT, TERM = "The guarantor answers for 41,500 pounds.", "The guaranty ends after seven years."


def scan(*lines):
    return photographed(pdf([[(72, 300 + 30 * n, text, 13) for n, text in enumerate(lines)]]))


def test_a_scan_is_read_under_a_legend_of_any_length(parser):
    legend = "Sealed by order of the court, and to be shown to counsel of record alone."
    typed = "".join(words(legend, line=35 + n) for n in range(12))
    parsed = parser.parse(over_a_scan(pdf([[(72, 300, DEBT, 13), (72, 330, TERM, 13)]]), typed), "a.pdf")
    assert " ".join(parsed.text.split()) == " ".join([DEBT, TERM, *[legend] * 12])


def test_a_stroke_in_a_scan_counts_though_its_text_layer_has_the_words(parser):
    def draw(canvas, mode):
        canvas.setFont("Times-Roman", 13)
        canvas.drawString(72, 700, "The Tenant may never sublet the premises.", mode=mode)
        if mode:
            canvas.drawImage(ImageReader(photographed(pdf([lambda c: draw(c, 0)]))), 0, 0, 612, 792)
        else:
            canvas.line(160, 704, 191, 704)

    assert (
        parser.parse(pdf([lambda canvas: draw(canvas, 3)]), "a.pdf").text
        == "The Tenant may sublet the premises."
    )


def test_each_page_of_a_fax_is_read_though_its_dots_are_not_square(parser):
    first, second = (
        scan(text).resize((1530, 990)).point(lambda v: 255 * (v > 150)).convert("1") for text in (DEBT, TERM)
    )
    fax = saved(first, "TIFF", save_all=True, append_images=[second], compression="group4", dpi=(204, 102))
    parsed = parser.parse(fax, "fax.TIF")
    assert (parsed.text, parsed.page_starts) == (f"{DEBT}\n\n{TERM}", (0, len(DEBT) + 2))


def test_a_photograph_that_lies_on_its_side_is_read_and_its_words_are_placed(parser):
    parsed = parser.parse(saved(scan(DEBT).rotate(91.5, expand=True, fillcolor=255), "JPEG"), "a.jpg")
    start = parsed.text.index("41,500")
    (box,) = boxes_of(parsed.places, start, start + 6)
    assert parsed.text == DEBT
    assert box.left < 296 / 792 < box.right + 0.01 and box.top < 1 - 250 / 612 < box.bottom < box.top + 0.1


def test_a_transparent_picture_is_read_as_on_paper(parser):
    picture = Image.new("RGBA", (1530, 1980), "black")
    picture.putalpha(scan(DEBT).point(lambda value: 255 - value))
    assert parser.parse(saved(picture, "PNG", compress_level=1), "a.png").text == DEBT


def test_strokes_ticks_raised_marks_and_cells_are_read_in_a_scan_too(parser):
    def draw(canvas):
        canvas.setFont("Times-Roman", 13)
        canvas.drawString(72, 700, "The Tenant may never sublet the whole premises.")
        canvas.line(160, 704, 191, 704)
        canvas.line(249, 698, 332, 698)
        canvas.drawString(72, 730, "It was signed by")
        canvas.rect(164, 727, 60, 14, fill=1)
        canvas.drawString(229, 730, "in London.")
        canvas.drawString(72, 670, "Liability is limited to $250,000")
        canvas.drawString(248, 670, "for each claim.")
        for y, label in ((640, "Arbitration"), (615, "The courts")):
            canvas.rect(72, y - 1, 11, 11)
            canvas.drawString(92, y, label)
        canvas.lines([(73, 640, 82, 649), (73, 649, 82, 640)])
        canvas.grid([72, 200, 400], [580, 555, 510])
        for x, y, text in ((78, 563, "Event"), (206, 563, "Duty"), (78, 528, "Outage")):
            canvas.drawString(x, y, text)
        canvas.drawString(206, 537, "Restore the service and")
        canvas.drawString(206, 521, "report the cause")
        canvas.setFont("Times-Roman", 8.5)
        canvas.drawString(238, 675, "4")

    picture = photographed(pdf([draw])).rotate(0.8, Image.Resampling.BICUBIC, fillcolor=255)
    shadow = Image.linear_gradient("L").rotate(90).resize(picture.size).point(lambda value: 255 - value // 2)
    picture = ImageChops.multiply(picture, shadow)
    prose, _, table = parser.parse(saved(picture, "PNG", compress_level=1), "a.png").text.rpartition("\n\n")
    assert " ".join(prose.split()) == (
        "It was signed by [redacted] in London. "
        "The Tenant may sublet the whole premises. Liability is limited to $250,000 [fn 4] for each claim. "
        "☒ Arbitration ☐ The courts"
    )
    assert table == "Event | Duty\nOutage | Restore the service and report the cause"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(Image.new("L", (900, 900), 255), "PNG"), "holds no text"),
        (saved(Image.effect_noise((300, 300), 80), "JPEG")[:4000], "truncated"),
        (saved(Image.new("1", (15_000, 15_000)), "TIFF", compression="group4"), "pixels a page"),
    ],
    ids=["blank", "cut short", "huge"],
)
def test_a_picture_that_cannot_be_read_is_refused_with_its_cause(refusal, content, cause):
    assert cause in refusal(content, "a.png")


def test_a_blank_page_of_a_pdf_needs_no_ocr(refusal):
    assert "holds no text" in refusal(over_a_scan(written(""), ""), "a.pdf")

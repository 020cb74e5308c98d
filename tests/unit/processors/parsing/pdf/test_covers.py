import random

import numpy as np
import pypdfium2
import pytest

from schemas.model.text import LeftOut
from tests.unit.processors.parsing.pdf.operators import (
    annotation,
    area,
    corners,
    over_a_scan,
    photographed,
    stream,
    stroke,
    words,
    written,
)

WHOLE = "The informant was Ilka Tovey, of the night shift."
LINE, NAME = words(WHOLE), (18, 28)
LEFT = "The informant was [redacted], of the night shift."
BOX = f"{area(*NAME)} f "
AROUND = words(WHOLE[:18]) + "{} " + words(WHOLE[18:28], 18) + "0 g 0 Tr " + words(WHOLE[28:], 28)
STATES = "/ExtGState<</Half<</ca 0.4>>/Nearly<</ca 0.93>>/Times<</BM/Multiply>>>>"
TYPED = annotation("FreeText", 0, 12, "/Contents(Seen)/DA(/C 10 Tf)/AP<</N 5 0 R>>", line=4)
TYPED_LOOK = stream("BT /C 10 Tf 2 3 Td (Seen) Tj ET", "/Subtype/Form/BBox[0 0 72 12]")

COVERED = {
    "a box over them": written(LINE + BOX),
    "a box under them": written(BOX + LINE),
    "a dark grey box under them": written(f"0.2 g {BOX} 0 g {LINE}"),
    "a white box": written(f"{LINE} 1 g {BOX}"),
    "a red box": written(f"{LINE} 1 0 0 rg {BOX}"),
    "a box that is all but opaque": written(f"{LINE} /Nearly gs {BOX}", resources=STATES),
    "a box that leaves the tips of tall letters": written(f"{LINE} 180 699.5 60 6 re f"),
    "a broad pen": written(f"{LINE} 11 w {stroke(*NAME)}"),
    "a picture": written(f"{LINE} q 60 0 0 12 180 697 cm BI /W 1/H 1/CS/G/BPC 8 ID \x05 EI Q"),
    "a box in a drawing of its own": written(
        f"{LINE} q 2 0 0 2 180 697 cm /X Do Q",
        resources="/XObject<</X 5 0 R>>",
        objects=[stream("0 0 30 6 re f", "/Subtype/Form/BBox[0 0 30 6]")],
    ),
    "thin strips": written(LINE + "".join(f"180 {697 + 2 * n} 60 2.05 re f " for n in range(6))),
    "a box over a scan with no text layer": over_a_scan(written(LINE), BOX),
    "a turned page": written(LINE + BOX, page="/Rotate 90"),
    "a cropped page": written(LINE + BOX, page="/CropBox[40 300 500 760]"),
    "a filled square": written(LINE, [annotation("Square", *NAME, "/IC[0 0 0]/C[0 0 0]")]),
    "a filled polygon": written(LINE, [annotation("Polygon", *NAME, "/IC[0 0 0]")]),
    "a black highlight": written(LINE, [annotation("Highlight", *NAME, "/C[0 0 0]")]),
    "a mark for redaction": written(LINE, [annotation("Redact", *NAME)]),
    "white ink": written(words("Report", line=-1) + AROUND.format("1 g") + words("End", line=1)),
    "no ink": written(words("Report", line=-1) + AROUND.format("3 Tr") + words("End", line=1)),
    "a square beside a typed note": written(
        LINE, [TYPED, annotation("Square", *NAME, "/IC[0 0 0]/C[0 0 0]")], objects=[TYPED_LOOK]
    ),
    "a box in the scan over its text layer": over_a_scan(written(LINE + BOX), f"3 Tr {LINE}"),
    "a box over a scan and its text layer": over_a_scan(written(LINE), f"3 Tr {LINE} {BOX}"),
    "an erasure in the scan over its text layer": over_a_scan(
        written(f"{words('Report', line=-1)} {LINE} {words('End', line=1)} 1 g {area(18, 29)} f"),
        f"3 Tr {words('Report', line=-1)} {LINE} {words('End', line=1)}",
    ),
    "a box in a scan that lies on its text": over_a_scan(written(LINE + BOX), "", under=LINE),
}
SHOWN = {
    "a yellow highlight": written(LINE, [annotation("Highlight", *NAME, "/C[1 1 0]")]),
    "a red stamp's stroke through a letter": written(f"{LINE} 1 0 0 rg 186 660 6 80 re f"),
    "a frame": written(LINE, [annotation("Square", 17, 30, "/C[1 0 0]")]),
    "a sticky note": written(LINE, [annotation("Text", *NAME, "/Contents(Who?)")]),
    "a hidden square": written(LINE, [annotation("Square", *NAME, "/IC[0 0 0]").replace("/F 4", "/F 2")]),
    "a translucent box": written(f"{LINE} /Half gs {BOX}", resources=STATES),
    "a marker's colour": written(f"{LINE} /Times gs 1 0 1 rg {BOX}", resources=STATES),
    "a box that is clipped away": written(f"{LINE} 0 0 9 9 re W n {BOX}"),
    "a frame that is drawn as a fill": written(f"{LINE} 60 680 400 40 re 62 682 396 36 re f*"),
    "white on black": written(f"{area(0, 50)} f 1 g {LINE}"),
    "pale grey": written(f"0.75 g {LINE}"),
    "words drawn again over a box": written(f"{LINE} 1 g {area(0, 50)} f 0 g {LINE}"),
    "a scan's text layer": over_a_scan(written(LINE), f"3 Tr {LINE}"),
    "a scan that lies on its text": over_a_scan(written(LINE), "", under=LINE),
    "a text layer that is too wide": over_a_scan(written(LINE), f"3 Tr 118 Tz {LINE}"),
}


@pytest.mark.parametrize("how", COVERED)
def test_covered_words_are_left_out_and_counted(parser, how):
    parsed = parser.parse(COVERED[how], "a.pdf")
    assert LEFT.replace(",", "") in " ".join(parsed.text.split()).replace(",", "")
    assert (parsed.left_out.covered, parsed.left_out.covered_pages) == (2, (1,))


@pytest.mark.parametrize("how", SHOWN)
def test_words_that_can_be_seen_stay(parser, how):
    parsed = parser.parse(SHOWN[how], "a.pdf")
    assert (parsed.text, parsed.left_out, parsed.flattened) == (WHOLE, LeftOut(), b"")


def test_words_that_were_properly_removed_leave_a_mark_and_withhold_nothing(parser):
    parsed = parser.parse(written(words(WHOLE[:18]) + words(WHOLE[28:], 28) + BOX), "a.pdf")
    assert (parsed.text, parsed.left_out) == (LEFT, LeftOut())


def test_a_label_on_the_box_is_read_and_the_words_under_it_are_not(parser):
    text = parser.parse(written(f"{LINE} {BOX} 1 g {words('(b)(6)', 20)}"), "a.pdf").text
    assert "(b)(6)" in text and not {"Ilka", "Tovey", "ka", "To"} & set(text.replace(",", " ").split())


def test_exactly_the_characters_under_any_box_are_left_out(parser):
    rng = random.Random(7)
    lines = ["".join(rng.choices("abdeghkmnopqsuwxyzBDEGHK0234568", k=40)) for _ in range(30)]
    cuts = [sorted(rng.sample(range(1, 40), 2)) for _ in lines]
    content = "".join(words(text, line=n) + f"{area(*cuts[n], n)} f " for n, text in enumerate(lines))
    left = [f"{text[:start]}[redacted]{text[end:]}" for text, (start, end) in zip(lines, cuts, strict=True)]
    assert parser.parse(written(content), "a.pdf").text.split() == left


def test_a_value_under_a_box_is_covered_too(parser):
    field = annotation("Widget", 8, 20, "/FT/Tx/T(a)/V(Ilka Tovey)")
    content = written(words("Name:"), [field, annotation("Square", 8, 20, "/IC[0 0 0]/C[0 0 0]")])
    assert parser.parse(content, "a.pdf").text == "Name: [redacted]"


@pytest.mark.parametrize(
    "unseen",
    [
        f"1 g {words('VerDate Sep 11 Jkt 250001', line=45)}",
        "1 g " + words("\\s1\\", 52),
        words("Trimmed off", 120),
        f"0 0 612 500 re W n {words('The rest of a page that was cut down to an excerpt', line=3)}",
    ],
    ids=["a printer's slug", "a signing tag", "off the page", "clipped away"],
)
def test_what_programs_leave_unseen_is_dropped_and_does_not_withhold_the_file(parser, unseen):
    parsed = parser.parse(written(LINE + unseen), "a.pdf")
    assert (parsed.text, parsed.left_out.covered, parsed.flattened) == (WHOLE, 0, b"")
    assert parsed.left_out.hidden


def test_a_layer_that_is_switched_off_is_left_out(parser):
    content = written(
        f"{LINE} /OC /L BDC {words('Internal: offer 90,000', line=3)} EMC",
        catalog="/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>",
        resources="/Properties<</L 5 0 R>>",
        objects=["<</Type/OCG/Name(Notes)>>"],
    )
    assert parser.parse(content, "a.pdf").text == WHOLE


@pytest.mark.parametrize("how", ["a box that is all but opaque", "a mark for redaction", "white ink"])
def test_the_flattened_copy_is_only_pictures_with_the_covered_words_painted_out(parser, how):
    flattened = parser.parse(COVERED[how], "a.pdf").flattened
    (page,) = pypdfium2.PdfDocument(flattened)
    assert [each.type for each in page.get_objects()] == [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
    assert page.get_size() == (612, 792)
    pixels, (left, *_) = np.asarray(photographed(flattened, 1)), corners(*NAME)
    assert pixels[86:92, left + 2 : left + 22].max() < 12
    assert np.ptp(pixels[86:92, 72:150]) > 100

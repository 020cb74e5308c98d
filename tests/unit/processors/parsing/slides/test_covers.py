from io import BytesIO

import pytest
from PIL import Image

from processors.parsing.slides.presentation import read_presentation
from tests.unit.processors.parsing.slides.decks import deck, fill, frame, line, page, run, shape

WORDS, OVER = shape((50, 100, 600, 40), "The buyer is Acme"), (140, 102, 80, 24)
PICTURE = f'<pic><blipFill><a:blip r:embed="image"/></blipFill><spPr>{frame(OVER)}</spPr></pic>'


def stroke(points):
    paint = f'<a:prstGeom prst="line"/><a:ln w="{points * 12700}">{fill("tx1")}</a:ln>'
    return f"<cxnSp><spPr>{frame((140, 114, 80, 0))}{paint}</spPr></cxnSp>"


def png(left, right):
    image = Image.new("RGBA", (8, 2), left)
    image.paste(right, (4, 0, 8, 2))
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("shapes", "image", "is_covered"),
    [
        ((WORDS, shape(OVER, paint=fill("70AD47"))), b"", True),
        ((shape(OVER, paint=fill("70AD47")), WORDS), b"", False),
        ((WORDS, shape(OVER, line(run("Ex. 7", inner=fill("bg1"))), paint=fill("tx1"))), b"", True),
        ((WORDS, stroke(20)), b"", True),
        ((WORDS, stroke(2)), b"", False),
        ((WORDS, PICTURE), png("black", "black"), True),
        ((WORDS, PICTURE), png("black", (0, 0, 0, 0)), False),
    ],
    ids=["green", "behind", "labelled", "thick line", "thin line", "black picture", "see-through picture"],
)
def test_whatever_is_opaque_and_in_front_covers_words(shapes, image, is_covered):
    assert ("Acme" not in read_presentation(deck(page(*shapes), image=image), None).text) == is_covered


def test_words_that_are_covered_on_a_hidden_slide_or_in_a_footer_count():
    marked = run("Ann", inner='<a:highlight><a:srgbClr val="000000"/></a:highlight>')
    first = page(WORDS, shape((0, 500, 99, 20), line(marked), holder='type="ftr"'))
    parsed = read_presentation(deck(first, page(WORDS, stroke(20), marks='show="0"')), None)
    assert (parsed.text, parsed.left_out.covered) == ("The buyer is Acme", 5)

import random
from io import BytesIO

import pytest
from PIL import Image

from processors.parsing.slides.presentation import read_presentation
from schemas.model.text import LeftOut, ParsedText
from tests.unit.processors.parsing.samples import archive, compound, headings, paragraphs, tables
from tests.unit.processors.parsing.slides.decks import deck, fill, frame, graphic, line, page, run, shape

BODY = (50, 100, 600, 300)
BLACK, WHITE = fill("tx1"), fill("bg1")


@pytest.fixture
def read(parser):
    return lambda *shapes, **options: parser.parse(deck(page(*shapes), **options), "a.pptx")


def test_each_slide_is_a_page_and_a_hidden_one_keeps_its_number(parser):
    def slide(title, marks=""):
        footer = shape((0, 500, 99, 20), "Acme", holder='type="ftr"')
        number = shape((600, 500, 99, 20), line('<a:fld type="slidenum"><a:t>7</a:t></a:fld>'))
        return page(footer, number, shape((0, 0, 700, 60), title, holder='type="title"'), marks=marks)

    parsed = parser.parse(deck(slide("Fees"), slide("Old fees", 'show="0"'), slide("Term")), "a.ppsx")
    assert (parsed.text, parsed.page_starts) == ("Fees\n\nTerm", (0, 6, 6))
    assert headings(parsed) == [("Fees", 1), ("Term", 1)]
    assert parsed.left_out.hidden >= 2


def test_columns_are_read_down_wherever_their_places_come_from(read):
    inside = '<a:chOff x="0" y="0"/><a:chExt cx="127000" cy="127000"/>'
    group = f"<grpSp><grpSpPr>{frame((400, 100, 300, 300), inner=inside)}</grpSpPr>"
    group += f"{shape((0, 2, 10, 8), 'pays')}{shape((0, 0, 10, 2), 'Tenant')}</grpSp>"
    parsed = read(
        shape((50, 450, 650, 30), "Both sign"),
        group,
        shape(None, "repairs", holder='idx="2"'),
        shape((50, 100, 300, 60), "Landlord"),
        layout=[shape((50, 160, 300, 240), "Click to edit", holder='idx="2"')],
    )
    assert paragraphs(parsed) == ["Landlord", "• repairs", "Tenant", "pays", "Both sign"]


def test_labels_keep_their_values_in_whatever_order_they_were_drawn():
    boxes = [shape((50 + 400 * (n % 2), 100 + 40 * (n // 2), 150, 30), f"w{n}") for n in range(8)]
    for seed in range(10):
        parsed = read_presentation(deck(page(*random.Random(seed).sample(boxes, 8))), None)
        assert paragraphs(parsed) == [f"w{n}" for n in range(8)]


def test_automatic_numbers_count_by_level(read):
    outer = '<a:pPr><a:buAutoNum type="arabicPeriod" startAt="3"/></a:pPr>'
    inner = '<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenBoth"/></a:pPr>'
    parsed = read(shape(BODY, *(line("Term", own=own) for own in (outer, inner, inner, outer, inner))))
    assert paragraphs(parsed) == ["3. Term", "(a) Term", "(b) Term", "4. Term", "(a) Term"]


def test_a_row_keeps_the_cell_that_is_merged_into_it(read):
    def row(*cells):
        filled = (f"<a:tc {marks}><a:txBody>{line(text)}</a:txBody></a:tc>" for text, marks in cells)
        return f"<a:tr>{''.join(filled)}</a:tr>"

    rows = row(("Kind", ""), ("Item", "")) + row(("Land", 'rowSpan="2"'), ("Lease", ""))
    rows += row(("stale", 'vMerge="1"'), ("Deed", ""))
    assert tables(read(graphic(BODY, f"<a:tbl>{rows}</a:tbl>"))) == [
        ("Kind | Item", "Land | Lease\nLand | Deed")
    ]


def test_smartart_is_read_in_its_own_order_and_notes_under_a_heading(read):
    points = "".join(f'<pt modelId="{each}"><t>{line(each)}</t></pt>' for each in ("Sign", "Draft"))
    links = '<cxn srcId="0" destId="Sign" srcOrd="1"/><cxn srcId="0" destId="Draft" srcOrd="0"/>'
    data = f'<d xmlns:a="a"><ptLst><pt modelId="0" type="doc"/>{points}</ptLst><cxnLst>{links}</cxnLst></d>'
    notes = page(shape(None, "Go slowly.", holder='type="body"'), shape(None, "1", holder='type="sldNum"'))
    parsed = read(graphic(BODY, '<relIds r:dm="data"/>'), data=data, notesSlide=notes)
    assert paragraphs(parsed) == ["Draft", "Sign", "Speaker's notes", "Go slowly."]


def test_words_are_read_as_they_look(read):
    marked = '<a:highlight><a:srgbClr val="000000"/></a:highlight>'
    parsed = read(
        shape(
            BODY,
            line("Within ", run("30 ", 'strike="sngStrike"'), run("60 days", 'strike="noStrike"')),
            line("Pay $250", run("1", 'baseline="30000"'), " to ", run("Acme", inner=marked)),
            line(run("\uf0fe Yes", inner='<a:sym typeface="Wingdings"/>'), run(" secret", inner=WHITE)),
            line(run("Urgent", inner=WHITE + marked)),
        ),
        shape(BODY, "draft", marks='hidden="1"'),
        shape((900, 0, 50, 50), "aside"),
    )
    assert paragraphs(parsed) == [
        "Within 60 days",
        "Pay $250 [fn 1] to [redacted]",
        "☒ Yes [redacted]",
        "Urgent",
    ]
    assert parsed.left_out == LeftOut(covered=2, struck=1, hidden=2, covered_pages=(1,))


def test_white_words_stay_on_anything_that_may_be_dark(parser):
    words = shape(BODY, line(run("Fees", inner=WHITE)))
    slides = (
        page(shape((0, 0, 720, 200), paint=fill("003366")), words),
        page(f"<pic><spPr>{frame(BODY)}</spPr></pic>", words),
        page(words, before=f"<bg><bgPr>{BLACK}</bgPr></bg>"),
    )
    assert paragraphs(parser.parse(deck(*slides), "a.pptx")) == ["Fees"] * 3
    assert parser.parse(deck(page(words), layout=[shape(BODY, paint=BLACK)]), "a.pptx").text == "Fees"


@pytest.mark.parametrize(
    ("place", "paint", "seen"),
    [
        ((40, 90, 620, 320), fill("4472C4"), ["[redacted]"] * 3),
        ((120, 125, 60, 22), BLACK, ["The buyer is known", "[redacted]", "It closes in May"]),
        ((120, 125, 60, 22), WHITE, ["The buyer is known", "[redacted]", "It closes in May"]),
        ((50, 135, 600, 2), BLACK, None),
        ((50, 300, 600, 100), BLACK, None),
        ((40, 90, 620, 320), fill("000000", '<a:alpha val="30000"/>'), None),
    ],
    ids=["whole", "bar", "white-out", "rule", "empty part", "see-through"],
)
def test_a_shape_covers_the_paragraphs_that_it_may_lie_over(read, place, paint, seen):
    lines = ["The buyer is known", "The price is $9m", "It closes in May"]
    assert paragraphs(read(shape(BODY, *lines), shape(place, paint=paint))) == (seen or lines)


def test_a_shape_that_an_animation_moves_covers_nothing(parser):
    shapes = shape(BODY, "Answer"), shape(BODY, paint=BLACK, marks='id="9"')
    slide = page(*shapes, after='<timing><spTgt spid="9"/></timing>')
    assert parser.parse(deck(slide), "a.pptx").text == "Answer"


def test_a_picture_of_a_page_is_read_as_far_as_it_is_shown_and_a_logo_is_not():
    image = Image.new("RGB", (300, 100), "red")
    image.paste("blue", (100, 0, 200, 100))
    image.paste("lime", (200, 0, 300, 100))
    image.save(file := BytesIO(), "PNG")

    def name_the_colours(content, _):
        colours = {colour for _, colour in Image.open(BytesIO(content)).getcolors()}
        names = {(255, 0, 0): "red", (0, 0, 255): "blue", (0, 255, 0): "lime"}
        return ParsedText(" ".join(["The page is in", *(v for k, v in names.items() if k in colours)]))

    def picture(place):
        cropped = '<blipFill><a:blip r:embed="image"/><a:srcRect r="33400"/></blipFill>'
        return f"<pic>{cropped}<spPr>{frame(place)}</spPr></pic>"

    slides = (
        page(picture(BODY)),
        page(picture((0, 0, 90, 30))),
        page(picture(BODY), shape((340, 90, 320, 320), paint=BLACK)),
    )
    parsed = read_presentation(deck(*slides, image=file.getvalue()), name_the_colours)
    assert paragraphs(parsed) == ["The page is in red blue", "The page is in red"]
    assert parsed.left_out == LeftOut(covered=1, covered_pages=(3,))


def test_a_colour_that_is_set_for_a_whole_paragraph_shows_its_words(read):
    words = line("Agenda", own=f"<a:pPr><a:defRPr>{WHITE}</a:defRPr></a:pPr>")
    assert read(shape(BODY, words, paint=BLACK)).text == "Agenda"


def test_dark_words_show_on_a_pale_wash_of_their_colour(read):
    wash = '</spPr><style><a:fillRef idx="2"><a:schemeClr val="tx1"/></a:fillRef></style><spPr>'
    assert read(shape(BODY, "Agenda", paint=wash)).text == "Agenda"


def test_other_kinds_of_presentation_are_refused_with_the_remedy(refusal):
    assert "Save it as .pptx" in refusal(compound({"PowerPoint Document": b"x"}), "a.ppt")
    assert "Save it as .pptx" in refusal(
        archive({"mimetype": "application/vnd.oasis.opendocument.presentation"}), "a.odp"
    )


def test_a_slide_of_thousands_of_shapes_is_refused(refusal):
    assert "too large" in refusal(deck(page(*[shape(BODY, "a", paint=WHITE)] * 1500)), "a.pptx")

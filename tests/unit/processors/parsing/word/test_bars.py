import random

import pytest

from schemas.model.text import LeftOut
from tests.unit.processors.parsing.samples import paragraphs
from tests.unit.processors.parsing.word.markup import NAMES, WHITE, box, p, read_body, run, shape, table

SPACED = '<w:spacing w:after="240"/>'
PAGE_BREAK = '<w:r><w:br w:type="page"/></w:r>'
OUTLINE = '<a:ln><a:solidFill><a:srgbClr val="000000"/></a:solidFill></a:ln>'
DOUBLED = (
    '<wps:grpSpPr><a:xfrm><a:chOff x="0" y="0"/><a:chExt cx="762000" cy="76200"/></a:xfrm></wps:grpSpPr>'
)


def old(markup):
    return f"<w:r><w:pict {NAMES}>{markup}</w:pict></w:r>"


def old_box(place):
    return f'<v:rect style="position:absolute;{place}" fillcolor="black [3213]"/>'


def stroke(points):
    line = OUTLINE.replace("<a:ln>", f'<a:ln w="{points * 12700}">')
    return shape("", line=line).replace('"rect"', '"line"')


def three_lines(drawn):
    """The middle line, in which the drawing is anchored, lies 24 points below the top margin."""
    return read_body(p("Before", SPACED), p(drawn + run("The price is 40."), SPACED), p("After"))


@pytest.mark.parametrize(
    "bar",
    [
        box(),
        box(behind=1),
        box(colour="bg1"),
        box(colour="accent1"),
        box(6, 0, content=stroke(14)),
        old('<v:line style="position:absolute" from="0,6pt" to="90pt,6pt" strokeweight="12pt"/>'),
        box(24, origin="margin"),
        box(96, left=72, origin="page", width=468),
        box(content=f"<wps:wgp>{DOUBLED}{shape(at=(0, 0, 30, 6))}</wps:wgp>"),
        box(-24, 60, content=f"<wps:wpc>{shape(at=(0, 24, 60, 12))}</wps:wpc>"),
        old(old_box("width:1in;height:13pt")),
        old(old_box("width:1in;height:13pt;z-index:-2;margin-top:96pt;mso-position-vertical-relative:page")),
        old(
            '<v:group style="position:absolute;width:1in;height:26pt" coordorigin="50,50" coordsize="100,100">'
            f"{old_box('left:50;top:50;width:100;height:50')}</v:group>"
        ),
    ],
)
def test_a_bar_covers_the_paragraph_that_it_lies_on(bar):
    parsed = three_lines(bar)
    assert (paragraphs(parsed), parsed.left_out.covered) == (["Before", "[redacted]", "After"], 4)


@pytest.mark.parametrize(
    "drawn",
    [
        box(height=2),
        box(top=2, height=8, width=468),
        box(left=300),
        box(top=200),
        box(colour="bg1", line=OUTLINE),
        box(colour="bg1", behind=1),
        box(20, 30, left=72, origin="page"),
        box(0, 130, width=612, origin="page", behind=1),
        box(72, 640, left=72, width=60, origin="page"),
        box(
            content=f"<wps:wpc>{shape(at=(0, 0, 90, 12))}{shape('', p(run('Acme', WHITE)), (0, 0, 90, 12))}</wps:wpc>"
        ),
        box(left=300, words=p(run("Acme", WHITE))),
        box(colour="accent1", behind=1),
        box(left=100, colour="accent1"),
        box(content=shape().replace('val="tx1"/>', 'val="tx1"><a:alpha val="40000"/></a:schemeClr>')),
        box(6, 0, content=stroke(2)),
        old(old_box("margin-left:-60pt;width:40pt;height:13pt")),
    ],
)
def test_rules_bands_side_bars_and_logos_cover_nothing(drawn):
    parsed = three_lines(drawn)
    assert (paragraphs(parsed)[:2], parsed.left_out.covered) == (["Before", "The price is 40."], 0)


@pytest.mark.parametrize(
    ("bar", "shown"),
    [
        (box(24), ["Before", "The price is 40.", "[redacted]"]),
        (box(-24), ["[redacted]", "The price is 40.", "After"]),
        (box(height=36), ["Before", "[redacted]", "[redacted]"]),
    ],
)
def test_a_bar_covers_other_paragraphs_than_its_anchor(bar, shown):
    assert paragraphs(three_lines(bar)) == shown


@pytest.mark.parametrize("label", ["Withheld", "Art. 4(1)(b)"])
def test_a_bar_with_a_label_is_still_a_bar(label):
    parsed = three_lines(box(words=p(run(label, WHITE))))
    assert paragraphs(parsed) == ["Before", "[redacted]", label, "After"]


MARKED = p(run("Ann Lee", '<w:highlight w:val="black"/>') + run("draft", "<w:strike/>"))


@pytest.mark.parametrize(
    ("part", "markup", "covered"),
    [
        ("header", MARKED, 2),
        ("comments", f"<w:comment>{MARKED}</w:comment>", 2),
        ("header", p(box() + run("Ann Lee")), 2),
        ("header", p(box(origin="margin") + run("Ann Lee")), 0),
        ("header", p(run("Ann Lee", WHITE)), 0),
        ("header", "<broken>", 0),
    ],
)
def test_words_that_are_covered_outside_the_body_count(part, markup, covered):
    link = f'<w:sectPr><w:headerReference {NAMES} r:id="header"/></w:sectPr>'
    parsed = read_body(p("Advice"), link, **{part: markup})
    assert (parsed.text, parsed.left_out) == ("Advice", LeftOut(covered=covered))


def test_a_bar_covers_a_note():
    note = f'<w:footnote w:id="1">{p(box() + run("Ann Lee"))}</w:footnote>'
    parsed = read_body(p(run("Advice") + '<w:r><w:footnoteReference w:id="1"/></w:r>'), footnotes=note)
    assert paragraphs(parsed) == ["Advice [fn 1]", "[fn 1] [redacted]"]


def test_a_bar_covers_a_text_box_under_it():
    label, bar = shape("", p("Acme"), (0, 0, 90, 20)), shape(at=(0, 0, 90, 14))
    assert read_body(p(box(200, 20, content=f"<wps:wpc>{label}{bar}</wps:wpc>"))).text == "[redacted]"


def test_a_bar_in_a_cell_is_measured_from_the_cell():
    parsed = read_body(table(["Item", "Fee"], ["Lease", p(box(origin="page") + run("500"))]))
    assert parsed.text == "Item | Fee\nLease | [redacted]"


@pytest.mark.parametrize("title", [run("Report", WHITE), run("Report")])
def test_a_band_on_a_cover_page_covers_nothing(title):
    band = box(0, 90, width=468, origin="margin", behind=1)
    assert read_body(p(band + title), p("Acme"), p(PAGE_BREAK), p("Body")).text == "Report\n\nAcme\n\nBody"


@pytest.mark.parametrize("mark", ["", "<w:r><w:lastRenderedPageBreak/></w:r>"])
def test_a_bar_on_the_page_covers_its_line_wherever_on_that_page_it_is_anchored(mark):
    chance = random.Random(2)
    for _ in range(6):
        page, line, anchor = chance.randrange(3), chance.randrange(27), chance.randrange(27)
        bar = box(24 * line, origin="margin")
        body = [
            p(mark * (n % 27 == 0) + bar * (n == 27 * page + anchor) + run(f"w{n}"), SPACED)
            for n in range(81)
        ]
        parsed = read_body(*body)
        assert f"w{27 * page + line}" not in paragraphs(parsed)
        assert parsed.left_out.covered <= (4 if mark else 30)

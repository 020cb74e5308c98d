import pytest

from schemas.model.text import LeftOut
from tests.unit.processors.parsing.html.markup import read_page
from tests.unit.processors.parsing.samples import paragraphs

SHEET = (
    "<style>:root{--ink:#111} .cut{text-decoration:red line-through} .kept{text-decoration:none}"
    ".bar{color:var(--ink);background:var(--ink)} .up{vertical-align:super}</style>"
)


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("may <s>not</s> sublet <del>it</del>.", "may sublet."),
        ("may<strike> not </strike>sublet", "may sublet"),
        ("may <span class=cut><b class=kept>not</b></span> sublet", "may sublet"),
        ("may <s class=kept>not</s> sublet", "may not sublet"),
        ("<span class=cut>old <i style='display:inline-block'>new</i></span>", "new"),
        ("<ol><li class=cut>One<li>Two</ol>", "2. Two"),
        ("<div><div>8.1</div><div><s>Gone.</s></div></div><p>Signed", "Signed"),
        ("1.1 Kept<br>1.2 <s>Gone</s><br>1.3 Kept", "1.1 Kept\n1.3 Kept"),
    ],
)
def test_struck_words_are_left_out(markup, shown):
    assert read_page(SHEET + markup).text == shown


@pytest.mark.parametrize(
    "markup",
    [
        "<span style='background:#000'>Ada</span>",
        "<span class=bar><b>Ada</b></span>",
        "<table bgcolor=000000><tr><td><font color=black>Ada</table>",
        "<font color=white>Ada</font>",
        "<span style='color:rgba(0,0,0,0)'>Ada</span>",
        "<span style='color:navy;background-color:currentColor'>Ada</span>",
        "<link rel=stylesheet href=a.css><p><span style='background:black'>Ada</span>",
    ],
)
def test_ink_that_cannot_be_read_on_its_ground_is_covered(markup):
    parsed = read_page(SHEET + markup)
    assert (parsed.text, parsed.left_out) == ("[redacted]", LeftOut(covered=1))


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr bgcolor=navy><th style='color:white'>Ada</table>",
        "<div style='color:white'><table bgcolor=white><tr><td>Ada</table>",
        "<body bgcolor=black text=white>Ada",
        "<div style='background:#fff url(a.png)'><p style='color:#fff'>Ada",
        "<table><tr><td background=a.png><font color=white>Ada</table>",
        "<img src=a.png><p style='position:absolute;color:transparent'>Ada",
        "<link rel=stylesheet href=a.css><header><p style='color:#fff'>Ada",
        "<p style='background:var(--unknown);color:#fff'>Ada",
        "<p style='background:rgba(0,0,0,.1)'>Ada",
        "<p style='color:#fff;text-shadow:0 0 2px #000'>Ada",
        "<p style='background:#000'><a href=b>Ada</a>",
        "Ada<font color=white>)</font> <font color=white>/sn1/</font>",
        "Ada<p style='color:white;font-size:1px'>A preview of this message",
    ],
)
def test_ink_that_may_be_readable_or_says_nothing_is_not_covered(markup):
    parsed = read_page(markup)
    assert (parsed.text, parsed.left_out.covered) == ("Ada", 0)


@pytest.mark.parametrize(
    "mark",
    [
        "<sup>12</sup>",
        "<span class=up>1</span><span class=up>2</span>",
        "<span style='position:relative;top:-3.5pt;vertical-align:baseline'>(12)</span>",
        "<font style='font-size:70%;vertical-align:top'>12</font>",
        "<a href='#_ftn12'>[12]</a>",
        "<a href='#fn12'> (<span>12</span>)</a>",
        "(<sup>12</sup>)",
    ],
)
def test_a_raised_mark_never_joins_its_number(mark):
    assert paragraphs(read_page(f"{SHEET}<p>$9,500{mark}, net.<p>{mark} Of tax.")) == [
        "$9,500 [fn 12], net.",
        "[fn 12] Of tax.",
    ]


def test_a_reference_a_unit_and_a_figure_at_the_top_of_its_cell_are_no_marks():
    markup = "See Note <a href='#note5'>5</a> on 40 m<sup>2</sup>.<table><tr><td>Loss"
    markup += "<td style='vertical-align:top'>(75)"
    assert paragraphs(read_page(markup)) == ["See Note 5 on 40 m².", "Loss | (75)"]


def test_a_note_that_is_laid_out_in_a_table_is_a_paragraph():
    assert read_page("<table><tr><td><sup>(1)</sup><td>Net of tax.</table>").text == "[fn 1] Net of tax."

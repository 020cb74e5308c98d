import base64
from io import BytesIO

import pytest
from PIL import Image

from processors.parsing.html.page import read_html
from schemas.model.text import LeftOut, ParsedText
from tests.unit.processors.parsing.html.markup import read_page
from tests.unit.processors.parsing.samples import paragraphs


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<input type=radio checked>Yes<input type=RADIO>No", "☒ Yes ☐ No"),
        ("Law of<select><option>Peru<option selected>Chile</select>.", "Law of Chile."),
        ("<select><option disabled>Pick<option>Peru<option>Chile</select>", "Peru"),
        ("<select multiple><option selected>Peru<option>Cuba<option selected>Chile</select>", "Peru, Chile"),
        ("Pin:<input type=password value=1><input type=hidden value=2><input placeholder=3>", "Pin:"),
        ("<p>Name</p><div><input value='Ada King'></div>", "Name Ada King"),
        ("<p>Remarks:</p><textarea>\nNone</textarea>", "Remarks: None"),
        ("<p><label for=a>Insured</label><p><input id=a type=checkbox checked><p>Next", "Insured ☒\n\nNext"),
        ("<div><input type=checkbox></div><div>Insured</div>", "☐ Insured"),
        (
            "Yes <font face=Wingdings>&#253;</font> No <font style='font:10pt/1 Wingdings'>o</font>",
            "Yes ☒ No ☐",
        ),
        ("<span style=\"font-family:'Wingdings 2',serif\">R</span> Filer", "☒ Filer"),
        ("<font face=Wingdings>x<p>Never closed", "☒ Never closed"),
    ],
)
def test_a_choice_is_read_beside_its_label(markup, shown):
    assert read_page(markup).text == shown


def test_a_list_that_draws_its_own_numbers_keeps_them_and_one_without_has_none():
    sheet = "<style>ol{list-style:none} %s</style><ol><li>Term"
    assert read_page(sheet % "li::before{content:counter(a)}").text == "1. Term"
    assert read_page(sheet % "").text == "Term"


def test_each_line_of_a_mail_quotation_is_marked_once_for_each_level():
    parsed = read_page(
        "Yes.<blockquote type=cite>Agreed?<br>Say.<blockquote class=gmail_quote>Offer</blockquote></blockquote>"
        "<blockquote>A case</blockquote>"
    )
    assert paragraphs(parsed) == ["Yes.", "> Agreed?\n> Say.", "> > Offer", "A case"]


def test_a_merged_cell_is_repeated_in_any_column_unless_it_is_long_or_heads_clauses():
    long = "word " * 70
    parsed = read_page(f"<table><tr><td>A<td>1<td rowspan=0>2.5<td rowspan=2>{long}<tr><td>B<td>2</table>")
    assert parsed.text.split("\n")[1] == "B | 2 | 2.5"
    parsed = read_page("<table><tr><td rowspan=2>Term<td>One year<tr><td>1.2 It renews.</table>")
    assert paragraphs(parsed) == ["Term | One year", "1.2 It renews."]


def test_merged_cells_do_not_multiply_a_page():
    markup = f"<table><tr>{('<td rowspan=999>' + 'a' * 250) * 300}{'<tr><td>b' * 100}</table>"
    assert len(read_page(markup).text) < 4 * len(markup)


def test_a_pasted_page_is_read_and_a_small_or_damaged_picture_is_not():
    Image.new("1", (800, 1000), 1).save(scan := BytesIO(), "GIF")
    source = f"data:image/gif;base64,{base64.b64encode(scan.getvalue()).decode()}"
    markup = f"<img width=90 src='{source}'><img src='{source[:30]}'><p>Legend<img src='{source}'>"
    assert paragraphs(read_page(markup)) == ["Legend", "picture.png"]
    assert read_html(markup, lambda *_: ParsedText("", left_out=LeftOut(covered=2))).left_out.covered == 2

import zipfile
from io import BytesIO

import pytest
from PIL import Image

from processors.parsing.word.document import read_word
from schemas.model.text import LeftOut, ParsedText
from tests.unit.processors.parsing.samples import archive, docx, paragraphs
from tests.unit.processors.parsing.word.markup import p, read_body, run, val

OPEN_XML = "http://schemas.openxmlformats.org"
NAMES = (
    f'xmlns:wp="{OPEN_XML}/drawingml/2006/wordprocessingDrawing" xmlns:a="{OPEN_XML}/drawingml/2006/main" '
    f'xmlns:pic="{OPEN_XML}/drawingml/2006/picture" xmlns:r="{OPEN_XML}/officeDocument/2006/relationships" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
OLD_BAR = '<v:rect style="position:absolute;width:1in;height:13pt" fillcolor="black [3213]"/>'
WHITE = val("color", "FFFFFF")


def drawing(kind, width, height, content, placing="", behind=0):
    extent = f'<wp:extent cx="{width * 12700}" cy="{height * 12700}"/>'
    graphic = f"<a:graphic><a:graphicData>{content}</a:graphicData></a:graphic>"
    placed = f'<wp:{kind} behindDoc="{behind}">{placing}{extent}{graphic}</wp:{kind}>'
    return f"<w:r><w:drawing {NAMES}>{placed}</w:drawing></w:r>"


def box(top=0, height=14, colour="tx1", behind=0, words=""):
    fill = f'<a:prstGeom prst="rect"/><a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>'
    shape = f"<wps:wsp><wps:spPr>{fill}</wps:spPr><w:txbxContent>{words}</w:txbxContent></wps:wsp>"
    down = f'<wp:positionV relativeFrom="paragraph"><wp:posOffset>{top * 12700}</wp:posOffset></wp:positionV>'
    return drawing("anchor", 120, height, shape, down + "<wp:wrapNone/>", behind)


def picture(width, height, crop=""):
    fill = f'<pic:blipFill><a:blip r:embed="image"/><a:srcRect {crop}/></pic:blipFill>'
    return drawing("inline", width, height, f"<pic:pic>{fill}</pic:pic>")


def read_with_picture(body):
    with zipfile.ZipFile(BytesIO(docx(body, image=""))) as file:
        members = {name: file.read(name) for name in file.namelist()}
    Image.new("1", (800, 1000), 1).save(scan := BytesIO(), "PNG")

    def size_of(content, name):
        return ParsedText(f"{name} {Image.open(BytesIO(content)).size}", left_out=LeftOut(struck=3))

    return read_word(archive(members | {"word/image.xml": scan.getvalue()}), size_of)


@pytest.mark.parametrize(
    "bar",
    [
        box(),
        f"<w:r><w:pict {NAMES}>{OLD_BAR}</w:pict></w:r>",
    ],
)
def test_a_black_box_covers_the_paragraph_that_it_lies_on(bar):
    parsed = read_body(p("Before"), p(bar + run("The price is 40.")), p("After"))
    assert (paragraphs(parsed), parsed.left_out.covered) == (["Before", "[redacted]", "After"], 4)


def test_a_tall_box_covers_the_paragraphs_below_too():
    assert paragraphs(read_body(p(box(height=40) + run("a")), p("b"), p("c"))) == [
        "[redacted]",
        "[redacted]",
        "c",
    ]


@pytest.mark.parametrize("shape", [box(height=2), box(top=20), box(colour="bg1"), box(behind=1)])
def test_a_rule_or_a_box_that_is_elsewhere_covers_nothing(shape):
    assert paragraphs(read_body(p(shape + run("Heading")), p("Body"))) == ["Heading", "Body"]


def test_a_band_in_the_margin_and_the_lines_of_a_drawn_table_cover_nothing():
    band = OLD_BAR.replace("width:1in", "margin-left:-60pt;width:40pt")
    for shape in (band, f"<v:group>{OLD_BAR}</v:group>"):
        assert read_body(p(f"<w:r><w:pict {NAMES}>{shape}</w:pict></w:r>{run('Body')}")).text == "Body"


def test_white_words_stay_in_a_dark_box_and_on_a_page_with_a_shape():
    parsed = read_body(
        p(box(behind=1, words=p(run("Boxed", WHITE)))),
        p(run("Cover", WHITE) + '<w:r><w:br w:type="page"/></w:r>'),
        p(run("Secret", WHITE)),
    )
    assert paragraphs(parsed) == ["Boxed", "Cover", "[redacted]"]


def test_a_pasted_page_is_read_as_it_is_cropped_and_a_logo_is_not():
    parsed = read_with_picture(
        p(picture(150, 60) + run("Legend. " * 400)) + p(picture(450, 450, 'b="20000"'))
    )
    assert (paragraphs(parsed)[1:], parsed.left_out.struck) == (["picture.png (800, 800)"], 3)


def test_a_pasted_page_with_a_black_box_over_it_is_not_quoted():
    assert read_with_picture(p(box(top=200) + picture(450, 560))).text == "[redacted]"


def test_what_an_embedded_file_leaves_out_is_counted():
    assert read_with_picture(f'<w:altChunk {NAMES} r:id="image"/>').left_out.struck == 3

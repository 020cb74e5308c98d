import zipfile
from io import BytesIO

from PIL import Image

from processors.parsing.errors import ParseError
from processors.parsing.word.document import read_word
from schemas.model.text import LeftOut, ParsedText
from tests.unit.processors.parsing.samples import archive, docx, paragraphs
from tests.unit.processors.parsing.word.markup import NAMES, WHITE, box, drawing, p, read_body, run


def picture(width, height, crop=""):
    fill = f'<pic:blipFill><a:blip r:embed="image"/><a:srcRect {crop}/></pic:blipFill>'
    return drawing("inline", width, height, f"<pic:pic>{fill}</pic:pic>")


def read_with_picture(body, read=None, paper=1):
    with zipfile.ZipFile(BytesIO(docx(body, image=""))) as file:
        members = {name: file.read(name) for name in file.namelist()}
    Image.new("1", (800, 1000), paper).save(scan := BytesIO(), "PNG")

    def size_of(content, name):
        return ParsedText(f"{name} {Image.open(BytesIO(content)).size}", left_out=LeftOut(struck=3))

    return read_word(archive(members | {"word/image.xml": scan.getvalue()}), read or size_of)


def test_white_words_stay_in_a_dark_box_and_on_a_page_with_a_shape():
    parsed = read_body(
        p(box(behind=1, words=p(run("Boxed", WHITE)))),
        p(run("Cover", WHITE) + '<w:r><w:br w:type="page"/></w:r>'),
        p(run("Secret", WHITE)),
    )
    assert paragraphs(parsed) == ["Boxed", "Cover", "[redacted]"]


def test_a_white_word_is_covered_unless_a_shape_lies_at_it():
    white = run("Secret", WHITE)
    assert "Secret" not in read_body(p(box(behind=1)), *[p("Term")] * 12, p(white)).text
    assert "Secret" not in read_body(p(white), p(box(colour="accent1"))).text
    assert read_body(p(box(-5, 30, colour="accent1") + white)).text == "Secret"


def test_a_black_picture_is_a_bar():
    bar = box(content='<pic:pic><pic:blipFill><a:blip r:embed="image"/></pic:blipFill></pic:pic>')
    assert read_with_picture(p(bar + run("Ann Lee")), paper=0).text == "[redacted]"


def test_a_pasted_page_is_read_as_it_is_cropped_and_a_logo_is_not():
    parsed = read_with_picture(
        p(picture(150, 60) + run("Legend. " * 400)) + p(picture(450, 450, 'b="20000"'))
    )
    assert (paragraphs(parsed)[1:], parsed.left_out.struck) == (["picture.png (800, 800)"], 3)


def test_a_pasted_page_with_a_black_box_over_it_is_not_quoted():
    assert read_with_picture(p(box(top=200) + picture(450, 560))).text == "[redacted]"


def test_what_an_embedded_file_leaves_out_is_counted():
    assert read_with_picture(f'<w:altChunk {NAMES} r:id="image"/>').left_out.struck == 3


def test_a_box_over_a_page_counts_even_if_the_picture_is_refused():
    def refuse(content, name):
        raise ParseError("is too large.")

    assert read_with_picture(p(box(top=200) + picture(450, 560)), refuse).left_out.covered

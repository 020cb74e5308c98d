import pytest

from tests.unit.processors.parsing.word.markup import p, read_body, run, style, val

W14 = 'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
ENTRIES = val("listEntry", "Oslo") + val("listEntry", "Riga")


def field(form="", result=None, instruction=""):
    def boundary(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    start = (
        boundary("begin", f"<w:ffData>{form}</w:ffData>")
        + f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    )
    return start + ("" if result is None else boundary("separate") + run(result)) + boundary("end")


def control(properties, content):
    return f"<w:sdt {W14}><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (field(f"<w:ddList>{val('result', 1)}{ENTRIES}</w:ddList>"), "Riga"),
        (field(f"<w:ddList>{val('default', 1)}{ENTRIES}</w:ddList>"), "Riga"),
        (field(f"<w:ddList>{ENTRIES}</w:ddList>", "Oslo"), "Oslo"),
        (field(f"<w:textInput>{val('default', 'Oslo')}</w:textInput>", "Bern"), "Bern"),
        (field(f"<w:checkBox>{val('default', 1)}{val('checked', 0)}</w:checkBox>"), "☐"),
        (field(instruction=r'SYMBOL 254 \f "Wingdings"'), "☒"),
        (control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', run("R")), "☒"),
        (control("<w:dropDownList/>", run("Riga")), "Riga"),
        (control("<w:showingPlcHdr/>", run("Choose an ") + run("item.")), "_____"),
        (control("<w:showingPlcHdr/>", run("City", val("rStyle", "PlaceholderText"))), "[City]"),
        (control("<w:showingPlcHdr/>", run("Riga")), "Riga"),
        ('<w:r><w:sym w:font="Wingdings" w:char="00A8"/></w:r>', "☐"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>', "≤"),
        (run("T", '<w:rFonts w:ascii="Wingdings 2" w:hAnsi="Wingdings 2"/>'), "☒"),
        (run("þ", val("rStyle", "Box")), "☒"),
        (run("x", val("rStyle", "Box") + '<w:rFonts w:asciiTheme="minorHAnsi"/>'), "x"),
        (run("x", '<w:rFonts w:cs="Wingdings"/>'), "x"),
    ],
)
def test_a_choice_is_read_where_it_stands(markup, shown):
    styles = style("Box", '<w:rFonts w:ascii="Wingdings" w:hAnsi="Wingdings"/>')
    assert read_body(p(run("Seat: ") + markup + run(" only")), styles=styles).text == f"Seat: {shown} only"


def test_a_bullet_that_is_a_box_stays_one():
    level = (
        val("numFmt", "bullet") + val("lvlText", "\uf0fe") + '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">{level}</w:lvl></w:abstractNum>'
        f'<w:num w:numId="1">{val("abstractNumId", 0)}</w:num>'
    )
    assert (
        read_body(p("Insured", f"<w:numPr>{val('numId', 1)}</w:numPr>"), numbering=numbering).text
        == "☒ Insured"
    )

import pytest

from schemas.model.text import LeftOut
from tests.unit.processors.parsing.samples import paragraphs
from tests.unit.processors.parsing.word.markup import p, read_body, run, style, table, val

STRIKE, UNSTRIKE, RAISED = "<w:strike/>", val("strike", 0), val("vertAlign", "superscript")
BLACK_INK, WHITE_INK, BLACK_PEN = val("color", "000000"), val("color", "FFFFFF"), val("highlight", "black")
BLACK_FILL = '<w:shd w:val="clear" w:color="auto" w:fill="000000"/>'
STYLES = (
    style("Cut", STRIKE)
    + style("Heir", more=val("basedOn", "Cut"))
    + style("Restored", UNSTRIKE, val("basedOn", "Cut"))
    + style("Mark", RAISED)
    + style("Pale", WHITE_INK)
    + style("Banner", WHITE_INK, f"<w:pPr>{BLACK_FILL}</w:pPr>")
    + style("Dark", more=f'<w:tblStylePr w:type="firstRow"><w:tcPr>{BLACK_FILL}</w:tcPr></w:tblStylePr>')
)
THEME = (
    '<themeElements xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"><clrScheme>'
    '<accent1><srgbClr val="204080"/></accent1></clrScheme></themeElements>'
)


def read(*body, **parts):
    return read_body(*body, **{"styles": STYLES, "theme": THEME} | parts)


@pytest.mark.parametrize(
    ("own", "paragraph_style", "is_struck"),
    [
        (STRIKE, "", True),
        ("<w:dstrike/>", "", True),
        (UNSTRIKE, "", False),
        (val("rStyle", "Heir"), "", True),
        (val("rStyle", "Restored"), "", False),
        ("", "Heir", True),
        (UNSTRIKE, "Cut", False),
        (STRIKE, "Cut", True),
        (val("rStyle", "Cut"), "Heir", False),
    ],
)
def test_a_strike_comes_from_the_run_or_from_styles_that_toggle(own, paragraph_style, is_struck):
    parsed = read(
        p(run("may ", UNSTRIKE) + run("not ", own) + run("sublet", UNSTRIKE), val("pStyle", paragraph_style))
    )
    assert (parsed.text, parsed.left_out.struck) == (
        ("may sublet", 1) if is_struck else ("may not sublet", 0)
    )


def test_a_strike_comes_from_the_defaults_or_a_tables_style():
    body = p(run("old ") + run("new", UNSTRIKE))
    defaults = f"<w:docDefaults><w:rPrDefault><w:rPr>{STRIKE}</w:rPr></w:rPrDefault></w:docDefaults>"
    assert read(body, styles=defaults).text == "new"
    assert read(styled("Cut", table([body]))).text == "new"


def styled(name, grid):
    return grid.replace("<w:tbl>", f"<w:tbl><w:tblPr>{val('tblStyle', name)}</w:tblPr>")


@pytest.mark.parametrize(
    ("own", "is_covered"),
    [
        (BLACK_PEN, True),
        (BLACK_INK + BLACK_FILL, True),
        (BLACK_INK + '<w:shd w:val="solid" w:color="auto" w:fill="auto"/>', True),
        ('<w:color w:val="FF0000" w:themeColor="accent1"/><w:shd w:val="clear" w:fill="204080"/>', True),
        (val("rStyle", "Pale"), True),
        (BLACK_FILL, False),
        (WHITE_INK + BLACK_PEN, False),
        (val("highlight", "yellow"), False),
        (BLACK_INK + BLACK_FILL + val("highlight", "yellow"), False),
        (BLACK_INK + '<w:shd w:val="clear" w:themeFill="text1" w:themeFillTint="40"/>', False),
        (BLACK_INK + '<w:shd w:val="pct15" w:color="auto" w:fill="auto"/>', False),
        (WHITE_INK + "<w:outline/>", False),
    ],
)
def test_ink_that_cannot_be_read_on_its_ground_is_covered(own, is_covered):
    parsed = read(p(run("Pay ") + run("Ms A", own) + run("da", own) + run(".")))
    assert (parsed.text, parsed.left_out.covered) == (
        ("Pay [redacted].", 2) if is_covered else ("Pay Ms Ada.", 0)
    )


def test_the_ground_may_be_that_of_the_paragraph_the_cell_or_the_tables_style():
    shaded = f"<w:tcPr>{BLACK_FILL}</w:tcPr>"
    parsed = read(
        p("Banner", val("pStyle", "Banner")),
        p(run("Secret", BLACK_INK), BLACK_FILL),
        table(
            [
                shaded + p(run("Light", WHITE_INK)),
                shaded + p("Automatic"),
                shaded + p(run("Secret", BLACK_INK)),
            ]
        ),
        styled("Dark", table([p(run("Header", WHITE_INK))], [p(run("Secret", WHITE_INK))])),
    )
    assert paragraphs(parsed) == [
        "Banner",
        "[redacted]",
        "Light | Automatic | [redacted]",
        "Header",
        "[redacted]",
    ]


def test_signing_tags_hidden_text_and_deletions_are_counted_as_hidden():
    parsed = read(
        p(run("By: ") + run(r"\s1\ {{sig_es_:signer1}}", WHITE_INK) + run("a note", "<w:vanish/>")),
        p("<w:del><w:r><w:delText>two words</w:delText></w:r></w:del>"),
    )
    assert (parsed.text, parsed.left_out) == ("By:", LeftOut(hidden=6))


@pytest.mark.parametrize("raised", [RAISED, val("rStyle", "Mark"), val("position", 7)])
def test_a_raised_mark_never_joins_its_number(raised):
    parsed = read(
        p(run("$9,500") + run("1", raised) + run("2", raised) + run(" by the 3") + run("rd", raised)),
        p(run("12", raised) + run("Net of tax.")),
    )
    assert paragraphs(parsed) == ["$9,500 [fn 12] by the 3rd", "[fn 12] Net of tax."]


def test_a_figure_that_is_only_moved_into_line_is_no_mark():
    lifted = run("250", val("position", 6))
    assert paragraphs(read(p(lifted), p(run("Fee") + "<w:r><w:tab/></w:r>" + lifted))) == ["250", "Fee 250"]


def test_a_custom_mark_takes_no_number_and_a_struck_one_takes_its_note_away():
    def reference(number, properties="", custom=""):
        follows = 'w:customMarkFollows="1"' * bool(custom)
        mark = f'<w:footnoteReference w:id="{number}" {follows}/><w:t>{custom}</w:t>'
        return f"<w:r><w:rPr>{properties}</w:rPr>{mark}</w:r>"

    notes = [p(run("7", RAISED) + run(" Own.")), p("Gone."), p("Second.")]
    parsed = read(
        p(run("$50") + reference(0, custom="7") + reference(1, STRIKE) + run(" net") + reference(2)),
        footnotes="".join(f'<w:footnote w:id="{at}">{note}</w:footnote>' for at, note in enumerate(notes)),
    )
    assert paragraphs(parsed) == ["$50 [fn 7] net [fn 2]", "[fn 7] Own.", "[fn 2] Second."]

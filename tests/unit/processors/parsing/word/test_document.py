import shutil
import struct

import pytest

from processors.parsing.numbering import format_counter
from processors.parsing.parser import Parser
from schemas.errors import UnusableDocumentError
from tests.unit.processors.parsing.samples import compound, docx, headings, paragraphs, tables
from tests.unit.processors.parsing.word.markup import p, run, table, val


def level(index, counter, pattern, more=""):
    return (
        f'<w:lvl w:ilvl="{index}"><w:start w:val="1"/><w:numFmt w:val="{counter}"/>'
        f'<w:lvlText w:val="{pattern}"/>{more}</w:lvl>'
    )


NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + level(0, "upperRoman", "Article %1", '<w:pStyle w:val="H1"/>')
    + level(1, "decimalZero", "%1.%2", '<w:isLgl/><w:pStyle w:val="H2"/>')
    + level(2, "lowerLetter", "(%3)")
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="2"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)
STYLES = (
    '<w:style w:styleId="H1"><w:name w:val="heading 1"/>'
    '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    '<w:style w:styleId="H2"><w:name w:val="heading 2"/><w:basedOn w:val="H1"/></w:style>'
)
H1, H2 = '<w:pStyle w:val="H1"/>', '<w:pStyle w:val="H2"/>'
RTF = rb"{\rtf1\ansi 1. The caf\'e9 {\strike never }opens.\par 2. It closes.{\super 4}\par}"


def item(text, list_id=1, more=""):
    return p(text, f'<w:numPr><w:ilvl w:val="2"/><w:numId w:val="{list_id}"/></w:numPr>{more}')


def read(parser, *body, **parts):
    return parser.parse(docx("".join(body), numbering=NUMBERING, styles=STYLES, **parts), "a.docx")


def test_automatic_numbers_are_those_that_word_shows(parser):
    clause = "The Buyer shall promptly settle every invoice."
    parsed = read(
        parser,
        *(p("Sale", H1), p("Goods", H2), item("one"), item("two"), item("anew", 2), item("on", 2)),
        *(item("plain", 0), p("Price", H1), p(clause, H2), item("one")),
    )
    assert paragraphs(parsed) == [
        *("Article I Sale", "1.01 Goods", "(a) one", "(b) two", "(a) anew", "(b) on"),
        *("plain", "Article II Price", f"2.01 {clause}", "(a) one"),
    ]
    assert headings(parsed) == [("Article I Sale", 1), ("1.01 Goods", 2), ("Article II Price", 1)]


@pytest.mark.parametrize(
    ("count", "style", "shown"),
    [
        *((28, "lowerLetter", "bb"), (49, "upperRoman", "XLIX"), (12, "ordinal", "12th")),
        *(
            (21, "cardinalText", "Twenty-one"),
            (20, "ordinalText", "Twentieth"),
            (21, "japaneseCounting", "二十一"),
        ),
    ],
)
def test_counters_are_spelled_as_word_spells_them(count, style, shown):
    assert format_counter(count, style) == shown


def test_tracked_changes_are_read_as_accepted_and_renumber_what_follows(parser):
    deleted = "<w:del><w:r><w:delText>60</w:delText></w:r></w:del>"
    parsed = read(
        parser,
        item(deleted, more="<w:rPr><w:del/></w:rPr>"),
        item(f"{run('Pay in ')}{deleted}<w:ins>{run('30')}</w:ins><w:moveFrom>{run('gone')}</w:moveFrom>"),
        item(f"<w:moveTo>{run('moved')}</w:moveTo>"),
    )
    assert paragraphs(parsed) == ["(a) Pay in 30", "(b) moved"]


def test_footnotes_and_text_boxes_follow_their_paragraph_once(parser):
    box = f"<w:txbxContent>{p('Boxed')}</w:txbxContent>"
    forms = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawing = f"<mc:AlternateContent>{forms}</mc:AlternateContent>"
    parsed = read(
        parser,
        p(f'{run("Fees")}<w:r><w:footnoteReference w:id="7"/>{drawing}</w:r>'),
        f"<w:sdt><w:sdtContent>{p('Controlled')}</w:sdtContent></w:sdt>",
        footnotes=f'<w:footnote w:id="7">{p("Net of tax.")}</w:footnote>',
    )
    assert paragraphs(parsed) == ["Fees [fn 1]", "[fn 1] Net of tax.", "Boxed", "Controlled"]


def test_a_field_gives_its_result_and_hidden_text_gives_nothing(parser):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{k}"/></w:r>' for k in ("begin", "separate", "end")
    )
    field = f"{begin}<w:r><w:instrText>REF a</w:instrText></w:r>{separate}{run('8.1')}{end}"
    hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>note</w:t></w:r>"
    assert read(parser, p(run("See ") + field + hidden)).text == "See 8.1"


def test_a_run_in_heading_stays_with_its_clause(parser):
    parsed = read(parser, p("Term", H1 + "<w:rPr><w:vanish/><w:specVanish/></w:rPr>"), p(". One year."))
    assert (parsed.text, parsed.headings) == ("Article I Term. One year.", ())


def test_data_is_a_table_and_a_contract_in_a_grid_is_clauses(parser):
    parsed = read(
        parser,
        table(["Item", "Fee"], ["Support", p("100") + p("a year")]),
        table(["1.", "Term"], ["1.1", p("One year.") + item("renewable")]),
    )
    assert tables(parsed) == [("Item | Fee", "Support | 100 a year")]
    assert paragraphs(parsed)[1:] == ["1. Term", "1.1 One year.", "(a) renewable"]


def test_an_external_entity_is_not_read(parser, tmp_path):
    (tmp_path / "other").write_text("other file")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    assert parser.parse(docx(p("Term") + p("&e;"), prolog), "a.docx").text == "Term"


def test_a_docx_saved_as_doc_is_read_for_what_it_is(parser):
    assert parser.parse(docx(p("Term")), "a.doc").text == "Term"


def test_locked_truncated_and_inflated_files_are_refused(refusal):
    whole = docx(p("Term"))
    size = whole.rindex(b"PK\x01\x02") + 24
    inflated = whole[:size] + struct.pack("<I", 2**31) + whole[size + 4 :]
    assert "too large when unpacked" in refusal(inflated, "a.docx")
    assert "truncated" in refusal(whole[:-40], "a.docx")
    assert "password-protected" in refusal(compound({"EncryptedPackage": b"x"}), "a.docx")
    assert "password-protected" in refusal(compound({"WordDocument": bytes(11) + b"\x01"}), "a.doc")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_rtf_is_read_through_libreoffice(parser, refusal):
    assert paragraphs(parser.parse(RTF, "a.rtf")) == ["1. The café opens.", "2. It closes. [fn 4]"]
    assert "truncated" in refusal(RTF[:-9], "a.rtf")


def test_without_libreoffice_rtf_is_refused_by_name(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    parser = Parser()
    with pytest.raises(UnusableDocumentError, match=r"a\.rtf is in the RTF format, which needs LibreOffice"):
        parser.parse(RTF, "a.rtf")
    parser.close()


def test_a_wholly_struck_clause_leaves_no_number_and_renumbers_nothing(parser):
    struck = run("Gone.", "<w:strike/>")
    parsed = read(
        parser,
        *(item("one"), item(struck), p("Between"), item("three")),
        *(p(run("4.2 ") + struck), p("After")),
        table(["5.1", p(struck)], ["5.2", "Kept."]),
    )
    assert paragraphs(parsed) == ["(a) one", "Between", "(c) three", "After", "5.2 Kept."]


def test_rows_repeat_a_merged_cell_but_not_the_number_of_a_clause(parser):
    start, below = (f"<w:tcPr>{merge}</w:tcPr>" for merge in (val("vMerge", "restart"), "<w:vMerge/>"))
    parsed = read(
        parser,
        table(["Zone", "Load", "Fee"], [start + p("North"), "Dry", "10"], [below + p(""), "Cold", "20"]),
        table([start + p("7.1"), "The Buyer pays."], [below + p(""), "It pays in euros."]),
    )
    assert tables(parsed) == [("Zone | Load | Fee", "North | Dry | 10\nNorth | Cold | 20")]
    assert paragraphs(parsed)[1:] == ["7.1 The Buyer pays.", "It pays in euros."]

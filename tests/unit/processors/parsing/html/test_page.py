from tests.unit.processors.parsing.samples import headings, paragraphs, tables


def read(parser, markup):
    return parser.parse(markup.encode(), "a.htm")


def test_only_what_a_browser_shows_is_text(parser):
    parsed = read(
        parser,
        """<title>Supply terms</title><style>.x{display:none} @media print{.y{display:none}}</style>
        <script>a</script><h2>Fees</h2><p>Pay<b>able</b> in\n30&nbsp;days.<span hidden>b</span><!-- c -->
        <p style="DISPLAY: none">d<p class=x>e<p class=y>Shown<br>here<br><br>Apart""",
    )
    assert paragraphs(parsed) == ["Fees", "Payable in 30 days.", "Shown\nhere", "Apart"]
    assert (parsed.title, headings(parsed)) == ("Supply terms", [("Fees", 2)])


def test_a_number_in_its_own_cell_starts_its_clause(parser):
    parsed = read(
        parser,
        """<table><tr><td>&nbsp;<td><p>8.1<td><p>The Seller shall:</p>
        <table><tr><td>(a)<td>deliver;</table></table>
        <div style="display:flex"><div>8.2</div><div>Title passes.</div></div>
        <p><span style="display:inline-block;width:3em">8.3</span>Risk passes.""",
    )
    assert paragraphs(parsed) == [
        "8.1 The Seller shall:",
        "(a) deliver;",
        "8.2 Title passes.",
        "8.3 Risk passes.",
    ]
    assert parsed.tables == ()


def test_a_table_of_figures_keeps_its_columns_and_loses_its_spacers(parser):
    parsed = read(
        parser,
        """<table><tr><th>No.<th>Item<th><th colspan=2>Fee
        <tr><td>1<td rowspan=2>Support<td><td>$<td>100<tr><td>2<td><td><td>50</table>""",
    )
    assert tables(parsed) == [("No. | Item | Fee", "1 | Support | $100\n2 | Support | 50")]


def test_lists_are_numbered_as_shown(parser):
    parsed = read(
        parser, "<ol start=3><li><p>Term<ol type=a><li>One<li value=4>Four</ol><li>Fees</ol><ul><li>Note"
    )
    assert paragraphs(parsed) == ["3. Term", "a. One", "d. Four", "4. Fees", "• Note"]


def test_a_filings_page_numbers_are_dropped(parser):
    assert paragraphs(read(parser, "<p>One<p>- 2 -<hr><p>30<p>Two")) == ["One", "30", "Two"]


def test_tags_that_are_never_closed_lose_no_text(parser):
    assert len(paragraphs(read(parser, "<div><font>Clause" * 1500))) == 1500


def test_a_declared_encoding_is_honoured(parser):
    text = "Договор аренды заключен между сторонами."
    assert parser.parse(f'<meta charset="windows-1251"><p>{text}'.encode("cp1251"), "a.html").text == text

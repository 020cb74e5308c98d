from schemas.model.text import Heading, Table
from tests.unit.processors.text.drafting import read

DUTY = "keep complete and accurate records of every delivery that is made to the premises of the customer"


def test_a_short_passage_with_no_structure_is_one_chunk():
    [chunk] = read("Record Keeping\n\nA firm must keep records.\n\nIt must also show them on request.").chunks
    assert (chunk.clause, chunk.page) == (None, None)


def test_two_numbered_clauses_never_share_a_chunk_and_a_heading_is_not_one():
    chunks = read(
        "8. LIABILITY\n8.1 Cap. Fees paid.\n8.2 Exclusions. Fraud.\n9. LAW\nOhio law governs."
    ).chunks
    assert [chunk.clause for chunk in chunks] == ["8.1", "8.2", "9"]
    assert chunks[1].headings == ("LIABILITY", "Exclusions")


def test_short_items_share_their_parents_chunk_and_keep_their_offsets():
    text = "8.1 Alder is not liable for:\n(a) lost profit; or\n(b) lost data."
    [chunk] = read(text).chunks
    assert chunk.clause == "8.1"
    assert chunk.clauses == ((0, "8.1"), (text.index("(a)"), "8.1(a)"), (text.index("(b)"), "8.1(b)"))


def test_every_chunk_of_a_long_list_carries_its_lead_in():
    text = "4. Duties. Alder must not:\n" + "".join(
        f"({x}) {DUTY} {x}, and {DUTY};\n" for x in "abcdefghijkl"
    )
    first, *rest = read(text).chunks
    assert "(a)" in text[: first.end]
    assert rest
    for chunk in rest:
        assert text[slice(*chunk.lead_in)] == "Alder must not:"
        assert chunk.embedded_text.startswith("Duties\nAlder must not:\n")


def test_a_long_table_is_cut_between_rows_and_each_part_keeps_the_header():
    header = "Region | Service | Price"
    text = header + "".join(f"\nNorth | Haulage of load {row}, by road | {row} pounds" for row in range(90))
    chunks = read(text, tables=(Table(0, len(header), len(text)),)).chunks
    assert len(chunks) > 2
    assert all(header in chunk.embedded_text and text[: chunk.end].endswith("pounds") for chunk in chunks)
    assert {chunk.lead_in for chunk in chunks[1:]} == {(0, len(header))}


def test_a_chunks_page_is_the_one_on_which_it_starts():
    text = "1. Term. One year, renewing.\n2. Law. Ohio."
    assert [chunk.page for chunk in read(text, page_starts=(0, text.index("renewing"))).chunks] == [1, 2]


def test_headings_that_the_format_marks_make_the_path():
    text = "Leave\nSick leave\nStaff get ten days.\nHolidays\nStaff get twenty days."
    headings = (Heading(0, 5, 1), Heading(6, 16, 2), Heading(37, 45, 2))
    chunks = read(text, headings=headings).chunks
    assert [chunk.headings for chunk in chunks] == [("Leave", "Sick leave"), ("Leave", "Holidays")]


def test_the_embedder_reads_no_clause_numbers_but_does_read_amounts():
    [chunk] = read("7.2 Cap.  Subject to Sections 9.1(a) and 12,\nthe cap is $1.5 million or 2.5%.").chunks
    assert chunk.embedded_text == "Cap. Subject to Sections , the cap is $1.5 million or 2.5%."


def test_paragraphs_that_open_with_a_heading_are_chunks_of_their_own_where_nothing_is_numbered():
    topics = ["Waiver", "Governing Law", "Audit Rights", "Notices"]
    text = "Our terms.\n\n" + "".join(f"{topic}. Alder must {DUTY * 3}.\n\n" for topic in topics)
    assert [chunk.headings for chunk in read(text).chunks] == [(), *((topic,) for topic in topics)]


def test_the_start_of_a_sentence_is_not_a_heading():
    text = "1. Term. One year.\n2. In the event the Parties (a) agree or (b) are ordered to, they part."
    assert read(text).chunks[-1].headings == ()


def test_the_signature_page_is_not_part_of_the_last_clause():
    text = "1. Term. One year.\n2. Law. Ohio.\n\n[Signature page follows]\n\nIN WITNESS WHEREOF we sign."
    assert [chunk.clause for chunk in read(text).chunks] == ["1", "2", None]

"""The parsers on files as people really save them. No server is needed."""

import re
from bisect import bisect
from collections import Counter
from contextlib import closing

import pytest

from processors.parsing.parser import Parser


@pytest.fixture(scope="module")
def files(public_data):
    return sorted(path for path in public_data("files").rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def documents(files):
    with closing(Parser()) as parser:
        return {path.name: parser.parse(path.read_bytes(), path.name) for path in files}


@pytest.fixture
def document(documents):
    def starting_with(name):
        (parsed,) = (parsed for key, parsed in documents.items() if key.startswith(name))
        return parsed

    return starting_with


def page_of(parsed, words):
    return bisect(parsed.page_starts, parsed.text.index(words))


def missing_openings(parsed, *openings):
    return [opening for opening in openings if f"\n\n{opening}" not in parsed.text]


def test_every_file_gives_clean_text_and_marks_that_lie_within_it(documents):
    assert len(documents) == 18
    for name, parsed in documents.items():
        assert len(parsed.text) > 300, name
        assert not re.search("[\0\r\ufffd]|â€", parsed.text), name
        assert bool(parsed.page_starts) == name.endswith(".pdf"), name
        assert list(parsed.page_starts) == sorted(parsed.page_starts), name
        assert all(0 <= m.start < m.end <= len(parsed.text) for m in (*parsed.headings, *parsed.tables)), name


def test_three_columns_are_read_down_and_then_across(document):
    gazette = document("federal-register")
    openings = ("SUMMARY:", "ADDRESSES:", "Examining the AD Docket", "Comments Invited", "Background")
    places = [gazette.text.index(f"\n\n{opening}") for opening in openings]
    assert places == sorted(places)
    assert "after takeoff from Soekarno-Hatta International Airport" in gazette.text
    assert (page_of(gazette, "Soekarno-"), page_of(gazette, "Hatta International")) == (1, 2)
    assert "Stabilizer Out of Trim (Required" in gazette.text and not gazette.left_out.covered
    assert "Recall items are minimum immediate actions items." in gazette.text
    assert not missing_openings(gazette, "(1) In the Certificate Limitations and Operating Procedures")
    assert not missing_openings(gazette, "[fn 13] More than 10 degrees difference")


def test_a_scan_is_read_by_ocr(document):
    scan = document("scotus")
    assert page_of(scan, "The Red River Compact (or Compact) is a congressionally sanctioned agreement") == 1
    assert page_of(scan, "1. The Compact does not pre-empt the Oklahoma water statutes.") == 2


@pytest.mark.parametrize(
    ("name", "legend"),
    [
        ("federal-register", "/ Proposed Rules"),
        ("federal-register", "VerDate"),
        ("Penntex", "Source: PENNTEX"),
        ("Healthcare", "Source: HEALTHCARE"),
    ],
)
def test_running_headers_and_footers_are_removed(document, name, legend):
    assert legend not in document(name).text


@pytest.mark.parametrize(
    ("name", "opening", "page"),
    [
        ("bonterms-cloud-terms.pdf", "16.1. General Cap.", 3),
        ("DUOS", "11.2 No Assignment.", 6),
        ("Healthcare", "14.7. This Agreement shall be governed", 4),
        ("IGENE", "21.10. GUARANTEE.", 15),
        ("KING", "Section 16.11 Governing Law.", 48),
    ],
)
def test_a_clause_starts_a_paragraph_on_its_page(document, name, opening, page):
    assert not missing_openings(document(name), opening)
    assert page_of(document(name), opening) == page


def test_a_pdf_has_the_words_of_its_markdown_twin(document):
    printed, twin = (
        Counter(re.findall("[a-z]+", document(f"bonterms-cloud-terms.{kind}").text.lower()))
        for kind in ("pdf", "md")
    )
    assert (printed & twin).total() > 0.98 * max(printed.total(), twin.total())


def test_words_automatic_numbers_agree_with_the_cross_references_typed_in_the_text(document):
    for name in ("common-paper-csa", "ilpa-model"):
        parsed = document(name)
        cited = set(re.findall(r"Section (\d+\.\d+) \(([A-Z][\w ]+)\)", parsed.text))
        assert len(cited) > 10
        missing = missing_openings(parsed, *(f"{number} {title}" for number, title in cited))
        # The authors' own references give these four clauses a title that they do not open with.
        assert {opening.split()[0] for opening in missing} <= {"2.10", "10.4", "12.1", "14.3"}
    assert "8.1 Liability Caps.\n\n(a) Except as provided" in document("common-paper-csa").text
    assert not missing_openings(document("ilpa-model"), "6.7.3.4 the Excused", "[fn 22] Arbitration")


def test_tracked_changes_are_read_as_accepted(document):
    original, redline = document("ilpa-model").text, document("ilpa-redline").text
    assert redline.startswith("The ILPA Model Limited Partnership Agreement (Deal-by-Deal Waterfall)")
    deleted = "first anniversary following the end of the Commitment Period, (ii) a Removal Date"
    assert deleted in original
    assert deleted not in redline
    # An inserted clause renumbers those after it.
    assert "\n\n14.7.3 The General Partner shall ensure that each partner" in original
    assert "\n\n14.7.4 The General Partner shall ensure that each partner" in redline


def test_html_that_is_laid_out_in_tables_reads_as_clauses(document):
    regulation = document("gdpr")
    assert re.findall(r"(?m)^Article (\d+)$", regulation.text) == [str(n) for n in range(1, 100)]
    assert not missing_openings(regulation, "(1) ‘personal data’ means", "(a) the offering of goods")
    assert not missing_openings(document("edgar"), "9. Governing Law.", "(d) D&O Coverage.")


def test_an_email_is_followed_by_its_attachment(document):
    message = document("attachment")
    assert message.title == "Fake email with attachment"
    assert message.text.endswith(
        "Mallori\n\nAttachment: fake-attachment.txt\n\nHey this is a fake attachment!"
    )


def test_text_and_markdown_are_unchanged(files, documents):
    plain = [path for path in files if path.suffix in (".txt", ".md")]
    assert [documents[path.name].text for path in plain] == [path.read_text("utf-8") for path in plain]
    assert len(plain) == 2

import random
import subprocess
import sys

import pytest

from processors.parsing.formats import MAX_CHARACTERS, is_supported
from schemas.errors import UnusableDocumentError
from tests.unit.processors.parsing.samples import archive, headings, pdf, tables

CLAUSE = "1. The “Supplier” is Société Générale.\n\n  2. The fee is €5 – payable in 30 days.  \n"
JAPANESE = "第一条　この契約は、甲と乙との間の秘密保持について定める。\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_the_file_whatever_its_encoding_and_line_ends(parser, encoding, line_end):
    assert parser.parse(CLAUSE.replace("\n", line_end).encode(encoding), "a.txt").text == CLAUSE


@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis", "utf-16"])
def test_japanese_is_read_in_its_usual_encodings(parser, encoding):
    assert parser.parse(JAPANESE.encode(encoding), "a.txt").text == JAPANESE


@pytest.mark.parametrize(
    "text", ["Fee: £100 a day", "a—b", "©2024 Acme™", "Ten units of the Widget™ at the list price."]
)
def test_utf8_with_a_few_symbols_is_never_taken_for_another_encoding(parser, text):
    assert parser.parse(text.encode(), "a.txt").text == text


def test_markdown_is_marked_and_not_changed(parser):
    text = "---\nkind: nda\n---\n# Terms\n\nFees\n----\n\n```\n# code\n```\n\n"
    text += "| a | b |\n|--|--|\n| 1 | 2 |\n\nEnd\n"
    parsed = parser.parse(text.encode(), "A.MD")
    assert (parsed.text, parsed.title) == (text, "Terms")
    assert headings(parsed) == [("# Terms", 1), ("Fees", 2)]
    assert tables(parsed) == [("| a | b |", "|--|--|\n| 1 | 2 |")]


def test_a_string_body_is_read_by_its_filename(parser):
    assert headings(parser.parse_text("\ufeff# A\r\nb", "a.md")) == [("# A", 1)]
    assert parser.parse_text("<p>a &amp; b</p>", "a.html").text == "a & b"
    assert parser.parse_text("\ufeff<p>a,b\r\n", "a.pdf").text == "<p>a,b\n"
    assert parser.parse_text("# A", None).headings == ()


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "no text"), ("a" * (MAX_CHARACTERS + 1), "too large")], ids=["blank", "long"]
)
def test_a_string_body_meets_the_same_limits(parser, text, cause):
    with pytest.raises(UnusableDocumentError, match=cause):
        parser.parse_text(text, None)


def test_a_name_without_a_known_extension_is_read_by_its_content(parser):
    assert parser.parse(b"From: the Seller\n", "policy.v2").text == "From: the Seller\n"
    assert parser.parse(pdf([[(72, 300, "Term")]]), "matter-7/4711").page_starts == (0,)
    assert parser.parse(b"<!DOCTYPE html><p>Term", "4711").text == "Term"
    assert parser.parse(b"Subject: Term\nMessage-ID: <a@b>\n\nHi", "4711").title == "Term"


@pytest.mark.parametrize(
    ("content", "filename", "cause"),
    [
        (b"", "a.pdf", "holds no text"),
        (b" \r\n\t", "a.txt", "holds no text"),
        (b"<script>x</script>", "a.html", "holds no text"),
        (random.Random(1).randbytes(4000), "a.txt", "binary data"),
        (bytes(100), "a.md", "binary data"),
        (pdf([[]]), "a.txt", "binary data"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "a.png", "not a real picture"),
        (b"GIF89a" + bytes(50), "a.gif", "unsupported format"),
        (archive({"a.txt": "Term"}), "a.zip", "unsupported format"),
        (b"<html>Secret sign-in page", "a.pdf", "not a real PDF"),
        (b"Secret words", "a.docx", "not a real Word"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_its_cause_and_none_of_its_text(refusal, content, filename, cause):
    message = refusal(content, filename)
    assert cause in message
    assert "Secret" not in message


def test_extensions_are_known_in_any_case():
    assert [is_supported(n) for n in ("a/B.PDF", "c.Docx", "pdf", "a.pdf/x", "a.exe")] == [True] * 2 + [
        False
    ] * 3


def test_asking_about_formats_loads_no_parser():
    code = "import sys, processors.parsing.formats; print({'lxml', 'psutil', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

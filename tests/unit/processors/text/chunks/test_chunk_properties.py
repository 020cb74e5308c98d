import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processors.text.analysis import analyse
from processors.text.language.sentences import sentences
from schemas.model.text import Heading, ParsedText, Table
from tests.unit.processors.text.drafting import WordWindow, contract

FRAGMENTS = [
    *("\n", "\n\n", " ", "   ", "\t", "\f", "\xa0", " | ", "**", "## ", "_" * 30, ". ", ": ", "; and "),
    *("1. ", "2. ", "1.1 ", "1.2 ", "2.1(a) ", "(a) ", "(b) ", "(i) ", "(ii) ", "(1) ", "A. ", "12", "2) "),
    *("ARTICLE I", "Article 2", "Section 1.3 ", "SCHEDULE 1", "CHAPTER I", "TABLE OF CONTENTS", "WHEREAS"),
    *("IN WITNESS WHEREOF", "NOW, THEREFORE"),
    *("Definitions", "Payment Terms", '"Fee" means ', '(the "Buyer")'),
    *("第一条　", "２　", "一　", "（目的）", "この法律は、定める。"),
    *("😀", "\u200b", "x" * 300, "between Acme Inc. and "),
    "The Supplier shall deliver the goods to the premises within ten days of the order. " * 4,
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=70).map("".join)
seeded = settings(max_examples=300, deadline=None, derandomize=True, database=None)


@st.composite
def documents(draw):
    text = draw(texts)
    offsets = st.integers(0, len(text))
    ordered = st.lists(offsets, min_size=3, max_size=3).map(sorted)
    headings = [Heading(a, b, 1 + c % 3) for a, b, c in sorted(draw(st.lists(ordered, max_size=2)))]
    tables = [Table(*edges) for edges in draw(st.lists(ordered, max_size=1))]
    return ParsedText(text, (0, *sorted(draw(st.sets(offsets, max_size=3)))), tuple(headings), tuple(tables))


def assert_covered(text, spans):
    done = 0
    for start, end in spans:
        assert done <= start < end
        assert not text[done:start].strip()
        assert text[start:end] == text[start:end].strip()
        done = end
    assert not text[done:].strip()


@seeded
@given(documents(), st.sampled_from([4, 30, 254]))
def test_chunks_cover_all_the_text_in_order_and_within_the_window(parsed, size):
    window = WordWindow(size)
    analysis = analyse(parsed, window, "a.txt")
    assert_covered(parsed.text, [(chunk.start, chunk.end) for chunk in analysis.chunks])
    assert max(window.count([chunk.embedded_text for chunk in analysis.chunks]), default=0) <= size
    for chunk in analysis.chunks:
        assert all(chunk.start <= offset < chunk.end for offset, _ in chunk.clauses)
        assert all(position < len(analysis.definitions) for position in chunk.uses)
        assert chunk.lead_in is None or chunk.lead_in[0] < chunk.start
    assert all(0 <= entry.start < entry.end <= len(parsed.text) for entry in analysis.definitions)
    assert all(part.summary in parsed.text for part in (analysis.card, *analysis.outline))


@seeded
@given(texts)
def test_sentences_cover_all_the_text_in_order(text):
    assert_covered(text, sentences(text))


@pytest.mark.parametrize(
    "unit", ["x", "契", "😀", "word ", "1.5 ", "_", "(a) ", "1. A\n", "A\n\n", '"A" ', "7\n"]
)
def test_text_with_no_natural_breaks_still_fits(unit):
    text, window = unit * (20_000 // len(unit)), WordWindow()
    chunks = analyse(ParsedText(text), window, "a.txt").chunks
    assert_covered(text, [(chunk.start, chunk.end) for chunk in chunks])
    assert max(window.count([chunk.embedded_text for chunk in chunks])) <= window.size


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("position", [0, 7])
def test_inserting_a_clause_in_a_hundred_pages_changes_at_most_five_embedded_texts(wrap, position):
    before, after = (
        {chunk.embedded_text for chunk in analyse(parsed, WordWindow(), "a.txt").chunks}
        for parsed in (contract(100, wrap=wrap), contract(100, wrap=wrap, insert_at=position))
    )
    assert len(before) > 300
    assert 1 <= len(after - before) <= 5

"""Where a chunk may be cut for quoting."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from query_api.query.rank.statements import header_of, spelt_out, split_statements, whole_span
from schemas.model.index import LeadIn, StoredChunk


def chunk(text, **fields):
    return StoredChunk(text=text, start=0, end=len(text), **fields)


def statements(text):
    return [text[start:end] for start, end in split_statements(chunk(text))]


@pytest.mark.parametrize(
    "whole",
    [
        "The Tenant shall not:\n(a) keep a pet; or\n(b) smoke,\nunless the Landlord agrees.",
        "The Tenant may not do these things:\n1. Keep a pet in any part of the flat.\n2. Smoke in the flat or hall.",
        "The Tenant may sublet the whole of the flat. This right does not apply in the first year.",
        "The Tenant may sublet the whole of the flat. However, the Landlord may refuse.",
    ],
)
def test_a_statement_is_never_cut_from_its_lead_in_or_its_exception(whole):
    before, after = (
        "Rent is due on the first of each month.",
        "The Landlord insures the building against fire.",
    )
    assert statements(f"{before}\n\n{whole}\n\n{after}") == [before, whole, after]


def test_a_row_is_read_with_its_columns_names_wherever_the_header_lies():
    header, rows = "| Grade | Notice |", "| Clerk | one month |\n| Partner | one year |"
    for each in (chunk(f"{header}\n|---|---|\n{rows}"), chunk(rows, lead_in=LeadIn(0, header, 0))):
        assert [spelt_out(each, span) for span in split_statements(each)] == [
            "Grade: Clerk; Notice: one month",
            "Grade: Partner; Notice: one year",
        ]


def test_an_item_of_a_long_list_keeps_its_lead_in():
    items = [
        f"* You must not bring {thing} into any part of the building, whoever asks you to do so."
        for thing in ("dogs", "fuel", "drugs", "knives", "alcohol", "fireworks")
    ]
    each = chunk("\n".join(["Visitors agree to these rules:", *items]))
    assert statements(each.text) == items
    assert {each.text[slice(*header_of(each, span))] for span in split_statements(each)} == {
        "Visitors agree to these rules:"
    }


PIECES = [
    "a | b",
    "|---|---|",
    "| x | y |",
    "Rules:",
    "* An item that is long enough to count. " * 6,
    "(a) one;",
    "Unless agreed.",
    "",
    "# Title",
]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map("\n".join).map(str.strip).filter(bool))
def test_statements_are_in_order_and_inside_the_whole(text):
    spans, (first, last) = split_statements(chunk(text)), whole_span(chunk(text))
    edges = [first, *(edge for span in spans for edge in span), last]
    assert edges == sorted(edges) and all(text[start:end].strip() for start, end in spans)

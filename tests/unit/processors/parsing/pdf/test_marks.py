"""Strokes, raised figures, ticks and a form's values."""

import pytest

from tests.unit.processors.parsing.pdf.operators import annotation, area, stream, stroke, words, written

LINE = words("Pay within thirty (30) sixty (60) days.")
THIRTY = 11, 22


def read(parser, *parts, **options):
    return parser.parse(written(*parts, **options), "a.pdf").text


@pytest.mark.parametrize(
    ("drawn", "notes"),
    [
        (stroke(*THIRTY), []),
        (f"1 0 0 RG {stroke(*THIRTY, rise=2)} {stroke(*THIRTY, rise=4)}", []),
        ("138 702.6 66 0.6 re f", []),
        ("".join(stroke(each, each + 1) for each in range(*THIRTY)), []),
        ("", [annotation("StrikeOut", *THIRTY, "/C[1 0 0]")]),
        ("", [annotation("Line", *THIRTY, "/L[138 703 204 703]")]),
    ],
    ids=[
        "a line",
        "two red lines",
        "a thin box",
        "a line for each letter",
        "an annotation",
        "a ruled annotation",
    ],
)
def test_struck_words_are_left_out(parser, drawn, notes):
    parsed = parser.parse(written(LINE + stroke(23, 33, rise=-1.5) + drawn, notes), "a.pdf")
    assert (parsed.text, parsed.left_out.struck) == ("Pay within sixty (60) days.", 2)


def test_a_struck_part_of_a_word_goes_and_the_rest_closes_up(parser):
    content = words("The fee is $57,000 a year or month.") + stroke(12, 13) + stroke(26, 34)
    assert read(parser, content) == "The fee is $7,000 a year."


def test_a_sentence_runs_on_past_a_line_that_is_all_struck(parser):
    lines = [
        "The Tenant may not sublet the premises to",
        "any person at all or at any time, even to",
        "Marl Ltd.",
    ]
    content = "".join(words(text, line=n) for n, text in enumerate(lines)) + stroke(0, 41, 1)
    assert read(parser, content) == "The Tenant may not sublet the premises to Marl Ltd."


@pytest.mark.parametrize(
    "ink",
    [
        "/InkList[[138 703 170 712 204 703 170 694 138 703]]",
        "/InkList[[138 703 204 703]]/CA 0.4/Border[0 0 12]",
    ],
    ids=["a ring", "a marker"],
)
def test_words_that_were_ringed_or_highlighted_by_hand_stay(parser, ink):
    assert "thirty (30)" in read(parser, LINE, [annotation("Ink", *THIRTY, f"/C[1 1 0]{ink}")])


@pytest.mark.parametrize("low", [-0.2, 0.25])
def test_a_value_that_was_typed_above_or_across_its_blank_stays_in_its_sentence(parser, low):
    content = (
        words("My fee is") + stroke(10, 20, rise=-1) + words("for travel.", 21) + words("45.00", 12, low)
    )
    assert read(parser, content) == "My fee is 45.00 for travel."


def test_a_blank_that_a_name_was_typed_across_strikes_nothing(parser):
    assert read(parser, words("Name: Bo Chen") + stroke(6, 50, rise=2)) == "Name: Bo Chen"


@pytest.mark.parametrize(
    ("before", "raised", "after", "spelt"),
    [
        ("Up to $250,000", "1", " a claim", "Up to $250,000 [fn 1] a claim"),
        ("Up to $250,000", "12", ", or less", "Up to $250,000 [fn 12], or less"),
        ("Until 2029.", "3", " Then", "Until 2029. [fn 3] Then"),
        ("Within 7", "2,3", " days", "Within 7 [fn 2] [fn 3] days"),
        ("At 5%", "(a)", " a year", "At 5% [fn a] a year"),
        ("On the 21", "st", " day", "On the 21st day"),
        ("Of 400 m", "2", " net", "Of 400 m² net"),
    ],
)
@pytest.mark.parametrize("size", [6, 10])
def test_a_raised_mark_never_joins_the_number_before_it(parser, before, raised, after, spelt, size):
    content = (
        f"BT /C 10 Tf 72 700 Td ({before}) Tj /C {size} Tf 3.5 Ts ({raised}) Tj /C 10 Tf 0 Ts ({after}) Tj ET"
    )
    assert read(parser, content) == spelt


def options(first, second):
    return words("Arbitration", 3) + words("The courts", 3, line=1.5) + first + second


def square(line, paint="S"):
    return f"72 {699 - 14 * line} 9 9 re {paint} "


@pytest.mark.parametrize(
    "content",
    [
        options(square(0) + "73 700 m 80 707 l 73 707 m 80 700 l S ", square(1.5)),
        options(square(0) + words("X", 0.25, -0.05), square(1.5)),
        options(square(0) + words("4", 0.2, font="Z", size=8), square(1.5)),
        options(square(0, "f"), square(1.5)),
        options(words("\xfe", font="W"), words("\xa8", line=1.5, font="W")),
        options(words("o", font="Z") + words("x", 0.1), words("o", line=1.5, font="Z")),
        options(
            "".join(
                f"72 {y} 9 .5 re f 72 {y + 9} 9 .5 re f 72 {y} .5 9 re f 81 {y} .5 9 re f "
                for y in (699, 678)
            ),
            "74 703 m 76 700 l 80 707 l S",
        ),
    ],
    ids=["a cross", "an X", "a tick", "filled in", "Wingdings", "typed over", "four lines"],
)
def test_a_printed_box_is_read_as_ticked_or_not(parser, content):
    lines = read(parser, content).replace("❏", "☐").split("\n\n")
    assert lines == ["☒ Arbitration", "☐ The courts"]


def test_square_bullets_are_no_ticks(parser):
    assert "☒" not in read(parser, options(square(0, "f"), square(1.5, "f")))


def test_a_live_form_gives_its_values_beside_their_labels_even_if_it_never_drew_them(parser):
    labels = ["Supplier", "Governing law", "Password", "Insured?"]
    content = "".join(words(text, line=2 * n) for n, text in enumerate(labels))
    content += words("Yes", 20, 6) + words("No", 32, 6)
    fields = [
        annotation("Widget", 18, 40, "/FT/Tx/T(a)/V(Marl & Daughters)"),
        annotation("Widget", 18, 40, "/FT/Ch/Ff 131072/T(b)/Opt[[(e)(England)][(s)(Scotland)]]/V(s)", line=2),
        annotation("Widget", 18, 40, "/FT/Tx/Ff 8192/T(c)/V(hunter2)", line=4),
        annotation("Widget", 17.5, 19.5, "/FT/Btn/T(d)/V/Off/AS/Off", line=6),
        annotation("Widget", 29.5, 31.5, "/FT/Btn/T(e)/V/Ja/AS/Ja", line=6),
    ]
    text = " ".join(read(parser, content, fields).replace("|", " ").split())
    assert text == "Supplier Marl & Daughters Governing law Scotland Password Insured? ☐ Yes ☒ No"


def test_a_printed_forms_values_follow_their_labels_though_drawn_last(parser):
    labels, values = (
        ["Name of the supplier", "Value of the contract"],
        ["Marl & Daughters Ltd", "84,300 pounds a year"],
    )
    looks = [
        stream(f"BT /C 10 Tf 1 3 Td ({each}) Tj ET", "/Subtype/Form/BBox[0 0 150 14]") for each in values
    ]
    content = "".join(words(text, line=2 * n) for n, text in enumerate(labels))
    content += "q 1 0 0 1 260 697 cm /A Do Q q 1 0 0 1 260 669 cm /B Do Q"
    text = read(parser, content, resources="/XObject<</A 5 0 R/B 6 0 R>>", objects=looks)
    assert text.split("\n") == [f"{label} | {value}" for label, value in zip(labels, values, strict=True)]


def test_a_value_takes_the_place_of_its_blank_in_a_sentence(parser):
    content = words("I, ____________, of ____________, agree.") + words("Bo Chen", 4) + words("Leeds", 21)
    assert read(parser, content + f"1 g {area(60, 62)} f") == "I, Bo Chen, of Leeds, agree."

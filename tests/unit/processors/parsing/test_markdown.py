import random

import pytest

from processors.parsing.markdown import read_markdown
from schemas.model.text import LeftOut
from tests.unit.processors.parsing.samples import headings


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("may ~~not~~ sublet", "may sublet"),
        ("may ~~not\never~~~~now~~ sublet", "may sublet"),
        ('may <DEL title="x">not</DEL> <s>`ever`</s> sublet', "may sublet"),
        ("<del>\n\nOne\n\nTwo\n\n</del>\n\nThree", "Three"),
        ("1.1 One\n1.2 ~~Two~~\n1.3 ~~Old~~\nNew", "1.1 One 1.3 New"),
        ("1. One\n2. ~~Two~~\n3. Three", "1. One 3. Three"),
        ("| a | b |\n|-|-|\n| ~~1~~ 2 | 3 |", "| a | b | |-|-| | 2 | 3 |"),
    ],
)
def test_struck_words_become_spaces(text, shown):
    parsed = read_markdown(text)
    assert " ".join(parsed.text.split()) == shown
    assert parsed.left_out.struck > 0


@pytest.mark.parametrize(
    "text",
    [
        *(
            "~5 to ~10, or ~~5 to ~~10",
            "a ~~~~~~~~ b ~~~~~~~~",
            "a~~~~b~~~~c",
            "~~a\n\nb~~",
            r"\~~a~~",
            "a <s> b",
        ),
        *("`~~a~~` and ``<s>`b</s>``", "~~~\n~~a~~\n~~~", "    ~~a~~", "<code>~~a~~</code>", "[a](b~~c~~d)"),
        "| a | b |\n|-|-|\n| ~~1 | 2~~ |",
    ],
)
def test_other_tildes_and_code_are_left_as_they_are(text):
    assert read_markdown(text).text == text


def test_struck_words_are_in_no_title_and_make_no_heading():
    parsed = read_markdown("# ~~Draft~~ Lease\n\n## ~~Gone~~\n")
    assert (parsed.title, len(headings(parsed)), parsed.left_out.struck) == ("Lease", 1, 2)


def test_every_character_that_is_kept_keeps_its_offset():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(
            chance.choices(["~~", "~", "a", " ", "\n", "`", "<s>", "</s>", "# ", "|", "1. "], k=20)
        )
        pairs = zip(text, read_markdown(text).text, strict=True)
        assert all(new == old or (new == " " and old != "\n") for old, new in pairs)


@pytest.mark.parametrize(
    ("text", "shown", "left_out"),
    [
        ('a <span style="background:#000">the <b>sum</b> due</span> b', "a [redacted] b", LeftOut(covered=3)),
        ("a <font color=white>sum</font> b", "a [redacted] b", LeftOut(covered=1)),
        ('<div style="display:none">\n\n# Old\n\n</div>\n\nNew', "New", LeftOut(hidden=2)),
        ("a <span hidden>sum</span> b", "a b", LeftOut(hidden=1)),
    ],
)
def test_words_that_html_tags_hide_are_left_out(text, shown, left_out):
    parsed = read_markdown(text)
    assert (" ".join(parsed.text.split()), parsed.left_out, len(parsed.text)) == (shown, left_out, len(text))


@pytest.mark.parametrize(
    "text",
    [
        '<div style="background:black"><span style="color:white">a</span></div>',
        '<table><tr><td bgcolor="navy"><font color="white">a</font></td></tr></table>',
        '`<span style="display:none">a</span>`',
        "<span hidden> is a tag, as <b>this</b> is",
    ],
)
def test_words_that_html_tags_show_stay(text):
    assert read_markdown(text).text == text

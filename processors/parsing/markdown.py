"""Marks the headings and tables of Markdown, and leaves its text as it is."""

import re
from itertools import accumulate

from markdown_it import MarkdownIt

from schemas.model.text import Heading, ParsedText, Table

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,200}?(?:---|\.\.\.)[ \t]*$", re.MULTILINE)


def read_markdown(text: str) -> ParsedText:
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    # The rule that closes front matter would make a heading of the lines above it.
    body_start = front.end() if (front := _FRONT_MATTER.match(text)) else 0
    headings, tables, title = [], [], None
    tokens = _BLOCKS.parse(text)
    for index, token in enumerate(tokens):
        if token.map is None or starts[token.map[0]] < body_start:
            continue
        first, after = token.map
        if token.type == "heading_open" and (words := tokens[index + 1].content):
            underlined = not token.markup.startswith("#")
            last = after - 2 if underlined else first
            headings.append(Heading(starts[first], starts[last + 1] - 1, int(token.tag[1])))
            if len(headings) == 1 and token.tag == "h1":
                title = " ".join(words.strip("*_").split())
        elif token.type == "table_open":
            tables.append(Table(starts[first], starts[first + 1] - 1, starts[after] - 1))
    return ParsedText(text, headings=tuple(headings), tables=tuple(tables), title=title)

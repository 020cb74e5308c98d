"""Marks the headings and tables of Markdown, and leaves its text as it is but for words that are struck or unseen."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from markdown_it import MarkdownIt

from processors.parsing.appearance.runs import Look
from processors.parsing.appearance.unseen import Unseen
from processors.parsing.numbering import LIST_LABEL
from schemas.model.text import Heading, ParsedText, Table

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,200}?(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_MAY_STYLE = re.compile(r"(?i)<[a-z][^<>]{0,300}?\s(?:(?:style|color|bgcolor)\s?=|hidden\b)")
_MAY_STRIKE = re.compile(r"(?i)~~|</(?:del|s|strike)\s*>")
_MARKUP = re.compile(r"(?i)\\[^\w\s]|`+|~+|\||\]\([^\s()]*+\)|<(/?)([a-z][a-z\d]{0,12})(?:\s[^<>]*+)?>")
_CODE_TAGS, _STRIKING_TAGS = ("code", "pre"), ("del", "s", "strike")
_BARE_LABEL = re.compile(rf"[\s>#*_]*+(?:{LIST_LABEL.pattern}|\+)?[\s*_.,;:]*+")

_Span = tuple[int, int]


def read_markdown(text: str) -> ParsedText:
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    # The rule that closes front matter would make a heading of the lines above it.
    body_start = front.end() if (front := _FRONT_MATTER.match(text)) else 0
    headings, tables, title, unseen = [], [], None, Unseen()
    tokens = _BLOCKS.parse(text)
    if _MAY_STRIKE.search(text) or _MAY_STYLE.search(text):
        rows = {token.map[0] for token in tokens if token.map and token.type == "tr_open"}
        maps = (
            token.map for token in tokens if token.map and token.type in ("inline", "html_block", "tr_open")
        )
        text = _without_unread(
            text, {(starts[first], starts[after] - 1): first in rows for first, after in maps}, unseen
        )
    for index, token in enumerate(tokens):
        if token.map is None or starts[token.map[0]] < body_start:
            continue
        first, after = token.map
        if token.type == "heading_open" and tokens[index + 1].content:
            underlined = not token.markup.startswith("#")
            end = starts[after - 1 if underlined else first + 1] - 1
            if not (line := text[starts[first] : end]).strip():
                continue
            headings.append(Heading(starts[first], end, int(token.tag[1])))
            if len(headings) == 1 and token.tag == "h1":
                words = tokens[index + 1].content
                title = " ".join((line.strip("#> ") if words not in line else words).strip("*_").split())
        elif token.type == "table_open":
            tables.append(Table(starts[first], starts[first + 1] - 1, starts[after] - 1))
    return ParsedText(
        text, headings=tuple(headings), tables=tuple(tables), title=title, left_out=unseen.total()
    )


def _without_unread(text: str, blocks: dict[_Span, bool], unseen: Unseen) -> str:
    """Puts a space for each unread character, so that offsets into the file hold. `blocks` tells the table rows."""
    marks = {block: list(_outside_code(list(_MARKUP.finditer(text, *block)))) for block in sorted(blocks)}
    spans = [(*span, Look.STRUCK) for span in _struck_spans(text, marks, blocks)]
    if _MAY_STYLE.search(text):
        from processors.parsing.html.inline import unread_spans

        # A table's rows and its cells are the same lines, so a tag may be found twice.
        tags = {mark.start(): mark for found in marks.values() for mark in found if mark[2]}
        spans += unread_spans(text, list(tags.values()))
    shown = _blanked(text, sorted(spans), unseen)
    lines, written = shown.split("\n"), text.split("\n")
    for index, following in enumerate([*lines[1:], ""]):
        # A number that is left alone would be taken for that of the next clause.
        ends = not following.strip() or LIST_LABEL.match(following.lstrip("> \t#*")) or following[0] in "#*+"
        if lines[index] != written[index] and ends and _BARE_LABEL.fullmatch(lines[index]):
            lines[index] = " " * len(lines[index])
    return "\n".join(lines)


def _blanked(text: str, spans: list[tuple[int, int, Look]], unseen: Unseen) -> str:
    takers = {Look.STRUCK: unseen.strike, Look.HIDDEN: unseen.hide, Look.BLACKED_OUT: unseen.cover}
    kept, at, last_mark = list[str](), 0, ""
    for start, end, look in spans:
        taken = text[max(start, at) : end]
        mark = takers[look](_MARKUP.sub("", taken)).strip()
        # One mark stands for covered words in a row.
        shown = "" if start <= at and mark == last_mark else mark
        kept += text[at:start], re.sub(".", " ", taken).replace(" " * len(shown), shown, 1)
        at, last_mark = max(at, end), mark
    return "".join(kept) + text[at:]


def _struck_spans(
    text: str, marks: dict[_Span, list[re.Match[str]]], rows: dict[_Span, bool]
) -> Iterator[_Span]:
    # Tags may enclose several blocks, and tildes only words of one block or cell.
    tags: defaultdict[str, list[int]] = defaultdict(list)
    for block, found in marks.items():
        tildes: list[int] = []
        for mark in found:
            if mark[2] and mark[2].lower() in _STRIKING_TAGS and not mark[1]:
                tags[mark[2].lower()].append(mark.start())
            elif mark[2] and (opened := tags[mark[2].lower()]):
                yield opened.pop(), mark.end()
            elif mark[0] == "|" and rows[block]:
                tildes.clear()
            elif mark[0] in ("~~", "~~~~"):
                closes = bool(tildes) and not text[mark.start() - 1].isspace()
                if closes:
                    yield tildes.pop(), mark.start() + 2
                # Four tildes are a rule, unless they end one passage and start the next.
                if closes == (mark[0] == "~~~~") and text[mark.end() : mark.end() + 1].strip():
                    tildes.append(mark.end() - 2)


def _outside_code(marks: list[re.Match[str]]) -> Iterator[re.Match[str]]:
    places = defaultdict(list)
    for index, mark in enumerate(marks):
        places[mark[0].lower()].append(index)
    code_end = -1
    for index, mark in enumerate(marks):
        if index <= code_end:
            continue
        tag = (mark[2] or "").lower()
        if mark[0][0] == "`" or (tag in _CODE_TAGS and not mark[1]):
            closers = places[f"</{tag}>" if tag else mark[0]]
            if (following := bisect_right(closers, index)) < len(closers):
                code_end = closers[following]
        else:
            yield mark

"""Reads HTML as a browser shows it."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from processors.parsing.blocks import SAME_AS_ABOVE, Block, Cell, Grid, Paragraph, add_blocks
from processors.parsing.builder import TextBuilder, one_line
from processors.parsing.numbering import BULLET, PAGE_NUMBER, format_counter
from schemas.model.text import ParsedText

_HIDDEN = {"script", "style", "template", "noscript", "title", "svg", "iframe", "select", "nav", "ix:header"}
_HIDDEN |= {"del", "rt", "rp", "noframes"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {*_HEADINGS, "p", "div", "li", "ol", "ul", "dl", "dt", "dd", "pre", "blockquote", "hr", "center"}
_BLOCKS |= {"section", "article", "aside", "header", "footer", "main", "address", "figure", "figcaption"}
_BLOCKS |= {"caption", "details", "summary", "form", "fieldset", "legend", "table", "page"}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.IGNORECASE)
_SET_APART = re.compile(r"inline-block|table-cell|float|(?:padding|margin)-(?:left|right)\s*:\s*[0.]*[1-9]")
_PAGE_BREAK = re.compile(r"break-(?:before|after)\s*:\s*(?:always|page)")
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([a-z-]+)")
_COUNTERS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "none": "none"}
_COUNTERS |= {"lower-alpha": "lowerLetter", "lower-latin": "lowerLetter", "lower-roman": "lowerRoman"}
_COUNTERS |= {"upper-alpha": "upperLetter", "upper-latin": "upperLetter", "upper-roman": "upperRoman"}
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_MAX_COLSPAN = 100


def read_html(markup: str) -> ParsedText:
    tree = LexborHTMLParser(markup)
    _apply_hiding_rules(tree)
    builder = TextBuilder()
    add_blocks(builder, _BlockReader().read(tree.body) if tree.body else [])
    title = node.text() if (node := tree.css_first("head > title")) else ""
    # A title of one word is a file name or a form type, such as "EX-10.1".
    return builder.build(title if len(title.split()) > 1 else None)


def _apply_hiding_rules(tree: LexborHTMLParser) -> None:
    for sheet in tree.css("style:not([media=print])"):
        depth, selector = 0, ""
        css = re.sub(r"(?s)/\*.*?(?:\*/|$)|<!--|-->", "", sheet.text())
        for text, brace in re.findall(r"([^{}]*)([{}]|$)", css):
            # Rules nested in @media hide text on some devices only.
            if brace == "{" and depth == 0:
                selector = text.strip()
            elif brace == "}" and depth == 1 and _HIDING.search(text):
                with suppress(SelectolaxError):
                    for node in tree.css(selector):
                        node.attrs["hidden"] = "hidden"
            depth += 1 if brace == "{" else -1


def _is_visible(node: LexborNode) -> bool:
    attributes = node.attributes
    return not (
        node.tag in _HIDDEN or "hidden" in attributes or _HIDING.search(attributes.get("style") or "")
    )


def _is_quotation(node: LexborNode) -> bool:
    attributes = node.attributes
    return (attributes.get("type") or "").lower() == "cite" or "gmail_quote" in (
        attributes.get("class") or ""
    )


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = (node.attributes.get(attribute) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 7 else default


class _BlockReader:
    """Reads the blocks of the body or of one cell."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._inline: list[str] = []
        self._label = ""

    def read(self, parent: LexborNode) -> list[Block]:
        self._children(parent, None, False)
        self._end_paragraph(None)
        return self._blocks

    def _children(self, parent: LexborNode, level: int | None, verbatim: bool) -> None:
        count = _number(parent, "start", 1) - 1
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                text = node.text_content or ""
                self._inline.append(text if verbatim else text.replace("\n", " "))
            elif node.is_element_node and _is_visible(node):
                if node.tag == "li":
                    self._end_paragraph(level)
                    count = _number(node, "value", count + 1)
                    self._label = _list_label(parent, node, count)
                self._element(node, level, verbatim)

    def _element(self, node: LexborNode, level: int | None, verbatim: bool) -> None:
        tag, style = node.tag or "", (node.attributes.get("style") or "").lower()
        verbatim = verbatim or tag == "pre" or "white-space:pre" in style.replace(" ", "")
        if tag == "br":
            self._inline.append("\n")
        elif tag in _BLOCKS:
            self._end_paragraph(level)
            if "before" in style and _PAGE_BREAK.search(style):
                self._drop_page_number()
            level = _HEADINGS.get(tag, level)
            if tag == "table":
                self._table(node)
            elif tag == "blockquote" and _is_quotation(node):
                quoted = TextBuilder()
                add_blocks(quoted, _BlockReader().read(node))
                self._blocks += (
                    Paragraph(re.sub("(?m)^(?=.)", "> ", text)) for text in quoted.build().text.split("\n\n")
                )
            else:
                self._children(node, level, verbatim)
            self._end_paragraph(level)
            if tag in ("hr", "page") or ("after" in style and _PAGE_BREAK.search(style)):
                self._drop_page_number()
            if tag == "li":
                self._label = ""
        else:
            gap = " " if _SET_APART.search(style) else ""
            self._inline.append(gap)
            self._children(node, level, verbatim)
            self._inline.append(gap)

    def _table(self, table: LexborNode) -> None:
        rows: list[list[Cell]] = []
        covered_until: dict[int, int] = {}
        for part in filter(_is_visible, table.iter()):
            if part.tag == "caption":
                self._blocks += _BlockReader().read(part)
            for line in (node for node in part.iter() if node.tag == "tr" and _is_visible(node)):
                row: list[Cell] = []
                for cell in (node for node in line.iter() if node.tag in ("td", "th") and _is_visible(node)):
                    while covered_until.get(len(row), 0) > len(rows):
                        row.append(SAME_AS_ABOVE)
                    for offset in range(min(max(_number(cell, "colspan", 1), 1), _MAX_COLSPAN)):
                        covered_until[len(row)] = len(rows) + _number(cell, "rowspan", 1)
                        row.append([] if offset else _BlockReader().read(cell))
                last = max((at for at, until in covered_until.items() if until > len(rows)), default=-1)
                row += (
                    SAME_AS_ABOVE if covered_until.get(at, 0) > len(rows) else []
                    for at in range(len(row), last + 1)
                )
                rows.append(row)
        self._blocks.append(Grid(rows))

    def _end_paragraph(self, level: int | None) -> None:
        for text in _BLANK_LINE.split("".join(self._inline)):
            if one_line(text):
                self._blocks.append(Paragraph(self._label + text.strip(), level))
                self._label = ""
        self._inline.clear()

    def _drop_page_number(self) -> None:
        """Drops the printed page number that a filing keeps just above a rule or a page break."""
        last = self._blocks[-1] if self._blocks else None
        if isinstance(last, Grid) and len(filled := [c for row in last.rows for c in row if c]) == 1:
            last = filled[0][0] if len(filled[0]) == 1 else None
        text = one_line(last.text) if isinstance(last, Paragraph) else ""
        if PAGE_NUMBER.fullmatch(text) and not re.fullmatch(r"\d{4}", text):
            self._blocks.pop()


def _list_label(parent: LexborNode, item: LexborNode, count: int) -> str:
    style = "decimal" if parent.tag == "ol" else "bullet"
    for node in (parent, item):
        declared = _LIST_STYLE.search(node.attributes.get("style") or "")
        style = _COUNTERS.get(declared[1] if declared else node.attributes.get("type") or "", style)
    return {"none": "", "bullet": f"{BULLET} "}.get(style, f"{format_counter(count, style)}. ")

"""Walks the body or one cell in reading order, and gathers its paragraphs and grids."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from processors.parsing.appearance.runs import GAP, Look, Run, spell_runs
from processors.parsing.appearance.symbols import TICKED, UNTICKED, spell_symbols
from processors.parsing.blocks import STRUCK, Block, Grid, Paragraph, add_blocks
from processors.parsing.builder import TextBuilder, one_line
from processors.parsing.html import elements
from processors.parsing.html.grids import lay_out
from processors.parsing.html.reading import Reading
from processors.parsing.html.styles import HEADINGS, Attributes, Style
from processors.parsing.numbering import PAGE_NUMBER
from processors.parsing.pasted_pages import embedded_blocks

_SPECIAL = {*elements.FIELDS, "br", "img"}
_PAGE_BREAKS = ("always", "page")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# A font tag that is never closed must not turn the rest of the page into ornaments.
_WORD = re.compile(r"(?i)(?![oxq]{4})[a-z]{4}")
_MAX_QUOTE_DEPTH = 50
_MAX_LABEL_CHARS = 100


class Flow:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._blocks: list[Block] = []
        self._runs: list[Run] = []
        self._label = ""
        self._labelled_id: str | None = None
        # The value of the paragraph's last field, if it belongs after a label.
        self._value: str | None = None

    def read(self, parent: LexborNode, style: Style) -> list[Block]:
        self._children(parent, style, None)
        self._end_paragraph(None)
        return self._blocks

    def _children(self, parent: LexborNode, style: Style, level: int | None) -> None:
        count = None
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                text = node.text_content or ""
                if not self._runs and text.isspace():
                    continue
                if style.symbol_font and not _WORD.search(text):
                    text = spell_symbols(text, style.symbol_font)
                self._runs.append(
                    (text if style.is_verbatim else text.replace("\n", " "), self._look(node, style))
                )
            elif node.is_element_node:
                tag, attributes = node.tag or "", node.attributes
                if (own := self._reading.shown(node, tag, attributes, style)) is None:
                    continue
                if tag == "li":
                    self._end_paragraph(level)
                    following = elements.number(parent.attributes, "start", 1) if count is None else count + 1
                    count, counted = (
                        elements.number(attributes, "value", following),
                        self._reading.styles.cascade.has_counters,
                    )
                    self._label = elements.list_label(parent, node, (style, own), count, counted)
                elif tag == "label":
                    self._labelled_id = attributes.get("for")
                if tag in _SPECIAL:
                    self._special(node, attributes, own, level)
                elif own.is_block:
                    self._block(node, tag, own, level)
                else:
                    self._inline(node, attributes, own, level)

    def _look(self, node: LexborNode, style: Style) -> Look:
        covered = self._reading.covered
        is_covered = covered and node.mem_id in covered and style.look is not Look.HIDDEN
        return Look.BLACKED_OUT if is_covered else style.look

    def _inline(self, node: LexborNode, attributes: Attributes, style: Style, level: int | None) -> None:
        before = "".join([text for text, _ in self._runs[-3:]]) if "href" in attributes else None
        if style.is_set_apart:
            self._runs.append((" ", Look.PLAIN))
        start = len(self._runs)
        self._children(node, style, level)
        if before is not None and elements.is_note_mark(node, attributes, before):
            mark = self._runs[start:]
            raised = Look.RAISED if any(look is Look.RAISED for _, look in mark) else Look.LIFTED
            self._runs[start:] = [(text, raised if look is Look.PLAIN else look) for text, look in mark]
        if style.is_set_apart or style.is_invisible:
            self._runs.append(GAP if style.look is not Look.PLAIN else (" ", Look.PLAIN))

    def _block(self, node: LexborNode, tag: str, style: Style, level: int | None) -> None:
        self._end_paragraph(level)
        if style.declared.get("break-before") in _PAGE_BREAKS:
            self._drop_page_number()
        level = HEADINGS.get(tag, level)
        if tag == "table":
            self._table(node, style)
        elif (
            tag == "blockquote"
            and self._reading.quote_depth < _MAX_QUOTE_DEPTH
            and elements.is_mail_quotation(node.attributes)
        ):
            self._quotation(node, style)
        else:
            self._children(node, style, level)
        self._end_paragraph(level)
        if tag in ("hr", "page") or style.declared.get("break-after") in _PAGE_BREAKS:
            self._drop_page_number()
        if tag == "li":
            self._label = ""

    def _special(self, node: LexborNode, attributes: Attributes, style: Style, level: int | None) -> None:
        if node.tag == "br":
            self._runs.append(("\n", Look.PLAIN))
        elif node.tag == "img":
            if not style.is_invisible and not style.is_deleted:
                part = elements.read_picture(attributes, style, self._reading.pictures)
                if blocks := embedded_blocks(part, self._reading.unseen):
                    self._end_paragraph(level)
                    self._blocks += blocks
        elif value := elements.field_value(node, attributes):
            self._runs += [GAP, (value, self._look(node, style)), GAP]
            # A box comes before its label, unless the label has already named it.
            if value not in (TICKED, UNTICKED) or (attributes.get("id") or "") == self._labelled_id:
                self._value = value.strip()

    def _table(self, table: LexborNode, style: Style) -> None:
        groups = []
        for part, own in self._reading.children(table, style):
            if part.tag == "caption":
                self._blocks += Flow(self._reading).read(part, own)
                continue
            lines = (self._reading.children(*line) for line in self._reading.children(part, own))
            groups.append(
                [
                    [
                        (cell.attributes, Flow(self._reading).read(cell, shown))
                        for cell, shown in line
                        if cell.tag in ("td", "th")
                    ]
                    for line in lines
                ]
            )
        self._blocks.append(Grid([row for group in groups for row in lay_out(group)]))

    def _quotation(self, node: LexborNode, style: Style) -> None:
        self._reading.quote_depth += 1
        add_blocks(quoted := TextBuilder(), Flow(self._reading).read(node, style))
        self._reading.quote_depth -= 1
        self._blocks += (
            Paragraph("> " + text.replace("\n", "\n> ")) for text in quoted.build().text.split("\n\n") if text
        )

    def _end_paragraph(self, level: int | None) -> None:
        if not self._runs:
            return
        for runs in _paragraphs(self._runs):
            if (words := spell_runs(runs, self._reading.unseen)) is None:
                self._blocks.append(STRUCK)
            elif (text := words.strip()) and (text[0].isalnum() or one_line(text)):
                last = self._blocks[-1] if text == self._value and self._blocks and not self._label else None
                if (
                    isinstance(last, Paragraph)
                    and not last.heading_level
                    and len(last.text) <= _MAX_LABEL_CHARS
                ):
                    self._blocks[-1] = Paragraph(f"{last.text} {text}")
                else:
                    self._blocks.append(Paragraph(self._label + text, level))
                self._label = ""
        self._runs, self._value = [], None

    def _drop_page_number(self) -> None:
        """Drops the printed page number that a filing keeps just above a rule or a page break."""
        last = self._blocks[-1] if self._blocks else None
        if isinstance(last, Grid) and len(filled := [c for row in last.rows for c in row if c]) == 1:
            last = filled[0][0] if len(filled[0]) == 1 else None
        text = one_line(last.text) if isinstance(last, Paragraph) else ""
        if PAGE_NUMBER.fullmatch(text) and not re.fullmatch(r"\d{4}", text):
            self._blocks.pop()


def _paragraphs(runs: list[Run]) -> Iterator[list[Run]]:
    """Splits runs at each blank line. A struck line that is dropped must not make one."""
    whole = "".join([text for text, _ in runs])
    if "\n" not in whole:
        yield runs
        return
    cuts = [blank.start() for blank in _BLANK_LINE.finditer(whole)][::-1]
    paragraph: list[Run] = []
    at = 0
    for text, look in runs:
        start, end = at, at + len(text)
        while cuts and cuts[-1] < end:
            yield [*paragraph, (whole[start : cuts[-1]], look)]
            paragraph, start = [], cuts.pop()
        paragraph.append((whole[start:end], look))
        at = end
    yield paragraph

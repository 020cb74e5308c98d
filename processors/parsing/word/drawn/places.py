"""Estimates where the paragraphs of the body lie, on one long page whose top left is that of the first margin."""

from collections.abc import Iterator
from math import ceil

from more_itertools import split_after

from processors.parsing.appearance.bars import NARROW, WIDE, text_width
from processors.parsing.appearance.boxes import Box
from processors.parsing.office_zip import Element
from processors.parsing.word.drawn.drawings import DRAWINGS, points, read_drawing
from processors.parsing.word.drawn.paper import TWIP, Place, read_paper, twips
from processors.parsing.word.styles import Styles, W, find, find_val, is_on, unwrapped

# A typed page break leaves this gap, which no drawing reaches across.
_PAGE_GAP = 5000
_CELL_MARGIN = 5.4
_USUAL = (NARROW + WIDE) / 2
_SHARES = {"center": 0.5, "right": 1, "end": 1}
_BREAKS = (W + "br", W + "lastRenderedPageBreak")


def own_parts(paragraph: Element, *tags: str) -> Iterator[Element]:
    """Yields what a paragraph's runs hold, but not what its text boxes do."""
    return (part for part in unwrapped(paragraph, *tags, *DRAWINGS) if part.tag in tags)


class Layout:
    """Holds the places that paragraphs have if their letters are of one width."""

    def __init__(self, root: Element, styles: Styles, letter: float) -> None:
        self.places: dict[Element, Place] = {}
        self._styles, self._letter = styles, letter
        self._inherited: dict[tuple[str | None, str], dict[str, str]] = {}
        self._leading = 1.24 if letter == WIDE else 1.15
        self._page_top = top = 0.0
        blocks = unwrapped(root, W + "p", W + "tbl", W + "sectPr")
        for section in split_after(blocks, lambda block: _section(block) is not None):
            settings = _section(section[-1])
            if find_val(settings, "type") != "continuous":
                self._page_top = top = top + _PAGE_GAP
            self._paper = read_paper(settings)
            top = self._stack(section, 0, top, self._paper.text.width)

    def _stack(self, blocks: list[Element], left: float, top: float, right: float) -> float:
        after = 0.0
        for block in blocks:
            if block.tag == W + "tbl":
                top, after = self._table(block, left, top + after, right), 0
            elif block.tag == W + "p":
                before = self._length(block, "spacing", "before")
                # Word and LibreOffice may take the larger of two spaces, or both, or none within a list.
                if self._letter == WIDE:
                    top += after + before
                elif not is_on(self._styles.of_paragraph(block, "pPr", "contextualSpacing")):
                    top += max(after, before)
                # They may also place a drawing from the first line, or from the top of the space above it.
                top = self._paragraph(block, Box(left, top, right, top), before * (self._letter == WIDE))
                after = self._length(block, "spacing", "after")
        return top + after

    def _table(self, table: Element, left: float, top: float, right: float) -> float:
        for row in unwrapped(table, W + "tr"):
            cells, at = list(unwrapped(row, W + "tc")), left
            bottom = top + points(find_val(row, "trPr", "trHeight"), TWIP)
            for cell in cells:
                given = find(cell, "tcPr", "tcW")
                is_fixed = given is not None and given.get(W + "type") == "dxa"
                width = (is_fixed and twips(given, "w", 0)) or (right - left) / len(cells)
                blocks = list(unwrapped(cell, W + "p", W + "tbl"))
                bottom = max(bottom, self._stack(blocks, at, top, at + width - 2 * _CELL_MARGIN))
                at += width
            top = bottom + (self._letter == WIDE)
        return top

    def _paragraph(self, paragraph: Element, box: Box, space: float) -> float:
        text, tallest, breaks = "", 0.0, dict[bool, int]()
        if is_on(self._styles.of_paragraph(paragraph, "pPr", "pageBreakBefore")):
            breaks[True] = 0
        for part in own_parts(paragraph, W + "t", W + "tab", *_BREAKS, *DRAWINGS):
            if part.tag in DRAWINGS:
                drawing = read_drawing(part)
                tallest = max(tallest, drawing.height * (not drawing.is_floating))
            elif part.tag == _BREAKS[1] or part.get(W + "type") == "page":
                breaks[part.tag == W + "br"] = len(text) + bool(tallest)
            else:
                text += {W + "tab": "\t", W + "br": "\n"}.get(str(part.tag), part.text or "")
        size, indent = self._size(paragraph), self._length(paragraph, "ind", "left")
        widths = [text_width(line, self._letter) * size for line in text.split("\n")]
        room = max(box.width / self._paper.columns - indent, size)
        height = max(sum(ceil(width / room) or 1 for width in widths) * self._line(paragraph, size), tallest)
        top = box.top + _PAGE_GAP * (breaks.get(True) == 0)
        if 0 in breaks.values():
            self._page_top = top
        alignment = self._styles.of_paragraph(paragraph, "pPr", "jc")
        is_ragged = alignment in (None, "left", "start", "both")
        is_known = is_ragged and not tallest and "\t" not in text and self._paper.columns == 1
        # A number and a first line's indent take an inch at most.
        reach = min(box.left + indent + 72 + max(widths) * 1.2, box.right) if is_known else box.right
        width = min(max(widths) * _USUAL / self._letter, box.width - indent)
        start = box.left + indent + (box.width - indent - width) * _SHARES.get(alignment or "", 0)
        box, likely = box._replace(top=top, bottom=top + height), (start, start + width)
        self.places[paragraph] = Place(box, space, reach, likely, size, self._page_top, self._paper)
        if breaks.get(True):
            self._page_top = box.bottom + _PAGE_GAP
        elif at := breaks.get(False):
            self._page_top = top + height * min(at / (len(text) or 1), 1)
        return max(box.bottom, self._page_top)

    def _size(self, paragraph: Element) -> float:
        style = find_val(paragraph, "pPr", "pStyle") or self._styles.default_paragraph_style
        usual = self._styles.inherited(style, "rPr", "sz") or find_val(self._styles.run_defaults, "sz")
        runs = [*own_parts(paragraph, W + "r")] or paragraph.findall(W + "pPr") or [paragraph]
        return max(points(find_val(run, "rPr", "sz") or usual, 0.5) for run in runs) or 10

    def _line(self, paragraph: Element, size: float) -> float:
        given, natural = self._length(paragraph, "spacing", "line"), size * self._leading
        match self._setting(paragraph, "spacing", "lineRule"):
            case "exact":
                return given or natural
            case "atLeast":
                return max(given, natural)
        # Here 240 twips stand for single spacing.
        return natural * (given / 12 or 1)

    def _length(self, paragraph: Element, tag: str, name: str) -> float:
        return max(points(self._setting(paragraph, tag, name), TWIP), 0)

    def _setting(self, paragraph: Element, tag: str, name: str) -> str | None:
        style = find_val(paragraph, "pPr", "pStyle") or self._styles.default_paragraph_style
        if (style, tag) not in self._inherited:
            owners = (self._styles.paragraph_defaults, *self._styles.parts(style))
            found = (each for owner in owners if (each := find(owner, "pPr", tag)) is not None)
            self._inherited[style, tag] = {key: value for each in found for key, value in each.items()}
        own = find(paragraph, "pPr", tag)
        return (None if own is None else own.get(W + name)) or self._inherited[style, tag].get(W + name)


def _section(block: Element) -> Element | None:
    return block if block.tag == W + "sectPr" else find(block, "pPr", "sectPr")

"""Reads one slide: its title, then its other shapes in reading order, then its speaker's notes."""

from collections.abc import Iterable
from itertools import islice
from operator import itemgetter

from processors.parsing.appearance.boxes import Box
from processors.parsing.appearance.fonts import FontRun, spell_in_fonts
from processors.parsing.appearance.unseen import BLACK, Unseen, count_words
from processors.parsing.blocks import SAME_AS_ABOVE, Block, Cell, Grid, Paragraph, add_blocks
from processors.parsing.builder import TextBuilder
from processors.parsing.errors import ParseError
from processors.parsing.office_zip import Element, is_on, linked_id
from processors.parsing.pasted_pages import ReadEmbedded
from processors.parsing.slides.covers import Layer, layer_of, seen_runs
from processors.parsing.slides.deck import Deck
from processors.parsing.slides.frames import diagram_paragraphs, table_cells
from processors.parsing.slides.lines import Line, TextStyles, read_lines
from processors.parsing.slides.pictures import read_page
from processors.parsing.slides.reading_order import in_reading_order
from processors.parsing.slides.shapes import Shape

_NOTES = "Speaker's notes"
_RUNNING = ("dt", "ftr", "hdr", "sldNum")
# A picture is read when it fills this much of a slide that has no more words than a title and a caption.
_PAGE_SHARE, _CAPTION_WORDS = 0.25, 25
_MAX_PICTURES = 4
# Each paragraph is compared with each filled shape.
_MAX_PAIRS = 2_000_000
_TOO_MANY_SHAPES = "is too large: a slide has thousands of shapes and paragraphs. Publish it as a PDF."


class Slide:
    def __init__(self, deck: Deck, part: str, builder: TextBuilder, page: int) -> None:
        self._deck, self._builder, self._page = deck, builder, page
        self._root, self._parts = deck.archive.xml(part), deck.archive.relationships(part)
        self._design = deck.design(self._root, self._parts.get("slideLayout"))
        backdrop = self._design.backdrop()
        self._shapes, self._first_own = [*backdrop, *self._design.shapes(self._parts)], len(backdrop)
        self._layers = {
            depth: layer for depth, shape in enumerate(self._shapes) if (layer := layer_of(shape))
        }
        if len(self._layers) * sum(1 for _ in self._root.iter("{*}p")) > _MAX_PAIRS:
            raise ParseError(_TOO_MANY_SHAPES)

    def read(self, read_embedded: ReadEmbedded) -> None:
        notes = self._notes()
        if is_on(self._root, "show", default=True):
            self._write(notes, read_embedded)
            return
        self._hide([*self._root.iter("{*}p"), *notes])
        # The file would show what is covered here to anyone who unhides the slide.
        unseen, self._builder = self._builder.unseen, TextBuilder()
        self._write(notes, None)
        unseen.cover_unread(self._builder.unseen.covered, self._page)

    def _write(self, notes: list[Element], read_embedded: ReadEmbedded | None) -> None:
        titles, others = list[Block](), list[tuple[Box, list[Block]]]()
        for depth, shape in islice(enumerate(self._shapes), self._first_own, None):
            if shape.role in _RUNNING:
                self._count_marked(shape)
            elif shape.is_hidden or not shape.outline.meets(self._deck.box):
                self._count_marked(shape)
                self._hide(shape.chain[0].iter("{*}p"))
            elif not (blocks := self._blocks(shape, depth)):
                continue
            elif shape.role == "title":
                titles.append(
                    Paragraph(" ".join(each.text for each in blocks if isinstance(each, Paragraph)), 1)
                )
            else:
                others.append((shape.outline, blocks))
        ordered = in_reading_order(others, itemgetter(0))
        add_blocks(self._builder, [*titles, *(block for _, blocks in ordered for block in blocks)])
        typed = count_words(" ".join(each.text or "" for each in self._root.iter("{*}t")))
        if read_embedded is not None and typed <= _CAPTION_WORDS:
            self._read_pictures(read_embedded)
        if spoken := self._unplaced(notes):
            self._builder.heading(_NOTES, 2)
            add_blocks(self._builder, spoken)

    def _count_marked(self, shape: Shape) -> None:
        """Counts the words that a highlight covers in a shape that is not read."""
        styles, unseen = self._design.text_styles(shape), Unseen()
        for line in read_lines(shape.chain[0].iter("{*}p"), styles, self._design.palette):
            spell_in_fonts(line.runs, unseen)
        self._builder.unseen.cover_unread(unseen.covered, self._page)

    def _blocks(self, shape: Shape, depth: int) -> list[Block]:
        element, palette = shape.chain[0], self._design.palette
        for table in element.iterfind("{*}graphic/*/{*}tbl"):
            rows = table_cells(table, shape, self._deck.table_styles, palette)
            return [Grid([[self._cell(cell, styles, depth) for cell, styles in row] for row in rows])]
        for diagram in element.iterfind("{*}graphic/*/{*}relIds"):
            part = self._parts.pop(linked_id(diagram, "dm"), None)
            paragraphs = diagram_paragraphs(self._deck.archive.xml(part)) if part else ()
            return self._text(paragraphs, shape, TextStyles((), None), [], depth)
        frames = list(shape.find("{*}txBody/{*}bodyPr"))
        return self._text(
            element.iterfind("{*}txBody/{*}p"), shape, self._design.text_styles(shape), frames, depth
        )

    def _cell(self, cell: Shape, styles: TextStyles, depth: int) -> Cell:
        element = cell.chain[0]
        paragraphs = element.iterfind("{*}txBody/{*}p")
        if is_on(element, "hMerge") or is_on(element, "vMerge"):
            self._hide(paragraphs)
            return [] if is_on(element, "hMerge") else SAME_AS_ABOVE
        return self._text(paragraphs, cell, styles, element.findall("{*}tcPr"), depth)

    def _text(
        self,
        paragraphs: Iterable[Element],
        shape: Shape,
        styles: TextStyles,
        frames: list[Element],
        depth: int,
    ) -> list[Block]:
        if not (lines := list(read_lines(paragraphs, styles, self._design.palette))):
            return []
        behind = [layer for at, layer in reversed(self._layers.items()) if at < depth]
        return self._spelt(lines, seen_runs(lines, shape, frames, behind, self._before(depth)))

    def _unplaced(self, paragraphs: list[Element]) -> list[Block]:
        lines = list(read_lines(paragraphs, TextStyles((), BLACK), self._design.palette))
        return self._spelt(lines, (line.runs for line in lines))

    def _spelt(self, lines: list[Line], runs: Iterable[list[FontRun]]) -> list[Block]:
        texts = (spell_in_fonts(each, self._builder.unseen, self._page).strip() for each in runs)
        return [
            Paragraph(f"{line.label} {text}".strip()) for line, text in zip(lines, texts, strict=True) if text
        ]

    def _before(self, depth: int) -> list[Layer]:
        return [layer for at, layer in self._layers.items() if at > depth]

    def _read_pictures(self, read_embedded: ReadEmbedded) -> None:
        large = [
            (depth, shape, blip)
            for depth, shape in enumerate(self._shapes)
            if not shape.is_hidden and self._deck.box.share_under(shape.outline) >= _PAGE_SHARE
            for own in shape.chain[:1]
            # The layout's pictures are the same on every slide.
            if own.getroottree().getroot() is self._root
            for blip in own.iterfind(".//{*}blipFill/{*}blip")
        ]
        for depth, shape, blip in in_reading_order(large[-_MAX_PICTURES:], lambda each: each[1].outline):
            if part := self._parts.get(linked_id(blip, "embed")):
                content, unseen = self._deck.archive.read(part), self._builder.unseen
                parsed = read_page(content, shape, self._before(depth), read_embedded, unseen, self._page)
                self._builder.include(parsed, below_level=1)

    def _notes(self) -> list[Element]:
        if not (part := self._parts.get("notesSlide")):
            return []
        shapes = self._deck.archive.xml(part).iter("{*}sp")
        bodies = (shape for shape in shapes if shape.find("*/{*}nvPr/{*}ph[@type='body']") is not None)
        return [paragraph for body in bodies for paragraph in body.iterfind("{*}txBody/{*}p")]

    def _hide(self, paragraphs: Iterable[Element]) -> None:
        for paragraph in paragraphs:
            self._builder.unseen.hide("".join(each.text or "" for each in paragraph.iter("{*}t")))

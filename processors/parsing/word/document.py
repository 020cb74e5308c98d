"""Walks a .docx in reading order. A note or a text box follows the paragraph that it is anchored in."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial

from lxml.etree import XMLSyntaxError

from processors.parsing.appearance.plain_pictures import PlainPictures
from processors.parsing.appearance.runs import Look, spell_runs
from processors.parsing.appearance.unseen import REDACTED, Unseen
from processors.parsing.blocks import STRUCK, Block, Paragraph, add_blocks
from processors.parsing.builder import TextBuilder
from processors.parsing.office_zip import Element, OfficeZip, linked_id
from processors.parsing.pasted_pages import PastedPages, ReadEmbedded, embedded_blocks
from processors.parsing.word.colours import Inks
from processors.parsing.word.drawn.backdrops import Pages
from processors.parsing.word.drawn.bars import under_bars
from processors.parsing.word.drawn.drawings import read_drawing
from processors.parsing.word.fields import settle_controls
from processors.parsing.word.formatting import Formatting, Surroundings
from processors.parsing.word.lists import ListNumbering
from processors.parsing.word.notes import Notes
from processors.parsing.word.paragraphs import Gathered, Paragraphs
from processors.parsing.word.styles import Styles, W, find, find_val, properties_of, text_in, unwrapped
from processors.parsing.word.tables import Tables
from schemas.model.text import ParsedText


def read_word(content: bytes, read_embedded: ReadEmbedded) -> ParsedText:
    builder = TextBuilder()
    document = _Document(OfficeZip(content), read_embedded, builder.unseen)
    add_blocks(builder, document.body())
    title = document.title
    document.count_covered_outside_body()
    return builder.build(title)


class _Document:
    def __init__(self, archive: OfficeZip, read_embedded: ReadEmbedded, unseen: Unseen) -> None:
        main = archive.relationships("")["officeDocument"]
        self._archive, self._parts, self._read_embedded = archive, archive.relationships(main), read_embedded
        self._root, self._unseen = archive.xml(main), unseen
        settle_controls(self._root)
        self.title: str | None = None
        self._styles = Styles(self._part("styles"))
        self._numbering = ListNumbering(self._part("numbering"), self._styles)
        inks = Inks(self._part("theme"), find(self._part("settings"), "clrSchemeMapping"))
        self._formatting = Formatting(self._styles, inks)
        self._palette, self._plain_pictures = inks.palette, PlainPictures(archive)
        self._pages = Pages(self._root, self._styles, lambda: [*self._margins.values()])
        self._covered = self._under_bars(main, self._root)
        self._paragraphs = Paragraphs(
            self._formatting,
            inks.palette,
            self._pages,
            self._covered,
            Notes(self._notes),
            unseen,
            self._blocks,
        )
        self._tables = Tables(self._styles, self._formatting, unseen)
        self._pictures = PastedPages(read_embedded, lambda: text_in(self._root))

    def body(self) -> list[Block]:
        return self._blocks(self._root, Surroundings(self._pages.ground, is_bare_page=True))

    def count_covered_outside_body(self) -> None:
        """Judges the headers, footers and comments, which are not read but are in the file."""
        comments = [self._parts["comments"]] if "comments" in self._parts else []
        unseen, aside = self._unseen, self._margins | self._well_formed(comments)
        # The body's links mean nothing in another part, and no picture there is a page.
        self._parts, counts = {}, (unseen.struck, unseen.hidden)
        for name, root in aside.items():
            self._covered |= self._under_bars(name, root)
            # White words in a margin stand on a letterhead, or are a filing system's mark.
            self._blocks(root, Surroundings(None))
        unseen.struck, unseen.hidden = counts

    def _under_bars(self, name: str, root: Element) -> set[Element]:
        paint = partial(self._plain_pictures.fill, parts=self._archive.relationships(name))
        return under_bars(root, self._styles, self._formatting, self._palette, paint)

    def _notes(self, kind: str) -> Element | None:
        if (root := self._part(kind)) is not None:
            self._covered |= self._under_bars(self._parts[kind], root)
        return root

    def _part(self, kind: str) -> Element | None:
        return self._archive.xml(self._parts[kind]) if kind in self._parts else None

    @cached_property
    def _margins(self) -> dict[str, Element]:
        """Returns the headers and footers by the names of their parts."""
        links = {linked_id(each) for each in self._root.iter(W + "headerReference", W + "footerReference")}
        return self._well_formed(filter(None, map(self._parts.get, links)))

    def _well_formed(self, names: Iterable[str]) -> dict[str, Element]:
        """Passes over a part that is broken, or a link to the wrong one, which leave the body readable."""
        roots = {}
        for name in names:
            with suppress(XMLSyntaxError):
                roots[name] = self._archive.xml(name)
        return roots

    def _blocks(self, parent: Element, around: Surroundings) -> list[Block]:
        blocks: list[Block] = []
        gathered = Gathered()
        opening: tuple[str, int | None] | None = None

        def end_paragraph() -> None:
            nonlocal gathered, opening
            if opening or gathered.runs or gathered.anchored or gathered.drawings:
                blocks.extend(self._finished(gathered, *opening or ("", None)))
                gathered, opening = Gathered(), None

        for element in unwrapped(parent, W + "p", W + "tbl", W + "altChunk"):
            if element.tag != W + "p":
                end_paragraph()
                is_table = element.tag == W + "tbl"
                blocks += (
                    [self._tables.grid(element, around, self._blocks)]
                    if is_table
                    else self._embedded(element)
                )
                continue
            properties = properties_of(element, "pPr")
            inside, mark = self._formatting.in_paragraph(properties, around), properties.get("rPr")
            self._paragraphs.gather(element, inside, gathered)
            # Without its mark, a paragraph runs into the next one, whose number it takes.
            if mark is not None and next(mark.iterchildren(W + "del", W + "moveFrom"), None) is not None:
                continue
            hidden, empty = self._formatting.of_run(mark, inside).look is Look.HIDDEN, gathered.is_empty()
            # An empty paragraph that only carries a section break gets no number.
            if empty and "sectPr" in properties:
                end_paragraph()
                continue
            label = self._numbering.next_label(element)
            if hidden and empty:
                end_paragraph()
                continue
            style = find_val(properties.get("pStyle"))
            if self.title is None and opening is None and self._styles.name(style) == "title":
                self.title = (spell_runs(gathered.runs, Unseen()) or "").strip() or None
            opening = opening or (
                label,
                None if hidden else self._styles.heading_level(style, properties.get("outlineLvl")),
            )
            # A hidden mark joins a run-in heading to its clause.
            if not hidden:
                end_paragraph()
        end_paragraph()
        return blocks

    def _finished(self, gathered: Gathered, label: str, level: int | None) -> list[Block]:
        words = spell_runs(gathered.runs, self._unseen)
        text = f"{label} {(words or '').strip()}".strip()
        own = [STRUCK] if words is None else [Paragraph(text, level)] if text else []
        return [
            *own,
            *(block for each in gathered.drawings for block in self._pictured(each)),
            *gathered.anchored,
        ]

    def _pictured(self, element: Element) -> list[Block]:
        drawing = read_drawing(element)
        name = self._parts.get(drawing.picture or "")
        if name is None or not self._pictures.is_page_like(drawing.width, drawing.height):
            return []
        part = self._pictures.read(self._archive.read(name), drawing.width, drawing.height, drawing.crop)
        if element in self._covered:
            # The file holds what is under the bar, whether or not OCR can read it.
            return [Paragraph(self._unseen.cover(part.text or REDACTED))]
        return embedded_blocks(part, self._unseen)

    def _embedded(self, chunk: Element) -> list[Block]:
        """Reads an HTML or Word file that a generator embedded whole, which Word merges in on opening."""
        if (name := self._parts.pop(linked_id(chunk), None)) is None:
            return []
        return embedded_blocks(self._read_embedded(self._archive.read(name), name), self._unseen)

"""Walks a .docx in reading order. A note or a text box follows the paragraph that it is anchored in."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from processors.parsing.blocks import SAME_AS_ABOVE, Block, Cell, Grid, Paragraph, add_blocks
from processors.parsing.builder import TextBuilder
from processors.parsing.numbering import footnote_mark, format_counter
from processors.parsing.office_zip import Element, OfficeZip
from processors.parsing.word.lists import ListNumbering
from processors.parsing.word.styles import Styles, W, find, find_val, is_on
from schemas.model.text import ParsedText

_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# The fallback repeats a text box for older versions of Word.
_HIDDEN = {_COMPATIBILITY + "Fallback"}
_HIDDEN |= {W + tag for tag in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")}
_CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_SYMBOLS = {"F0FE": "☒", "F0FD": "☒", "F078": "☒", "F0A8": "☐", "F06F": "☐", "F0B7": "•"}
_NOTES = {W + "footnoteReference": "footnotes", W + "endnoteReference": "endnotes"}
_MAX_COLSPAN = 64


def read_word(content: bytes, read_embedded: Callable[[bytes, str], ParsedText]) -> ParsedText:
    document, builder = _Document(OfficeZip(content), read_embedded), TextBuilder()
    add_blocks(builder, document.blocks(document.root))
    return builder.build(document.title)


def _visible(parent: Element, *tags: str) -> Iterator[Element]:
    """Looks through wrappers such as content controls and tracked insertions."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif element.tag not in _HIDDEN:
            yield from _visible(element, *tags)


@dataclass
class _Runs:
    pieces: list[str] = field(default_factory=list)
    anchored: list[Block] = field(default_factory=list)
    # For each open field, whether its instruction is still being read. Only its result is shown.
    fields: list[bool] = field(default_factory=list)


class _Document:
    def __init__(self, archive: OfficeZip, read_embedded: Callable[[bytes, str], ParsedText]) -> None:
        main = archive.relationships("")["officeDocument"]
        self._archive, self._parts, self._read_embedded = archive, archive.relationships(main), read_embedded
        self.root = archive.xml(main)
        self.title: str | None = None
        self._styles = Styles(self._part("styles"))
        self._numbering = ListNumbering(self._part("numbering"), self._styles)
        self._note_counts: Counter[str] = Counter()
        self._notes = {
            (kind, note.get(W + "id")): note
            for kind in _NOTES.values()
            if (part := self._part(kind)) is not None
            for note in part
        }

    def _part(self, kind: str) -> Element | None:
        return self._archive.xml(self._parts[kind]) if kind in self._parts else None

    def blocks(self, parent: Element) -> list[Block]:
        blocks: list[Block] = []
        runs = _Runs()
        opening: tuple[str, int | None] | None = None

        def end_paragraph() -> None:
            nonlocal runs, opening
            label, level = opening or ("", None)
            text = "".join(runs.pieces).strip()
            blocks.extend([Paragraph(f"{label} {text}".strip(), level), *runs.anchored])
            runs, opening = _Runs(), None

        for element in _visible(parent, W + "p", W + "tbl", W + "altChunk"):
            if element.tag != W + "p":
                end_paragraph()
                blocks += [self._grid(element)] if element.tag == W + "tbl" else self._embedded(element)
                continue
            style, mark = find_val(element, "pPr", "pStyle"), find(element, "pPr")
            self._read_runs(element, style, runs)
            # Without its mark, a paragraph runs into the next one, whose number it takes.
            if find(mark, "rPr", "del") is not None or find(mark, "rPr", "moveFrom") is not None:
                continue
            hidden = self._styles.is_hidden(mark, style)
            # An empty paragraph that only carries a section break gets no number.
            if not runs.pieces and find(mark, "sectPr") is not None:
                end_paragraph()
                continue
            label = self._numbering.next_label(element)
            if hidden and not runs.pieces:
                continue
            if self.title is None and self._styles.name(element) == "title":
                self.title = "".join(runs.pieces).strip() or None
            opening = opening or (label, None if hidden else self._styles.heading_level(element))
            # A hidden mark joins a run-in heading to its clause.
            if not hidden:
                end_paragraph()
        end_paragraph()
        return [block for block in blocks if block != Paragraph("")]

    def _read_runs(self, parent: Element, style: str | None, runs: _Runs) -> None:
        for element in parent:
            tag = element.tag
            if tag in _HIDDEN or (tag == W + "r" and self._styles.is_hidden(element, style)):
                continue
            if tag == W + "fldChar":
                self._field_boundary(element, runs)
            elif tag == W + "txbxContent":
                runs.anchored += self.blocks(element)
            elif len(element):
                self._read_runs(element, style, runs)
            elif any(runs.fields):
                continue
            elif tag in (W + "t", _MATH_TEXT):
                runs.pieces.append((element.text or "").replace("\n", " "))
            elif tag in _CHARACTERS:
                runs.pieces.append(_CHARACTERS[tag])
            elif tag == W + "sym":
                runs.pieces.append(_SYMBOLS.get(element.get(W + "char", "").upper(), " "))
            elif tag in _NOTES:
                self._note(_NOTES[tag], element.get(W + "id"), runs)

    @staticmethod
    def _field_boundary(boundary: Element, runs: _Runs) -> None:
        kind = boundary.get(W + "fldCharType")
        if kind == "begin":
            runs.fields.append(True)
            if (box := find(boundary, "ffData", "checkBox")) is not None:
                checked = is_on(find_val(box, "checked") or find_val(box, "default"))
                runs.pieces.append("☒" if checked else "☐")
        elif runs.fields:
            runs.fields[-1:] = [False] if kind == "separate" else []

    def _note(self, kind: str, note_id: str | None, runs: _Runs) -> None:
        if (note := self._notes.pop((kind, note_id), None)) is None:
            return
        self._note_counts[kind] += 1
        style = "lowerRoman" if kind == "endnotes" else "decimal"
        mark = footnote_mark(format_counter(self._note_counts[kind], style))
        runs.pieces.append(f" {mark}")
        blocks = self.blocks(note)
        if blocks and isinstance(blocks[0], Paragraph):
            runs.anchored += [Paragraph(f"{mark} {blocks[0].text}"), *blocks[1:]]
        else:
            runs.anchored += [Paragraph(mark), *blocks]

    def _grid(self, table: Element) -> Grid:
        rows = []
        for line in _visible(table, W + "tr"):
            if find(line, "trPr", "del") is not None:
                continue
            skipped = min(int(find_val(line, "trPr", "gridBefore") or 0), _MAX_COLSPAN)
            row: list[Cell] = [[] for _ in range(skipped)]
            for cell in _visible(line, W + "tc"):
                covered = find_val(cell, "tcPr", "vMerge") not in (None, "restart")
                row.append(SAME_AS_ABOVE if covered else self.blocks(cell))
                row += ([] for _ in range(1, min(int(find_val(cell, "tcPr", "gridSpan") or 1), _MAX_COLSPAN)))
            rows.append(row)
        return Grid(rows)

    def _embedded(self, chunk: Element) -> list[Block]:
        """Reads an HTML or Word file that a generator embedded whole, which Word merges in on opening."""
        name = self._parts.pop(chunk.get(_RELATIONSHIP, ""), None)
        text = self._read_embedded(self._archive.read(name), name).text if name else ""
        return [Paragraph(paragraph) for paragraph in text.split("\n\n")]

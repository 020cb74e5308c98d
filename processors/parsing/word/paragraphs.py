"""Gathers what one paragraph holds: its runs with their looks, and what is anchored in it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from processors.parsing.appearance.fills import Palette
from processors.parsing.appearance.runs import Look, Run
from processors.parsing.appearance.symbols import spell_symbols
from processors.parsing.appearance.unseen import Unseen
from processors.parsing.blocks import Block
from processors.parsing.office_zip import Element
from processors.parsing.word.drawn.backdrops import Pages
from processors.parsing.word.drawn.drawings import DRAWINGS, read_drawing
from processors.parsing.word.drawn.shapes import ground_in
from processors.parsing.word.fields import Fields, symbol
from processors.parsing.word.formatting import Formatting, RunFormat, Surroundings
from processors.parsing.word.notes import NOTES, Notes
from processors.parsing.word.styles import NOT_SHOWN, W, find, text_in

_TEXTS = (W + "t", "{http://schemas.openxmlformats.org/officeDocument/2006/math}t")
_CHARACTERS = {W + "tab": "\t", W + "ptab": "\t", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_RUN, _DELETION = W + "r", W + "del"
_PLAIN = RunFormat(Look.PLAIN, Look.PLAIN, None)


@dataclass(slots=True)
class Gathered:
    runs: list[Run] = field(default_factory=list)
    anchored: list[Block] = field(default_factory=list)
    drawings: list[Element] = field(default_factory=list)
    fields: Fields = field(default_factory=Fields)
    # A reference to a note whose mark is the next text.
    custom_note: Element | None = None

    def is_empty(self) -> bool:
        return all(look is Look.HIDDEN for _, look in self.runs)


@dataclass
class Paragraphs:
    formatting: Formatting
    palette: Palette
    pages: Pages
    # The paragraphs that lie under a bar.
    covered: set[Element]
    notes: Notes
    unseen: Unseen
    read_blocks: Callable[[Element, Surroundings], list[Block]]

    def gather(self, paragraph: Element, around: Surroundings, into: Gathered) -> None:
        start = len(into.runs)
        self._read(paragraph, paragraph, around, _PLAIN, into)
        if paragraph in self.covered:
            into.runs[start:] = [
                (text, look if look is Look.HIDDEN else Look.BLACKED_OUT) for text, look in into.runs[start:]
            ]

    def _read(
        self, parent: Element, paragraph: Element, around: Surroundings, shown: RunFormat, into: Gathered
    ) -> None:
        for element in parent:
            tag = element.tag
            if tag in _TEXTS:
                self._add(_in_font((element.text or "").replace("\n", " "), shown.fonts), shown.look, into)
            elif tag == _RUN:
                own = self.formatting.of_run(find(element, "rPr"), around)
                if own.look is not own.readable_look and self.pages.may_have_backdrop(paragraph):
                    own = own._replace(look=own.readable_look)
                self._read(element, paragraph, around, own, into)
            elif tag in NOT_SHOWN:
                if tag == _DELETION:
                    self.unseen.hide(text_in(element))
            elif tag in _CHARACTERS:
                self._add(_CHARACTERS[tag], shown.look, into)
            elif tag == W + "fldChar":
                if text := into.fields.cross(element):
                    into.runs.append((text, shown.look))
            elif tag == W + "instrText":
                into.fields.instruct(element.text or "")
            elif tag == W + "sym":
                code = int(element.get(W + "char") or "20", 16) & 0xFFFF
                self._add(symbol(code, element.get(W + "font", "Wingdings")), shown.look, into)
            elif tag in NOTES:
                if self.notes.has_custom_mark(element):
                    into.custom_note = element
                elif not into.fields.muted:
                    self._note(element, None, shown.look, into)
            elif shown.look is Look.HIDDEN:
                self.unseen.hide(text_in(element))
            elif tag == W + "txbxContent":
                into.anchored += self.read_blocks(element, Surroundings(ground_in(element, self.palette)))
            elif tag in DRAWINGS:
                if shown.look is not Look.STRUCK or read_drawing(element).is_floating:
                    into.drawings.append(element)
                self._read(element, paragraph, around, _PLAIN, into)
            elif len(element):
                self._read(element, paragraph, around, shown, into)

    def _add(self, text: str, look: Look, into: Gathered) -> None:
        if into.fields.muted:
            return
        if into.custom_note is not None and text.strip():
            reference, into.custom_note = into.custom_note, None
            mark = text.split()[0]
            self._note(reference, mark, look, into)
            text = text.partition(mark)[2]
        into.runs.append((text, look))

    def _note(self, reference: Element, custom_mark: str | None, look: Look, into: Gathered) -> None:
        if (found := self.notes.take(reference, custom_mark)) is None:
            return
        mark, note = found
        if look in (Look.STRUCK, Look.HIDDEN):
            (self.unseen.strike if look is Look.STRUCK else self.unseen.hide)(text_in(note))
            return
        into.runs.append((f" {mark}", Look.PLAIN))
        blocks = self.read_blocks(note, Surroundings(self.pages.ground))
        into.anchored += self.notes.marked(blocks, mark, custom_mark)


def _in_font(text: str, fonts: tuple[str, str] | None) -> str:
    return "".join(spell_symbols(each, fonts[not each.isascii()]) for each in text) if fonts else text

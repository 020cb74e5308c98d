"""Finds footnotes and endnotes, and gives each its mark."""

import re
from collections import Counter
from collections.abc import Callable

from processors.parsing.blocks import STRUCK, Block, Paragraph
from processors.parsing.numbering import footnote_mark, format_counter
from processors.parsing.office_zip import Element
from processors.parsing.word.styles import W, is_on

NOTES = {W + "footnoteReference": "footnotes", W + "endnoteReference": "endnotes"}


class Notes:
    def __init__(self, read_part: Callable[[str], Element | None]) -> None:
        self._counts: Counter[str] = Counter()
        self._notes = {
            (kind, note.get(W + "id")): note
            for kind in NOTES.values()
            if (part := read_part(kind)) is not None
            for note in part
        }

    @staticmethod
    def has_custom_mark(reference: Element) -> bool:
        return is_on(reference.get(W + "customMarkFollows"))

    def take(self, reference: Element, custom_mark: str | None) -> tuple[str, Element] | None:
        """Returns a note's mark and the note, once. One with a mark of its own uses up no number."""
        kind = NOTES[str(reference.tag)]
        if (note := self._notes.pop((kind, reference.get(W + "id")), None)) is None:
            return None
        if custom_mark:
            return footnote_mark(custom_mark.strip("()[]") or custom_mark), note
        self._counts[kind] += 1
        counter = "lowerRoman" if kind == "endnotes" else "decimal"
        return footnote_mark(format_counter(self._counts[kind], counter)), note

    @staticmethod
    def marked(blocks: list[Block], mark: str, custom_mark: str | None) -> list[Block]:
        """Starts a note with its mark, in place of one that was typed there."""
        if blocks and all(block is STRUCK for block in blocks):
            return []
        if not blocks or not isinstance(blocks[0], Paragraph):
            return [Paragraph(mark), *blocks]
        text = blocks[0].text
        if text.startswith(mark):
            text = text.removeprefix(mark)
        elif custom_mark:
            text = re.sub(
                rf"^{re.escape(custom_mark)}(?![\da-z])"
                if custom_mark.isalnum()
                else f"^{re.escape(custom_mark)}",
                "",
                text,
            )
        return [Paragraph(f"{mark} {text}"), *blocks[1:]]

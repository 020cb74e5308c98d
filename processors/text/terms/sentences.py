"""Cuts a document into the sentences that are tagged, each with its heading and what leads into it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from processors.text.language.sentences import sentences_in
from processors.text.language.spans import Span, squeezed, trimmed
from schemas.model.text import Chunk

_ROW = re.compile(r"\n(?=[^\n]*(?:\S {3,}\S| \| |\t))|\n(?=[A-Z][\w /]{1,30}: )")
_LONGEST_HEADING, _LONGEST_LEAD_IN = 60, 300
_LEADS_IN = re.compile(r"[:—–-]$")
_IS_AN_ITEM = re.compile(r"[-•●▪◦*]|\(?[a-z]{1,4}[.)]|\(\w{1,3}\)|\d+\.\d+\.\d|[a-z]")


@dataclass(frozen=True, slots=True)
class Sentence:
    words: str
    heading: str = ""
    lead_in: str = ""
    start: int = 0
    end: int = 0
    # The chunk that holds it.
    ordinal: int = 0


def sentences_of(text: str, chunks: tuple[Chunk, ...]) -> list[Sentence]:
    """Takes the text with its typesetting blanked. No sentence runs over the end of a chunk."""
    return [each for ordinal, chunk in enumerate(chunks) for each in _in_chunk(text, chunk, ordinal)]


def _in_chunk(text: str, chunk: Chunk, ordinal: int) -> Iterator[Sentence]:
    above = heading = " ".join(chunk.headings[-1:])
    lead_in = squeezed(text[slice(*chunk.lead_in)])[-_LONGEST_LEAD_IN:] if chunk.lead_in else ""
    for at, (start, end) in enumerate(_spans(text, chunk)):
        words = squeezed(text[start:end])
        if at and not _IS_AN_ITEM.match(words):
            lead_in = ""
        yield Sentence(words, heading, lead_in, start, end, ordinal)
        if _LEADS_IN.search(words):
            lead_in = words[-_LONGEST_LEAD_IN:]
        if len(words) <= _LONGEST_HEADING and words.count(" ") < 6 and not _IS_AN_ITEM.match(words):
            # "5. Transfer." heads the words that follow on its line.
            heading = words if at else f"{above} {words}"


def _spans(text: str, chunk: Chunk) -> Iterator[Span]:
    for start, end in sentences_in(text, chunk.start, chunk.end):
        cuts = [start, *(each.end() for each in _ROW.finditer(text, start, end)), end]
        rows = (trimmed(text, cuts[at], cuts[at + 1]) for at in range(len(cuts) - 1))
        yield from (each for each in rows if each[0] < each[1])

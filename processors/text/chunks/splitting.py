"""Cuts long text and packs short text, so that an edit moves only the boundaries next to it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from zlib import crc32

from processors.text.language.options import options_in
from processors.text.language.sentences import sentences
from processors.text.language.spans import Span, squeezed
from processors.text.structure.headings import is_title
from schemas.model.text import Table

# Packing stops at this size, which makes the chunks of a long clause about 900 characters or a little less.
CHUNK_SIZE = 1000
_LINE_END = re.compile(r"\n\s*+")
_INSIDE_A_SENTENCE = (
    re.compile(r"[;:；：؛](?:\s++(?:and|or)\b)?\s++|[；：]"),
    re.compile(r",(?:\s++(?:and|or)\b)?\s++(?=\(\w{1,5}\)\s|provided\b|except\b)"),
    re.compile(r"[,،]\s++|[、，]"),
    _LINE_END,
    re.compile(r"\s++"),
)


@dataclass(slots=True)
class Piece:
    start: int
    end: int
    size: int


class Splitter:
    def __init__(self, text: str, masked: str, tables: Sequence[Table]) -> None:
        """Measures only `masked`, which is `text` without the numbers that an edit elsewhere would change."""
        self._text, self._masked = text, masked
        self._tables = sorted(tables, key=lambda table: table.start)
        self._table_ends = [table.end for table in self._tables]
        self._options = [edge for option in options_in(text) for edge in (option.start, option.end)]

    def words(self, start: int, end: int) -> str:
        return squeezed(self._masked[start:end])

    def piece(self, start: int, end: int) -> Piece:
        words = self.words(start, end)
        # A Chinese character is a token by itself, as four letters are, and takes three bytes.
        wide = len(words.encode(errors="replace")) - len(words)
        return Piece(start, end, max(len(words) + wide * 3 // 2, (end - start) // 16) + 1)

    def split(self, start: int, end: int, limit: int = CHUNK_SIZE, *, paragraphs: bool = True) -> list[Piece]:
        """Cuts the span to fit. Turn `paragraphs` off where a page break must not pass for one's end."""
        return self._split(self.piece(start, end), limit, 0 if paragraphs or self._rows(start, end) else 1)

    def pack(self, pieces: Sequence[Piece], limit: int = CHUNK_SIZE, *, first: bool = False) -> list[Piece]:
        """Joins neighbours in an order set by their words. With `first`, the first two go before any others.

        Packing from the left would let one new sentence shift every boundary after it.
        """
        heads = [Piece(piece.start, piece.end, piece.size) for piece in pieces]
        # At each end of a joined run, the position of its other end.
        other = list(range(len(pieces)))
        joined = set()
        joints = range(1, len(pieces))
        for at in sorted(joints, key=lambda at: -1 if first and at == 1 else self._key(pieces[at])):
            left, right = other[at - 1], other[at]
            sizes = heads[left].size, heads[at].size
            # A scrap says too little to be found alone, so it may overfill its neighbour.
            if sum(sizes) <= (limit * 1.15 if min(sizes) < limit * 0.15 else limit):
                heads[left].end, heads[left].size = heads[at].end, sum(sizes)
                other[left], other[right] = right, left
                joined.add(at)
        return [head for at, head in enumerate(heads) if at not in joined]

    def header_above(self, offset: int) -> Span | None:
        """Returns the header row of the table in whose body the offset lies."""
        at = bisect_right(self._table_ends, offset)
        if at < len(self._tables) and self._tables[at].start < self._tables[at].header_end <= offset:
            return self._tables[at].start, self._tables[at].header_end
        return None

    def _key(self, piece: Piece) -> int:
        return crc32(self.words(piece.start, piece.end)[:80].encode(errors="replace"))

    def _split(self, whole: Piece, limit: int, level: int) -> list[Piece]:
        if whole.size <= limit or whole.end - whole.start < 2:
            return [whole]
        cuts = sorted({cut for cut in self._cuts(whole, limit, level) if whole.start < cut < whole.end})
        cuts = self._between_options(whole, cuts, level)
        if not cuts:
            return self._split(whole, limit, level + 1)
        parts = (self.piece(*span) for span in pairwise([whole.start, *cuts, whole.end]))
        pieces = [piece for part in parts for piece in self._split(part, limit, level + 1)]
        return _halved(pieces, limit) or self.pack(pieces, limit, first=True)

    def _between_options(self, whole: Piece, cuts: list[int], level: int) -> list[int]:
        """Keeps a tick box with its label, unless that one option is too long."""
        edges = self._options
        first, last = bisect_right(edges, whole.start), bisect_left(edges, whole.end)
        starts = edges[first + first % 2 : last : 2]
        if not starts:
            return cuts
        apart = (cut for cut in cuts if bisect_left(edges, cut) % 2 == 0)
        # Options are parted like sentences, and a list of them often has no full stops.
        return sorted({*apart, *(starts if level == 1 else ())})

    def _cuts(self, whole: Piece, limit: int, level: int) -> Iterator[int]:
        start, end = whole.start, whole.end
        if level == 0 and (rows := self._rows(start, end)):
            yield from rows
        elif level < 2:
            text = self._text[start:end].replace("\n", " ") if level else self._text[start:end]
            for (first, stop), (following, _) in pairwise(sentences(text)):
                if stop - first < 50 and text[stop - 1] == "." and is_title(text[first:stop]):
                    continue
                if level or ("\n" in text[stop:following] and text[stop - 1] != ":"):
                    yield start + following
        elif level - 2 < len(_INSIDE_A_SENTENCE):
            pattern = _INSIDE_A_SENTENCE[level - 2]
            # Cut in the full text, so that a blanked number stays with the words that it belongs to.
            cuts = (match.end() for match in pattern.finditer(self._text, start, end))
            yield from (cut for cut in cuts if self._masked[cut : cut + 1] == self._text[cut : cut + 1])
        else:
            yield from range(start, end, max(1, (end - start) // (whole.size // limit + 1)))

    def _rows(self, start: int, end: int) -> list[int]:
        cuts: list[int] = []
        at = bisect_right(self._table_ends, start)
        while at < len(self._tables) and (table := self._tables[at]).start < end:
            rows = _LINE_END.finditer(self._text, max(start, table.header_end + 1), min(end, table.end))
            cuts += table.start, *(row.end() for row in rows), table.end
            at += 1
        return cuts


def _halved(pieces: Sequence[Piece], limit: int) -> list[Piece] | None:
    """Cuts text that needs only one cut near the middle, so that neither side is a scrap."""
    sizes = list(accumulate(piece.size for piece in pieces))
    at = min(range(1, len(pieces)), key=lambda at: abs(2 * sizes[at - 1] - sizes[-1]))
    left, right = sizes[at - 1], sizes[-1] - sizes[at - 1]
    if max(left, right) > limit:
        return None
    return [Piece(pieces[0].start, pieces[at].start, left), Piece(pieces[at].start, pieces[-1].end, right)]
